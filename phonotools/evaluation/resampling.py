"""Resampling the items: the bootstrap, and the folds of cross-validation."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from phonotools.evaluation.metrics import Sample, measure
from phonotools.messages import progress
from phonotools.streams.arrays import Floats, Ints, ratio

# Weights are made a block at a time: memory stays flat and a block stays in cache.
BLOCK_CELLS = 1 << 16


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


def draw_folds(classes: Floats, folds: int, repeats: int, seed: int) -> Ints:
    """Each item's fold, a row per repeat. Every fold gets its share of each class."""
    random, drawn = np.random.default_rng(seed), np.empty((repeats, len(classes)), np.int16)
    for fold in drawn:
        dealt = np.lexsort((random.permutation(len(classes)), classes))
        fold[dealt] = np.arange(len(classes)) % folds
    return drawn
