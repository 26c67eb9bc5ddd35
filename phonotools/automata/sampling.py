"""Counting, listing and drawing the words of an automaton that fit a row of slots.

Drawing is without replacement. Give each word a clock that rings after an exponential time, at a
rate of e^-cost: the first n to ring are the sample. A prefix rings with the first of its words,
at their summed rate, so only the n earliest prefixes of each length need be extended.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from phonotools.automata.automaton import Automaton, check_size
from phonotools.automata.counting import MAX_CELLS, Language
from phonotools.factors.windows import EDGE
from phonotools.messages import progress
from phonotools.streams.arrays import Floats, Ints, Mask, distinct, to_numpy

_CHUNK_CELLS = 1 << 16  # stays in the processor's cache
_MAX_STEPS = 1 << 28  # arcs times slots


class _Prefixes(NamedTuple):
    parents: Ints  # places among the prefixes that are one shorter
    symbols: Ints
    times: Floats  # logarithms


class Words:
    """An automaton's words whose symbol at each place is one of `slots[place]`.

    Words come as rows of symbols, padded with edges; the last slot holds only the edge.
    """

    def __init__(self, automaton: Automaton, slots: Mask) -> None:
        check_size(automaton.costs.size * len(slots), _MAX_STEPS)
        check_size(len(automaton) * len(slots), MAX_CELLS)
        self.automaton, self.slots = automaton, slots
        # One more state, for a word that has ended.
        self._targets = np.vstack([automaton.targets, automaton.targets[0]])
        self._targets[:, EDGE] = len(automaton)
        self._costs = np.vstack([automaton.costs, np.full(slots.shape[1], np.inf)])
        self._costs[-1, EDGE] = 0
        # onward[place, state] is ln of the summed rates of the ways to finish from there.
        self._onward = np.zeros((len(slots) + 1, len(self._costs)))
        for place in reversed(range(len(slots))):
            for chunk in self._chunks(len(self._costs), place):
                self._onward[place, chunk] = _log_sums(self._rates(place, chunk))

    def count(self) -> int:
        """How many there are: exactly below 2^53, and beyond that to a dozen digits."""
        automaton, allowed = self.automaton, np.isfinite(self.automaton.costs)
        prefixes, total, doublings = np.eye(1, len(automaton) + 1)[0], 0, 0
        for place, slot in enumerate(self.slots):
            language = Language(automaton, (allowed & slot).astype(float))
            prefixes[:-1] *= np.isfinite(self._onward[place, :-1])
            if prefixes.max() > 2.0**512:
                prefixes, doublings = prefixes / 2.0**256, doublings + 256
            total += int(prefixes @ language.stop) << doublings
            prefixes = language.step_forward(prefixes)
        return total

    def draw(self, number: int, random: np.random.Generator | None = None) -> Ints:
        """Up to this many different words, in the order drawn; with no `random`, all of them."""
        states, spent, times = np.zeros(1, int), np.zeros(1), np.full(1, -np.inf)
        steps = []
        for place in progress(range(len(self.slots)), "generating"):
            parents, symbols, times = self._extend(place, states, spent, times, number, random)
            arcs = states[parents], symbols
            states, spent = self._targets[arcs], spent[parents] + self._costs[arcs]
            steps.append((parents.astype(np.int32), symbols.astype(np.int16)))
        rows: Ints = np.argsort(times, kind="stable")
        words = np.empty((len(steps), len(rows)), np.int16)
        for place, (parents, symbols) in reversed(list(enumerate(steps))):
            words[place], rows = symbols[rows], parents[rows]
        return words.T

    def _rates(self, place: int, states: Ints | slice) -> Floats:
        """ln of the summed rates of the ways to finish by each of a slot's symbols."""
        targets, costs = (
            table[states].compress(self.slots[place], axis=1)
            for table in (self._targets, self._costs)
        )
        return np.asarray(self._onward[place + 1].take(targets) - costs)

    def _chunks(self, rows: int, place: int) -> Iterator[slice]:
        step = 1 + _CHUNK_CELLS // max(int(self.slots[place].sum()), 1)
        return (slice(first, first + step) for first in range(0, rows, step))

    def _extend(
        self,
        place: int,
        states: Ints,
        spent: Floats,
        times: Floats,
        number: int,
        random: np.random.Generator | None,
    ) -> _Prefixes:
        """The earliest prefixes that are one symbol longer than these."""
        seen, places = distinct(pa.array(states))
        rates, symbols = self._rates(place, to_numpy(seen)), np.flatnonzero(self.slots[place])
        # Each prefix hands its time to one of its extensions, so none that is later can stay.
        latest = times.max() if len(times) == number else np.inf
        found, size = [_Prefixes(states[:0], states[:0], times[:0])], 0
        rows: Ints
        columns: Ints
        for chunk in self._chunks(len(states), place):
            own = rates[places[chunk]]
            if random is None:
                rows, columns = np.nonzero(own > -np.inf)
                waits = np.full(len(rows), -np.inf)
            else:
                rows, columns, waits = _race(own, latest - spent[chunk], random)
            rows += chunk.start
            rung = np.logaddexp(times[rows], waits + spent[rows])
            found.append(_Prefixes(rows, symbols[columns], rung))
            if (size := size + len(rows)) > 2 * number:
                found, size = [_earliest(found, number)], number
                latest = found[0].times.max()
        return _earliest(found, number)


def _race(rates: Floats, limits: Floats, random: np.random.Generator) -> tuple[Ints, Ints, Floats]:
    """Run a clock in each cell: the row and column of those that ring within their row's limit
    of its first, and how long after. Clocks have no memory, so these waits hold whenever the
    first one rang. All the numbers are logarithms.
    """
    rung = np.log(random.standard_exponential(rates.shape))
    rung -= rates
    firsts = rung.min(axis=1)
    bounds = np.minimum(np.logaddexp(firsts, limits), np.finfo(float).max)
    rows, columns = np.divmod(np.flatnonzero(rung <= bounds[:, None]), rates.shape[1])
    kept = rung[rows, columns]
    with np.errstate(divide="ignore"):
        return rows, columns, kept + np.log(-np.expm1(firsts[rows] - kept))


def _earliest(found: list[_Prefixes], number: int) -> _Prefixes:
    parents, symbols, times = map(np.concatenate, zip(*found, strict=True))
    if len(times) <= number:
        return _Prefixes(parents, symbols, times)
    # Not argpartition, whose order depends on the processor.
    kept = np.flatnonzero(times <= np.partition(times, number - 1)[number - 1])[:number]
    return _Prefixes(parents[kept], symbols[kept], times[kept])


def _log_sums(logs: Floats) -> Floats:
    tops = logs.max(axis=1, initial=np.finfo(float).min)
    with np.errstate(divide="ignore"):
        return np.asarray(tops + np.log(np.exp(logs - tops[:, None]).sum(axis=1)))
