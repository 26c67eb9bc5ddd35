"""The bootstrap over items."""

from collections.abc import Iterator, Sequence

import numpy as np

from phonotools.evaluation.metrics import Sample, measure
from phonotools.streams.arrays import Floats

# Weights are made a block at a time: memory stays flat and a block stays in cache.
BLOCK_CELLS = 1 << 17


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
