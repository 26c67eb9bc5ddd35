"""Positional grammars: a word's score is the sum of its factors' probabilities where they stand."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.grammars.grammar import Grammar
from phonotools.grammars.kinds.listed import ListedRules, TierRows, TierScores
from phonotools.messages import DataError
from phonotools.phonology.corpus import MAX_WORD_LENGTH, Corpus
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Ints, to_numpy
from phonotools.streams.columns import texts

DECIMALS = 12


def placed_factors(corpus: Corpus, k: int) -> tuple[Ints, Ints]:
    """For each run of k segments, its word, and a code for its position and segments.

    The digits are the position from 0, then the symbols as in a window: with 9 segments, the first
    and third of them at position 4 are 413.
    """
    words = corpus.word_of_token
    starts = np.flatnonzero(words[: max(len(words) - k + 1, 0)] == words[k - 1 :])
    codes: Ints = starts - corpus.offsets[words[starts]]
    for ahead in range(k):
        codes = codes * (len(corpus.segments) + 1) + corpus.values[starts + ahead] + 1
    return words[starts], codes


class _Table(TierRows):
    def __init__(self, grammar: Grammar, tier: Tier) -> None:
        super().__init__(grammar, tier)
        rows, factors = self.rows, self.strings
        positions, self._probabilities = to_numpy(rows["position"]), to_numpy(rows["probability"])
        self._k = int(factors.lengths.max(initial=1))
        if self._k > 2 or (factors.lengths != self._k).any():
            raise DataError("the factors must all be single segments, or all pairs; mend the rows")
        if not np.isin(positions, np.arange(1, MAX_WORD_LENGTH + 1)).all():
            raise DataError("a position must be a whole number from 1; mend the row")
        if not np.isfinite(self._probabilities).all():
            raise DataError("every row needs a probability; mend the row")
        shift = (positions.astype(np.int64) - 1) * (len(tier.members) + 1) ** self._k
        self._codes = pa.array(placed_factors(factors, self._k)[1] + shift)
        if len(self._codes.unique()) < len(self._codes):
            raise DataError("a factor stands twice at one position; delete one of the rows")
        place, probability = texts(rows["position"]), texts(rows["probability"])
        self._endings = pc.binary_join_element_wise(" at ", place, " (", probability, ")", "")

    def judge(self, corpus: Corpus, explain: bool) -> TierScores:
        words, codes = placed_factors(corpus, self._k)
        rows = to_numpy(pc.index_in(codes, self._codes).fill_null(-1))
        words, rows = words[rows >= 0], rows[rows >= 0]
        sums = np.bincount(words, self._probabilities[rows], len(corpus)).astype(float)
        return sums, [(words, self.labels(rows, self._endings.take(rows)))] if explain else []


class PositionalRules(ListedRules):
    columns = ("factor", "position", "probability")
    tier_rows = _Table
    decimals = DECIMALS - 2
