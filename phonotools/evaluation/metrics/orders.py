"""Ranks and pairs of items, counted under any weights after one sort.

Weights are whole numbers, and are summed as such: numpy accumulates those ten times faster.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from phonotools.streams.arrays import Floats, Ints, offsets_of


def _running(counts: Ints, items: Ints) -> Ints:
    """The total count of none of these items, of the first, of the first two, and so on."""
    totals = np.zeros((len(counts), len(items) + 1), np.int64)
    np.cumsum(counts.take(items, axis=1), axis=1, out=totals[:, 1:])
    return totals


class Order:
    """The items sorted by a value. Equal values share a level, and levels rise from 0."""

    def __init__(self, values: Floats | Ints) -> None:
        self.level: Ints = np.unique(values, return_inverse=True)[1]
        self.items: Ints = np.argsort(self.level, kind="stable")
        self.edges = offsets_of(np.bincount(self.level))

    def below(self, counts: Ints) -> Ints:
        """The count of the items below each level, and then of all."""
        return _running(counts, self.items).take(self.edges, axis=1)

    def midranks(self, counts: Ints) -> Floats:
        """Each item's rank, ties sharing their mean, centred on 0."""
        below = self.below(counts)
        doubled = below[:, :-1] + below[:, 1:] - below[:, -1:]
        ranks: Floats = doubled.take(self.level, axis=1) / 2
        return ranks

    def untied_pairs(self, counts: Ints) -> Ints:
        below = self.below(counts)
        pairs: Ints = np.vecdot(below[:, :-1], np.diff(below))
        return pairs


class _Bit(NamedTuple):
    """For each item with a 0 at this bit, `ones[first:last]` are discordant with it."""

    zeros: Ints
    ones: Ints
    first: Ints
    last: Ints


@dataclass(frozen=True, eq=False)
class Orders:
    """The orders of the same items by score, by judgement and by each control."""

    score: Order
    gold: Order
    controls: list[Order]

    @cached_property
    def _coarse_and_fine(self) -> list[Ints]:
        return sorted((self.score.level, self.gold.level), key=np.max)

    @cached_property
    def joint(self) -> Order:
        """By the variable with more levels, and then by the other."""
        coarse, fine = self._coarse_and_fine
        return Order(fine * (coarse.max() + 1) + coarse)

    @cached_property
    def _bits(self) -> list[_Bit]:
        """In the joint order, a pair is discordant if its earlier item has the higher coarse level.

        Two levels agree down to some bit, where the higher has 1 and the lower 0, as 110 and 101
        do at the second. So for each bit, find the 1s ahead of each 0 among the items that agree
        above it. That takes n log n steps, where comparing all pairs would take n².
        """
        level, bits = self._coarse_and_fine[0][self.joint.items], []
        for bit in range(int(level.max()).bit_length()):
            by_prefix = np.argsort(level >> (bit + 1), kind="stable")
            prefix, digit = np.divmod(level[by_prefix] >> bit, 2)
            items, is_one = self.joint.items[by_prefix], digit == 1
            first = np.searchsorted(prefix[is_one], prefix[~is_one])
            bits.append(_Bit(items[~is_one], items[is_one], first, digit.cumsum()[~is_one]))
        return bits

    def discordant_pairs(self, counts: Ints) -> Ints:
        """The pairs that the scores put in one order and the judgements in the other."""
        pairs = np.zeros(len(counts), np.int64)
        for zeros, ones, first, last in self._bits:
            running = _running(counts, ones)
            ahead = running.take(last, axis=1) - running.take(first, axis=1)
            pairs += np.vecdot(counts.take(zeros, axis=1), ahead)
        return pairs
