"""pt-eval --control, against ordinary multiple regression."""

import numpy as np
import pytest
from helpers.evaluations import results, table, values
from scipy import stats


def study(n=50):
    random = np.random.default_rng(0)
    length, (density, own, error) = random.integers(2, 9, n), random.normal(size=(3, n))
    forms = [" ".join([f"k{i}", *"a" * (size - 1)]) for i, size in enumerate(length)]
    gold, score = density - length + 0.5 * own + error, density - length + own
    return table(form=forms, gold=gold, g_=score, density_=density), length


def residuals(values, *controls):
    design = np.column_stack([np.ones(len(values)), *controls])
    return values - design @ np.linalg.lstsq(design, values)[0]


def test_correlations_are_partial_and_a_control_is_no_model():
    words, length = study()
    found = results(words, control="length,density")
    assert list(found) == [("g", "pearson"), ("g", "spearman"), ("g", "added-r2")]
    assert "control=length; control=density" in found["g", "pearson"]["settings"]
    columns = words["score:g"], words["gold"], length, words["score:density"]
    for metric, (x, y, *controls) in (
        ("pearson", columns),
        ("spearman", map(stats.rankdata, columns)),
    ):
        r = stats.pearsonr(residuals(x, *controls), residuals(y, *controls))[0]
        p = 2 * stats.t.sf(r * np.sqrt(46 / (1 - r * r)), 46)
        assert (found["g", metric]["value"], found["g", metric]["p"]) == pytest.approx((r, p))
    x, y, *controls = columns
    gain = residuals(y, *controls).var() - residuals(y, x, *controls).var()
    assert found["g", "added-r2"]["value"] == pytest.approx(gain / y.var())


def test_a_control_that_says_nothing_new_changes_nothing():
    words, length = study()
    words |= {"twice": 2 * length + 1, "same": np.ones(50)}
    once, again = (
        results(words, score="g", control=control)["g", "pearson"]
        for control in ("length", ["length", "twice", "same"])
    )
    assert (again["value"], again["p"]) == pytest.approx((once["value"], once["p"]))


def test_a_model_that_is_only_the_control_has_no_correlation():
    words, length = study()
    row = results(words | {"score:g": -0.3 * length}, control="length")["g", "pearson"]
    assert (row["value"], row["note"]) == (None, "the controls leave nothing to correlate")


def test_length_counts_sounds_and_a_row_without_its_control_is_left_out(caplog):
    forms = ["ˈ k a . t a", "k a t ˧˥", "k a", "t a k a t", "a", "t a t"]
    words = table(form=forms, gold="1 5 2 4 9 3", g_="3 1 2 5 4 9", size="4 3 2 5 1 3")
    assert values(words, control="length") == values(words, control="size")
    words["size"][0] = "NA"
    assert results(words, control="size")["g", "pearson"]["n"] == 5
    assert "1 row with no finite value in size" in caplog.text
