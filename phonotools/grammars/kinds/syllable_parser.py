"""The cheapest parse of a word into listed syllable parts, as a deterministic automaton.

A place is a part of the syllable and how much of it has been read. A state is the places that a
parse can have reached, each with its cost above the cheapest. States and arcs are worked out when
a word first needs them, so a batch of words takes one array look-up per segment. The symbol
EDGE stands for a word's end and for a given boundary; it leads to state 0.

With the onsets `s t` and `t` and the coda `s`, the state after `a s` has two places: `s` read as
a coda, and `s` read as the start of an onset. A `t` keeps both parses alive; a `p` ends both.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from phonotools.automata.automaton import MAX_ARCS, Automaton
from phonotools.factors.windows import EDGE
from phonotools.messages import DataError
from phonotools.phonology.corpus import Corpus
from phonotools.streams.arrays import Ints, Mask, distinct_sorted
from phonotools.syllables.structure import Syllables, breaks_at

VIOLATION = 1 << 12  # the cost of an unlisted part; a word's marginal parts cost less in all
MAX_LEAD = 4  # in marginal parts
FIRST_ONSET, NUCLEUS = 0, 1

Symbols = tuple[int, ...]


class Place(NamedTuple):
    part: int
    read: Symbols | None  # None: what has been read begins no listed part


State = tuple[tuple[Place, int], ...]
OUTSET = Place(FIRST_ONSET, ())


class Move(NamedTuple):
    place: Place
    cost: int
    new_syllable: bool


class Step(NamedTuple):
    """How the best parse came to a place, so that it can be traced back from the word's end."""

    source: int  # which of the previous state's places it came from
    new_syllable: bool
    is_nuclear: bool


class Parser:
    """`parts` gives the costs of onsets, and then of nuclei and codas, or of rimes.

    Unless `strict`, unlisted parts are allowed at a cost, so that every word has a parse.
    Among equally cheap parses, the one with the longest listed onset wins.
    """

    def __init__(
        self,
        parts: Sequence[Mapping[Symbols, int]],
        vowels: Collection[int],
        symbols: int,
        strict: bool = False,
    ) -> None:
        self.parts, self.vowels, self.strict = [*parts, parts[0]], set(vowels), strict
        self.later_onset = len(parts)
        self._prefixes = [
            {each[:size] for each in part for size in range(len(each) + 1)} for part in self.parts
        ]
        self._moves = cache(lambda place, symbol: list(self._find_moves(place, symbol)))
        start: State = ((OUTSET, 0),)
        self._states, self._numbers = [start], {start: 0}
        self._arc_at = np.full((64, symbols), -1, np.int32)
        self._arcs = np.zeros((0, 3), np.int64)  # target, cost, and first row of _steps
        self._steps = np.zeros((0, 3), np.int32)  # a Step for each place of each arc's target

    def costs(self, words: Corpus) -> Ints:
        """The cost of each word's best parse. The words' values are symbols."""
        totals = np.zeros(len(words), np.int64)
        for going, _, arcs in self._walk(words):
            totals[going] += self._arcs[:, 1].take(arcs)
        return totals

    def parse(self, words: Corpus) -> Syllables:
        """The best parses, of the words without their EDGE symbols. A rime counts as a nucleus."""
        flags = np.zeros((len(words.values) + 1, 2), bool)
        slots = np.zeros(len(words), np.int32)
        for going, tokens, arcs in reversed(list(self._walk(words))):
            steps = self._steps[self._arcs[arcs, 2] + slots[going]]
            slots[going], flags[tokens] = steps[:, 0], steps[:, 1:]
        is_sound: Mask = words.values != EDGE
        sounds = words.keep_tokens(is_sound)
        begins, nuclear = flags[:-1][is_sound].T
        return Syllables(sounds, begins | breaks_at(~is_sound, is_sound, sounds), nuclear)

    def complete(self) -> Automaton:
        """The automaton with all its arcs worked out."""
        done, width = 0, self._arc_at.shape[1]
        while done < len(self._states):
            if len(self._states) * width > MAX_ARCS // 8:
                raise DataError(
                    "the grammar has too many syllable parts to spell out its language; "
                    "learn it from fewer segments, merged with pt-read --map or --strip"
                )
            cells, done = np.arange(done * width, len(self._states) * width), len(self._states)
            self._add_arcs(cells)
        arcs = self._arcs[self._arc_at[:done]]
        return Automaton(arcs[:, :, 0], arcs[:, :, 1].astype(float))

    def _walk(self, words: Corpus) -> Iterator[tuple[Ints, Ints, Ints]]:
        """For each position: the words that reach it, their tokens there, and the arcs taken."""
        order = np.argsort(-words.lengths.astype(np.int16), kind="stable")
        longer = np.append(np.bincount(words.lengths)[::-1].cumsum()[::-1], 0)
        values, starts = np.append(words.values, EDGE), words.offsets[order]
        states = np.zeros(len(words), np.int64)
        for position, size in enumerate(longer[:-1].tolist()):
            tokens = starts[:size] + position
            tokens[longer[position + 1] :] = len(words.values)
            cells = states[:size] * self._arc_at.shape[1] + values.take(tokens)
            arcs = self._arc_at.take(cells)
            if (missing := arcs < 0).any():
                self._add_arcs(distinct_sorted(cells[missing]))
                arcs = self._arc_at.take(cells)
            states = self._arcs[:, 0].take(arcs)
            yield order[:size], tokens, arcs

    def _add_arcs(self, cells: Ints) -> None:
        """Work out the arcs for these cells of the table of states by symbols."""
        arcs, steps = [], list[Step]()
        for cell in cells.tolist():
            source, symbol = divmod(cell, self._arc_at.shape[1])
            state, cost, taken = self._advance(self._states[source], symbol)
            if self._numbers.setdefault(state, len(self._states)) == len(self._states):
                self._states.append(state)
            arcs.append((self._numbers[state], cost, len(self._steps) + len(steps)))
            steps += taken
        while len(self._arc_at) < len(self._states):
            self._arc_at = np.vstack([self._arc_at, np.full_like(self._arc_at, -1)])
        self._arc_at.put(cells, len(self._arcs) + np.arange(len(cells)))
        self._arcs = np.vstack([self._arcs, arcs])
        self._steps = np.vstack([self._steps, np.array(steps, np.int32).reshape(-1, 3)])

    def _advance(self, state: State, symbol: int) -> tuple[State, int, list[Step]]:
        """The state after a symbol, what its cheapest parse costs, and the step to each place."""
        costs: dict[Place, int] = {}
        steps: dict[Place, Step] = {}
        for source, (place, debt) in enumerate(state):
            for target, cost, new_syllable in self._moves(place, symbol):
                if target not in costs or debt + cost < costs[target]:
                    costs[target] = debt + cost
                    steps[target] = Step(source, new_syllable, target.part == NUCLEUS)
        least = min(costs.values(), default=VIOLATION)
        places = sorted(costs, key=_preference)
        after = tuple((place, _capped(costs[place] - least)) for place in places)
        return after, least, [steps[place] for place in places]

    def _find_moves(self, place: Place, symbol: int) -> Iterator[Move]:
        """Read a symbol in the present part, or in a later one after closing those between."""
        (part, read), cost, begins = place, 0, False
        while True:
            if symbol != EDGE:
                if read is not None and (*read, symbol) in self._prefixes[part]:
                    yield Move(Place(part, (*read, symbol)), cost, begins)
                elif not self.strict and self._may_stray(part, read, symbol):
                    yield Move(Place(part, None), cost, begins)
            if read in self.parts[part]:
                cost += self.parts[part][read or ()]
            elif self.strict or (part == NUCLEUS and not self._has_vowel(read)):
                return
            else:
                cost += VIOLATION
            if symbol == EDGE and part in (FIRST_ONSET, self.later_onset - 1):
                yield Move(OUTSET, cost, False)  # with no vowel, it was an onset
                return
            part, read = NUCLEUS if part == self.later_onset else part + 1, ()
            begins |= part == self.later_onset

    def _has_vowel(self, read: Symbols | None) -> bool:
        return read is None or not self.vowels.isdisjoint(read)

    def _may_stray(self, part: int, read: Symbols | None, symbol: int) -> bool:
        """An unlisted margin is consonants, a nucleus one vowel, and a rime one and then those."""
        if symbol in self.vowels:
            return part == NUCLEUS and read == ()
        has_rimes = self.later_onset == NUCLEUS + 1
        return part != NUCLEUS or (has_rimes and self._has_vowel(read))


def _capped(debt: int) -> int:
    """In a long run of vowels, rival parses can drift apart without end; a large lead is enough."""
    violations = round(debt / VIOLATION) * VIOLATION
    return violations + max(-MAX_LEAD, min(MAX_LEAD, debt - violations))


def _preference(place: Place) -> tuple[bool, int, int, Symbols]:
    """Listed parts first, and then the parse that has gone furthest: the longest onset."""
    part, read = place
    return read is None, -part, -len(read or ()), read or ()
