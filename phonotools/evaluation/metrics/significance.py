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


def concordance_p(x: Floats, y: Floats, concordant: int, discordant: int) -> float:
    """Kendall's test of concordant minus discordant pairs, for both tau and gamma.

    It is exact for small or nearly sorted samples without ties, and otherwise normal
    with the variance corrected for ties.
    """
    n = len(x)
    if n < 3:
        return math.nan
    fewer, more = sorted((concordant, discordant))
    ordered = n * (n - 1)
    if fewer + more == ordered // 2 and (n <= LARGEST_EXACT or fewer <= 1):
        from scipy.stats import kendalltau  # slow to import

        return float(kendalltau(x, y).pvalue)
    (x2, x3, x5), (y2, y3, y5) = _tie_sums(x), _tie_sums(y)
    variance = (
        (ordered * (2 * n + 5) - x5 - y5) / 18
        + x2 * y2 / (2 * ordered)
        + x3 * y3 / (9 * ordered * (n - 2))
    )
    return math.erfc((more - fewer) / math.sqrt(2 * variance))


def _tie_sums(values: Floats) -> tuple[int, int, int]:
    # Python's integers, because the variance is a small difference of large cubes.
    counts = np.unique(values, return_counts=True)[1]
    ties: list[int] = counts[counts > 1].tolist()
    return (
        sum(t * (t - 1) for t in ties),
        sum(t * (t - 1) * (t - 2) for t in ties),
        sum(t * (t - 1) * (2 * t + 5) for t in ties),
    )
