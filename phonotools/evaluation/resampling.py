"""Resampling the items: the bootstrap, and cross-validation of a choice among models."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from phonotools.evaluation.design import Analysis
from phonotools.evaluation.metrics import Sample, measure, metric_of
from phonotools.evaluation.metrics.labels import cuts
from phonotools.evaluation.metrics.linear import standardised
from phonotools.evaluation.metrics.ranks import midranks
from phonotools.messages import progress
from phonotools.streams.arrays import Floats, Ints, Mask

# Weights are made a block at a time: memory stays flat and a block stays in cache.
BLOCK_CELLS = 1 << 17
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
    for block in blocks(times, n):
        drawn = random.integers(0, n, (len(block), n))
        drawn += n * np.arange(len(block))[:, None]
        counts = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
        measured.append(measure(sample, metrics, counts.astype(float)))
    return np.hstack(measured)


def interval(values: Floats, confidence: float) -> tuple[float, float]:
    """The central percentile interval."""
    low, high = np.quantile(values, [(1 - confidence) / 2, (1 + confidence) / 2])
    return float(low), float(high)


def difference_p(differences: Floats) -> float:
    """Twice the share of resampled differences on the rarer side of 0, at most 1.

    Zeros count on both sides. One is added above and below, so p is never 0.
    """
    rarer = min(int((differences <= 0).sum()), int((differences >= 0).sum()))
    return min(1.0, 2 * (rarer + 1) / (len(differences) + 1))


class Selection(NamedTuple):
    winner: Ints
    """For each fold, the model chosen, or -1 if the criterion was undefined for all."""
    tied: Mask
    """For each fold, whether a later model was as good as the winner."""
    held_out: Floats
    """A row per metric and a column per repeat."""


def cross_validate(
    samples: Sequence[Sample], criterion: str, metrics: Sequence[str], analysis: Analysis
) -> Selection:
    """Score each fold by the model that is best without it, and measure all the folds together.

    The samples are of the same items. Of equally good models the first wins. A free threshold is
    also fitted without the fold. Folds are pooled because a correlation within a small one is
    biased towards 0; so a model that always wins keeps its figure for the whole sample.
    """
    folds, repeats = analysis.folds, analysis.repeats
    first, random = samples[0], np.random.default_rng(analysis.seed)
    items, scales = np.arange(len(first)), _on_one_scale(samples)
    classifies = any(metric_of(name).sees == "decisions" for name in metrics)
    winners, ties, held_out = [], [], np.full((len(metrics), repeats), np.nan)
    for repeat in progress(range(repeats), "cross-validation"):
        fold = random.permutation(len(first)) % folds
        parts = [
            _choose(samples, criterion, (fold != np.array(block)[:, None]) * 1.0, classifies)
            for block in blocks(folds, len(first))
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
        ranks = np.vstack([midranks(sample.score, sample.whole) for sample in samples])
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
