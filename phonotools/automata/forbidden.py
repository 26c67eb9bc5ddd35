"""The shortest factors that no word of an automaton's language holds."""

import numpy as np

from phonotools.automata.automaton import Automaton
from phonotools.factors.windows import EDGE, MAX_K
from phonotools.messages import DataError
from phonotools.streams.arrays import Ints

MAX_CANDIDATES = 1 << 24
NOWHERE, BEFORE_ALL = 0, 1


class _Reach:
    """Sets of states, numbered: where a word can be after a factor, and still end well."""

    def __init__(self, automaton: Automaton) -> None:
        final = automaton.costs[:, EDGE] == 0
        self.targets, self.final = automaton.targets, final
        self.live = final
        while ((wider := final | self.live[self.targets[:, 1:]].any(axis=1)) != self.live).any():
            self.live = wider
        self._sets: list[tuple[int, ...]] = [(), ()]
        self._numbers: dict[tuple[int, ...], int] = {(): NOWHERE}
        self.anywhere = self.number(np.arange(len(final)))
        # Reading one symbol from BEFORE_ALL is reading nothing, which any language allows.
        self._rows = {BEFORE_ALL: [self.anywhere or BEFORE_ALL] * self.targets.shape[1]}

    def number(self, states: Ints) -> int:
        key = tuple(sorted(set(states[self.live[states]].tolist())))
        if self._numbers.setdefault(key, len(self._sets)) == len(self._sets):
            self._sets.append(key)
        return self._numbers[key]

    def after(self, sets: Ints) -> Ints:
        """`[set, symbol]`: the next set; for the final edge, NOWHERE unless a word can end."""
        found, places = np.unique(sets, return_inverse=True)
        for each in set(found.tolist()).difference(self._rows):
            states = np.array(self._sets[each], np.int64)
            onward = map(self.number, self.targets[states, 1:].T)
            self._rows[each] = [int(self.final[states].any()), *onward]
        return np.array([self._rows[each] for each in found.tolist()], np.int32)[places]


def forbidden_factors(automaton: Automaton) -> set[tuple[int, ...]]:
    """The minimal forbidden factors of a minimal automaton that has costs only at the word's end.

    A factor wx is one if no word holds it, though some hold w and some hold wx without its first
    symbol. Once that first symbol makes no difference to where a word can be, nothing longer is.
    """
    reach = _Reach(automaton)
    found: set[tuple[int, ...]] = set()
    factors = np.zeros((1, 0), np.int16)
    whole, tail = np.array([reach.anywhere]), np.array([BEFORE_ALL])
    for length in range(1, MAX_K + 1):
        if len(factors) * automaton.targets.shape[1] > MAX_CANDIDATES:
            raise DataError(
                f"the linear grammar has too many factors of {length}; learn from fewer "
                "segments, merged with pt-read --map or --strip"
            )
        whole, tail = reach.after(whole), reach.after(tail)
        rows, symbols = np.nonzero((whole == NOWHERE) & (tail != NOWHERE))
        found.update(map(tuple, np.column_stack([factors[rows], symbols]).tolist()))
        undecided = (whole != NOWHERE) & (whole != tail)
        undecided[:, EDGE] = False
        rows, symbols = np.nonzero(undecided)
        factors = np.column_stack([factors[rows], symbols.astype(np.int16)])
        whole, tail = whole[undecided], tail[undecided]
        if length == 1 and reach.anywhere:  # the initial edge is a factor too
            factors = np.vstack([factors, [EDGE]]).astype(np.int16)
            whole = np.append(whole, reach.number(np.zeros(1, np.int64)))
            tail = np.append(tail, reach.anywhere)
        if not len(factors):
            return found
    raise DataError(
        f"no linear grammar with factors of up to {MAX_K} is equivalent to this one, as its "
        "clusters or nuclei are too long; score with it as it is"
    )
