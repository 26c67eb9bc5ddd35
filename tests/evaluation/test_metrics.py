"""The metrics against SciPy and brute force."""

import math
from dataclasses import replace
from itertools import combinations, permutations

import numpy as np
import pytest
from helpers.simulated_studies import best_cut
from scipy import stats

from phonotools.evaluation.metrics import METRICS, Sample, measure
from phonotools.evaluation.metrics.thresholds import holding_out, thresholds
from phonotools.evaluation.resampling import draw_folds, interval, resample
from phonotools.evaluation.selection import cross_validate

CORRELATIONS = ("pearson", "spearman", "kendall", "gamma")
REGRESSION = ("intercept", "slope", "r2", "deviance")
CLASSIFICATION = ("accuracy", "precision", "recall", "f1")
SCIPY = {
    "pearson": stats.pearsonr,
    "spearman": stats.spearmanr,
    "kendall": stats.kendalltau,
}


def rated(seed, n, tied=True):
    random = np.random.default_rng(seed)
    score = random.normal(size=n)
    gold = score + random.normal(size=n)
    return Sample(score.round(), gold.round(1)) if tied else Sample(score, gold)


def whole(sample, *metrics):
    return measure(sample, metrics, sample.whole)[:, 0].tolist()


@pytest.mark.parametrize("tied", [True, False])
@pytest.mark.parametrize("n", [20, 33, 34, 500])
@pytest.mark.parametrize("metric", SCIPY)
def test_correlations_and_p_values_equal_scipys(metric, n, tied):
    sample = rated(n, n, tied)
    expected = SCIPY[metric](sample.score, sample.gold)
    (value,) = whole(sample, metric)
    assert value == pytest.approx(expected.statistic, abs=1e-12)
    assert METRICS[metric].test(sample) == pytest.approx(expected.pvalue, rel=1e-8, abs=0)


@pytest.mark.parametrize("tied", [True, False])
@pytest.mark.parametrize("metric", ["spearman", "kendall"])
def test_a_small_sample_gets_the_share_of_all_its_orders(metric, tied):
    sample = rated(6, 6, tied)
    shuffled = np.array([*permutations(sample.score)])
    if metric == "spearman":
        figures = stats.rankdata(shuffled, axis=1) @ stats.rankdata(sample.gold)
    else:
        signs = np.sign(shuffled[:, :, None] - shuffled[:, None])
        figures = (signs * np.sign(sample.gold[:, None] - sample.gold)).sum(axis=(1, 2))
    rarer = min((figures >= figures[0]).mean(), (figures <= figures[0]).mean())
    assert METRICS[metric].test(sample) == pytest.approx(2 * rarer)


@pytest.mark.parametrize("n", [4, 12, 25])
@pytest.mark.parametrize("metric", CORRELATIONS)
def test_a_perfect_order_is_as_likely_as_one_order_in_either_direction(metric, n):
    sample = Sample(np.arange(n) * 1.0, np.arange(n) * 0.1)
    assert METRICS[metric].test(sample) == pytest.approx(2 / math.factorial(n), rel=1e-9, abs=0)


@pytest.mark.parametrize("metric", CORRELATIONS[1:])
def test_a_categorical_grammar_on_ten_items_gets_the_exact_rank_sum_test(metric):
    sample = Sample(np.array([0.0, 0, 0, 1, 0, 1, 1, 0, 1, 1]), np.arange(10.0))
    exact = stats.mannwhitneyu([0, 1, 2, 4, 7], [3, 5, 6, 8, 9], method="exact").pvalue
    assert METRICS[metric].test(sample) == pytest.approx(exact, rel=0.05)


@pytest.mark.parametrize("metric", CORRELATIONS)
def test_one_shared_exception_in_forty_items_is_one_chance_in_forty(metric):
    rare = (np.arange(40) > 0) * 1.0
    assert METRICS[metric].test(Sample(rare, rare)) == pytest.approx(1 / 40)


@pytest.mark.parametrize("seed", range(5))
def test_gamma_equals_a_count_of_all_pairs(seed):
    sample = rated(seed, 40)
    signs = [
        np.sign((a - b) * (c - d))
        for (a, c), (b, d) in combinations(zip(sample.score, sample.gold, strict=True), 2)
    ]
    assert whole(sample, "gamma") == pytest.approx([sum(signs) / sum(np.abs(signs))])


def test_regression_equals_scipys():
    sample = rated(1, 36)
    line = stats.linregress(sample.score, sample.gold)
    residuals = sample.gold - line.intercept - line.slope * sample.score
    assert whole(sample, *REGRESSION) == pytest.approx(
        [line.intercept, line.slope, line.rvalue**2, residuals @ residuals]
    )
    assert METRICS["slope"].test(sample) == pytest.approx(line.pvalue)


@pytest.mark.parametrize("seed", range(5))
def test_a_weight_is_a_repetition(seed):
    ratings = rated(seed, 30)
    labels = Sample(ratings.score, (ratings.gold > 0).astype(float))
    counts = np.random.default_rng(seed).integers(0, 4, 30)
    for sample, metrics in (
        (ratings, CORRELATIONS + REGRESSION),
        (labels, CLASSIFICATION),
    ):
        repeated = Sample(sample.score.repeat(counts), sample.gold.repeat(counts))
        weighted = measure(sample, metrics, counts[None].astype(float))[:, 0]
        assert weighted == pytest.approx(whole(repeated, *metrics))


def test_rejected_words_have_a_rank_but_no_pearson():
    gold = np.array([1.0, 2, 4, 3, 5])
    rejected = Sample(np.array([-np.inf, -np.inf, -3, -2, -1]), gold)
    finite = Sample(np.array([-9.0, -9, -3, -2, -1]), gold)
    assert whole(rejected, *CORRELATIONS[1:]) == whole(finite, *CORRELATIONS[1:])
    assert np.isnan(whole(rejected, "pearson")).all()


def test_rounding_does_not_give_constant_scores_a_correlation():
    sample = Sample(np.array([0.7, *[0.1] * 7]), np.arange(8.0))
    weights = np.array([[0.0, *[1] * 7]])
    assert np.isnan(measure(sample, CORRELATIONS, weights)).all()


def test_tiny_probabilities_do_not_underflow():
    sample = rated(2, 20)
    tiny = Sample(sample.score * 1e-200, sample.gold)
    assert whole(tiny, "pearson") == pytest.approx(whole(sample, "pearson"))


@pytest.mark.parametrize("seed", range(10))
def test_the_threshold_is_the_most_accurate(seed):
    sample = rated(seed, 25)
    positive = sample.gold > seed / 3
    found = thresholds(Sample(sample.score, positive * 1.0), sample.whole)[0]
    correct = [((sample.score >= t) == positive).sum() for t in [*sample.score, 99]]
    assert ((sample.score >= found) == positive).sum() == max(correct)


@pytest.mark.parametrize("metric", SCIPY)
def test_resamples_equal_scipys(metric):
    sample = rated(3, 700)  # several blocks of resamples
    expected = stats.bootstrap(
        (sample.score, sample.gold),
        lambda x, y: SCIPY[metric](x, y).statistic,
        paired=True,
        n_resamples=200,
        method="percentile",
        rng=np.random.default_rng(5),
    ).bootstrap_distribution
    assert resample(sample, [metric], 200, 5)[0] == pytest.approx(expected)


def test_the_interval_of_a_normal_mean_is_students():
    values = stats.zscore(np.arange(10.0), ddof=1)
    resampled = stats.norm.ppf(np.arange(1, 10_000) / 10_000) * values.std() / np.sqrt(10)
    expected = stats.ttest_1samp(values, 0).confidence_interval(0.9)
    assert interval(resampled, 0.9, 10) == pytest.approx(tuple(expected), abs=1e-3)


def test_cross_validation_equals_a_plain_loop():
    random = np.random.default_rng(0)
    gold = random.normal(size=30)
    samples = [Sample(gold + random.normal(size=30), gold) for _ in range(6)]
    fold = random.permutation(30) % 5
    found = cross_validate(samples, "pearson", ["pearson"], fold[None])
    pooled = np.zeros(30)
    for k in range(5):
        test = fold == k
        best = np.argmax([np.corrcoef(s.score[~test], gold[~test])[0, 1] for s in samples])
        assert found.winner[k] == best
        pooled[test] = stats.zscore(samples[best].score)[test]
    assert len(set(found.winner)) > 1
    assert found.held_out.item() == pytest.approx(np.corrcoef(pooled, gold)[0, 1])


def test_a_held_out_threshold_is_fitted_without_the_item():
    sample = rated(4, 25, tied=False)
    sample = Sample(sample.score, (sample.gold > 0) * 1.0)
    right, labels = [], np.where(sample.gold, "good", "bad")
    for item, kept in enumerate(~np.eye(25, dtype=bool)):
        others = {"score:a": sample.score[kept], "gold": labels[kept]}
        right.append((sample.score[item] >= best_cut(others, "a")) == sample.gold[item])
    found = cross_validate([sample], "accuracy", ["accuracy"], np.arange(25)[None])
    assert whole(holding_out(sample, np.arange(25)[None]), "accuracy") == [np.mean(right)]
    assert found.held_out.item() == pytest.approx(np.mean(right))
    assert np.mean(right) < whole(sample, "accuracy")[0]


def test_cross_validation_removes_the_gain_from_choosing_among_noise():
    random = np.random.default_rng(0)
    gold = (random.random(60) < 0.5).astype(float)
    samples = [Sample(random.normal(size=60), gold) for _ in range(30)]
    found = cross_validate(samples, "accuracy", ["accuracy"], draw_folds(gold, 5, 4, 0))
    best = max(whole(sample, "accuracy")[0] for sample in samples)
    assert found.held_out.mean() < best - 0.08


def test_every_fold_gets_its_share_of_each_class():
    classes = (np.arange(30) % 3 == 0) * 1.0
    first, second = draw_folds(classes, 5, 2, 0)
    assert np.bincount(first, classes).tolist() == [2] * 5
    assert np.bincount(first).tolist() == [6] * 5
    assert (first != second).any()


def test_a_weight_is_a_repetition_under_controls():
    random = np.random.default_rng(0)
    columns, counts = random.normal(size=(4, 30)).round(1), random.integers(0, 4, 30)
    sample, repeated = (
        replace(Sample(*each[:2]), controls=tuple(each[2:]))
        for each in (columns, columns.repeat(counts, axis=1))
    )
    metrics = "pearson", "spearman", "added-r2"
    assert measure(sample, metrics, counts[None] * 1.0)[:, 0] == pytest.approx(
        whole(repeated, *metrics)
    )
