"""The symbols that whole words are spelt in, and automata that charge for their windows."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from phonotools.automata.automaton import Automaton, check_size, contexts
from phonotools.automata.tiers import symbols_on, through
from phonotools.factors.window_costs import WindowCosts
from phonotools.factors.windows import EDGE, MAX_TABLE_CELLS, codes_of, symbols_of
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats, first_rows, row_numbers

# Makes equal the costs that need not be told apart, so that fewer states are needed.
Cap = Callable[[Floats], Floats]

_MAX_PRECEDENCE_CELLS = 1 << 25
_IN_CODA = " in the coda"  # no segment has a space


class Alphabet:
    """For words whose segment at each place is one of `choices[place]`.

    Symbol i + 1 stands for `segments[i]`. Read from the left, a consonant does not show whether
    it is in the coda; so for a coda tier it has a second symbol, and each word still has one path.
    """

    def __init__(self, choices: Sequence[set[str]], tiers: Iterable[Tier]) -> None:
        self.choices = choices
        plain = sorted(set().union(*choices))
        self.coda = next((tier for tier in tiers if tier.name == "coda"), None)
        doubled = [each for each in plain if self.coda and each in self.coda.members]
        self.segments = (*plain, *doubled)
        self._symbols = (*plain, *(each + _IN_CODA for each in doubled))

    def words(self) -> Automaton:
        """Accepts every word that fits the choices.

        It rules out neighbours that the choices never give, which keeps its products small.
        """
        fits = np.array([[False, *(s in slot for s in self.segments)] for slot in self.choices])
        allowed = fits[:-1].T.astype(float) @ fits[1:] > 0
        allowed[EDGE] = fits[0]
        allowed[:, EDGE] = True
        words = Automaton.acceptor(contexts(len(self.segments), 2).targets, allowed)
        return words.minimal().beside(self.spellings())

    def charging(self, windows: WindowCosts, tier: Tier, cap: Cap) -> Automaton:
        """The automaton that charges a word for its windows on a tier."""
        reached = set(symbols_on(tier, self.segments).values())
        used = replace(tier, members=tuple(each for each in tier.members if each in reached))
        table = cap(_cost_table(windows, tier, used.members))
        if windows.relation == "precedence" and windows.k > 1:
            inner = _subsequences(table, cap, len(self.choices))
        else:
            targets = contexts(len(used.members), windows.k).targets
            inner = Automaton(targets, table.reshape(targets.shape))
        if tier.name != "coda":
            return through(self.segments, used, inner.minimal())
        marked = Tier("marked", tuple(each + _IN_CODA for each in used.members))
        return through(self._symbols, marked, inner.minimal())

    def spellings(self) -> Automaton:
        """Allows the second symbols after the last vowel, and there only."""
        if (coda := self.coda) is None:
            return Automaton.free(np.zeros((1, len(self.segments) + 1), int))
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
        return Automaton.acceptor(targets % wrong, targets != wrong)


def _cost_table(windows: WindowCosts, tier: Tier, used: Sequence[str]) -> Floats:
    """The cost of each window over some of a tier's members, with an axis for each position."""
    shape = (len(used) + 1,) * windows.k
    check_size(size := (len(used) + 1) ** windows.k, MAX_TABLE_CELLS)
    on_tier = np.array([EDGE, *(tier.members.index(each) + 1 for each in used)])
    chunks = np.array_split(np.arange(size), 1 + (size >> 18))
    symbols = (on_tier[symbols_of(codes, len(used), windows.k)] for codes in chunks)
    costs = [windows.cost(codes_of(each, len(tier.members))) for each in symbols]
    return np.concatenate(costs).reshape(shape)


def _subsequences(table: Floats, cap: Cap, longest: int) -> Automaton:
    """The automaton that charges for each subsequence in a table, in words of up to `longest`.

    A state is a price list: what each subsequence shorter than k would cost, were it still to
    come. If `s a ʃ` costs 1, then after an s the price of `a ʃ` is 1, and after `s a` so is that
    of `ʃ`. The list begins with the single symbols, whose prices are the costs of its arcs.
    """
    width, k = len(table), table.ndim
    states = np.concatenate([table[(EDGE,) * (k - size)].ravel() for size in range(1, k)])[None]
    targets = np.zeros((0, width), int)
    for _ in range(longest):
        if len(targets) == len(states):
            break
        check_size(states.size * width, _MAX_PRECEDENCE_CELLS)
        reached = cap(_prices_after(states[len(targets) :], table))
        found = np.vstack([states, reached.reshape(-1, states.shape[1])])
        numbers = row_numbers(found)
        targets = np.vstack([targets, numbers[len(states) :].reshape(-1, width)])
        states = found[first_rows(numbers)]
    costs = states[:, :width].copy()
    costs[len(targets) :, 1:] = np.inf  # only the longest words get here, and they must end
    return Automaton(np.pad(targets, ((0, len(states) - len(targets)), (0, 0))), costs)


def _prices_after(prices: Floats, table: Floats) -> Floats:
    """`[list, symbol]`: each subsequence's price rises by that of the symbol followed by it."""
    lists, width = len(prices), len(table)
    ends = np.cumsum([width**size for size in range(1, table.ndim)])
    _, *longer, _ = np.split(prices, ends, axis=1)
    longer.append(np.tile(table.ravel(), (lists, 1)))
    rises = np.concatenate([part.reshape(lists, width, -1) for part in longer], axis=2)
    rises[:, EDGE] = rises[np.isinf(prices[:, :width])] = 0  # no word goes on from these arcs
    return prices[:, None] + rises
