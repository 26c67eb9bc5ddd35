"""Word lists as grammars: a word's score is the number of listed words one edit away from it.

No pairs of words are compared. Two words are neighbours if one is the other less a segment, or
if they are alike once the same position is deleted from both. Words are looked up by 64-bit
hashes, of which one pair in 10¹⁹ collides.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from phonotools.factors.patterns import unescape
from phonotools.factors.window_costs import explanations, on_tier
from phonotools.grammars.grammar import Grammar, Rules, Verdicts, rounded
from phonotools.messages import DataError
from phonotools.phonology.corpus import MAX_WORD_LENGTH, Corpus
from phonotools.phonology.segments import describe_unknown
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


class _WordList:
    """The listed words of one tier."""

    def __init__(self, grammar: Grammar, tier: Tier) -> None:
        rows = grammar.rows_of(tier) if "tier" in grammar.rows.column_names else grammar.rows
        words = Corpus.of(rows["factor"]).check_limits()
        words = words.substitute([[unescape(token)] for token in words.segments])
        if stray := set(words.segments).difference(tier.members):
            raise DataError(
                f"a listed word has {describe_unknown(stray, tier.members)}, which the tier "
                f"{tier.name} lacks; mend the row"
            )
        has_counts = "count" in rows.column_names
        counts = to_numpy(rows["count"].fill_null(1)) if has_counts else words.counts
        shape = MAX_WORD_LENGTH + 1, len(tier.members) + 1
        self._random = np.random.default_rng(0).integers(1 << 64, size=shape, dtype=np.uint64)
        self._listed = self._keys(words.over(tier.members))
        self._counts_before = [np.append(0, counts[keys.words].cumsum()) for keys in self._listed]
        self._strings = words.strings
        shown = pc.if_else(words.lengths == 0, "∅", words.strings)
        self._labels = on_tier(shown, grammar.label_of(tier))

    def neighbours(
        self, corpus: Corpus, explain: bool
    ) -> tuple[Floats, list[tuple[Ints, pa.Array]]]:
        """The summed counts of each word's neighbours, and (word, label) pairs if asked for."""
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
        other = to_numpy(pc.not_equal(corpus.strings.take(words), self._strings.take(listed)))
        return totals, [(words[other], self._labels.take(listed[other]))]

    def _count(self, asked: _Keys, table: int, words: int) -> Floats:
        first, last = self._counts_before[table][np.array(self._listed[table].find(asked))]
        return np.bincount(asked.words, last - first, words).astype(float)

    def _keys(self, corpus: Corpus) -> tuple[_Keys, _Keys, _Keys]:
        """Hashes of the words, of their distinct deletions, and of each deletion with its place.

        A hash is the sum of a random number for each (position, segment).
        """
        owner, values = corpus.word_of_token, corpus.values
        starts, ends = corpus.offsets[:-1], corpus.offsets[1:]
        token = np.arange(len(values))
        position = token - starts[owner]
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


class NeighbourRules(Rules):
    columns = ("factor",)

    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        self._lists = [(tier, _WordList(grammar, tier)) for tier in grammar.tiers]

    def judge(self, corpus: Corpus, explain: bool = False) -> Verdicts:
        found = [listed.neighbours(tier.project(corpus), explain) for tier, listed in self._lists]
        reasons = [reason for _, each in found for reason in each]
        scores = rounded(np.sum([totals for totals, _ in found], axis=0))
        return Verdicts(scores, None, explanations(reasons, len(corpus)) if explain else None)
