"""logp is a probability among the words of a length."""

import math
import random
from itertools import product

import numpy as np
import pytest

import phonotools as pt
from phonotools.grammars.scorer import Scorer
from phonotools.phonology.corpus import Corpus

SEGMENTS = "aikst"
LEXICON = [" ".join(random.Random(seed).choices(SEGMENTS, k=2 + seed % 4)) for seed in range(60)]


def strings(length, segments=SEGMENTS):
    return [" ".join(each) for each in product(segments, repeat=length)]


def logp(words, grammar, **options):
    return pt.score({"form": words}, {"g": grammar}, logp=True, **options)["logp:g"].to_numpy()


@pytest.mark.parametrize(
    ("model", "tiers", "options"),
    [
        ("ngram", [], {}),
        ("ngram", [], {"k": 3, "edges": False}),
        ("ngram", ["vowels"], {}),
        ("ngram", ["all", "onset", "coda", "cv", "vowels/high"], {}),
        ("loglinear", [], {}),
        ("loglinear", ["all", "vowels", "onset", "coda"], {}),
        (
            "maxent",
            ["all", "vowels"],
            {"constraints": {"tier": ["all", "vowels"], "factor": ["k t", "a i"]}},
        ),
    ],
)
def test_the_words_of_each_length_sum_to_one(model, tiers, options):
    words = LEXICON
    for tier in tiers:
        words = pt.tier(words, tier)
    every = [word for length in range(1, 6) for word in strings(length)]
    table = pt.score(every, {"g": pt.learn(words, model, **options)}, logp=True)
    lengths = np.array([len(word.split()) for word in every])
    scores, found = table["score:g"].to_numpy(), table["logp:g"].to_numpy()
    totals = np.bincount(lengths, np.exp(scores))[lengths]
    assert len(set(scores)) > 3
    np.testing.assert_allclose(found, scores - np.log(totals), atol=1e-7)


def test_the_sum_is_the_same_in_pieces(monkeypatch):
    monkeypatch.setattr("phonotools.automata.totals._CHUNK_CELLS", 8)
    assert np.exp(logp(strings(4), pt.learn(LEXICON, "loglinear"))).sum() == pytest.approx(1)


def test_subsequences_and_variables(tmp_path):
    text = "##inventory\ta i k s t\n##relation\tprecedence\nfactor\tweight\n[α] [α]\t0.5\na k\t-1\n"
    (tmp_path / "g.tsv").write_text(text, "utf-8")
    assert np.exp(logp(strings(4), tmp_path / "g.tsv")).sum() == pytest.approx(1)


def test_a_tier_scored_as_it_stands_is_among_its_own_strings():
    grammar = pt.learn(pt.tier(LEXICON, "vowels"), "ngram")
    assert np.exp(logp(strings(3, "ai"), grammar, on="form")).sum() == pytest.approx(1)


def test_the_length_is_given_where_it_is_not_that_of_the_form():
    grammar, words = pt.learn(pt.tier(LEXICON, "vowels"), "ngram"), ["s t a k i", "t a o"]
    on_tier = pt.score(pt.tier(words[:1], "vowels"), grammar, on="tier:vowels", logp=True)
    assert on_tier["length:ngram"].to_pylist() == [2]
    assert pt.score(words, grammar, unknown="skip", logp=True)["length:ngram"].to_pylist() == [5, 2]
    assert "length:ngram" not in pt.score(words[:1], grammar, logp=True).column_names


def test_a_longer_word_in_a_later_batch():
    scorer = Scorer("g", pt.learn(["a", "b"], "ngram", k=1), logp=True)
    for length in 2, 256, 3:
        found = scorer(Corpus.of([" ".join("a" * length)])).logp
        assert found == pytest.approx([-length * math.log(2)])


def test_marks_and_skipped_segments_add_no_length():
    grammar = pt.learn(LEXICON, "ngram")
    plain, marked, skipped = logp(["t a k a", "ˈ t a . k a", "t a o k a"], grammar, unknown="skip")
    assert plain == marked == skipped
    assert logp(["t a o"], grammar, unknown="reject").tolist() == [-math.inf]


def test_only_weighted_grammars_have_it():
    grammars = {name: pt.learn(LEXICON, name) for name in ("attested", "neighbours", "ngram")}
    names = pt.score(LEXICON, grammars, logp=True).column_names
    assert [name for name in names if name.startswith("logp")] == ["logp:ngram"]
    with pytest.raises(pt.UsageError, match="--logp is for weighted"):
        logp(LEXICON, grammars["attested"])


@pytest.mark.parametrize(
    ("keys", "rows", "complaint"),
    [
        ("", "a\t1", "needs all the segments"),
        ("##inventory\ta t .\n", "t .\t1", "names the mark"),
        ("##inventory\ta t\n", "⋊ a\t900\n⋊ t\t900", "too far apart"),
    ],
)
def test_where_it_is_not_defined(keys, rows, complaint, tmp_path):
    (tmp_path / "g.tsv").write_text(f"{keys}factor\tweight\n{rows}\n", "utf-8")
    with pytest.raises(pt.DataError, match=complaint):
        logp(["t a"], tmp_path / "g.tsv")
