"""Projection, and that a grammar projects raw words just as pt-tier did."""

import random

import pytest

import phonotools as pt

FEATURES = "\tsyl\thigh\nA\t+\t-\nI\t+\t+\nU\t+\t+\nP\t-\t0\nT\t-\t0\nS\t-\t0\n"


def project(word, spec, **options):
    table = pt.tier([word], spec, **options)
    return table.column_names[-1], table.column(-1)[0].as_py()


@pytest.mark.parametrize(
    ("word", "spec", "expected"),
    [
        ("s t r aː ʃ ĩ ˈo ŋ k", "vowels", "aː ĩ o"),
        ("s t r aː ʃ i ŋ k", "consonants", "s t r ʃ ŋ k"),
        ("s t r aː ʃ i ŋ k", "sibilants", "s ʃ"),
        ("s t r aː ʃ i ŋ k", "stops", "t k"),
        ("s t r aː ʃ i ŋ k", "[+syll,-long]", "i"),
        ("s t r aː ʃ i ŋ k", "[^-son]", "r aː i ŋ"),
        ("s t r aː ʃ i ŋ k", "{ʃ r}", "r ʃ"),
        ("s t r aː ʃ i ŋ k", "onset", "s t r"),
        ("s t r aː ʃ i ŋ k", "coda", "ŋ k"),
        ("s t", "onset", "s t"),
        ("s t", "vowels", ""),
        ("m a n ⁵⁵", "coda", "n"),
        ("m a ˧˥", "consonants", "m"),
        ("W IH1 N D OW0", "vowels", "IH1 OW0"),
        ("B L IY1 G IH0 FCoda", "onset", "B L"),
        ("x Q 7", "all", "x Q 7"),
    ],
)
def test_specs(word, spec, expected):
    assert project(word, spec) == (f"tier:{spec}", expected)


def test_the_header_lists_what_the_spec_alone_does_not_tell(tmp_path):
    (tmp_path / "f").write_text(FEATURES)
    assert project("P A T I", "[+high]", features=tmp_path / "f") == ("tier:[+high]=I U", "I")
    assert project("P A T I", "onset", features=tmp_path / "f") == ("tier:onset=A I U", "P")
    assert project("zh a ny a:", "vowels", vowels="a e") == ("tier:vowels=a e", "a a:")
    assert project("zh a ny a:", "consonants", vowels="a") == ("tier:consonants!=a", "zh ny")


@pytest.mark.parametrize("word", ["zh a", "t W k a", "B L IY1 FCoda", "B L IY1 a"])
def test_an_unclassifiable_segment_is_an_error(word):
    with pytest.raises(pt.DataError, match=r"cannot classify .*--vowels"):
        pt.tier([word], "vowels")


def test_skipped_segments_are_counted(sh):
    result = sh("pt-tier consonants --unknown skip", "t W k a\nW a\n")
    assert [row["tier:consonants"] for row in result.rows] == ["t k", ""]
    assert "kept k t" in result.err and "skipped 2 tokens of W" in result.err


@pytest.mark.parametrize("spec", ["onset", "coda", "vowels", "consonants"])
@pytest.mark.parametrize("defined_by", ["vowels", "features", "features but one"])
def test_raw_words_score_as_their_projections_do(spec, defined_by, tmp_path):
    chance = random.Random(1)
    words = [" ".join(chance.choices("AIUPTSX", k=chance.randint(1, 6))) for _ in range(260)]
    (tmp_path / "f").write_text(FEATURES + "X\t-\t+\n" * (defined_by == "features"))
    options = {"features": tmp_path / "f", "unknown": "skip"}
    options = {"vowels": "A I U"} if defined_by == "vowels" else options
    grammar = pt.learn(pt.tier(words[:60], spec, **options), edges=True, theta_max=0.8)
    pt.write_grammar(grammar, tmp_path / "filter.tsv")
    raw = pt.score(words[60:], tmp_path / "filter.tsv")["score:filter"]
    projected = pt.score(pt.tier(words[60:], spec, **options), grammar, on=f"tier:{spec}")
    assert raw.equals(projected["score:filter"]) and set(raw.to_pylist()) == {0, 1}


def test_a_tier_column_never_changes_a_score():
    grammar = pt.learn(pt.tier(["p a p a", "p i p i"], "vowels"), model="filter")
    words = {"form": ["p a p i", "p a p a"], "tier:vowels": ["a a", "a i"]}
    assert pt.score(words, grammar)["score:filter"].to_pylist() == [0, 1]


@pytest.mark.parametrize(
    ("column", "cell", "complaint"),
    [("tier:rime", "a", "does not say how"), ("tier:vowels", "p a", "run pt-tier again")],
)
def test_a_tier_column_must_match_its_header(column, cell, complaint):
    with pytest.raises(pt.DataError, match=complaint):
        pt.learn({"form": ["p a"], column: [cell]})
