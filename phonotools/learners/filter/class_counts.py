"""How many words contain a pattern of classes, in a lexicon and by chance.

Unlike occurrences, these numbers are no sums over the pattern's factors: a word with two of
them counts once.
"""

from collections.abc import Mapping
from functools import cache, reduce
from operator import iand

import numpy as np

from phonotools.automata.counting import Language
from phonotools.factors.terms import Bits, Terms
from phonotools.factors.windows import EDGE
from phonotools.phonology.corpus import Corpus
from phonotools.streams.arrays import Floats, Ints, offsets_of, ranges

_PAGE = 32  # blocks of words
_BATCH = 1 << 16  # numbers that are worked on at a time, so that they stay in the CPU's cache
_NOTHING = -1  # no word, or no symbol


class Concordance:
    """For each position and term, the set of the words that have the term there.

    The words with `[+nasal] [-voice]` at position 3 are an intersection of two such sets, and
    those that have it anywhere are the union over positions. The sets are bits. Each block of 64
    holds words of one count, so it weighs that count times the number of its bits that are set.
    """

    def __init__(self, corpus: Corpus, terms: Terms, k: int) -> None:
        self._corpus, self._terms, self._k = corpus, terms, k
        by_count = np.lexsort((corpus.lengths, -corpus.counts))  # the commonest first
        negated_counts, words = np.unique(-corpus.counts, return_counts=True)
        blocks = (words + 63) // 64
        self._counts = np.repeat(-negated_counts, blocks)
        self._blocks = np.full((blocks.sum(), 64), _NOTHING)
        self._blocks.flat[ranges(64 * offsets_of(blocks)[:-1], words)] = by_count
        self._page = cache(self._make_page)  # most counts stop before the last pages
        self.size = len(self._blocks) * (corpus.lengths.sum() / max(len(corpus), 1) + k)

    def count(self, patterns: Ints, enough: Floats | float = np.inf) -> Floats:
        """How many words contain each pattern; a count may stop once it has reached `enough`."""
        found = np.zeros(len(patterns))
        for first in range(0, len(self._blocks), _PAGE):
            if not len(short := np.flatnonzero(found < enough)):
                break
            counts = self._counts[first : first + _PAGE]
            for rows in np.array_split(short, 1 + 4 * len(short) * len(counts) // _BATCH):
                words = _containing(self._page(first), patterns[rows])
                found[rows] += np.bitwise_count(words) @ counts
        return found

    def _make_page(self, first: int) -> Bits:
        """`[position, term, block]` for some words, laid out as `⋊ k a t ⋉`, with k - 1 of ⋊."""
        corpus = self._corpus.take(words := self._blocks[first : first + _PAGE].ravel())
        lengths = corpus.lengths[:, None]
        place = np.arange(lengths.max() + self._k) - (self._k - 1)
        symbols = np.where(place <= lengths, EDGE, _NOTHING).astype(np.int16)
        symbols[(place >= 0) & (place < lengths)] = corpus.values + 1
        symbols[words == _NOTHING] = _NOTHING
        return np.ascontiguousarray(self._terms.holding(symbols.T.copy()).swapaxes(0, 1))


def _containing(page: Bits, patterns: Ints) -> Bits:
    """For each pattern, the set of a page's words that have it anywhere."""
    columns = patterns.T.copy()
    anywhere = np.zeros((len(patterns), page.shape[2]), page.dtype)
    for start in range(len(page) - len(columns) + 1):
        sets = (page[start + at].take(terms, axis=0) for at, terms in enumerate(columns))
        anywhere |= reduce(iand, sets)
    return anywhere


def expected_to_contain(
    language: Language, lengths: Mapping[int, Floats], terms: Terms, patterns: Ints, leak: float
) -> Floats:
    """`Language.words_containing`, for patterns over the windows of a `contexts` automaton.

    An *ending* is a way to finish a word from a state, which is the last k - 1 symbols. For
    endings ever longer, `lost[state, pattern]` is the weight of those that a ban on the pattern
    would remove: those that lose it after their first arc, and those whose first arc completes it.
    """
    endings, scales, worth = _endings(language, lengths)
    expected = []
    for batch in np.array_split(patterns, 1 + len(patterns) // max(_BATCH // language.size, 16)):
        begun, completed = _progress(terms, batch)
        begun *= 1 - leak
        lost = begun * language.stop[:, None] * terms.members[batch[:, -1], EDGE]
        words = worth[0] @ lost
        for length in range(1, len(endings)):
            spared = endings[length - 1][:, None] - lost
            lost = language.step_back(lost) + begun * language.step_back(completed * spared)
            lost /= scales[length]
            words += worth[length] @ lost
        expected.append(words)
    return np.asarray(np.concatenate(expected).clip(min=0))


def _endings(language: Language, lengths: Mapping[int, Floats]) -> tuple[Floats, Floats, Floats]:
    """`[length, state]`: the weight of all the endings; what each row was divided by, so as not
    to overflow; and how many of the lexicon's words a unit of that weight stands for.
    """
    words = np.zeros((max(map(len, lengths.values())), language.size + 1))
    for start, counts in lengths.items():
        words[: len(counts), start] = counts
    endings, scales = np.tile(language.stop, (len(words), 1)), np.ones(len(words))
    for length in range(1, len(words)):
        longer = language.step_back(endings[length - 1, :, None])[:, 0]
        scales[length] = longer.max() or 1
        endings[length] = longer / scales[length]
    return endings, scales, np.divide(words, endings, out=np.zeros(words.shape), where=endings > 0)


def _progress(terms: Terms, patterns: Ints) -> tuple[Floats, Floats]:
    """`[state, pattern]`: does the state fit all but the pattern's last term; and does the
    state's newest symbol fit that last term? Like all of `Language`'s, they have a spare row.
    """
    *context, last = (terms.members[column].T for column in patterns.T)  # [symbol, pattern]
    history = np.indices((len(last),) * len(context)).reshape(len(context), -1)
    begun, completed = np.zeros((2, history.shape[1] + 1, len(patterns)))
    begun[:-1] = np.all([fits[symbols] for fits, symbols in zip(context, history, strict=True)], 0)
    completed[:-1] = last[history[-1]]
    return begun, completed
