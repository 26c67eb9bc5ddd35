"""Rank correlations: Spearman's rho, Kendall's tau-b, and Goodman and Kruskal's gamma."""

from functools import partial

import numpy as np

from phonotools.evaluation.metrics.metric import Metric, Sample, dot, ratio
from phonotools.evaluation.metrics.significance import concordance_p, correlation_p
from phonotools.streams.arrays import Floats, Ints


def levels(values: Floats | Ints) -> Ints:
    """Number the distinct values from 0 in rising order."""
    return np.unique(values, return_inverse=True)[1]


def level_totals(level: Ints, weights: Floats) -> Floats:
    """Sum each row's weights by level; every level must occur."""
    order = np.argsort(level, kind="stable")
    starts = np.flatnonzero(np.diff(level[order], prepend=-1))
    return np.add.reduceat(weights[:, order], starts, axis=1)


def midranks(values: Floats, weights: Floats) -> Floats:
    """Rank the items under each row of weights, ties sharing their mean, centred on 0."""
    level = levels(values)
    totals = level_totals(level, weights)
    through = totals.cumsum(axis=1)
    ranks: Floats = (through - (totals + through[:, -1:]) / 2)[:, level]
    return ranks


def spearman(sample: Sample, weights: Floats) -> dict[str, Floats]:
    """Pearson's r between the ranks."""
    x, y = midranks(sample.score, weights), midranks(sample.gold, weights)
    weighted = x * weights
    spread = np.sqrt(dot(weighted, x) * dot(y * weights, y))
    return {"spearman": np.clip(ratio(dot(weighted, y), spread), -1, 1)}


def _inversions(level: Ints, weights: Floats) -> Floats:
    """Count the pairs whose earlier item has the higher level, in O(n log n).

    Such a pair's levels agree down to some bit, where the earlier has 1 and the later 0, as
    110 and 101 do at the second. So for each bit, count the 1s ahead of each 0 among the items
    that agree above it.
    """
    total = np.zeros(len(weights))
    for bit in range(int(level.max()).bit_length()):
        order = np.argsort(level >> (bit + 1), kind="stable")
        prefix, is_one = np.divmod(level[order] >> bit, 2)
        ones, zeros = order[is_one == 1], order[is_one == 0]
        running = np.zeros((len(weights), len(ones) + 1))
        np.cumsum(weights[:, ones], axis=1, out=running[:, 1:])
        ahead = is_one.cumsum()[is_one == 0]
        outside = np.searchsorted(prefix[is_one == 1], prefix[is_one == 0])
        total += dot(weights[:, zeros], running[:, ahead] - running[:, outside])
    return total


def _untied_pairs(level: Ints, weights: Floats) -> Floats:
    totals = level_totals(level, weights)
    pairs: Floats = (totals.sum(axis=1) ** 2 - dot(totals, totals)) / 2
    return pairs


def concordance(sample: Sample, weights: Floats) -> dict[str, Floats]:
    """Compare the orders of all pairs; gamma ignores tied pairs and tau-b does not."""
    # The work grows with the bits of the second variable: let it be the coarser one.
    coarse, fine = sorted((levels(sample.score), levels(sample.gold)), key=np.max)
    joint = levels(fine * (coarse.max() + 1) + coarse)
    order = np.argsort(joint, kind="stable")
    discordant = _inversions(coarse[order], weights[:, order])
    in_fine, in_coarse = _untied_pairs(fine, weights), _untied_pairs(coarse, weights)
    in_both = in_fine + in_coarse - _untied_pairs(joint, weights)
    excess = in_both - 2 * discordant
    tau = ratio(excess, np.sqrt(in_fine * in_coarse))
    return {"kendall": tau, "gamma": ratio(excess, in_both), "excess": excess}


def _t_test(sample: Sample) -> float:
    return correlation_p(spearman(sample, sample.whole)["spearman"].item(), len(sample))


def _kendalls_test(sample: Sample) -> float:
    excess = concordance(sample, sample.whole)["excess"].item()
    return concordance_p(sample.score, sample.gold, excess)


_ranked = partial(Metric, better="higher", sees="order", is_default=True)
METRICS = (
    _ranked("spearman", spearman, test=_t_test),
    _ranked("kendall", concordance, test=_kendalls_test),
    _ranked("gamma", concordance, test=_kendalls_test),
)
