"""The metrics against SciPy and brute force."""

from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from phonotools.evaluation.design import Analysis
from phonotools.evaluation.metrics import METRICS, Sample, measure
from phonotools.evaluation.metrics.labels import thresholds
from phonotools.evaluation.resampling import cross_validate, interval, resample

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
@pytest.mark.parametrize("n", [6, 12, 33, 34, 500])
@pytest.mark.parametrize("metric", SCIPY)
def test_correlations_and_p_values_equal_scipys(metric, n, tied):
    sample = rated(n, n, tied)
    expected = SCIPY[metric](sample.score, sample.gold)
    (value,) = whole(sample, metric)
    assert value == pytest.approx(expected.statistic, abs=1e-12)
    assert METRICS[metric].test(sample) == pytest.approx(expected.pvalue, rel=1e-8, abs=0)


@pytest.mark.parametrize("n", [40, 400])
def test_kendalls_p_is_exact_for_a_nearly_sorted_sample(n):
    gold = np.array([1.0, 0.0, *range(2, n)])
    sample = Sample(np.arange(n, dtype=float), gold)
    expected = stats.kendalltau(sample.score, gold).pvalue
    assert METRICS["kendall"].test(sample) == pytest.approx(expected, rel=1e-8, abs=0)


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
def test_intervals_equal_scipys(metric):
    sample = rated(3, 700)  # several blocks of resamples
    expected = stats.bootstrap(
        (sample.score, sample.gold),
        lambda x, y: SCIPY[metric](x, y).statistic,
        paired=True,
        n_resamples=200,
        method="percentile",
        rng=np.random.default_rng(5),
    ).confidence_interval
    assert interval(resample(sample, [metric], 200, 5)[0], 0.95) == pytest.approx(tuple(expected))


def test_cross_validation_equals_a_plain_loop():
    random = np.random.default_rng(0)
    gold = random.normal(size=30)
    samples = [Sample(gold + random.normal(size=30), gold) for _ in range(6)]
    found = cross_validate(
        samples, "pearson", ["pearson"], Analysis([], folds=5, repeats=1, seed=7)
    )
    fold = np.random.default_rng(7).permutation(30) % 5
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
    right = []
    for item, others in enumerate(1 - np.eye(25)):
        threshold = thresholds(sample, others[None])[0]
        rejected = sample.score[(others > 0) & (sample.score < threshold)].max()
        right.append((sample.score[item] >= (threshold + rejected) / 2) == sample.gold[item])
    found = cross_validate(
        [sample], "accuracy", ["accuracy"], Analysis([], folds=25, repeats=1, seed=0)
    )
    assert found.held_out.item() == pytest.approx(np.mean(right))
    assert np.mean(right) < whole(sample, "accuracy")[0]


def test_cross_validation_removes_the_gain_from_choosing_among_noise():
    random = np.random.default_rng(0)
    gold = (random.random(60) < 0.5).astype(float)
    samples = [Sample(random.normal(size=60), gold) for _ in range(30)]
    found = cross_validate(
        samples, "accuracy", ["accuracy"], Analysis([], folds=5, repeats=4, seed=0)
    )
    best = max(whole(sample, "accuracy")[0] for sample in samples)
    assert found.held_out.mean() < best - 0.08
