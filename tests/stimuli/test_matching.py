"""pt-match: the sets are close, the conditions are balanced, or it fails."""

from itertools import combinations, permutations

import numpy as np
import pytest
from scipy import stats

import phonotools as pt


def pool(size, r=0.6, seed=0):
    """Nonce words whose density and scores all go with their length."""
    random = np.random.default_rng(seed)
    length = random.integers(3, 9, size)
    density, a, b = -r * stats.zscore(length) + np.sqrt(1 - r * r) * random.normal(size=(3, size))
    forms = [" ".join([f"k{i}", *"a" * (each - 1)]) for i, each in enumerate(length)]
    return {"form": forms, "density": np.exp(density).round(), "score:a": a, "b": b, "size": length}


def by_condition(sets, name, conditions=2):
    return np.array(sets[name].to_pylist()).reshape(-1, conditions).T


def gap(sets, name, conditions=2):
    return np.ptp(by_condition(sets, name, conditions).mean(axis=1))


@pytest.mark.parametrize(("size", "n"), [(20_000, 100), (400, 25)])
def test_pairs_differ_in_one_measure_only(size, n):
    words = pool(size)
    sets = pt.match(words, "density", "length,a,b", n)
    assert sets.column_names == [*words, "set", "condition"]
    assert sets["set"].to_pylist() == [i for i in range(1, n + 1) for _ in "lh"]
    assert sets["condition"].to_pylist() == ["low", "high"] * n
    assert len(set(sets["form"].to_pylist())) == 2 * n
    low, high = by_condition(sets, "density")
    assert low.max() < high.min()
    assert high.mean() - low.mean() >= words["density"].std()
    for name in ("size", "score:a", "b"):
        assert gap(sets, name) <= 0.1 * words[name].std()


@pytest.mark.parametrize("seed", range(3))
def test_the_pairs_are_the_closest_that_there_are(seed):
    x = np.random.default_rng(seed).normal(size=11)
    sets = pt.match({"kind": [*"aaaaabbbbbb"], "x": x}, "kind", "x", 3, tolerance=99)
    least = min(
        ((x[[*firsts]] - x[[*seconds]]) ** 2).sum()
        for firsts in combinations(range(5), 3)
        for seconds in permutations(range(5, 11), 3)
    )
    assert (np.diff(by_condition(sets, "x"), axis=0) ** 2).sum() == pytest.approx(least)


def test_means_are_balanced_where_the_closest_pairs_all_err_one_way():
    x = np.concatenate([np.arange(20.0), np.arange(20) + 0.45])
    words = {"kind": ["a"] * 20 + ["b"] * 20, "x": x}
    assert gap(pt.match(words, "kind", "x", 10), "x") == pytest.approx(0.45)
    sets = pt.match(words, "kind", "x", 10, tolerance=0.02)
    assert gap(sets, "x") <= 0.02 * x.std()
    assert len(set(sets["x"].to_pylist())) == 20


def test_balance_is_not_bought_by_using_a_row_twice():
    with pytest.raises(pt.DataError, match="could not balance"):
        pt.match({"kind": [*"aaabbb"], "x": [0, 1, 2, 2, 3, 4]}, "kind", "x", 3)


def test_a_contrast_that_matching_removes_is_no_contrast():
    x = np.arange(100.0)
    words = {"x": x, "kind": np.where(np.abs(x - 49.5) < 5, "middle", x.astype(str) + "s")}
    with pytest.raises(pt.DataError, match="x then differs by under a standard deviation"):
        pt.match(words, "x", "kind", 3)


def test_labels_are_conditions_and_are_matched_exactly():
    words = pool(900)
    words["status"] = np.array(["licit", "marginal", "illicit"])[np.arange(900) % 3]
    words["onset"] = np.array(["bl", "st", "k", "pr"])[np.arange(900) % 4]
    sets = pt.match(words, "status", ["onset", "a"], 30)
    assert sets["condition"].to_pylist() == ["licit", "marginal", "illicit"] * 30
    assert sets["condition"].equals(sets["status"])
    onsets = by_condition(sets, "onset", 3)
    assert (onsets == onsets[0]).all()
    assert gap(sets, "score:a", 3) < 0.1


def test_the_report_is_what_a_methods_section_gives(caplog):
    caplog.set_level("INFO")
    low, high = by_condition(pt.match(pool(200), "density", "a,b", 15), "b")
    d = abs(low.mean() - high.mean()) / np.sqrt((low.var(ddof=1) + high.var(ddof=1)) / 2)
    assert (
        f"b: low {low.mean():.4g} ({low.std(ddof=1):.3g}), high {high.mean():.4g} "
        f"({high.std(ddof=1):.3g}); d = {d:.2f}, p = {stats.ttest_ind(low, high).pvalue:.3f}"
    ) in caplog.messages


def test_ties_are_broken_by_the_seed_and_not_by_the_order_of_rows():
    first, again, other = (pt.match(pool(3000), "b", "length", 50, seed=s) for s in (0, 0, 1))
    assert first.equals(again)
    assert not first.equals(other)
    assert gap(first, "size") == 0


def test_no_word_is_used_twice_and_no_missing_value_at_all(caplog):
    words = {"form": [*"aabbcde"], "x": [0, 0, 9, 9, 0, 9, 9], "y": [1, 1, 1, 1, 2, 2, None]}
    assert sorted(pt.match(words, "x", "y", 2)["form"].to_pylist()) == [*"abcd"]
    assert "1 row with no finite value in y" in caplog.text
    assert "2 rows whose form came before" in caplog.text


@pytest.mark.parametrize(
    ("change", "contrast", "match", "complaint"),
    [
        ({"b": np.arange(100) // 50 * 9 + np.arange(100) % 3}, "kind", "b", "b still differs by"),
        ({"b": np.arange(100.0), "c": np.arange(100.0)}, "c", "b", "could not balance 10 sets"),
        ({"b": [*"p" * 50, *"t" * 50]}, "kind", "b", "too few rows agree in b"),
        ({"b": np.arange(100) == 0}, "b", "a", "'true' in b has only 1 row"),
        ({"b": np.arange(100) // 95}, "b", "a", "-n 5 at most"),
        ({"b": np.ones(100)}, "b", "a", "every row has the same b"),
        ({"b": ["1"] * 99 + ["one"]}, "kind", "b", "'one' in column b is not a number"),
        ({}, "form", "a", "over 20 labels"),
        ({}, "kind", "lenght", "no column 'lenght' for --match"),
        ({"form": [f"blick{i}" for i in range(100)]}, "kind", "length", "not split into segments"),
    ],
)
def test_a_pool_that_will_not_do(change, contrast, match, complaint):
    with pytest.raises(pt.DataError, match=complaint):
        pt.match(pool(100) | {"kind": ["x"] * 50 + ["y"] * 50} | change, contrast, match, 10)


@pytest.mark.parametrize(
    "change", [{"number": 0}, {"match": "b"}, {"match": []}, {"tolerance": 0}], ids=str
)
def test_bad_usage(change):
    with pytest.raises(pt.UsageError):
        pt.match(pool(50), **{"contrast": "b", "match": "a", "number": 2} | change)


def test_the_command_writes_nothing_unless_the_sets_are_balanced(sh):
    words = "form\tx\ty\nk a\t0\t1\nt a\t0\t2\np a k\t5\t1\nk a t\t5\t2\n"
    rows = sh("pt-match --contrast x --match y -n 2", words).rows
    assert [(row["y"], row["condition"]) for row in rows if row["form"] == "p a k"] == [
        ("1", "high")
    ]
    assert sh("pt-match --contrast x --match y,length -n 2", words, status=1).out == ""


def test_the_words_may_be_in_any_column():
    pool = {"said": ["k a", "t a k", "p a", "p a k a"], "kind": ["x", "x", "y", "y"]}
    assert pt.match(pool, "kind", "length", number=1, form="said")["form"].to_pylist() == [
        "k a", "p a",
    ]  # fmt: skip
