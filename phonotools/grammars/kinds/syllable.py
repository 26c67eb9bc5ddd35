"""Syllable grammars: lists of onsets, and of nuclei and codas or else of rimes.

What is not listed is illicit. A word has the status of its worst part under its best parse; a dot
in the word is a boundary that the parse must keep, and a string with no vowel is an onset.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.automata.automaton import Automaton
from phonotools.automata.machines import Machine
from phonotools.factors.patterns import is_literal, unescape
from phonotools.factors.window_costs import explanations
from phonotools.grammars.grammar import ILLICIT, LICIT, MARGINAL, Grammar, Judge, Verdicts
from phonotools.grammars.kinds.syllable_parser import END, VIOLATION, Parser, Symbols
from phonotools.messages import DataError, shorten
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.segments import describe_unknown, split_segments
from phonotools.streams.arrays import Ints, Mask, distinct, look_up
from phonotools.streams.columns import texts
from phonotools.syllables.structure import BOUNDARY, PARTS, breaks_at, quality

COSTS = {LICIT: 0, MARGINAL: 1, ILLICIT: VIOLATION}
UNNAMED = 1  # the symbol of every segment that no row names


class SyllableParts:
    """A grammar's rows over symbols. A vowel in them stands for all its stresses and tones."""

    def __init__(self, grammar: Grammar) -> None:
        self.segments = grammar.tiers[0].members
        self.alphabet = tuple(each for each in self.segments if each != BOUNDARY)
        rows = _read_rows(grammar.rows)
        named = sorted({segment for part in rows.values() for each in part for segment in each})
        if stray := set(named).difference(self.alphabet, map(quality, self.alphabet)):
            raise DataError(
                f"a factor has {describe_unknown(stray, self.alphabet)}, which is not among the "
                "grammar's segments; mend the row"
            )
        self.symbol = cache(self._symbol)
        self._symbols = {BOUNDARY: END} | {name: i for i, name in enumerate(named, UNNAMED + 1)}
        self.width = len(named) + 2
        self.costs = {
            name: {tuple(map(self._symbols.__getitem__, each)): part[each] for each in part}
            for name, part in rows.items()
        }
        self.names = ("onset", "rime") if rows["rime"] else ("onset", "nucleus", "coda")
        self._nuclear = self._used("nucleus")
        self.vowels = self._nuclear - self._used("onset") - self._used("coda")

    def _used(self, part: str) -> set[int]:
        return {symbol for each in self.costs[part] for symbol in each}

    def _symbol(self, segment: str) -> int:
        plain = self._symbols.get(quality(segment), UNNAMED)
        return self._symbols.get(segment, plain if plain in self._nuclear else UNNAMED)

    def symbols(self, segments: Sequence[str]) -> Ints:
        return np.array([self.symbol(segment) for segment in segments], np.int32)

    def parser(self, strict: bool = False) -> Parser:
        return Parser([self.costs[name] for name in self.names], self.vowels, self.width, strict)

    def acceptor(self, worst: str) -> tuple[Automaton, Mask]:
        """An automaton over `alphabet`, and the states where a word has at least this status."""
        parts = [
            {each: 0 for each, cost in self.costs[name].items() if cost <= COSTS[worst]}
            for name in self.names
        ]
        automaton, costs = Parser(parts, self.vowels, self.width, strict=True).complete()
        rejected = np.zeros(costs.shape)
        rejected[:, END] = costs[:, END] >= VIOLATION
        merged = Machine(automaton.targets, rejected).minimal()
        targets = merged.targets[:, [END, *self.symbols(self.alphabet)]]
        return Automaton(targets), merged.costs[:, END] == 0


def judge(grammar: Grammar) -> Judge:
    parts = SyllableParts(grammar)
    parser, symbols = parts.parser(), parts.symbols(parts.segments)

    def verdicts(corpus: Corpus, explain: bool) -> Verdicts:
        words = _without_idle_dots(grammar.tiers[0].project(corpus))
        coded = replace(words, values=look_up(symbols, words.values))
        costs = parser.costs(coded)
        scores = 1 - (costs > 0) / 2 - (costs >= VIOLATION) / 2
        if not explain:
            return Verdicts(scores, np.floor(costs / VIOLATION))
        flawed: Ints = np.flatnonzero(costs)
        owners, labels = _reasons(parts, parser, words.take(flawed), coded.take(flawed))
        reasons = [(flawed[owners], labels)]
        return Verdicts(scores, np.floor(costs / VIOLATION), explanations(reasons, len(corpus)))

    return verdicts


def _read_rows(rows: pa.Table) -> dict[str, dict[tuple[str, ...], int]]:
    parts: dict[str, dict[tuple[str, ...], int]] = {name: {} for name in PARTS}
    columns = (texts(rows[name]).to_pylist() for name in ("part", "factor", "status"))
    for part, factor, status in zip(*columns, strict=True):
        tokens, row = split_segments(factor), f"the {shorten(part)} '{shorten(factor)}'"
        if part not in parts:
            raise DataError(f"a part cannot be '{shorten(part)}'; choose from {', '.join(PARTS)}")
        if not all(map(is_literal, tokens)) or (not tokens and part in ("nucleus", "rime")):
            raise DataError(f"{row} is not a sequence of segments; spell it out")
        if parts[part].setdefault(tuple(map(unescape, tokens)), COSTS[status]) != COSTS[status]:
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


def _reasons(
    parts: SyllableParts, parser: Parser, words: Corpus, coded: Corpus
) -> tuple[Ints, pa.Array]:
    """Each word's parts that are not licit, from left to right."""
    parse = replace(parser.parse(coded), words=words.keep_tokens(coded.values != END))
    has_nucleus = parse.part("nucleus").lengths > 0
    found, labels = [], []
    for name in parts.names:
        spellings, places = distinct(parse.part(name).strings)
        named = pa.array([_label(parts, name, each) for each in spellings.to_pylist()], pa.string())
        blamed = pc.not_equal(named, "").to_numpy(zero_copy_only=False)[places]
        found.append(np.flatnonzero(blamed & (has_nucleus | (name == "onset"))))
        labels.append(named.take(places[found[-1]]))
    syllables = np.concatenate(found)
    order = np.argsort(syllables, kind="stable")
    owners = np.searchsorted(parse.offsets, syllables[order], side="right") - 1
    return owners, pa.concat_arrays(labels).take(order)


def _label(parts: SyllableParts, name: str, spelling: str) -> str:
    symbols: Symbols = tuple(map(parts.symbol, spelling.split()))
    cost = parts.costs[name].get(symbols, VIOLATION)
    label = f"{name} {spelling}" if spelling else f"empty {name}"
    return "" if not cost else label if cost == VIOLATION else f"{label} ({MARGINAL})"
