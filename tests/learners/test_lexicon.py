"""Tallying the training words, against a Counter."""

import random
from collections import Counter
from itertools import islice, product

import pyarrow as pa
import pytest

import phonotools as pt
from phonotools.learners.shared import lexicon
from phonotools.learners.shared.plain import plain_words
from phonotools.phonology.words import as_words

CHANCE = random.Random(0)
FORMS = [" ".join(CHANCE.choices("ptai", k=CHANCE.randint(1, 5))) for _ in range(2000)]
COUNTS = CHANCE.choices(range(4), k=len(FORMS))
TABLE = pt.tier({"form": FORMS, "count": COUNTS, "note": CHANCE.choices("xy", k=2000)}, "vowels")


def gathered(table, batch, tmp_path, **options):
    with pa.ipc.new_stream(tmp_path / "w.arrow", table.schema) as file:
        file.write_table(table, batch)
    words = as_words(tmp_path / "w.arrow")
    return lexicon.gather(words, **options)


def tallied(keys):
    return Counter(key for key, count in zip(keys, COUNTS, strict=True) for _ in range(count))


@pytest.mark.parametrize("least", [1, 100, 1 << 18])
def test_no_word_is_lost_between_batches(least, monkeypatch, tmp_path):
    monkeypatch.setattr(lexicon._Tally, "LEAST_TO_MERGE", least)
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
    (corpus,) = lexicon.gather(as_words(tmp_path / "w.txt")).tiers.values()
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
        ({"count": [0]}, "no words"),
        ({"tier:vowels": ["k"]}, "does not put on the tier"),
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
    words = {"form": ["s p a", "p t a"], "tier:onset": ["s p", "p"]}
    assert pt.learn(words, "attested").tiers[0].members == ("p", "s")
