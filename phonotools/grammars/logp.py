"""ln P(word | its length): a word's score, less ln Σ e^score over all strings of that length."""

import numpy as np

from phonotools.automata.alphabet import Alphabet
from phonotools.automata.totals import log_totals
from phonotools.grammars.grammar import Rules, rounded
from phonotools.grammars.naming import named_marks
from phonotools.messages import DataError
from phonotools.streams.arrays import Floats, Ints


class LogProbability:
    """For a weighted grammar, among the strings of these segments."""

    def __init__(self, rules: Rules, segments: set[str]) -> None:
        if marks := named_marks(rules.grammar):
            raise DataError(
                f"a row names the mark {min(marks)}, which has no place among the strings of a "
                "length; drop --logp, or the row"
            )
        self.rules, self.segments = rules, segments
        self._totals = np.zeros(0)

    def of(self, scores: Floats, lengths: Ints) -> Floats:
        if (longest := int(lengths.max(initial=1))) >= len(self._totals):
            alphabet = Alphabet([self.segments] * longest, self.rules.grammar.tiers)
            automata = alphabet.spellings(), *self.rules.automata(alphabet)
            self._totals = log_totals(automata, longest)
        logp = scores - self._totals[lengths]
        if not (logp < 1e-6).all():  # e^-weight is 0 from about 745
            raise DataError("the weights are too far apart for --logp; scale them down")
        return np.minimum(rounded(logp, 9), 0)
