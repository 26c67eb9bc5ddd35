"""pt-gen --like: a pseudoword for each real word."""

import random

import numpy as np
import pyarrow as pa
import pytest
from helpers import EXAMPLES, public

import phonotools as pt

TURKISH = pt.read(EXAMPLES / "turkish.txt")["form"].to_pylist()


def scores(words, grammar):
    return np.array(pt.score(pa.table({"form": words}), {"g": grammar})["score:g"])


def matches(grammar, like, **options):
    table = pt.generate(grammar, like=pa.table({"form": like}), **options)
    assert table.column_names == ["form", "like"] and table["like"].to_pylist() == like
    return table["form"].to_pylist()


def shapes(words, **options):
    """Each word's syllables as roles, with the stress of each."""
    rows = pt.syllabify(pa.table({"form": words}), long=True, **options).to_pylist()
    parts = ("onset", "nucleus", "coda")
    return [(row["position"], row["stress"], *(len(row[p].split()) for p in parts)) for row in rows]


def changes(first, second):
    return sum(a != b for a, b in zip(first.split(), second.split(), strict=True))


@pytest.mark.parametrize("model", ["gaps", "swg", "ngram", "neighbours", "positional"])
def test_any_kind_of_grammar_gives_matches(model):
    grammar, like = pt.learn(TURKISH, model), TURKISH[::15] * 2
    made = matches(grammar, like, exclude=TURKISH)
    assert len(set(made)) == len(like) and not {"", *TURKISH} & set(made)
    assert list(map(changes, made, like)) == [max(1, round(len(w.split()) / 3)) for w in like]
    divided = pt.syllabify(TURKISH)
    assert shapes(made, like=divided) == shapes(like, like=divided)
    gaps = np.abs(scores(made, grammar) - scores(like, grammar))
    assert gaps.mean() <= 0.25 * scores(like, grammar).std()


def test_the_closest_score_wins():
    weights = {"p": 1.0, "t": 2.0, "k": 2.2, "s": 5.0, "a": 0.0, "i": 3.0}
    grammar = pt.read_grammar(pa.table({"factor": list(weights), "weight": list(weights.values())}))
    assert matches(grammar, ["t a"]) == ["k a"]
    assert matches(grammar, ["t a"], exclude=["k a"]) == ["p a"]
    assert matches(grammar, ["t a"], segments="s") == ["s a"]


def test_among_equal_scores_the_likest_transitions_win():
    grammar = pt.read_grammar(pa.table({"factor": ["a a"], "status": ["illicit"]}))
    common = [f"{first} a {last} a" for first in "tk" for last in "lmnr"]
    lexicon = [*common, "s a l a", "l a t a", "l a k a", "l a s a"]
    assert matches(grammar, ["t a"], exclude=lexicon) == ["k a"]


def test_stress_tone_and_length_are_kept():
    lexicon = ["ˈ k aː . t á", "ˈ t iː . k í", "ˈ p aː . p a", "k i . ˈ t i"]
    for seed in range(4):
        (made,) = matches(pt.learn(lexicon, "ngram"), lexicon[:1], exclude=lexicon, seed=seed)
        stress, _, long, dot, _, high = made.split()
        assert (stress, dot) == ("ˈ", ".") and long in ("aː", "iː") and high in ("á", "í")


def test_a_match_divides_as_its_word_does_and_is_no_real_word_with_other_stress():
    grammar = pt.learn(["AH0 T R AH1", "AH1 N K AH0 L"], "ngram")
    like = ["AH0 T R AH1"] * 3
    assert set(matches(grammar, like)) == {"AH0 K R AH1", ""}  # but not N . R or T . L
    with pytest.raises(pt.DataError, match="no match"):
        matches(grammar, like, exclude=["AH1 K R AH0"])


def test_a_column_of_syllables_is_followed():
    lexicon = ["t a i t a", "t a u t a", "t a e t a", "t o i t a", "t e a t o", "k e o k i"]
    like = pt.syllabify(lexicon * 3, diphthongs="a i,a u,o i")
    made = pt.generate(pt.learn(lexicon, "ngram"), like=like, exclude=lexicon)
    made = made.filter(np.array([bool(form) for form in made["form"].to_pylist()]))
    ours, theirs = (shapes(made[name], like=like) for name in ("form", "like"))
    assert len(made) > 10 and ours == theirs


def test_a_word_with_no_match_keeps_its_row(sh, tmp_path):
    (tmp_path / "lexicon.txt").write_text("t a\nk a\nt i\nk i\nt a k a t i\n")
    (tmp_path / "like.txt").write_text("t a\nt a k a t i\n")
    script = "pt-learn --model ngram lexicon.txt | pt-gen - --like like.txt --exclude lexicon.txt"
    result = sh(script)
    assert [(bool(row["form"]), row["like"]) for row in result.rows] == [
        (False, "t a"),
        (True, "t a k a t i"),
    ]
    assert "no match for 1 word (t a)" in result.err


def test_refusals():
    grammar = pt.learn(["t a", "k a"], "ngram")
    with pytest.raises(pt.DataError, match="no match for 1 word"):
        matches(grammar, ["t a"], exclude=["k a"])
    with pytest.raises(pt.DataError, match="does not know x"):
        matches(grammar, ["t a", "x a"])


def test_english_pseudowords_are_as_likely_as_words():
    """The judge is another model than the one that chose them."""
    lexicon = pt.read(public("cmusphinx/cmudict/cmudict.dict"), "cmudict", first_variant=True)
    words = random.Random(0).sample(lexicon["form"].to_pylist(), 10_000)
    like = [word for word in words if len(word.split()) > 3][:300]
    made = matches(pt.learn(words, "ngram", k=3), like, exclude=words)
    assert shapes(made) == shapes(like)
    judge = pt.learn(words, "ngram")
    assert abs(np.mean(scores(made, judge) - scores(like, judge))) < 0.2 * scores(like, judge).std()
