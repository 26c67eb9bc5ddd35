"""Two-sided p-values for "no association", by the tests that SciPy uses by default."""

import math

import numpy as np

from phonotools.streams.arrays import Floats

LARGEST_EXACT = 33


def correlation_p(r: float, n: int) -> float:
    """Student's t test of Pearson's or Spearman's coefficient over n items."""
    from scipy.special import betainc

    return float(betainc(n / 2 - 1, 0.5, (1 - r) * (1 + r))) if n > 2 else math.nan


def sign_p(right: int, wrong: int) -> float:
    """The exact binomial test of right against wrong choices."""
    from scipy.special import betainc

    fewer, more = sorted((right, wrong))
    return min(1.0, 2 * float(betainc(more, fewer + 1, 0.5))) if more else math.nan


def concordance_p(x: Floats, y: Floats, excess: float) -> float:
    """Kendall's test of the concordant pairs' excess over the discordant, for tau and gamma.

    It is exact for small or nearly sorted samples without ties, and otherwise normal
    with the variance corrected for ties.
    """
    if (n := len(x)) < 3:
        return math.nan
    (x2, x3), (y2, y3) = _untied(x), _untied(y)
    ordered = n * (n - 1)
    if x2 == y2 == ordered and (n <= LARGEST_EXACT or abs(excess) >= ordered / 2 - 2):
        from scipy.stats import kendalltau  # slow to import

        return float(kendalltau(x, y).pvalue)
    variance = x2 * y2 / (2 * ordered) + x3 * y3 / (9 * ordered * (n - 2))
    return math.erfc(abs(excess) / math.sqrt(2 * variance))


def _untied(values: Floats) -> list[int]:
    """How many ordered pairs, and triples, of items are not all tied."""
    ties = np.unique(values, return_counts=True)[1].tolist()
    return [math.perm(len(values), k) - sum(math.perm(t, k) for t in ties if t > 1) for k in (2, 3)]
