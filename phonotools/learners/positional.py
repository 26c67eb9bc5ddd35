"""Positional segment and biphone probabilities (Vitevitch & Luce 2004)."""

import numpy as np
import pyarrow as pa

from phonotools.factors.syntax import factor_texts
from phonotools.factors.windows import symbols_of
from phonotools.grammars.grammar import Grammar, rounded
from phonotools.grammars.kinds.positional import DECIMALS, placed_factors
from phonotools.learners.declaration import Traits
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.learners.shared.rows import stack, tier_rows, totals
from phonotools.messages import DataError, UsageError
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.tiers import Tier

MAX_ROWS = 1 << 22


@Traits(chooses_rows=False, plain_log=True)
def learn(lexicon: Lexicon, *, k: int = 2, smoothing: float = 0.0) -> Grammar:
    """Vitevitch & Luce's summed probabilities of segments (-k 1) or pairs (-k 2) by position.

    A probability is the weight of the words that have the factor at that position from the start,
    over the weight of the words that are long enough to have any.
    """
    if k > 2:
        raise UsageError(f"--model positional takes -k 1 or 2, not {k}; drop -k")
    if not 0 <= smoothing < np.inf:
        raise UsageError(f"--smoothing must be 0 or more, not {smoothing:g}; try 1")
    tables = [_rows(t, words.over(t.members), k, smoothing) for t, words in lexicon.tiers.items()]
    return Grammar("positional", stack(tables))


def _rows(tier: Tier, corpus: Corpus, k: int, smoothing: float) -> pa.Table:
    segments, width = len(tier.members), (len(tier.members) + 1) ** k
    words, placed = placed_factors(corpus, k)
    if not len(placed):
        raise DataError(f"no word has two segments on the tier {tier.name}; give -k 1")
    placed, observed = totals(placed, corpus.counts[words])
    if smoothing:  # every factor gets a row, at each position that a word reaches
        if (size := (placed[-1] // width + 1) * width) > MAX_ROWS:
            raise DataError(f"smoothing would take {size:,} rows; drop it, or give -k 1")
        every = np.flatnonzero(symbols_of(np.arange(size) % width, segments, k).all(axis=1))
        placed, observed = every, np.bincount(placed, observed, size)[every].astype(float)
    positions, codes = np.divmod(placed, width)
    shares = (observed + smoothing) / np.bincount(positions, observed + smoothing)[positions]
    return tier_rows(
        tier,
        factor_texts(codes, tier.members, k),
        position=positions + 1.0,
        probability=rounded(shares, DECIMALS),
        observed=rounded(observed),
    )
