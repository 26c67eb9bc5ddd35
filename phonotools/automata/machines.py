"""Automata with a cost on each arc, and the ways to combine them and keep them small."""

from dataclasses import dataclass
from functools import reduce
from operator import iadd

import numpy as np

from phonotools.automata.automaton import MAX_ARCS, Automaton, product
from phonotools.factors.windows import EDGE
from phonotools.messages import DataError
from phonotools.streams.arrays import Floats, Ints, first_rows, row_numbers

_TOO_LARGE = (
    "the grammar's automaton is too large to generate from; narrow it with --segments or "
    "--template, or learn with a lower -k or smaller tiers"
)


@dataclass(frozen=True, eq=False)
class Machine:
    """A word costs the sum of `costs[state, symbol]` along its path; infinity rules it out.

    As in an Automaton, state 0 is the start and column 0 ends the word.
    """

    targets: Ints
    costs: Floats

    def __len__(self) -> int:
        return len(self.targets)

    @property
    def is_total(self) -> bool:
        return bool(np.isfinite(self.costs).all())

    def beside(self, other: "Machine") -> "Machine":
        """The machine in which a word costs the sum of its costs in these two."""
        both = _reachable(self._with_sink(), other._with_sink())
        return both if both.is_total else both.minimal()  # weights seldom let states merge

    def minimal(self) -> "Machine":
        """The same costs with no state that cannot be reached, or that acts like another."""
        live = _reachable(self._with_sink())
        groups = row_numbers(live.costs)
        while True:
            finer = row_numbers(np.column_stack([groups, groups[live.targets]]))
            if finer.max() == groups.max():
                firsts = first_rows(groups)
                return Machine(groups[live.targets[firsts]].astype(np.int64), live.costs[firsts])
            groups = finer

    def _with_sink(self) -> "Machine":
        """Lead all forbidden arcs to one dead state, so that nothing is explored beyond them."""
        if self.is_total and not self.targets[:, EDGE].any():
            return self
        costs = np.vstack([self.costs, np.full(self.costs.shape[1], np.inf)])
        targets = np.where(np.isinf(costs), len(self), np.vstack([self.targets, self.targets[0]]))
        targets[:, EDGE] = 0
        return Machine(targets, costs)


def check_size(cells: float, limit: int = MAX_ARCS) -> None:
    if cells > limit:
        raise DataError(_TOO_LARGE)


def _reachable(*machines: Machine) -> Machine:
    try:
        joint, states = product([Automaton(machine.targets) for machine in machines])
    except DataError:
        raise DataError(_TOO_LARGE) from None
    costs = (machine.costs[own] for machine, own in zip(machines, states, strict=True))
    return Machine(joint.targets, reduce(iadd, costs))
