"""Syllable grammars: lists of onsets, and of nuclei and codas or else of rimes.

What is not listed is illicit. A word has the status of its worst part under its best parse; a dot
in the word is a boundary that the parse must keep, and a string with no vowel is an onset.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from math import prod

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.automata.alphabet import Alphabet, Cap
from phonotools.automata.automaton import Automaton
from phonotools.factors.syntax import listed, tokens_of
from phonotools.factors.window_costs import explanations
from phonotools.factors.windows import EDGE
from phonotools.grammars.grammar import (
    ILLICIT,
    LICIT,
    MARGINAL,
    MARGINAL_COST,
    Grammar,
    Rules,
    Verdicts,
)
from phonotools.grammars.kinds.syllable_parser import VIOLATION, Parser
from phonotools.messages import DataError, shorten
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.segments import describe_unknown
from phonotools.streams.arrays import Ints, distinct, look_up, to_numpy
from phonotools.streams.columns import texts
from phonotools.syllables.structure import BOUNDARY, PARTS, breaks_at, quality

COSTS = {LICIT: 0, MARGINAL: 1, ILLICIT: VIOLATION}
MAX_SPELLINGS = 100_000  # of one row with lists
UNNAMED = 1  # the symbol of every segment that no row names


class SyllableRules(Rules):
    """A grammar's rows over symbols. A vowel in them stands for all its stresses and tones."""

    columns = ("part", "factor", "status")
    is_categorical = has_syllables = True
    choices = Rules.choices | {"polarity": ("positive",)}

    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        self._tier = grammar.tiers[0].showing([BOUNDARY])
        self.segments = tuple(each for each in self._tier.members if each != BOUNDARY)
        rows = _read_rows(grammar.rows, self.segments)
        named = sorted({segment for part in rows.values() for each in part for segment in each})
        if stray := set(named).difference(self.segments, map(quality, self.segments)):
            raise DataError(
                f"a factor has {describe_unknown(stray, self.segments)}, which is not among the "
                "grammar's segments; mend the row"
            )
        self._symbols = {BOUNDARY: EDGE} | {name: i for i, name in enumerate(named, UNNAMED + 1)}
        self._width = len(named) + 2
        self._costs = {
            name: {tuple(map(self._symbols.__getitem__, each)): part[each] for each in part}
            for name, part in rows.items()
        }
        self._parts = ("onset", "rime") if rows["rime"] else ("onset", "nucleus", "coda")
        used = {name: set().union(*part) for name, part in self._costs.items()}
        self._nuclear = used["nucleus"]
        self._only_nuclear = self._nuclear - used["onset"] - used["coda"]
        self._symbol = cache(self._find_symbol)
        self.vowels = tuple(s for s in self.segments if self._symbol(s) in self._only_nuclear)
        self._parser = self._parser_of(ILLICIT)

    def judge(self, corpus: Corpus, explain: bool = False) -> Verdicts:
        words = _without_idle_dots(self._tier.project(corpus))
        coded = replace(words, values=look_up(self._spelt(self._tier.members), words.values))
        costs = self._parser.costs(coded)
        if not explain:
            return Verdicts.of_costs(costs / VIOLATION)
        flawed: Ints = np.flatnonzero(costs)
        owners, labels = self._reasons(words.take(flawed), coded.take(flawed))
        reasons = explanations([(flawed[owners], labels)], len(corpus))
        return Verdicts.of_costs(costs / VIOLATION, reasons)

    def automata(self, alphabet: Alphabet, cap: Cap = np.asarray) -> Iterator[Automaton]:
        """The need for a vowel, if there is any to be had; and the cost of the best parse."""
        is_vowel = np.array([False, *(each in self.vowels for each in alphabet.segments)])
        allowed = np.ones((2, len(is_vowel)), bool)
        allowed[0, EDGE] = not is_vowel.any()
        yield Automaton.acceptor(np.array([is_vowel, np.ones_like(is_vowel)], int), allowed)
        # Where one violation rules a word out, a parser that tries none has far fewer states.
        parser = self._parser_of(MARGINAL if np.isinf(cap(np.ones(1))[0]) else ILLICIT)
        parses = parser.complete().over(self._spelt([BOUNDARY, *alphabet.segments]))
        # An arc gives back the marginal parts of a parse that it abandons, so this rounds.
        broken = np.round(parses.costs / VIOLATION)
        costs = np.where(broken > 0, broken, MARGINAL_COST * (parses.costs > 0))
        yield Automaton(parses.targets, cap(costs))

    def acceptor(self, worst: str) -> Automaton:
        """Over `segments`: ending a word costs nothing if its status is no worse than this."""
        parses = self._parser_of(worst, graded=False).complete()
        rejected = np.zeros(parses.costs.shape)
        rejected[:, EDGE] = parses.costs[:, EDGE] >= VIOLATION
        minimal = Automaton(parses.targets, rejected).minimal()
        return minimal.over(self._spelt([BOUNDARY, *self.segments]))

    def _parser_of(self, worst: str, graded: bool = True) -> Parser:
        """A parser that takes parts no worse than this; unless `graded`, all at no cost."""
        listed = (self._costs[name].items() for name in self._parts)
        parts = [{k: cost * graded for k, cost in part if cost <= COSTS[worst]} for part in listed]
        return Parser(parts, self._only_nuclear, self._width, strict=worst != ILLICIT)

    def _find_symbol(self, segment: str) -> int:
        plain = self._symbols.get(quality(segment), UNNAMED)
        return self._symbols.get(segment, plain if plain in self._nuclear else UNNAMED)

    def _spelt(self, segments: Sequence[str]) -> Ints:
        return np.array([self._symbol(segment) for segment in segments], np.int32)

    def _reasons(self, words: Corpus, coded: Corpus) -> tuple[Ints, pa.Array]:
        """Each word's parts that are not licit, from left to right."""
        parse = replace(self._parser.parse(coded), words=words.keep_tokens(coded.values != EDGE))
        has_nucleus = parse.part("nucleus").lengths > 0
        found, labels = [], []
        for name in self._parts:
            spellings, places = distinct(parse.part(name).strings)
            named = pa.array([self._label(name, s) for s in spellings.to_pylist()], pa.string())
            blamed = to_numpy(pc.not_equal(named, ""))[places]
            found.append(np.flatnonzero(blamed & (has_nucleus | (name == "onset"))))
            labels.append(named.take(places[found[-1]]))
        syllables = np.concatenate(found)
        order = np.argsort(syllables, kind="stable")
        owners = np.searchsorted(parse.offsets, syllables[order], side="right") - 1
        return owners, pa.concat_arrays(labels).take(order)

    def _label(self, name: str, spelling: str) -> str:
        cost = self._costs[name].get(tuple(map(self._symbol, spelling.split())), VIOLATION)
        label = f"{name} {spelling}" if spelling else f"empty {name}"
        return "" if not cost else label if cost == VIOLATION else f"{label} ({MARGINAL})"


def _read_rows(rows: pa.Table, segments: Sequence[str]) -> dict[str, dict[tuple[str, ...], int]]:
    parts: dict[str, dict[tuple[str, ...], int]] = {name: {} for name in PARTS}
    columns = (texts(rows[name]).to_pylist() for name in ("part", "factor", "status"))
    for part, factor, status in zip(*columns, strict=True):
        slots = list(map(listed, tokens_of(factor, segments)))
        row = f"the {shorten(part)} '{shorten(factor)}'"
        if part not in parts:
            raise DataError(f"a part cannot be '{shorten(part)}'; choose from {', '.join(PARTS)}")
        is_empty = not slots and part in ("nucleus", "rime")
        if is_empty or not 0 < prod(map(len, slots)) <= MAX_SPELLINGS or [BOUNDARY] in slots:
            raise DataError(f"{row} is not a sequence of segments; spell it out")
        costs = {parts[part].setdefault(each, COSTS[status]) for each in product(*slots)}
        if costs != {COSTS[status]}:
            raise DataError(f"{row} has two statuses; delete one of its rows")
    if not (parts["onset"] and parts["nucleus"]) or bool(parts["coda"]) == bool(parts["rime"]):
        raise DataError(
            "a syllable grammar lists onsets, nuclei, and either codas or rimes; add the rows, "
            "with an empty factor for an empty onset or coda"
        )
    return parts


def _without_idle_dots(words: Corpus) -> Corpus:
    """Leave out a dot at the edge of a word, or before another dot."""
    dots = words.tokens_in([BOUNDARY])
    if not dots.any():
        return words
    follows_dot = np.zeros_like(dots)
    follows_dot[~dots] = breaks_at(dots, ~dots, words.keep_tokens(~dots))
    return words.keep_tokens(~dots | np.roll(follows_dot, -1))
