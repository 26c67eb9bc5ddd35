"""Automata over segments, and the ways to combine them and keep them small.

Column 0 of any table over (state, symbol) is the word's end, and column i + 1 is segment i, as
in `windows`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from phonotools.factors.windows import EDGE, table_size
from phonotools.messages import DataError
from phonotools.streams.arrays import (
    Floats,
    Ints,
    Mask,
    distinct_sorted,
    first_rows,
    offsets_of,
    row_numbers,
)

MAX_ARCS = 1 << 23


@dataclass(frozen=True, eq=False)
class Automaton:
    """`targets[state, symbol]` is the next state, and state 0 is the start.

    A word costs the sum of `costs[state, symbol]` along its path; infinity rules it out.
    """

    targets: Ints
    costs: Floats

    @classmethod
    def free(cls, targets: Ints) -> "Automaton":
        """The automaton in which no word costs anything."""
        return cls(targets, np.broadcast_to(0.0, targets.shape))

    @classmethod
    def acceptor(cls, targets: Ints, allowed: Mask) -> "Automaton":
        """The automaton that rules out a word unless all its arcs are allowed."""
        return cls(targets, np.where(allowed, 0, np.inf))

    def __len__(self) -> int:
        return len(self.targets)

    @property
    def is_total(self) -> bool:
        return bool(np.isfinite(self.costs).all())

    def over(self, symbols: Sequence[int] | Ints) -> "Automaton":
        """The automaton whose symbol i acts as `symbols[i]` does here."""
        return Automaton(self.targets[:, symbols], self.costs[:, symbols])

    def beside(self, *others: "Automaton") -> "Automaton":
        """The automaton in which a word costs the sum of its costs in all these."""
        both = self
        for other in others:
            both = _reachable(both, other)
            both = both if both.is_total else both.minimal()  # weights seldom let states merge
        return both

    def minimal(self) -> "Automaton":
        """The same costs with no state that cannot be reached, or that acts like another."""
        live = _reachable(self)
        groups = row_numbers(live.costs)
        while True:  # split each group whose states lead to different groups
            finer = row_numbers(np.column_stack([groups, groups[live.targets]]))
            if finer.max() == groups.max():
                firsts = first_rows(groups)
                return Automaton(groups[live.targets[firsts]].astype(np.int64), live.costs[firsts])
            groups = finer

    @cached_property
    def blocks(self) -> tuple[Ints, Ints]:
        """States grouped by where their arcs lead, and each group's targets.

        States that differ only in the oldest symbol they remember lead to the same places, so a
        step of counting is a stack of small matrix products. `len(self)` pads the short groups.
        """
        rows = np.ascontiguousarray(self.targets).view(f"V{self.targets[0].nbytes}").ravel()
        _, group, sizes = np.unique(rows, return_inverse=True, return_counts=True)
        width = -(-len(self) // len(sizes))
        order = np.argsort(group, kind="stable")
        rank = np.arange(len(self)) - offsets_of(sizes)[group[order]]
        first_block = offsets_of(-(-sizes // width))
        states = np.full((first_block[-1], width), len(self))
        states[first_block[group[order]] + rank // width, rank % width] = order
        return states, self.targets[states[:, 0], 1:]


def check_size(cells: float, limit: int = MAX_ARCS) -> None:
    if cells > limit:
        raise DataError(
            "the grammar's automaton is too large to count its words; use a lower -k, fewer or "
            "smaller tiers, or fewer segments (in pt-gen, with --segments or --template)"
        )


def contexts(segments: int, k: int) -> Automaton:
    """The automaton that remembers k - 1 symbols. Its arcs, in order, are the k-windows."""
    windows = np.arange(table_size(segments, k)).reshape(-1, segments + 1)
    targets = windows % len(windows)
    targets[:, EDGE] = 0
    return Automaton.free(targets)


def product(automata: Sequence[Automaton]) -> tuple[Automaton, list[Ints]]:
    """The automata side by side, with no costs, and the state of each at each joint state."""
    shape = tuple(map(len, automata))
    width = automata[0].targets.shape[1]

    def successors(states: Ints) -> Ints:
        parts = zip(automata, np.unravel_index(states, shape), strict=True)
        return np.asarray(np.ravel_multi_index([each.targets[part] for each, part in parts], shape))

    check_size(prod(shape), 1 << 62)
    states: Ints = np.zeros(1, np.int64)
    newest = states
    while len(newest):
        newest = np.setdiff1d(distinct_sorted(successors(newest).ravel()), states, True)
        states = np.sort(np.concatenate([states, newest]))
        check_size(len(states) * width)
    joint = Automaton.free(np.searchsorted(states, successors(states)))
    return joint, list(np.unravel_index(states, shape))


def _reachable(*automata: Automaton) -> Automaton:
    """The part of the automata's product that words can reach, with their summed costs."""
    automata = tuple(map(_with_sink, automata))
    joint, states = product(automata)
    costs = np.zeros(joint.targets.shape)
    for automaton, own in zip(automata, states, strict=True):
        costs += automaton.costs[own]
    return Automaton(joint.targets, costs)


def _with_sink(automaton: Automaton) -> Automaton:
    """Lead all forbidden arcs to one dead state, so that nothing is explored beyond them."""
    targets, costs = automaton.targets, automaton.costs
    if automaton.is_total and not targets[:, EDGE].any():
        return automaton
    costs = np.vstack([costs, np.full(costs.shape[1], np.inf)])
    targets = np.where(np.isinf(costs), len(automaton), np.vstack([targets, targets[0]]))
    targets[:, EDGE] = 0
    return Automaton(targets, costs)
