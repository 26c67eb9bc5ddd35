"""Harmony, whose bans have too many exceptions to be gaps: loans and compounds break them."""

from typing import NamedTuple

import numpy as np

from phonotools.learners.gaps.chance import FEW, GAP, ODDS, ORDINARY
from phonotools.streams.arrays import Floats, Mask

# Where most pairs are free, as in Finnish, only those far below chance are avoided. Where a
# vowel all but decides the next, as in Turkish, so is any pair that is below chance at all.
CUTS = (1, ORDINARY)
CONTRAST = 4  # the allowed pairs' O/E is at least this many times the avoided pairs'
LEAST_SHARE = 1 / 10  # of the pairs: one or two rare ones make no system
FLOOR = 1 / 5  # below this O/E, avoided pairs are all alike


class _Division(NamedTuple):
    """Pairs on the two sides of a cut. Each has one vote, or less if it is seldom expected."""

    avoided: Mask
    share: float
    low: float  # the mean O/E of the avoided pairs
    high: float
    explained: float  # the variance of ln O/E that lies between the two sides


def disharmonic(counts: Floats) -> Mask:
    """For a table of pairs with its edges, the pairs that a harmony bans; none if it shows none.

    Here a segment is expected as often as it occurs anywhere on the tier, the start included,
    or else a vowel that never follows another could not be seen to be missing.
    """
    observed, frequencies = counts[1:, 1:], counts[:, 1:].sum(axis=0)
    expected = np.outer(observed.sum(axis=1), frequencies / frequencies.sum())
    banned = np.zeros(counts.shape, bool)
    if np.trace(observed) <= np.trace(expected):  # under harmony, a segment favours itself
        return banned
    divisions = [_divide(observed, expected, cut) for cut in CUTS]
    systems = [d for d in divisions if d and d.high >= CONTRAST * d.low and d.share >= LEAST_SHARE]
    if systems:
        avoided, share, low, high, _ = max(systems, key=lambda each: each.explained)
        # The odds that a pair has the lower of the two rates, given its count.
        evidence = observed * np.log(low / high) + expected * (high - low)
        banned[1:, 1:] = avoided & (evidence + np.log(share / (1 - share)) > np.log(ODDS))
    return banned


def _divide(observed: Floats, expected: Floats, cut: float) -> _Division | None:
    avoided, votes = observed < cut * expected, expected / (expected + FEW)
    sides = [votes * avoided, votes * ~avoided]
    if not all(side.any() for side in sides):
        return None
    ratios = np.maximum(observed / np.where(expected > 0, expected, 1), GAP)  # never 0
    low, high = (np.average(ratios, weights=side) for side in sides)
    logs = np.log(np.maximum((observed + 0.5) / (expected + 0.5), FLOOR))
    distance = np.average(logs, weights=sides[0]) - np.average(logs, weights=sides[1])
    share = sides[0].sum() / votes.sum()
    return _Division(avoided, share, low, high, share * (1 - share) * distance**2)
