"""Tallying the training words, against a Counter."""

import math
import random
from collections import Counter
from itertools import islice, product

import pyarrow as pa
import pytest

import phonotools as pt
from phonotools.learners.learning import Model
from phonotools.learners.shared import lexicon, tallies
from phonotools.learners.shared.plain import plain_words
from phonotools.phonology.weights import Weighing
from phonotools.phonology.words import as_words

CHANCE = random.Random(0)
FORMS = [" ".join(CHANCE.choices("ptai", k=CHANCE.randint(1, 5))) for _ in range(2000)]
COUNTS = CHANCE.choices(range(4), k=len(FORMS))
TABLE = pt.tier({"form": FORMS, "count": COUNTS, "note": CHANCE.choices("xy", k=2000)}, "vowels")


def gathered(table, batch, tmp_path, **options):
    with pa.ipc.new_stream(tmp_path / "w.arrow", table.schema) as file:
        file.write_table(table, batch)
    words = as_words(tmp_path / "w.arrow")
    return lexicon.gather(words, Weighing.of(words, None, None), **options)


def tallied(keys):
    return Counter(key for key, count in zip(keys, COUNTS, strict=True) for _ in range(count))


@pytest.mark.parametrize("least", [1, 100, 1 << 18])
def test_no_word_is_lost_between_batches(least, monkeypatch, tmp_path):
    monkeypatch.setattr(tallies.Tally, "LEAST_TO_MERGE", least)
    found = gathered(TABLE, 100, tmp_path, columns=["form", "absent", "note"])
    (vowels,) = found.tiers.values()
    assert plain_words(vowels) == tallied(tuple(v.split()) for v in TABLE[-1].to_pylist())
    forms, notes = found.columns.values()
    rows = zip(forms.strings.to_pylist(), notes.strings.to_pylist(), strict=True)
    wanted = tallied(zip(FORMS, TABLE["note"].to_pylist(), strict=True))
    assert dict(zip(rows, notes.counts, strict=True)) == wanted
    assert found.training["words"] == str(sum(COUNTS))


def test_a_lexicon_of_many_batches_is_whole(tmp_path):
    words = [" ".join(word) for word in islice(product("aeioupstkm", repeat=6), 400_000)]
    (tmp_path / "w.txt").write_text("\n".join(words))
    (corpus,) = Model.of("attested", {}).read(tmp_path / "w.txt").tiers.values()
    assert corpus.strings.to_pylist() == words and (corpus.counts == 1).all()


def test_the_checksum_tells_the_words_and_counts_but_not_the_batches(tmp_path):
    def checksum(forms, counts):
        return pt.learn({"form": forms, "count": counts}, "attested").training["sha256"]

    assert gathered(TABLE, 100, tmp_path).training == gathered(TABLE, 2000, tmp_path).training
    cases = [(["a b", "c"], [1, 1]), (["a b", "c"], [1, 2]), (["a b", "d"], [1, 1])]
    assert len({checksum(*case) for case in cases}) == 3


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"count": [0]}, "no word weighs"),
        ({"tier:vowels": ["k"]}, "has 'k' where the form gives 'a'"),
        ({"tier:nasals": [""]}, "no word has a segment"),
        ({"tier:vowels": ["a"], "tier:vowels=a": ["a"]}, "two columns"),
    ],
)
def test_refusals(columns, message):
    with pytest.raises(pt.DataError, match=message):
        pt.learn({"form": ["k a"], **columns}, "attested")


def test_an_empty_form_is_no_word():
    assert pt.learn({"form": ["k a", ""]}, "attested").training["words"] == "1"


def test_what_an_onset_tier_skipped_stays_transparent():
    words = {"form": ["s p a", "p t a"], "tier:onset=a": ["s p", "p"]}
    assert pt.learn(words, "attested").tiers[0].members == ("p", "s")


@pytest.mark.parametrize("spec", ["vowels", "onset", "coda", "all", "cv", "{i j}"])
def test_a_stale_column_is_refused(spec):
    words = pt.tier(["k e l a", "j a j"], spec)
    renamed = words.set_column(0, "form", [["k e l a", "i a i"]])
    with pytest.raises(pt.DataError, match=r"where the form gives .* run pt-tier again"):
        pt.learn(renamed, "attested")


def test_a_column_that_differs_only_in_spacing_or_marks_is_not_stale():
    words = {"form": ["ˈ a n . p a", "k a"], "tier:all": ["ˈ a n . p a", " k  a"]}
    assert pt.learn(words, "attested").rows == pt.learn(["a n p a", "k a"], "attested").rows


@pytest.mark.parametrize(
    ("options", "observed", "said"),
    [
        ({}, [7, 1], "counts were used"),
        ({"weight": "type"}, [2, 1], "counts once"),
        ({"weight": "log"}, [math.log(6 * 3), math.log(2)], "ln(1 + count)"),
    ],
)
def test_weights(options, observed, said, caplog):
    caplog.set_level("INFO")
    words = {"form": ["a", "b", "a", "c"], "count": [5, 1, 2, 0]}
    grammar = pt.learn(words, "attested", k=1, edges=False, **options)
    assert grammar.rows["observed"].to_pylist() == pytest.approx([*observed, 0], abs=1e-6)
    assert said in caplog.text and grammar.settings["weight"] == options.get("weight", "token")


def test_log_weights_need_counts():
    with pytest.raises(pt.DataError, match="--count"):
        pt.learn(["a"], "ngram", weight="log")


@pytest.mark.parametrize(("most", "error"), [(2000, 1e-4), (600, 0.05)])
def test_the_rejected_share_is_that_of_scoring(most, error, monkeypatch, caplog):
    caplog.set_level("INFO")
    monkeypatch.setattr(tallies.WordSample, "MOST", most)
    words = pt.tier(TABLE, "consonants")
    grammar = pt.learn(
        words, lambda words: {max(words): "illicit", (max(words)[0],) * 2: "illicit"}
    )
    illicit = pt.score(words, grammar).column(-1).to_numpy() == 0
    share = illicit @ COUNTS / sum(COUNTS)
    assert 0.2 < share < 0.8
    assert float(grammar.training["rejected"]) == pytest.approx(share, abs=error)
    assert ("rejects about" if most < 2000 else f"rejects {share:.1%} of") in caplog.text


def test_a_marginal_word_is_not_rejected(caplog):
    caplog.set_level("INFO")
    pt.learn(["a", "b", "c", "c"], lambda words: {"a": "illicit", "b": "marginal"})
    assert "rejects 1 of its 4 training words (25.0%)" in caplog.text


def test_the_sample_is_bounded_and_even(monkeypatch, tmp_path):
    monkeypatch.setattr(tallies.WordSample, "MOST", 300)
    table = pa.table({"form": ["a", "b"] * 500 + ["c"] * 1000})
    drawn = sum(map(plain_words, gathered(table, 64, tmp_path).sample.words), Counter())
    assert list(drawn.values()) == pytest.approx([62, 62, 125], abs=4)


def test_marks_alone_are_no_words():
    with pytest.raises(pt.DataError, match="only stress marks"):
        pt.learn(["ˈ"], "bufia")
