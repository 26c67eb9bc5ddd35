"""How many words contain a pattern of classes, in a lexicon and by chance.

Unlike occurrences, these numbers are no sums over the pattern's factors: a word with two of
them counts once.
"""

from collections.abc import Mapping

import numpy as np

from phonotools.automata.counting import Language
from phonotools.factors.terms import Bits, Terms, pack
from phonotools.factors.windows import EDGE
from phonotools.phonology.corpus import Corpus
from phonotools.streams.arrays import Floats, Ints, offsets_of, ranges

_SHEET = 2048  # words
_CACHE = 1 << 16  # numbers that are worked on at a time


class Concordance:
    """Where each term stands in each word, as bits: 64 words of equal count to a number."""

    def __init__(self, corpus: Corpus, terms: Terms, k: int) -> None:
        order = np.lexsort((corpus.lengths, -corpus.counts))
        negated, sizes = np.unique(-corpus.counts, return_counts=True)
        blocks = -(-sizes // 64)
        self._weights = np.repeat(-negated, blocks)
        self._words = np.full(64 * blocks.sum(), -1)  # -1 fills up a block
        self._words[ranges(64 * offsets_of(blocks)[:-1], sizes)] = order
        self._corpus, self._terms, self._k = corpus, terms, k
        self._sheets: dict[int, Bits] = {}
        self.size = len(self._words) / 64 * (corpus.lengths.sum() / max(len(corpus), 1) + k)

    def count(self, patterns: Ints, enough: Floats | float = np.inf) -> Floats:
        """How many words contain each pattern; a count may stop once it has reached `enough`."""
        real = pack(self._words >= 0)
        found = np.zeros(len(patterns))
        for first in range(0, len(self._words), _SHEET):
            blocks = slice(first // 64, (first + _SHEET) // 64)
            if not len(rows := np.flatnonzero(found < enough)):
                break
            sheet = self._sheet(first)
            windows = len(sheet) - self._k + 1
            for batch in np.array_split(rows, 1 + len(rows) * sheet.shape[2] * 4 // _CACHE):
                columns, anywhere = patterns[batch].T.copy(), np.uint64(0)
                for start in range(windows):
                    here = sheet[start].take(columns[0], axis=0)
                    for position in range(1, self._k):
                        here &= sheet[start + position].take(columns[position], axis=0)
                    anywhere |= here
                found[batch] += np.bitwise_count(anywhere & real[blocks]) @ self._weights[blocks]
        return found

    def _sheet(self, first: int) -> Bits:
        """`[position, term, block]` for some of the words, with their edges."""
        if first not in self._sheets:
            words = self._corpus.take(self._words[first : first + _SHEET])
            grid = np.full((len(words), words.lengths.max() + self._k), -1, np.int16)
            ends = np.arange(grid.shape[1]) - (self._k - 1) - words.lengths[:, None]
            grid[ends <= 0] = EDGE
            grid[:, self._k - 1 :][ends[:, self._k - 1 :] < 0] = words.values + 1
            self._sheets[first] = np.ascontiguousarray(self._terms.holding(grid.T).swapaxes(0, 1))
        return self._sheets[first]


def expected_to_contain(
    language: Language, lengths: Mapping[int, Floats], terms: Terms, patterns: Ints, leak: float
) -> Floats:
    """`Language.words_containing`, for patterns over the windows of a `contexts` automaton.

    Going back from the word's end, `lost[state, pattern]` is the weight of the endings from that
    state that a ban on the pattern would remove. This serves all starting states in one pass.
    """
    longest = max(map(len, lengths.values()))
    words = np.zeros((longest, language.size + 1))
    for start, counts in lengths.items():
        words[: len(counts), start] = counts
    endings, scales = [language.stop], [1.0]
    for _ in range(1, longest):
        onward = language.step_back(endings[-1][:, None])[:, 0]
        scales.append(onward.max() or 1.0)
        endings.append(onward / scales[-1])
    worth = np.divide(words, endings, out=np.zeros(words.shape), where=np.array(endings) > 0)
    symbols, k = terms.members.shape[1], patterns.shape[1]
    expected = np.zeros(len(patterns))
    step = max(_CACHE // language.size, 16)
    for first in range(0, len(patterns), step):
        *context, last = (terms.members[column].T for column in patterns[first : first + step].T)
        leaves, arrives = np.zeros((2, language.size + 1, last.shape[1]))
        history = np.unravel_index(np.arange(language.size), (symbols,) * (k - 1))
        leaves[:-1] = (1 - leak) * np.all([f[s] for f, s in zip(context, history, strict=True)], 0)
        arrives[:-1] = last[history[-1]]
        lost = leaves * language.stop[:, None] * last[EDGE]
        expected[first : first + step] = worth[0] @ lost
        for length in range(1, longest):
            spared = (endings[length - 1][:, None] - lost) * arrives
            lost = (language.step_back(lost) + leaves * language.step_back(spared)) / scales[length]
            expected[first : first + step] += worth[length] @ lost
    return np.maximum(expected, 0)
