"""What the Exception-Filtering learner keeps track of, over segments and over classes alike."""

import numpy as np

from phonotools.automata.automaton import contexts
from phonotools.automata.counting import Language
from phonotools.factors.windows import contained
from phonotools.phonology.corpus import Corpus
from phonotools.streams.arrays import Floats, Mask

TIE = 1e-9  # an O/E this close to θ is θ, so that rounding error decides nothing


class Sieve:
    """The words that survive a growing set of banned windows, and their O and E."""

    def __init__(self, corpus: Corpus, k: int, leak: float = 0.0, expect: str = "uniform") -> None:
        self.corpus, self.k, self.leak, self.expect = corpus, k, leak, expect
        self.automaton = contexts(len(corpus.segments), k)
        self.banned = np.zeros(self.automaton.targets.size, bool)
        self.language().check_cost(int(corpus.lengths.max()))
        self.counts = corpus.counts  # 0 for a word that has been dropped
        self._contents = list(contained(corpus, k))

    def ban(self, windows: Mask) -> None:
        """The arrays are replaced, so that a shallow copy of the sieve keeps its stage."""
        self.banned, self.counts = self.banned | windows, self.counts.copy()
        for words, codes in self._contents:
            self.counts[words[windows[codes]]] = 0

    def language(self) -> Language:
        return Language(self.automaton, np.where(self.banned, self.leak, 1.0))

    def lengths(self) -> dict[int, Floats]:
        """The surviving words by length, for each state that expectation sets out from."""
        lengths, alive = self.corpus.lengths, self.counts > 0
        if self.expect == "uniform":
            return {0: np.bincount(lengths[alive], self.counts[alive], 1).astype(float)}
        alive &= lengths > 0
        firsts = self.corpus.values[self.corpus.offsets[:-1][alive]] + 1
        rests, counts = lengths[alive] - 1, self.counts[alive]
        return {
            int(first): np.bincount(rests[firsts == first], counts[firsts == first]).astype(float)
            for first in np.flatnonzero(np.bincount(firsts))
        } or {0: np.zeros(1)}

    def observed(self) -> Floats:
        """How many surviving words contain each window."""
        parts = (np.bincount(c, self.counts[w], len(self.banned)) for w, c in self._contents)
        return np.asarray(sum(parts), float)

    def expected(self, observed: Floats) -> Floats:
        """How many would, were they drawn evenly from the grammar's words of their lengths."""
        expected = self.language().words_containing(self.lengths(), self.leak).ravel()
        if self.expect == "initial":  # how words begin is then given, not predicted
            beginnings = slice(len(self.corpus.segments) + 1)
            expected[beginnings] = (1 - self.leak) * observed[beginnings]
        return expected


def is_underattested(observed: Floats, expected: Floats, theta: float) -> Mask:
    """O/E < θ, strictly. What never occurs has a ratio of 0, even if it is not expected."""
    return np.asarray((observed == 0) | (observed < theta * expected * (1 - TIE)))
