"""pt-show on the table of pt-count."""

import pytest

import phonotools as pt

WORDS = ["a a", "i i"] * 60 + ["i a"] * 20 + ["a i", "a i", "a u"]


def test_the_matrix_has_each_ratio_in_its_place():
    counts = pt.count(WORDS, edges=True)
    matrix = {row["first"]: row for row in pt.show(counts, "ratio").table().to_pylist()}
    assert list(matrix) == ["⋊", "i", "a", "u"]
    for row in counts.to_pylist():
        first, second = row["factor"].split()
        assert matrix[first][second] == row["ratio"]


def test_a_ratio_that_chance_would_explain_is_in_parentheses():
    lines = str(pt.show(pt.count(WORDS), segments="a i u")).splitlines()
    assert "row total × column total / N" in lines[0]
    assert lines[3].split() == ["a", "1.70", "0.07", "(2.27)"]


def test_classes_keep_the_order_that_they_were_given():
    counts = pt.count(["a p", "p a"], classes=["V=vowels", "C=consonants"])
    assert pt.show(counts, "observed").table().column_names == ["first", "V", "C"]


def test_groups_stand_side_by_side(tmp_path):
    words = {"form": ["p a", "a", "a"], "age": ["old", "old", "new"]}
    pt.write_table(pt.count(words, part="onset", group="age"), tmp_path / "counts.tsv")
    header, _, first, _ = map(str.split, str(pt.show(tmp_path / "counts.tsv")).splitlines())
    row = dict(zip(header, first, strict=True))
    assert (row["factor"], row["observed:old"], row["observed:new"]) == ("∅", "1", "1")


def test_the_heat_map_is_centred_on_1():
    pytest.importorskip("matplotlib")
    scale = pt.show(pt.count(WORDS)).figure().axes[0].collections[0].norm
    assert [scale(0), scale(1), scale(0.25) + scale(4)] == pytest.approx([0, 0.5, 1], abs=1e-3)


def test_only_pairs_make_a_matrix():
    with pytest.raises(pt.DataError, match="only counts of pairs"):
        str(pt.show(pt.count(WORDS, part="word"), "ratio"))
