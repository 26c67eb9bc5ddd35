"""Automata over segments: the shape on which all counting is done.

Column 0 of any table over (state, symbol) is the word's end, and column i + 1 is segment i, as
in `windows`. Weights are such a table too, kept apart from the shape so that they can change.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from phonotools.factors.windows import EDGE, table_size
from phonotools.messages import DataError
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats, Ints, distinct_sorted, offsets_of

MAX_ARCS = 1 << 23
NO_WINDOW = -1


@dataclass(frozen=True, eq=False)
class Automaton:
    """`targets[state, symbol]` is the next state. State 0 is the start; column 0 holds 0."""

    targets: Ints

    def __len__(self) -> int:
        return len(self.targets)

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


def contexts(segments: int, k: int) -> Automaton:
    """The automaton that remembers k - 1 symbols. Its arcs, in order, are the k-windows."""
    windows = np.arange(table_size(segments, k)).reshape(-1, segments + 1)
    targets = windows % len(windows)
    targets[:, EDGE] = 0
    return Automaton(targets)


def tier_contexts(alphabet: Sequence[str], tier: Tier, k: int) -> tuple[Automaton, Ints]:
    """`contexts` for a tier of words over `alphabet`, and the tier's window on each arc.

    An arc that leaves the tier as it is has NO_WINDOW.
    """
    if tier.name == "coda" and set(alphabet).intersection(tier.vowels):
        raise DataError("a coda tier cannot be counted together with others; use it alone")
    inner = contexts(len(tier.members), k).targets
    symbol = {segment: i for i, segment in enumerate(tier.members, 1)} | dict.fromkeys(
        tier.vowels, EDGE
    )
    symbols = np.array([EDGE, *(symbol.get(segment, NO_WINDOW) for segment in alphabet)])
    states = np.arange(len(inner))[:, None]
    windows = np.where(symbols == NO_WINDOW, NO_WINDOW, states * inner.shape[1] + symbols)
    targets = np.where(symbols == NO_WINDOW, states, inner[:, symbols])
    if (symbols[1:] == EDGE).any():  # the first vowel ends an onset; nothing after it matters
        targets[:, symbols == EDGE] = len(inner)
        targets = np.vstack([targets, np.full(len(symbols), len(inner))])
        windows = np.vstack([windows, np.full(len(symbols), NO_WINDOW)])
        targets[:, EDGE] = 0
    return Automaton(targets), windows


def product(automata: Sequence[Automaton]) -> tuple[Automaton, list[Ints]]:
    """All the automata run side by side, and the state that each is in at each reachable state."""
    shape = tuple(map(len, automata))
    width = automata[0].targets.shape[1]

    def check(fits: bool) -> None:
        if not fits:
            raise DataError(
                f"counting these tiers together takes over {MAX_ARCS:,} arcs; "
                "lower -k, or use fewer or smaller tiers"
            )

    def successors(states: Ints) -> Ints:
        parts = zip(automata, np.unravel_index(states, shape), strict=True)
        return np.asarray(np.ravel_multi_index([each.targets[part] for each, part in parts], shape))

    check(prod(shape) < 1 << 62)
    states: Ints = np.zeros(1, np.int64)
    newest = states
    while len(newest):
        newest = np.setdiff1d(distinct_sorted(successors(newest).ravel()), states, True)
        states = np.sort(np.concatenate([states, newest]))
        check(len(states) * width <= MAX_ARCS)
    joint = Automaton(np.searchsorted(states, successors(states)))
    return joint, list(np.unravel_index(states, shape))


class TierProduct:
    """Words over an alphabet, seen through windows on several tiers at once."""

    def __init__(self, alphabet: Sequence[str], tiers: Sequence[tuple[Tier, int]]) -> None:
        parts = [tier_contexts(alphabet, tier, k) for tier, k in tiers]
        self.automaton, states = product([automaton for automaton, _ in parts])
        self.shapes = [(len(tier.members) + 1,) * k for tier, k in tiers]
        # Shifted by one, so that NO_WINDOW is a spare first cell.
        self._cells = [part[1][state] + 1 for part, state in zip(parts, states, strict=True)]

    def on_arcs(self, tables: Sequence[Floats]) -> Floats:
        """For each arc, the sum over the tiers of its window's cell in that tier's table."""
        pairs = zip(tables, self._cells, strict=True)
        return np.asarray(sum(np.append(0.0, table).take(cells) for table, cells in pairs))

    def on_windows(self, arcs: Floats) -> list[Floats]:
        """For each tier, a table of the sums over the arcs that have each window."""
        return [
            np.bincount(cells.ravel(), arcs.ravel(), prod(shape) + 1)[1:]
            .astype(float)
            .reshape(shape)
            for cells, shape in zip(self._cells, self.shapes, strict=True)
        ]
