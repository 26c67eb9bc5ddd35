"""Resampling the items: the bootstrap, and cross-validation of a choice among models."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from phonotools.evaluation.metrics import Sample, measure, metric_of
from phonotools.evaluation.metrics.linear import standardised
from phonotools.evaluation.metrics.metric import ratio
from phonotools.evaluation.metrics.thresholds import cuts
from phonotools.messages import progress
from phonotools.streams.arrays import Floats, Ints, Mask

# Weights are made a block at a time: memory stays flat and a block stays in cache.
BLOCK_CELLS = 1 << 16
# Figures that agree to this many decimals tie, so that rounding never picks a winner.
DECIMALS = 12


def blocks(rows: int, width: int) -> Iterator[range]:
    """Cut `rows` rows of the given width into blocks of modest size."""
    step = max(1, BLOCK_CELLS // max(1, width))
    return (range(at, min(rows, at + step)) for at in range(0, rows, step))


def resample(sample: Sample, metrics: Sequence[str], times: int, seed: int) -> Floats:
    """Measure `times` resamples of the items: a row per metric, a column per resample.

    The resamples depend only on the seed and the number of items, so two models of
    the same items are paired. They are those of `scipy.stats.bootstrap` under
    `rng=numpy.random.default_rng(seed)`.
    """
    n, random = len(sample), np.random.default_rng(seed)
    measured = []
    for block in progress(list(blocks(times, n)), "resamples"):
        drawn = random.integers(0, n, (len(block), n))
        drawn += n * np.arange(len(block))[:, None]
        counts = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
        measured.append(measure(sample, metrics, counts.astype(float)))
    return np.hstack(measured)


def with_unseen_cases(shares: Floats, cases: float, least: float, seed: Sequence[int]) -> Floats:
    """Add half a success and half a failure, on average, to each resample of a share.

    A resample holds no error that the sample lacks, so 20 right of 20 would seem certain.
    With these it gets Jeffreys's interval, from 0.88 to 1.
    """
    successes, failures = np.random.default_rng(seed).gamma(0.5, size=(2, len(shares)))
    return ratio(cases * shares + successes + least * failures, cases + successes + failures)


def interval(values: Floats, confidence: float, n: int) -> tuple[float, float]:
    """Hesterberg's expanded percentile interval.

    The plain one is too narrow in a small sample, as z is beside Student's t.
    """
    from scipy.special import ndtr, stdtrit

    tail = ndtr(stdtrit(n - 1, (1 - confidence) / 2) * math.sqrt(n / (n - 1)))
    low, high = np.quantile(values, [tail, 1 - tail], method="weibull")
    return float(low), float(high)


def difference_p(differences: Floats, n: int) -> float:
    """One minus the confidence at which the interval of the differences would reach 0.

    In a large sample, that is twice the share of them on the rarer side of 0. Zeros count on
    both sides, and one is added above and below, so p is never 0.
    """
    from scipy.special import ndtri, stdtr

    rarer = min(int((differences <= 0).sum()), int((differences >= 0).sum()))
    tail = min(0.5, (rarer + 1) / (len(differences) + 1))
    return 2 * float(stdtr(n - 1, ndtri(tail) * math.sqrt((n - 1) / n)))


class Selection(NamedTuple):
    winner: Ints
    """For each fold, the model chosen, or -1 if the criterion was undefined for all."""
    tied: Mask
    """For each fold, whether a later model was as good as the winner."""
    held_out: Floats
    """A row per metric and a column per repeat."""


def draw_folds(classes: Floats, folds: int, repeats: int, seed: int) -> Ints:
    """Each item's fold, a row per repeat. Every fold gets its share of each class."""
    random, drawn = np.random.default_rng(seed), np.empty((repeats, len(classes)), np.int16)
    for fold in drawn:
        dealt = np.lexsort((random.permutation(len(classes)), classes))
        fold[dealt] = np.arange(len(classes)) % folds
    return drawn


def cross_validate(
    samples: Sequence[Sample], criterion: str, metrics: Sequence[str], folds: Ints
) -> Selection:
    """Score each fold by the model that is best without it, and measure all the folds together.

    The samples are of the same items. Of equally good models the first wins. A free threshold is
    also fitted without the fold. Folds are pooled because a correlation within a small one is
    biased towards 0; so a model that always wins keeps its figure for the whole sample.
    """
    samples = [replace(sample, folds=None, held_out=None) for sample in samples]
    first = samples[0]
    items, scales = np.arange(len(first)), _on_one_scale(samples)
    classifies = any(metric_of(name).sees == "decisions" for name in metrics)
    winners, ties, held_out = [], [], np.full((len(metrics), len(folds)), np.nan)
    for repeat, fold in enumerate(progress(folds, "cross-validation")):
        parts = [
            _choose(samples, criterion, (fold != np.array(block)[:, None]) * 1.0, classifies)
            for block in blocks(int(fold.max()) + 1, len(first))
        ]
        winner, tied, threshold = map(np.hstack, zip(*parts, strict=True))
        winners.append(winner)
        ties.append(tied)
        if (winner < 0).any():
            continue
        pooled = {sees: scores[winner[fold], items] for sees, scores in scales.items()}
        pooled["decisions"] = (pooled["scores"] >= threshold[fold]) * 1.0
        for row, metric in enumerate(metrics):
            scores = pooled[metric_of(metric).sees]
            sample = replace(first, score=scores, threshold=1, temperature=None)
            held_out[row, repeat] = measure(sample, [metric], sample.whole).item()
    return Selection(np.hstack(winners), np.hstack(ties), held_out)


def _on_one_scale(samples: Sequence[Sample]) -> dict[str, Floats]:
    """The models' scores as each kind of metric sees them; categorical ones share a scale.

    Neither ranks nor z-scores look at the judgements, so nothing leaks from a held-out fold.
    """
    scores = ranks = z_scores = np.array([sample.score for sample in samples])
    if not np.isin(scores, (0, 0.5, 1)).all():
        once = samples[0].whole.astype(np.int64)
        ranks = np.vstack([sample.orders.score.midranks(once) for sample in samples])
        z_scores = np.vstack([standardised(sample.predictor) for sample in samples])
    return {"scores": scores, "order": ranks, "spacing": z_scores}


def _choose(
    samples: Sequence[Sample], criterion: str, training: Floats, classifies: bool
) -> tuple[Ints, Mask, Floats]:
    """For each row of weights: the best model, whether it tied, and its threshold."""
    fits = np.vstack([measure(sample, [criterion], training) for sample in samples])
    fits = -fits if metric_of(criterion).better == "lower" else fits
    is_best = fits.round(DECIMALS) == np.fmax.reduce(fits).round(DECIMALS)
    winner = np.where(is_best.any(axis=0), is_best.argmax(axis=0), -1)
    threshold = np.full(len(training), np.nan)
    for index in set(winner.tolist()) - {-1} if classifies else ():
        threshold[winner == index] = cuts(samples[index], training[winner == index])
    return winner, is_best.sum(axis=0) > 1, threshold
