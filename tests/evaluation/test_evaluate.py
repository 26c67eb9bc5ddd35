"""pt-eval: from rows to items, the statistics beside each figure, and what it refuses."""

import os
import pty
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from helpers import CHECKOUT
from helpers.evaluations import results, table, values
from scipy import stats

from phonotools.evaluation.evaluate import evaluate
from phonotools.evaluation.metrics import METRICS, Metric, Sample
from phonotools.evaluation.metrics.thresholds import decisions
from phonotools.messages import DataError, UsageError
from phonotools.reports.text.evaluation import format_evaluation

RATED = "form\trating\tscore:g\np a\t5\t1\nt a\t4\t1\nk a\tna\t1\na p\t2\t0\na t\t1,5\t0\n"


def noisy(n=40, seed=0):
    gold, a, b = np.random.default_rng(seed).normal(size=(3, n))
    return table(gold=gold, a_=gold + a, b_=gold + 2 * b)


def test_missing_ratings_are_left_out_and_counted(sh):
    result = sh("pt-eval --gold rating", RATED)
    row = result.rows[0]
    assert (row["model"], row["metric"], row["n"], row["unit"]) == ("g", "pearson", "4", "row")
    assert float(row["value"]) == pytest.approx(stats.pearsonr([5, 4, 2, 1.5], [1, 1, 0, 0])[0])
    assert "1 row with no value in rating" in result.err
    assert "omitted=1" in row["settings"]


def test_the_command_and_the_library_agree(sh, tmp_path):
    (tmp_path / "rated.tsv").write_text(RATED)
    piped = sh("pt-eval --gold rating --bootstrap 300 --select kendall --folds 2 --to arrow", RATED)
    expected = evaluate(tmp_path / "rated.tsv", "rating", bootstrap=300, select="kendall", folds=2)
    assert pa.ipc.open_stream(piped.bytes).read_all().equals(expected)


def test_a_terminal_gets_an_aligned_table():
    screen, terminal = pty.openpty()
    command = [sys.executable, CHECKOUT / "bin/pt-eval", "-q", "--gold", "rating"]
    subprocess.run(command, input=RATED.encode(), stdout=terminal, check=True)
    shown = os.read(screen, 9999).decode()
    os.close(screen)
    os.close(terminal)
    assert "\t" not in shown
    assert shown.split()[:3] == ["model", "metric", "value"]


def test_columns_can_be_named_renamed_and_reversed():
    words = table(gold="1 2 3", score="3 1 2", harmony="9 5 0", g_="0 0 1", h_="0 1 1")
    assert {model for model, _ in values(words)} == {"g", "h"}
    found = values(words, score=["score", "h"], penalty="hw=harmony", metric="spearman")
    assert list(found) == [("score", "spearman"), ("h", "spearman"), ("hw", "spearman")]
    assert (found["score", "spearman"], found["hw", "spearman"]) == (-0.5, 1)
    assert len(values(words, score=["score:*", 2], metric="gamma")) == 3


def test_all_models_face_the_same_rows(caplog):
    found = results(table(gold="1 2 3 4 0", a_="1 2 3 4 9", b_="1 2 3 4 NA"))
    assert (found["a", "spearman"]["n"], found["a", "spearman"]["value"]) == (4, 1)
    assert "no score from b, for every model" in caplog.text


def test_where_comes_before_reading_numbers():
    words = table(kind="x x y y z", gold="1 2 3 4 filler", g_="1 2 3 4 0")
    assert results(words, where="kind!=z")["g", "gamma"]["n"] == 4
    assert results(words, where=["kind=x", "kind=y"])["g", "gamma"]["n"] == 4
    assert results(words, where=["kind=x", "gold=1"])["g", "gamma"]["n"] == 1


def test_rounding_in_means_breaks_no_tie():
    words = table(item="a a a b b c", gold="0.1 0.2 0.3 0.3 0.1 1", g_="0.1 0.1 0.1 0.1 0.1 2")
    assert values(words, by="item")["g", "kendall"] == 1


def test_items_are_the_same_whatever_their_spacing_or_composition():
    words = table(form=["p ã", "p  a\u0303 ", "t a", "T a"], gold="1 3 4 5", g_="1 1 2 3")
    row = results(words, by="form")["g", "pearson"]
    assert (row["n"], row["unit"]) == (3, "form")
    assert row["value"] == pytest.approx(stats.pearsonr([2, 4, 5], [1, 2, 3])[0])


@pytest.mark.parametrize("name", ["form", "Word", "ipa", "stimulus", "item", "verb"])
def test_repeated_forms_are_averaged_whatever_their_column_is_called(name, caplog):
    caplog.set_level("INFO")
    item, gold = np.arange(36) % 12, np.random.default_rng(0).normal(size=36)
    words = table(trial=np.arange(36), kind=["x", "y"] * 18, gold=gold, g_=item % 2)
    words[name] = ["bl" + "aeiouybdfghk"[each] for each in item]
    row = results(words)["g", "pearson"]
    assert (row["n"], row["unit"]) == (12, name)
    assert row["value"] == pytest.approx(
        stats.pearsonr(gold.reshape(3, 12).mean(0), item[:12] % 2)[0]
    )
    assert f"averaged 36 rows into 12 items, by {name}; --by row" in caplog.text
    kept = results(words, by="row")["g", "pearson"]
    assert (kept["n"], kept["unit"]) == (36, "row")


@pytest.mark.parametrize("slip", ["NA", "99"])
def test_one_odd_score_does_not_hide_the_items(slip):
    items = [str(i % 12) for i in range(48)]
    words = table(stimulus=items, gold=np.arange(48), g_=[*items[:-1], slip])
    assert results(words)["g", "pearson"]["n"] == 12


def test_conditions_and_subjects_are_not_taken_for_forms(tmp_path):
    words = table(kind="x y x y x y", gold="1 2 3 4 5 6", g_="0 1 0 1 0 1")
    assert results(words)["g", "pearson"]["n"] == 6
    rows = [f"s{i // 4}\tb {'aeiu'[i % 4]} k\t{i * i % 7}\t{i % 4}\n" for i in range(12)]
    (tmp_path / "headless.tsv").write_text("".join(rows))
    row = results(tmp_path / "headless.tsv", 3, score=4, header=False)["col4", "pearson"]
    assert (row["n"], row["unit"]) == (4, "col2")


@pytest.mark.parametrize(("name", "items"), [("Nr", 30), ("Stim_ID", 4), ("item.no", 4)])
def test_numbered_items_are_averaged_beside_columns_that_never_repeat(name, items):
    item = np.tile(np.arange(items), 5)[1:]
    trials = table(gold=np.arange(len(item)) % 7, g_=np.sin(item), trial=np.arange(len(item)))
    trials |= {name: item, "time": [f"12:{i:03}" for i in range(len(item))]}
    row = results(trials)["g", "pearson"]
    assert (row["n"], row["unit"]) == (items, name)


def test_numbered_items_may_be_judged_unequally_often_or_be_in_order_of_score():
    uneven, even = np.random.default_rng(0).geometric(0.2, 300), np.arange(60) % 20
    for item, scores in ((uneven, np.sin(uneven)), (even, even // 10)):
        words = table(gold=np.arange(len(item)) % 7, g_=scores, Nr=item)
        assert results(words)["g", "pearson"]["n"] == len(set(item))


def test_a_measure_behind_the_score_is_not_taken_for_items():
    neighbours = np.random.default_rng(0).geometric(0.2, 300)
    words = table(gold=np.arange(300) % 7, g_=np.log(neighbours), nd=neighbours)
    assert results(words)["g", "pearson"]["n"] == 300


def test_a_forced_choice_keeps_its_rows():
    words = table(form="a b a c a b", gold="2 1 2 1 1 2", g_="1 0 1 0 1 0")
    assert results(words, pairing="adjacent")["g", "choice"]["n"] == 3


def test_an_item_with_several_labels_counts_once(caplog):
    words = table(form="a a a a b b", gold="y y y n n n", g_="1 1 1 1 0 0")
    found = results(words, positive="y")
    assert (found["g", "accuracy"]["n"], found["g", "accuracy"]["value"]) == (2, (3 / 4 + 1) / 2)
    assert found["g", "accuracy:n"]["value"] == pytest.approx(1 / (1 + 1 / 4))
    assert "labels differ within 1 item, such as 'a'" in caplog.text


def test_groups_are_evaluated_apart_and_undefined_values_say_why():
    words = table(
        kind="x y x y x y z w w",
        gold="1 3 2 2 3 1 NA 1 2",
        g_="-inf 1 2 2 3 3 1 1 1",
    )
    found = results(words, group="kind")
    assert [found[name, "g", "spearman"]["value"] for name in "xyzw"] == [1, -1, None, None]
    assert "infinite" in found["x", "g", "pearson"]["note"]
    assert found["z", "g", "gamma"]["note"] == "no items"
    assert found["w", "g", "gamma"]["note"] == "the scores are constant"


def test_only_1_is_positive_in_a_categorical_column():
    found = results(table(gold="y y y n", g_="1 0.5 0.5 0"), positive="y")
    assert [found["g", m]["value"] for m in ("accuracy", "precision", "f1")] == [0.5, 1, 0.5]
    assert (found["g", "accuracy:y"]["n"], found["g", "accuracy:n"]["value"]) == (3, 1)
    assert "threshold=1 (categorical)" in found["g", "f1"]["settings"]
    words = table(gold="y n n", violations="0 1 1")
    assert values(words, positive="y", penalty="violations")["violations", "accuracy"] == 1


def test_precision_and_recall_are_not_swapped():
    found = values(table(gold="y y y y n n", g_="1 1 0 0 1 0"), positive="y")
    assert [found["g", m] for m in ("precision", "recall", "f1")] == [2 / 3, 2 / 4, 4 / 7]


def test_an_item_never_spans_groups():
    words = table(form="a b c a b c", kind="x x x y y y", gold="1 2 3 9 5 1", g_="1 2 3 1 2 3")
    found = values(words, by="form", group="kind")
    assert (found["x", "g", "kendall"], found["y", "g", "kendall"]) == (1, -1)


def test_a_threshold_is_stated_in_the_columns_units_and_never_splits_a_tie():
    words = table(gold="y y n n n", cost="1 3 3 3 7")
    fitted = results(words, positive="y", penalty="cost", threshold="in-sample")["cost", "accuracy"]
    assert fitted["value"] == 0.8
    assert "threshold=1 (fitted to these labels)" in fitted["settings"]
    assert values(words, positive="y", penalty="cost", threshold=3)["cost", "accuracy"] == 0.6
    assert values(words, positive="y", penalty="cost", threshold=2)["cost", "recall"] == 0.5


def test_a_given_threshold_spares_categorical_columns_beside_gradient_ones():
    words = table(gold="y y n", g_="1 0.5 0", h_="-1 -2 -9")
    mixed = values(words, positive="y", threshold=-5)
    assert (mixed["g", "precision"], mixed["h", "accuracy"]) == (1, 1)
    assert values(words, positive="y", score="g", threshold=0.5)["g", "accuracy"] == 1


@pytest.mark.parametrize("scores", [np.arange(64) // 2, -np.arange(64), np.arange(400) // 2])
def test_a_score_that_says_nothing_is_about_at_chance(scores):
    words = table(gold=np.arange(len(scores)) % 2, g_=scores)
    row = results(words, positive=1, metric="accuracy", bootstrap=2000)["g", "accuracy"]
    assert 0.44 < row["value"] <= 0.5 < row["high"]
    assert "threshold=fitted to other items; folds=5; repeats=20" in row["settings"]


def test_a_useless_score_gets_about_the_share_of_the_commoner_label():
    noise = np.random.default_rng(0).normal(size=64 * 40)
    words = table(gold=np.arange(len(noise)) % 4 > 0, g_=noise, study=np.arange(40).repeat(64))
    found = results(words, positive="true", metric="accuracy", group="study")
    accuracy = [row["value"] for key, row in found.items() if key[-1] == "accuracy"]
    assert np.mean(accuracy) == pytest.approx(0.75, abs=0.035)


def test_resamples_of_many_items_use_every_draw_of_the_folds():
    sample = Sample(np.arange(9.0), np.arange(9.0) % 2, folds=np.zeros((3, 9), int))
    sample = replace(sample, held_out=np.eye(3, 9, dtype=bool))
    one_by_one = np.random.default_rng(0).multinomial(9, [1 / 9] * 9, (20, 1)).astype(float)
    assert {decisions(sample, each).argmax() for each in one_by_one} == {0, 1, 2}


def test_a_fitted_threshold_is_the_one_that_select_fits():
    words = noisy()
    words["gold"] = words["gold"] > 0
    options = {"positive": "true", "score": "a", "folds": 4, "repeats": 3, "seed": 2}
    found = values(words, select="accuracy", **options)
    assert found["a", "accuracy"] == pytest.approx(found["(selected)", "accuracy"])
    assert found["a", "accuracy"] == values(words, **options)["a", "accuracy"]


def test_a_seed_chooses_among_grammars_on_the_folds_of_the_first_release():
    gold, a, b = np.random.default_rng(4).integers(0, 2, (3, 30))
    folds = np.random.default_rng(0).permutation(30) % 5
    wins = [((a == gold) * 1 - (b == gold))[folds != each].sum() >= 0 for each in range(5)]
    right = np.where(np.array(wins)[folds], a, b) == gold
    found = values(table(gold=gold, a_=a, b_=b), positive=1, select="accuracy", repeats=1)
    assert found["(selected)", "accuracy"] == pytest.approx(right.mean())
    assert 0 < found["a", "wins"] == np.mean(wins) < 1


def test_a_perfect_share_is_not_certain():
    words = table(gold=["y", "n"] * 10, g_=[1, 0] * 10)
    found = results(words, positive="y", bootstrap=20_000)
    for metric, n in (("accuracy", 20), ("recall", 10), ("precision", 10), ("accuracy:n", 10)):
        jeffreys = stats.beta.ppf(0.025, n + 0.5, 0.5)
        assert jeffreys - 0.04 < found["g", metric]["low"] < jeffreys
        assert found["g", metric]["high"] == 1


def test_a_perfect_correlation_is_not_certain():
    found = results(table(gold=np.arange(8), g_=-np.arange(8)), bootstrap=1000)
    for row in found.values():
        assert row["low"] == pytest.approx(-1)
        assert -0.7 < row["high"] < 0


def test_models_that_agree_on_a_few_items_may_still_differ():
    words = table(gold=["y", "n"] * 10, a_=[1, 0] * 10, b_=[1, 0] * 10)
    row = results(words, positive="y", bootstrap=1000)["a - b", "accuracy"]
    assert (row["value"], row["p"]) == (0, 1)
    assert row["low"] < -0.05 < 0.05 < row["high"]


def test_two_items_cannot_show_that_one_grammar_correlates_better():
    a = np.arange(60) // 30
    words = table(gold=np.arange(60), a_=a, b_=np.where(np.arange(60) % 59 == 0, 1 - a, a))
    drawn = np.random.default_rng(0).integers(0, 60, (999, 60))
    plain = 2 * (drawn % 59 > 0).all(axis=1).mean()
    assert results(words, bootstrap=999)["a - b", "spearman"]["p"] > plain + 0.06


def test_two_categorical_models_get_mcnemars_exact_test():
    words = table(gold=["y", "n"] * 10, a_=[1, 0] * 10, b_=[0, 1] * 2 + [0, 0] + [1, 0] * 7)
    found = results(words, positive="y", bootstrap=400)
    assert found["a - b", "accuracy"]["p"] == pytest.approx(2 / 2**5)
    assert found["a - b", "recall"]["p"] == pytest.approx(2 / 2**3)
    assert found["a - b", "accuracy:n"]["p"] == pytest.approx(2 / 2**2)


def test_no_threshold_is_fitted_to_one_class():
    words = table(gold="y y n n", g_="-9 -8 -1 -2")
    row = results(words, positive="y", group="gold")["y", "g", "accuracy"]
    assert row["value"] is None
    assert "--threshold" in row["note"]


@pytest.mark.parametrize(("labels", "positive"), [("Yes yes no NA", "YES"), ("1.0 1 0 ", 1)])
def test_spellings_of_a_label_are_one_label(labels, positive):
    row = results(table(gold=labels, g_="1 1 0 1"), positive=positive)["g", "accuracy"]
    assert (row["value"], row["n"]) == (1, 3)


def test_intervals_and_paired_differences_come_from_scipys_resamples():
    words = noisy()
    found = results(words, bootstrap=300, seed=4, confidence=0.9)
    tail = stats.norm.cdf(stats.t.ppf(0.05, 39) * np.sqrt(40 / 39))

    def tau(x, gold):
        return stats.kendalltau(x, gold).statistic

    for model, statistic in {
        "a": lambda gold, a, b: tau(a, gold),
        "a - b": lambda gold, a, b: tau(a, gold) - tau(b, gold),
    }.items():
        expected = stats.bootstrap(
            tuple(words.values()),
            statistic,
            paired=True,
            n_resamples=300,
            method="percentile",
            rng=np.random.default_rng(4),
        ).bootstrap_distribution
        row = found[model, "kendall"]
        assert (row["low"], row["high"]) == pytest.approx(
            np.quantile(expected, [tail, 1 - tail], method="weibull")
        )


@pytest.mark.parametrize("sign", [1, -1])
def test_a_paired_p_value_is_two_sided(sign):
    gold, a, b = np.random.default_rng(1).normal(size=(3, 40))
    gold, a, b = sign * gold, gold + a, gold + 1.3 * b
    drawn = np.random.default_rng(0).integers(0, 40, (999, 40))
    gaps = stats.pearsonr(a[drawn], gold[drawn], axis=1)[0]
    gaps -= stats.pearsonr(b[drawn], gold[drawn], axis=1)[0]
    rarer = min((gaps < 0).sum(), (gaps > 0).sum())
    assert 10 < rarer < 400
    found = results(table(gold=gold, a_=a, b_=b), bootstrap=999, metric="pearson")
    p = found["a - b", "pearson"]["p"]
    assert 1 < p / (2 * (rarer + 1) / 1000) < 1.25  # a little more, as 40 items are few


def test_scales_are_neither_compared_nor_held_out():
    found = results(noisy(), regression=True, bootstrap=200, select="pearson", repeats=1)
    line = ("intercept", "slope", "r2", "deviance")
    assert [metric for metric in line if ("a - b", metric) in found] == ["r2", "deviance"]
    assert [metric for metric in line if ("(selected)", metric) in found] == []
    assert [metric for metric in line if found["a", metric]["p"] is not None] == ["slope", "r2"]


def test_a_new_metric_brings_its_own_direction_and_test(monkeypatch):
    def mean_error(sample, weights):
        return {"error": weights @ np.abs(sample.score - sample.gold) / weights.sum(axis=1)}

    monkeypatch.setitem(METRICS, "error", Metric("error", mean_error, better="lower"))
    words = noisy(200)
    found = results(words, score=["b", "a"], metric="error", select="error", bootstrap=200)
    error = np.abs(words["score:a"] - words["gold"]).mean()
    assert found["a", "error"]["low"] < error < found["a", "error"]["high"]
    assert found["a", "error"]["p"] is None
    assert found["b - a", "error"]["low"] > 0
    assert (found["a", "wins"]["value"], found["b", "wins"]["value"]) == (1, 0)
    assert found["(selected)", "error"]["value"] == pytest.approx(error)


def test_identical_models_differ_by_exactly_0():
    words = noisy()
    words["score:c"] = words["score:a"]
    found = results(words, bootstrap=500, baseline="a")
    assert {model for model, _ in found} == {"a", "b", "c", "b - a", "c - a"}
    for metric in ("pearson", "spearman", "kendall", "gamma"):
        row = found["c - a", metric]
        assert (row["value"], row["low"], row["high"], row["p"]) == (0, 0, 0, 1)


def test_undefined_resamples_are_counted():
    row = results(table(gold="1 2 3 4", g_="0 0 0 1"), bootstrap=400)["g", "spearman"]
    assert row["note"].startswith("undefined in 1")  # about 0.75 ** 4 of them


def test_a_model_that_always_wins_keeps_its_figure_and_ties_are_declared():
    words = noisy(200)
    words["score:c"] = words["score:a"]
    found = results(words, select="spearman", repeats=2)
    for metric in ("pearson", "spearman", "gamma"):
        assert found["(selected)", metric]["value"] == pytest.approx(found["a", metric]["value"])
    assert [found[model, "wins"]["value"] for model in "abc"] == [1, 0, 0]
    assert found["a", "wins"]["note"].startswith("10 of these wins are ties")


def test_ratings_are_z_scored_within_subject(caplog):
    words = table(
        who="007 007 007 7 7 7 7 flat flat",
        form="a b c b c d d a d",
        gold="1 2 4 60 90 70 70 0.1 0.1",
        g_="1 2 3 2 3 4 4 1 4",
    )
    x, y = stats.zscore([1, 2, 4], ddof=1), stats.zscore([60, 90, 70, 70], ddof=1)
    means = [x[0], (x[1] + y[0]) / 2, (x[2] + y[1]) / 2, y[2]]
    found = values(words, subject="who")["g", "pearson"]
    assert found == pytest.approx(stats.pearsonr(means, [1, 2, 3, 4])[0])
    assert "1 subject whose ratings never vary: flat" in caplog.text


def test_the_ceiling_is_what_the_true_values_reach():
    random = np.random.default_rng(0)
    who, item = np.divmod(np.arange(8 * 2000), 2000)
    truth = random.normal(size=2000)[item]
    words = table(who=who, form=item, gold=truth + 2 * random.normal(size=len(item)), g_=truth)
    found = values(words, subject="who", zscore=False)
    assert found["(ceiling)", "reliability"] == pytest.approx(1 / (1 + 4 / 8), abs=0.03)
    assert found["(ceiling)", "pearson"] == pytest.approx(found["g", "pearson"], abs=0.02)


def test_one_subject_has_no_ceiling():
    row = results(table(who="s s s", form="a b c", gold="1 2 3", g_="1 2 3"), subject="who")
    assert row["(ceiling)", "pearson"]["value"] is None


def test_forced_choice_counts_ties_as_half_and_drops_undecided_pairs():
    words = table(
        pair="a b a b c c d d e e f f",
        gold="9 1 1 9 9 1 9 1 5 5 NA 1",
        g_="2 1 1 2 1 2 -inf -inf 1 2 1 2",
    )
    found = results(words, pair="pair")
    assert (found["g", "choice"]["value"], found["g", "ties"]["value"]) == (2.5 / 4, 1 / 4)
    assert (found["g", "choice"]["n"], found["g", "choice"]["unit"]) == (4, "pair")


@pytest.mark.parametrize(("right", "wrong"), [(7, 1), (3, 3), (0, 4)])
def test_choices_get_the_sign_test(right, wrong):
    words = table(gold=["y", "n"] * (right + wrong), g_=[1, 0] * right + [0, 1] * wrong)
    found = results(words, positive="y", pairing="adjacent")["g", "choice"]
    assert found["p"] == pytest.approx(stats.binomtest(right, right + wrong).pvalue)


def test_pairs_by_position():
    words = table(gold="4 3 2 1", g_="3 4 1 2")
    assert values(words, pairing="adjacent")["g", "choice"] == 0
    assert values(words, pairing="halves")["g", "choice"] == 1


def test_temperature_bends_only_gradient_scores():
    words = table(gold="1 2 4 8", g_="0 0 1 1", cost="inf 4 2 0")
    found = values(words, score="g", penalty="cost", temperature=2, regression=True)
    line = stats.linregress(np.exp(-np.array([np.inf, 4, 2, 0]) / 2), [1, 2, 4, 8])
    assert found["cost", "slope"] == pytest.approx(line.slope)
    assert found["g", "slope"] == pytest.approx(4.5)
    rows = results(words, score="g", penalty="cost", temperature=2)
    assert rows["cost", "pearson"]["settings"] == "gold=gold; lower=better; temperature=2"
    assert rows["g", "pearson"]["settings"] == "gold=gold"


@pytest.mark.parametrize(
    ("words", "options", "complaint"),
    [
        (table(gold="1 2"), {}, "run pt-score"),
        (table(gold=[], g_=[]), {}, "no rows"),
        (table(factor="a", weight="1", gold="1"), {}, "a grammar"),
        (table(gold="1 good", g_="0 1"), {}, ":2: 'good' .* --positive"),
        (table(gold="1 inf", g_="0 1"), {}, "infinite"),
        (table(gold="1 2", g_="0 1", h_="NA NA"), {}, "h has no score"),
        (table(gold="1 NA", g_="NA 1"), {}, "no row has both"),
        (table(gold="y n", g_="0 1"), {"positive": "yes"}, "choose from y, n"),
        (table(gold="y n", g_="0 1"), {"where": "gold=Y"}, "choose from y, n"),
        (table(gold="1 2", g_="0 1"), {"control": "length"}, "length or form"),
        (table(gold="1 2", g_="0 1"), {"control": "g"}, "no other column"),
        (table(i="a a", gold="1 2", g_="inf -inf"), {"by": "i"}, "inf and -inf"),
        (table(i="a ", gold="1 2", g_="0 1"), {"by": "i"}, ":2: this row has nothing in i"),
        (table(i="a a a", gold="1 2 3", g_="0 1 1"), {"pair": "i"}, "3 items"),
        (table(gold="1 2 3", g_="0 1 1"), {"pairing": "halves"}, "missing row"),
        (table(form="a b", s="x y", gold="1 2", g_="0 1"), {"subject": "s"}, "--no-zscore"),
    ],
)
def test_bad_data(words, options, complaint):
    with pytest.raises(DataError, match=complaint):
        evaluate(words, "gold", **options)


@pytest.mark.parametrize(
    "options",
    [
        *({name: 2} for name in ("seed", "folds", "repeats", "threshold")),
        *({"bootstrap": n} for n in (0, 10**9)),
        {"confidence": 0.9},
        {"bootstrap": 500, "confidence": 95},
        {"bootstrap": 500, "baseline": "nobody"},
        {"baseline": "a"},
        {"zscore": False},
        {"metric": "f1"},
        {"metric": "spearman", "temperature": 2},
        {"temperature": 0},
        {"select": "deviance"},
        {"pairing": "halves", "regression": True},
        {"where": "gold"},
        {"by": ["row", "gold"]},
        {"positive": 1, "threshold": "best"},
        {"control": "b", "metric": "kendall"},
        {"control": "b", "regression": True},
        {"control": "b", "pairing": "halves"},
        {"score": "gold"},
    ],
    ids=str,
)
def test_bad_usage(options):
    with pytest.raises(UsageError):
        evaluate(noisy(), "gold", **options)


def test_a_failure_upstream_is_no_result(sh):
    for text in ("", RATED + "##error: this table is incomplete\n"):
        assert sh("pt-eval --gold rating", text, status=1).out == ""


def awkward():
    words = {"gold": list("&&$$"), "score:a_%|": [1, 1, 0, 1], "score:[b]": [3, 1, 2, -1]}
    return evaluate(words, "gold", positive="&", threshold="in-sample", bootstrap=200)


def test_tables_for_people_keep_the_settings_and_the_users_text():
    wide = format_evaluation(awkward(), "markdown", wide=True)
    assert r"| a\_%\|" in wide
    assert re.search(r"0\.750 \(0\.\d+, (0\.9\d\d|1\.000)\)", wide)
    assert r"- \[b\]: threshold=1 (fitted to these labels)" in wide


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_the_latex_compiles(sh, tmp_path):
    tables = "".join(format_evaluation(awkward(), "latex", wide=wide) for wide in (False, True))
    document = rf"\documentclass{{article}}\begin{{document}}{tables}\end{{document}}"
    (tmp_path / "paper.tex").write_text(document)
    sh("pdflatex -halt-on-error paper.tex")
    assert (tmp_path / "paper.pdf").exists()


@pytest.mark.parametrize(("column", "warned"), [("item", True), ("form", False)])
def test_items_that_differ_only_in_case_stay_apart(caplog, column, warned):
    words = table(gold="1 2 3 4", g_="1 3 2 4", **{column: "sa Sa ta ka"})
    assert results(words, by=[column])["g", "spearman"]["n"] == 4
    assert ("'sa' and 'Sa'" in caplog.text) == warned
