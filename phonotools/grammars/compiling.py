"""A grammar as one automaton, in which a word's cost is what the grammar's judge would find."""

import numpy as np

from phonotools.automata.alphabet import Alphabet
from phonotools.automata.automaton import Automaton
from phonotools.grammars.grammar import MARGINAL_COST, Rules
from phonotools.streams.arrays import Floats


def automaton_of(
    rules: Rules, alphabet: Alphabet, most: int | None = None, beyond: float = np.inf
) -> Automaton:
    """With `most`, an arc with more violations than that costs `beyond`."""

    def cap(costs: Floats) -> Floats:
        if most is None:
            return costs
        whole = np.floor(costs)
        return np.where(whole > most, beyond, whole + MARGINAL_COST * (costs > whole))

    return alphabet.words().beside(*rules.automata(alphabet, cap))
