"""The symbols that whole words are spelt in, and how an automaton over a tier reads them."""

from collections.abc import Iterable, Sequence

import numpy as np

from phonotools.automata.automaton import Automaton, contexts
from phonotools.automata.tiers import through
from phonotools.factors.windows import EDGE
from phonotools.phonology.tiers import Tier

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
        return words.beside(self._coda_marking(self.coda)) if self.coda else words.minimal()

    def through(self, tier: Tier, inner: Automaton) -> Automaton:
        """An automaton over a tier's members as one over whole words."""
        if tier.name != "coda":
            return through(self.segments, tier, inner)
        marked = Tier("marked", tuple(each + _IN_CODA for each in tier.members))
        return through(self._symbols, marked, inner)

    def _coda_marking(self, coda: Tier) -> Automaton:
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
        return Automaton.acceptor(targets % wrong, targets != wrong)
