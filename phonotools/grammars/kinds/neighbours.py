"""Word lists as grammars: a word's score is the number of listed words one edit away from it.

No pairs of words are compared. Two words are neighbours if one is the other less a segment, or
if they are alike once the same position is deleted from both. Words are looked up by 64-bit
hashes, of which one pair in 10¹⁹ collides.
"""

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from phonotools.grammars.grammar import Grammar
from phonotools.grammars.kinds.listed import ListedRules, TierRows, TierScores
from phonotools.phonology.corpus import MAX_WORD_LENGTH, Corpus
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats, Ints, ranges, to_numpy

Hashes = NDArray[np.uint64]


class _Keys(NamedTuple):
    """Hashes in order, each with the word that it comes from."""

    hashes: Hashes
    words: Ints

    @classmethod
    def of(cls, hashes: Hashes, words: Ints) -> "_Keys":
        order = np.argsort(hashes)
        return cls(hashes[order], words[order])

    def find(self, other: "_Keys") -> tuple[Ints, Ints]:
        """Where the run of each of the other's hashes starts here, and where it ends."""
        return (
            np.searchsorted(self.hashes, other.hashes),
            np.searchsorted(self.hashes, other.hashes, side="right"),
        )


class _WordList(TierRows):
    def __init__(self, grammar: Grammar, tier: Tier) -> None:
        super().__init__(grammar, tier)
        shape = MAX_WORD_LENGTH + 1, len(tier.members) + 1
        self._random = np.random.default_rng(0).integers(1 << 64, size=shape, dtype=np.uint64)
        self._listed, counts = self._keys(self.strings), self.strings.counts
        self._counts_before = [np.append(0, counts[keys.words].cumsum()) for keys in self._listed]

    def judge(self, corpus: Corpus, explain: bool) -> TierScores:
        whole, shortened, gapped = self._keys(corpus)
        totals, pairs = np.zeros(len(corpus)), []
        # Insertions, deletions and substitutions.
        for asked, table in ((whole, 1), (shortened, 0), (gapped, 2)):
            totals += self._count(asked, table, len(corpus))
            if explain:
                first, last = self._listed[table].find(asked)
                listed = self._listed[table].words[ranges(first, last - first)]
                pairs.append(np.stack([np.repeat(asked.words, last - first), listed]))
        # A listed word has matched itself at every gap.
        totals -= corpus.lengths * self._count(whole, 0, len(corpus))
        if not explain:
            return totals, []
        words, listed = np.unique(np.hstack(pairs), axis=1)
        asked_forms, listed_forms = corpus.strings.take(words), self.strings.strings.take(listed)
        other = to_numpy(pc.not_equal(asked_forms, listed_forms))
        return totals, [(words[other], self.labels(listed[other]))]

    def _count(self, asked: _Keys, table: int, words: int) -> Floats:
        first, last = self._counts_before[table][np.array(self._listed[table].find(asked))]
        return np.bincount(asked.words, last - first, words).astype(float)

    def _keys(self, corpus: Corpus) -> tuple[_Keys, _Keys, _Keys]:
        """Hashes of the words, of their distinct deletions, and of each deletion with its place.

        A hash is the sum of a random number for each (position, segment).
        """
        owner, values = corpus.word_of_token, corpus.values
        starts, ends = corpus.offsets[:-1], corpus.offsets[1:]
        token, position = np.arange(len(values)), corpus.positions
        zero = np.zeros(1, np.uint64)
        in_place = np.append(zero, self._random[position, values].cumsum())
        moved_left = np.append(zero, self._random[position - 1, values].cumsum())
        deletions = in_place[token] - in_place[starts[owner]]
        deletions += moved_left[ends[owner]] - moved_left[token + 1]
        starts_run = (position == 0) | (values != np.roll(values, 1))
        return (
            _Keys.of(in_place[ends] - in_place[starts], np.arange(len(corpus))),
            _Keys.of(deletions[starts_run], owner[starts_run]),
            _Keys.of(deletions + self._random[position, -1], owner),
        )


class NeighbourRules(ListedRules):
    columns = ("factor",)
    lists_words = True
    tier_rows = _WordList
