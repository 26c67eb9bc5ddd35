"""Word lists by distance: a word's score is minus its mean edit distance to the nearest listed.

With ##nearest 20 this is minus PLD20, after Yarkoni, Balota & Yap's (2008) OLD20 for spellings.
As there, a word is not among its own nearest.
"""

from itertools import pairwise

import numpy as np
import pyarrow as pa
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from phonotools.grammars.grammar import Grammar
from phonotools.grammars.kinds.listed import ListedRules, TierRows, TierScores
from phonotools.messages import DataError, progress
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Ints

MAX_PAIRS = 1 << 24  # compared at once


def _spelt(corpus: Corpus) -> list[str]:
    """The words with a character for each segment."""
    text = corpus.values.astype("<u4").tobytes().decode("utf-32-le")
    return [text[start:end] for start, end in pairwise(corpus.offsets.tolist())]


class _Nearest(TierRows):
    def __init__(self, grammar: Grammar, tier: Tier) -> None:
        super().__init__(grammar, tier)
        nearest = grammar.settings.get("nearest", "20")
        if not nearest.isdecimal() or not int(nearest):
            raise DataError(f"##nearest must be a whole number from 1, not '{nearest}'; mend it")
        self._nearest, self._listed = int(nearest), _spelt(self.strings)
        if np.count_nonzero(self.strings.merged().counts > 0) < 2:
            raise DataError(f"distances need two different words on the tier {tier.name}; add some")

    def judge(self, corpus: Corpus, explain: bool) -> TierScores:
        words, size = _spelt(corpus), 1 + MAX_PAIRS // len(self._listed)
        longest = max(corpus.lengths.max(initial=0), self.strings.lengths.max())
        wanted, total = np.full(len(words), float(self._nearest)), np.zeros(len(words))
        reasons: list[tuple[Ints, pa.Array]] = []
        for first in progress(range(0, len(words), size), "comparing"):
            distances = cdist(
                words[first : first + size],
                self._listed,
                scorer=Levenshtein.distance,
                dtype=np.min_scalar_type(longest).type,
            )
            # Take the words 1 edit away, then 2, and so on, until each word has enough.
            pending = first + np.arange(len(distances))
            for distance in range(1, longest + 1):
                rows, near = np.divmod(np.flatnonzero(distances == distance), len(self._listed))
                there = np.bincount(rows, self.strings.counts[near], len(pending))
                taken = np.minimum(there, wanted[pending])
                total[pending] += distance * taken
                wanted[pending] -= taken
                if explain:
                    reasons.append((pending[rows], self.labels(near, f" ({distance})")))
                if not (lacking := wanted[pending] > 0).all():
                    pending, distances = pending[lacking], distances[lacking]
        return -total / (self._nearest - wanted), reasons


class DistanceRules(ListedRules):
    columns = ("factor",)
    lists_words = True
    tier_rows = _Nearest
