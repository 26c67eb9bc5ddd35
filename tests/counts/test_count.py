"""pt-count, against plain counts and the statistics of scipy."""

import random
from collections import Counter
from itertools import product

import pyarrow as pa
import pytest

import phonotools as pt

SYLLABIC = ["s t a n . t a", "a . s t a", "t a n", "t a . n a s", "p s t"]


def random_words(seed, size=80, weights=(20, 8, 4, 1)):
    draw = random.Random(seed)
    return [" ".join(draw.choices("pati", weights, k=draw.randint(1, 6))) for _ in range(size)]


def column(table, name):
    return dict(zip(table["factor"].to_pylist(), table[name].to_pylist(), strict=True))


@pytest.mark.parametrize(("k", "distance", "edges"), list(product([2, 3], [1, 2], [False, True])))
def test_it_equals_a_plain_count(k, distance, edges):
    words, seen = random_words(k), Counter()
    for word in words:
        segments = ["⋊", *word.split(), "⋉"] if edges else word.split()
        seen.update(zip(*(segments[i * distance :] for i in range(k)), strict=False))
    total = seen.total()
    rows = pt.count(words, k=k, distance=distance, edges=edges).to_pylist()
    assert len(rows) == (4 + edges) ** 2 * 4 ** (k - 2)
    assert sum(row["observed"] for row in rows) == total
    for row in rows:
        factor, expected = tuple(row["factor"].split()), total
        for place, segment in enumerate(factor):
            expected *= sum(n for other, n in seen.items() if other[place] == segment) / total
        assert (row["observed"], row["expected"]) == (
            seen[factor],
            pytest.approx(expected, abs=1e-8),
        )


def test_independent_segments_have_ratios_of_1_however_uneven():
    table = {"form": ["p p", "p a", "a p", "a a"], "count": [81, 9, 9, 1]}
    assert pt.count(table)["ratio"].to_pylist() == [1] * 4
    assert pt.count(table, weight="type")["observed"].to_pylist() == [1] * 4


def test_a_pair_that_cannot_be_expected_has_no_ratio():
    assert column(pt.count(["p a"]), "ratio") == {"a a": None, "a p": None, "p a": 1, "p p": None}


def test_the_interval_is_the_exact_one_for_a_poisson_count():
    rows = pt.count(["p a", "a p"] * 10).to_pylist()
    limits = [limit * row["expected"] for row in rows[:2] for limit in (row["low"], row["high"])]
    assert limits == pytest.approx([0, 3.689, 4.795, 18.390], abs=1e-3)


def test_each_tier_is_counted_by_itself():
    table = pt.count(pt.tier(pt.tier(["p a t i", "t i k i"], "vowels"), "consonants"))
    rows = [(row["tier"], row["factor"]) for row in table.to_pylist() if row["observed"]]
    assert rows == [
        ("vowels", "a i"),
        ("vowels", "i i"),
        ("consonants", "p t"),
        ("consonants", "t k"),
    ]


def test_marks_hide_no_pair():
    assert column(pt.count(["ˈ a n . p a", "a n ˈ p a"]), "observed")["n p"] == 2


def test_a_segment_in_no_class_stands_between_the_others(caplog):
    words, classes = ["p a t", "t a b", "p t", "m a p"], {"lab": "labials", "cor": "{t}"}
    near, far = (pt.count(words, classes=classes, distance=each) for each in (1, 2))
    assert near["factor"].to_pylist() == ["lab lab", "lab cor", "cor lab", "cor cor"]
    assert (near["observed"].to_pylist(), far["observed"].to_pylist()) == (
        [0, 1, 0, 0],
        [1, 1, 1, 0],
    )
    assert "factors with a are left out" in caplog.text


def test_a_segment_is_in_its_first_class_only(caplog):
    table = pt.count(["m p"], classes=["nasals", "labials"])
    assert table["observed"].to_pylist() == [0, 1, 0, 0]
    assert "m counted in an earlier class" in caplog.text


@pytest.mark.parametrize(
    ("part", "counts"),
    [
        ("onset", {"t": 3, "s t": 2, "": 1, "n": 1}),
        ("coda", {"": 4, "n": 2, "s": 1}),
        ("medial", {"n t": 1, "s t": 1, "n": 1}),
        ("shape", {"C C V C": 1, "C V": 2, "V": 1, "C C V": 1, "C V C": 2}),
    ],
)
def test_the_parts_of_syllables(part, counts):
    table = pt.count(SYLLABIC, part=part)
    assert column(table, "observed") == counts
    assert table["observed"].to_pylist() == sorted(counts.values(), reverse=True)


def test_the_division_that_is_given_is_the_one_counted():
    words = {"form": ["a s t a", "a s t a"], "syllables": ["a s t . a", "a . s t a"]}
    assert column(pt.count(words, part="coda"), "observed") == {"": 3, "s t": 1}


def test_onsets_and_codas_at_the_edge_are_counted_apart_and_are_the_examples():
    onsets, codas = (pt.count(SYLLABIC, part=part) for part in ("onset", "coda"))
    assert column(onsets, "initial") == {"t": 2, "s t": 1, "": 1, "n": 0}
    assert column(codas, "final") == {"": 2, "n": 1, "s": 1}
    assert column(codas, "examples")["n"] == "t a n"


def test_a_shape_is_expected_from_its_onset_and_its_rime():
    # Of 7 syllables, 4 have one consonant in the onset and 3 have the rime V C.
    expected = column(pt.count(SYLLABIC, part="shape"), "expected")
    assert expected["C V C"] == pytest.approx(4 * 3 / 7)


def test_whole_words_are_expected_from_those_of_their_length():
    table = pt.count(pt.tier(["p a t a", "k i t i", "t a k a", "p i"], "vowels"), part="word")
    assert column(table, "expected") == pytest.approx({"a a": 4 / 3, "i i": 1 / 3, "i": 1})


def test_examples_hold_the_factor_and_are_plain_words_first():
    words = {"word": ["Pata", "apat", "tipi"], "form": ["p a t a", "a p a t", "t i p i"]}
    examples = column(pt.count(words), "examples")
    assert (examples["p a"], examples["a a"]) == ("a p a t; p a t a", "")
    for factor, listed in column(pt.count(random_words(0)), "examples").items():
        forms = listed.split("; ") if listed else []
        assert len(set(forms)) == len(forms) <= 3
        assert all(factor in form for form in forms)


def test_groups_are_counted_apart_and_compared_by_a_binomial_test():
    from scipy.stats import binom

    old, new = random_words(1), random_words(2, 50, (5, 5, 5, 5))
    rows = pt.count(
        {"form": old + new, "age": ["old"] * 80 + ["new"] * 50}, group="age"
    ).to_pylist()
    assert [row["ratio"] for row in rows[1::2]] == pt.count(new)["ratio"].to_pylist()
    for a, b in zip(rows[::2], rows[1::2], strict=True):
        chance = binom(
            a["observed"] + b["observed"], a["expected"] / (a["expected"] + b["expected"])
        )
        p = min(1, 2 * chance.cdf(a["observed"]), 2 * chance.sf(a["observed"] - 1))
        assert (a["group"], b["group"], b["factor"]) == ("old", "new", a["factor"])
        assert [a["p"], b["p"]] == pytest.approx([p, p], rel=1e-5)


def test_labels_of_groups_are_tidied_and_doubted(caplog):
    words = {"form": ["p"] * 5, "age": ["é", " e\u0301 ", "É", "new", ""]}
    assert pt.count(words, k=1, group="age")["observed"].to_pylist() == [2, 1, 1]
    assert "é, É are counted apart" in caplog.text
    assert "1 row with no group" in caplog.text


def test_single_segments_are_compared_by_their_shares():
    words = {"form": list("ptpt") * 10, "count": [1, 0, 0, 1] * 10, "age": list("aabb") * 10}
    assert pt.count(words, k=1, group="age")["p"].to_pylist() == pytest.approx([2 / 2**10] * 4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"part": "onset", "k": 3}, "counted whole"),
        ({"part": "rime"}, "choose from onset"),
        ({"distance": 0}, "--distance must be"),
        ({"distance": 5}, "no word has a factor"),
        ({"k": 1, "edges": True}, "single segments"),
        ({"vowels": "a"}, "drop them"),
        ({"classes": "[+nasal]"}, "needs a name"),
        ({"classes": "N=nasals"}, "no segment here is in the class N"),
        ({"classes": "p=vowels"}, "p is also a segment"),
        ({"group": "age"}, "--group needs 2"),
    ],
)
def test_what_cannot_be_counted_is_refused(options, message):
    with pytest.raises(pt.PhonotoolsError, match=message):
        pt.count(pa.table({"form": ["p a t"], "age": ["old"]}), **options)


def test_the_command(sh):
    result = sh("pt-count --class V=vowels --class C=consonants --edges", "p a\np a t\n")
    assert {row["factor"] for row in result.rows if row["observed"] != "0"} == {
        *("⋊ C", "C V", "V C", "V ⋉", "C ⋉")
    }


def test_counts_are_repeats_but_no_new_evidence(caplog):
    caplog.set_level("INFO")
    words = {"form": random_words(0), "group": ["x", "y"] * 40}
    once = pt.count(words, group="group").to_pydict()
    assert "effective number" not in caplog.text
    counted = pt.count(words | {"count": [7, 1000] * 40}, group="group").to_pydict()
    assert "effective number" in caplog.text
    assert counted["observed"][:2] == [7 * once["observed"][0], 1000 * once["observed"][1]]
    for name in ("ratio", "low", "high", "p"):
        assert counted[name] == pytest.approx(once[name])


def test_intervals_and_p_are_calibrated_under_token_counts():
    rest = {"count": [200_000 // rank for rank in range(1, 501)], "group": ["x", "y"] * 250}
    tables = (pt.count(rest | {"form": random_words(i, 500)}, group="group") for i in range(20))
    rows = pa.concat_tables(tables).drop_null().to_pylist()
    assert sum(row["p"] < 0.05 for row in rows) < 0.05 * len(rows)
    assert sum(not row["low"] <= 1 <= row["high"] for row in rows) < 0.05 * len(rows)
