"""A grammar as one machine, in which a word's cost is what the grammar's judge would find."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from phonotools.automata.automaton import NO_WINDOW, contexts, tier_contexts
from phonotools.automata.machines import Machine, check_size
from phonotools.factors.window_costs import WindowCosts
from phonotools.factors.windows import EDGE, MAX_TABLE_CELLS, codes_of, symbols_of
from phonotools.grammars.grammar import Grammar
from phonotools.grammars.kinds.factor import MARGINAL_COST, violations
from phonotools.grammars.kinds.syllable import SyllableParts
from phonotools.grammars.kinds.syllable_parser import VIOLATION
from phonotools.grammars.kinds.weighted import penalties
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats, first_rows, row_numbers

_IN_CODA = " in the coda"  # no segment has a space
_MAX_PRECEDENCE_CELLS = 1 << 25


class Compiler:
    """Machines for a bound grammar's words, given the segments that may fill each slot.

    Symbol i + 1 stands for `segments[i]`. Read from the left, a consonant does not show whether
    it is in the coda; so for a coda tier it has a second symbol, and each word still has one path.
    """

    def __init__(self, grammar: Grammar, choices: Sequence[set[str]]) -> None:
        self.grammar, self.choices = grammar, choices
        alphabet = sorted(set().union(*choices))
        self.coda = next((tier for tier in grammar.tiers if tier.name == "coda"), None)
        doubled = [each for each in alphabet if self.coda and each in self.coda.members]
        self.segments = (*alphabet, *doubled)
        self._symbols = (*alphabet, *(each + _IN_CODA for each in doubled))

    def machine(self, most: int | None = None, beyond: float = np.inf) -> Machine:
        """With `most`, an arc with more violations than that just costs `beyond`."""

        def capped(costs: Floats) -> Floats:
            if most is None:
                return costs
            whole = np.floor(costs)
            return np.where(whole > most, beyond, whole + MARGINAL_COST * (costs > whole))

        if self.grammar.kind == "syllable":
            strict = most == 0 and beyond == np.inf  # far fewer states
            parses, nuclei = _syllables(SyllableParts(self.grammar), self.segments, strict)
            return self.free().beside(nuclei).beside(Machine(parses.targets, capped(parses.costs)))
        parts = []
        for tier in self.grammar.tiers:
            used = replace(tier, members=tuple(s for s in tier.members if s in self.segments))
            for windows in self._window_costs(tier):
                table = capped(_cost_table(windows, tier, used.members))
                if windows.relation == "precedence":
                    inner = _subsequences(table, capped, len(self.choices))
                else:
                    targets = contexts(len(used.members), windows.k).targets
                    inner = Machine(targets, table.reshape(targets.shape))
                parts.append(self._through(used, inner.minimal()))
        return reduce(Machine.beside, parts, self.free())

    def free(self) -> Machine:
        """A machine in which no word that fills the slots costs anything.

        It rules out neighbours that the slots never give, which keeps its products small.
        """
        fits = np.array([[False, *(s in slot for s in self.segments)] for slot in self.choices])
        allowed = fits[:-1].T.astype(float) @ fits[1:] > 0
        allowed[EDGE] = fits[0]
        allowed[:, EDGE] = True
        machine = Machine(contexts(len(self.segments), 2).targets, np.where(allowed, 0, np.inf))
        return (machine.beside(self._coda_marking(self.coda)) if self.coda else machine).minimal()

    def _window_costs(self, tier: Tier) -> list[WindowCosts]:
        if self.grammar.is_categorical:
            return violations(self.grammar, tier)
        return [penalties(self.grammar, tier)]

    def _through(self, tier: Tier, inner: Machine) -> Machine:
        """A machine over a tier's members as one over whole words."""
        symbols = self._symbols if tier.name == "coda" else self.segments
        if tier.name == "coda":
            tier = Tier("marked", tuple(each + _IN_CODA for each in tier.members))
        outer, passed = tier_contexts(symbols, tier, 1)
        check_size(passed.size * len(inner))
        states, passed = np.arange(len(inner))[:, None], passed[:, None, :]
        moved = np.where(passed == NO_WINDOW, states, inner.targets[states, passed])
        targets = outer.targets[:, None, :] * len(inner) + moved
        costs = np.where(passed == NO_WINDOW, 0, inner.costs[states, passed])
        width = passed.shape[2]
        return Machine(targets.reshape(-1, width), costs.reshape(-1, width))

    def _coda_marking(self, coda: Tier) -> Machine:
        """Allows the second symbols after the last vowel, and there only."""
        free, before_vowel, in_coda, wrong = range(4)

        def moves(symbol: str) -> tuple[int, int, int]:
            if symbol in coda.vowels:
                return free, free, wrong
            if symbol in coda.members:
                return before_vowel, before_vowel, wrong
            if symbol.endswith(_IN_CODA):
                return in_coda, wrong, in_coda
            return free, before_vowel, in_coda

        targets = np.array([(free, wrong, free), *map(moves, self._symbols)]).T
        return Machine(targets % wrong, np.where(targets == wrong, np.inf, 0))


def _syllables(
    parts: SyllableParts, segments: Sequence[str], strict: bool
) -> tuple[Machine, Machine]:
    """The cost of the best parse; and the need for a vowel, if there is any to be had."""
    symbols = [EDGE, *parts.symbols(segments)]
    automaton, parse_costs = parts.parser(strict).complete()
    # An arc gives back the marginal parts of a parse that it abandons, so this rounds.
    broken = np.round(parse_costs / VIOLATION)
    costs = np.where(broken > 0, broken, MARGINAL_COST * (parse_costs > 0))
    is_vowel = np.isin(symbols, list(parts.vowels))
    vowelless = np.zeros((2, len(symbols)))
    vowelless[0, EDGE] = np.inf if is_vowel.any() else 0
    nuclei = Machine(np.array([is_vowel, np.ones_like(is_vowel)], int), vowelless)
    return Machine(automaton.targets[:, symbols], costs[:, symbols]), nuclei


def _cost_table(windows: WindowCosts, tier: Tier, used: Sequence[str]) -> Floats:
    """The cost of each window over some of a tier's members, with an axis for each position."""
    shape = (len(used) + 1,) * windows.k
    check_size(size := (len(used) + 1) ** windows.k, MAX_TABLE_CELLS)
    on_tier = np.array([EDGE, *(tier.members.index(each) + 1 for each in used)])
    chunks = np.array_split(np.arange(size), 1 + (size >> 18))
    symbols = (on_tier[symbols_of(codes, len(used), windows.k)] for codes in chunks)
    costs = [windows.cost(codes_of(each, len(tier.members))) for each in symbols]
    return np.concatenate(costs).reshape(shape)


def _subsequences(table: Floats, capped: Callable[[Floats], Floats], longest: int) -> Machine:
    """The machine that charges for each subsequence in a table, in words of up to `longest`.

    A state is what each subsequence shorter than k would cost, were it still to come.
    """
    width, k = len(table), table.ndim
    if k == 1:
        return Machine(np.zeros((1, width), int), table[None])
    states = np.concatenate([table[(EDGE,) * (k - size)].ravel() for size in range(1, k)])[None]
    targets = np.zeros((0, width), int)
    for _ in range(longest):
        newest = states[len(targets) :]
        if not len(newest):
            break
        check_size(states.size * width, _MAX_PRECEDENCE_CELLS)
        # After a symbol, each subsequence also costs what it did with that symbol in front.
        bounds = np.cumsum([width**size for size in range(1, k - 1)], dtype=int)
        longer = [*np.split(newest, bounds, axis=1)[1:], np.tile(table.ravel(), (len(newest), 1))]
        added = np.concatenate([part.reshape(len(newest), width, -1) for part in longer], axis=2)
        added[:, EDGE] = added[np.isinf(newest[:, :width])] = 0
        found = np.vstack([states, capped(newest[:, None] + added).reshape(-1, states.shape[1])])
        numbers = row_numbers(found)
        targets = np.vstack([targets, numbers[len(states) :].reshape(-1, width)])
        states = found[first_rows(numbers)]
    costs = states[:, :width].copy()
    costs[len(targets) :, 1:] = np.inf
    return Machine(np.pad(targets, ((0, len(states) - len(targets)), (0, 0))), costs)
