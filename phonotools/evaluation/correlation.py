"""Correlations and least squares, for many reweightings of the same items at once.

`weights` has a row per sample and a column per item, and says how often the item is
in that sample. A row of ones is the data itself, a row of counts a bootstrap resample
and a row of zeros and ones a fold, so one computation serves all three. Every
function returns a value per sample, which is NaN where it is undefined.
"""

from typing import NamedTuple

import numpy as np

from phonotools.streams.arrays import Floats, Ints


def ratio(numerator: Floats | Ints, denominator: Floats | Ints) -> Floats:
    """Divide, giving NaN where the denominator is not positive."""
    return numerator / np.where(denominator > 0, denominator, np.nan)


def levels(values: Floats | Ints) -> Ints:
    """Number the distinct values from 0 in rising order."""
    return np.unique(values, return_inverse=True)[1]


def level_totals(level: Ints, weights: Floats) -> Floats:
    """Sum each sample's weights by level; every level must occur."""
    order = np.argsort(level, kind="stable")
    starts = np.flatnonzero(np.diff(level[order], prepend=-1))
    return np.add.reduceat(weights[:, order], starts, axis=1)


def _dot(a: Floats, b: Floats) -> Floats:
    product: Floats = np.einsum("ij,ij->i", a, b)
    return product


class Line(NamedTuple):
    """The least-squares line of y on x; `deviance` is the residual sum of squares."""

    pearson: Floats
    intercept: Floats
    slope: Floats
    r2: Floats
    deviance: Floats


def _centred(values: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """Return each sample's mean, its deviations from it, and the deviations' unit."""
    # Items outside the sample take the value of one inside it. A constant sample then
    # has deviations of exactly 0, and an infinity outside it does no harm.
    values = np.broadcast_to(values, weights.shape)
    origin = np.take_along_axis(values, weights.argmax(axis=1)[:, None], axis=1)
    shifted = np.where(weights > 0, values - origin, 0.0)
    # Without rescaling, the squares of word probabilities could underflow.
    unit = np.maximum(np.abs(shifted).max(axis=1), np.finfo(float).tiny)
    shifted /= unit[:, None]
    mean = ratio(_dot(shifted, weights), weights.sum(axis=1))
    return origin[:, 0] + mean * unit, shifted - mean[:, None], unit


def standardised(values: Floats) -> Floats:
    """Z-scores; NaN throughout if the values are constant or any is infinite."""
    with np.errstate(invalid="ignore"):
        deviations = _centred(values, np.ones((1, len(values))))[1][0]
        return ratio(deviations, deviations.std())


def least_squares(x: Floats, y: Floats, weights: Floats) -> Line:
    """Fit y = intercept + slope * x; x and y may also have a row per sample."""
    with np.errstate(invalid="ignore", over="ignore"):
        x_mean, dx, x_unit = _centred(x, weights)
        y_mean, dy, y_unit = _centred(y, weights)
        weighted = dx * weights
        xx, xy, yy = _dot(weighted, dx), _dot(weighted, dy), _dot(dy * weights, dy)
        r = np.clip(ratio(xy, np.sqrt(xx * yy)), -1, 1)
        slope = ratio(xy, xx) * y_unit / x_unit
        deviance = np.maximum(yy - ratio(xy * xy, xx), 0) * y_unit**2
        return Line(r, y_mean - slope * x_mean, slope, r * r, deviance)


def midranks(values: Floats, weights: Floats) -> Floats:
    """Rank the items within each sample, ties sharing their mean, centred on 0."""
    level = levels(values)
    totals = level_totals(level, weights)
    through = totals.cumsum(axis=1)
    ranks: Floats = (through - (totals + through[:, -1:]) / 2)[:, level]
    return ranks


def spearman(x: Floats, y: Floats, weights: Floats) -> Floats:
    """Spearman's rho: Pearson's r between the ranks."""
    rx, ry = midranks(x, weights), midranks(y, weights)
    weighted = rx * weights
    spread = np.sqrt(_dot(weighted, rx) * _dot(ry * weights, ry))
    return np.clip(ratio(_dot(weighted, ry), spread), -1, 1)


class Concordance(NamedTuple):
    """Kendall's tau-b, Goodman and Kruskal's gamma, and the pair counts behind both."""

    kendall: Floats
    gamma: Floats
    concordant: Floats
    discordant: Floats


def _inversions(level: Ints, weights: Floats) -> Floats:
    """Count the pairs whose earlier item has the higher level, in O(n log n).

    Such a pair's levels agree down to some bit, where the earlier has 1 and the later
    0. So for each bit, count the 1s ahead of each 0 among items that agree above it.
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
        total += _dot(weights[:, zeros], running[:, ahead] - running[:, outside])
    return total


def _untied_pairs(level: Ints, weights: Floats) -> Floats:
    totals = level_totals(level, weights)
    pairs: Floats = (totals.sum(axis=1) ** 2 - _dot(totals, totals)) / 2
    return pairs


def concordance(x: Floats, y: Floats, weights: Floats) -> Concordance:
    """Compare the orders of all pairs; gamma ignores tied pairs and tau-b does not."""
    # The work grows with the bits of the second variable: let it be the coarser one.
    coarse, fine = sorted((levels(x), levels(y)), key=lambda level: int(level.max()))
    joint = levels(fine * (coarse.max() + 1) + coarse)
    order = np.argsort(joint, kind="stable")
    discordant = _inversions(coarse[order], weights[:, order])
    in_fine, in_coarse = _untied_pairs(fine, weights), _untied_pairs(coarse, weights)
    in_both = in_fine + in_coarse - _untied_pairs(joint, weights)
    excess = in_both - 2 * discordant
    return Concordance(
        kendall=ratio(excess, np.sqrt(in_fine * in_coarse)),
        gamma=ratio(excess, in_both),
        concordant=in_both - discordant,
        discordant=discordant,
    )
