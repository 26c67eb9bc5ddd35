"""Two-sided p-values for "no association"."""

import math
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import permutations

import numpy as np

from phonotools.evaluation.metrics.orders import Order, Orders
from phonotools.streams.arrays import Ints

# Up to this many items, every order of the scores is tried: 8! is 40,320.
ALL_ORDERS = 8
# Up to this many, random orders are.
SMALL_SAMPLE = 19
RANDOM_ORDERS = 99_999
# Smaller p-values would rest on a handful of those orders.
RESOLUTION = 1e-4
# Without ties, SciPy counts Kendall's orders up to this many items.
KENDALL_EXACT = 33

# Of the ranks of scores, a row per item and a column per order, and the ranks of judgements.
Statistic = Callable[[Ints, Ints], Ints]


def correlation_p(r: float, freedom: int) -> float:
    """Student's t test of a correlation."""
    from scipy.special import betainc

    return float(betainc(freedom / 2, 0.5, (1 - r) * (1 + r))) if freedom > 0 else math.nan


def sign_p(right: int, wrong: int) -> float:
    """The exact binomial test of right against wrong."""
    from scipy.special import betainc

    fewer, more = sorted((right, wrong))
    return min(1.0, 2 * float(betainc(more, fewer + 1, 0.5))) if more else math.nan


def rank_correlation_p(rho: float, orders: Orders) -> float:
    """Spearman's test: by permutation in a small sample, and by Student's t in a large one."""
    return _exact_or(correlation_p(rho, len(orders.score.level) - 2), orders, _rank_products)


def concordance_p(excess: float, orders: Orders) -> float:
    """Kendall's test of the concordant pairs' excess over the discordant, for tau and gamma."""
    x, y = orders.score.level, orders.gold.level
    if (n := len(x)) < 3:
        return math.nan
    if n <= KENDALL_EXACT and x.max() == y.max() == n - 1:  # no ties
        from scipy.stats import kendalltau  # slow to import

        return float(kendalltau(x, y, method="exact").pvalue)
    (x2, x3), (y2, y3), ordered = _untied(orders.score), _untied(orders.gold), n * (n - 1)
    variance = x2 * y2 / (2 * ordered) + x3 * y3 / (9 * ordered * (n - 2))
    return _exact_or(math.erfc(abs(excess) / math.sqrt(2 * variance)), orders, _excess)


def _untied(order: Order) -> list[int]:
    """How many ordered pairs, and triples, of items are not all tied."""
    n, ties = len(order.level), [size for size in np.diff(order.edges).tolist() if size > 1]
    return [math.perm(n, k) - sum(math.perm(size, k) for size in ties) for k in (2, 3)]


def _exact_or(approximate: float, orders: Orders, statistic: Statistic) -> float:
    """The permutation test of a statistic, if the sample is too small for the approximation."""
    x, y = orders.score.level, orders.gold.level
    if (n := len(x)) < 3:
        return math.nan
    if x.max() == y.max() == 1:  # a 2 × 2 table, which a rare value makes small at any n
        from scipy.stats import fisher_exact

        return float(fisher_exact(np.bincount(2 * x + y, minlength=4).reshape(2, 2)).pvalue)
    # A t test would give a perfect order 0, though chance gives it once in n! times.
    approximate = min(1.0, max(approximate, 2 * _chance_of_table(orders)))
    if n > SMALL_SAMPLE or (n > ALL_ORDERS and approximate < RESOLUTION):
        return approximate
    x, y = _doubled_ranks(orders.score), _doubled_ranks(orders.gold)
    seen = statistic(x[:, None], y).item()
    chance = _by_chance(statistic, tuple(np.sort(x)), tuple(np.sort(y)))
    rarer = min(chance.searchsorted(seen, "right"), len(chance) - chance.searchsorted(seen))
    itself = n > ALL_ORDERS  # random orders may miss the one that was seen
    return min(1.0, 2 * float(rarer + itself) / (len(chance) + itself))


def _doubled_ranks(order: Order) -> Ints:
    """Tied items share the mean of their ranks, so twice that is a whole number."""
    doubled: Ints = (order.edges[:-1] + order.edges[1:])[order.level]
    return doubled


def _rank_products(x: Ints, y: Ints) -> Ints:
    """Spearman's rho rises with this sum."""
    total = np.zeros(x.shape[1], np.int16)
    for scores, judgement in zip(x, y.astype(np.int16), strict=True):
        total += scores * judgement
    return total


def _excess(x: Ints, y: Ints) -> Ints:
    """The concordant pairs, less the discordant."""
    total = np.zeros(x.shape[1], np.int16)
    for scores, judgement in zip(x, y, strict=True):
        lower = x[y < judgement]
        total += (scores > lower).sum(axis=0, dtype=np.int16)
        total -= (scores < lower).sum(axis=0, dtype=np.int16)
    return total


@lru_cache(maxsize=64)
def _by_chance(statistic: Statistic, x: tuple[int, ...], y: tuple[int, ...]) -> Ints:
    """The statistic's sorted values over the orders of x. Samples with the same ties share them."""
    shuffled = np.array(x, np.int8).take(_shuffles(len(x)))
    return np.sort(statistic(shuffled, np.array(y)), kind="stable")


@cache
def _shuffles(n: int) -> Ints:
    """A column for each order of n items, or for each of many random ones."""
    if n <= ALL_ORDERS:
        shuffles = np.array(list(permutations(range(n))))
    else:
        shuffles = np.random.default_rng(0).random((RANDOM_ORDERS, n)).argsort(axis=1)
    return np.ascontiguousarray(shuffles.T, np.int8)


def _chance_of_table(orders: Orders) -> float:
    """The chance that shuffled scores meet the judgements just as these do."""
    from scipy.special import gammaln

    rows, columns, cells = (
        gammaln(np.diff(each.edges) + 1).sum() for each in (orders.score, orders.gold, orders.joint)
    )
    return math.exp(rows + columns - cells - gammaln(len(orders.score.level) + 1))
