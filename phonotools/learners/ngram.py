"""The n-gram baseline, with additive smoothing."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.factors.syntax import END, factor_texts
from phonotools.factors.windows import EDGE, is_factor, successor_windows, symbols_of
from phonotools.grammars.grammar import Grammar, rounded
from phonotools.learners.declaration import Traits
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.learners.shared.rows import stack, tier_rows, totals
from phonotools.messages import UsageError
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats

DECIMALS = 9  # three rows add up to each probability, so their rounding errors do too


@Traits(chooses_rows=False)
def learn(lexicon: Lexicon, *, k: int = 2, edges: bool = True, smoothing: float = 1.0) -> Grammar:
    """The log probability under a smoothed n-gram model.

    That is Σ ln P(symbol | the k - 1 before it), summed over the tiers, with P = (O + α) / (N + αV)
    for a factor seen O times, a context seen N times, and V symbols.

    Options:
        smoothing (α): What is added to each count.
    """
    if not 0 < smoothing < np.inf:
        raise UsageError(f"--smoothing must be above 0, not {smoothing:g}; try 1")
    tables = [
        table
        for tier, corpus in lexicon.tiers.items()
        for table in _rows(tier, corpus.over(tier.members), k, edges, smoothing)
    ]
    return Grammar("weighted", stack(tables))


def _rows(tier: Tier, corpus: Corpus, k: int, edges: bool, smoothing: float) -> list[pa.Table]:
    """-ln P in three parts, so that only what was seen needs a row.

    Every symbol costs ln V; after a seen context it costs ln(1 + N / αV) more; and a seen factor
    costs ln(1 + O / α) less.
    """
    segments, symbols = len(corpus.segments), len(corpus.segments) + edges
    codes, offsets = successor_windows(corpus, k)
    codes, observed = totals(codes, np.repeat(corpus.counts, np.diff(offsets)))
    if not edges:
        inside = is_factor(symbols_of(codes, segments, k), edges)
        codes, observed = codes[inside], observed[inside]
    contexts, seen = totals(codes // (segments + 1), observed)

    def rows(factors: object, weights: Floats, counts: Floats) -> pa.Table:
        return tier_rows(tier, factors, weight=rounded(weights, DECIMALS), observed=rounded(counts))

    # A context is written as the factor that ends the word after it, less that end.
    ended = factor_texts(contexts * (segments + 1) + EDGE, corpus.segments, k)
    open_ended = pc.utf8_replace_slice(ended, -1, 1 << 20, "[]")
    anything = ["[]", END] if edges else [" ".join(["[]"] * k)]
    context_costs = np.log1p(seen / (smoothing * symbols))
    return [
        rows(anything, np.full(len(anything), np.log(symbols)), np.full(len(anything), np.nan)),
        *(rows(factors, context_costs, seen) for factors in (open_ended, ended)[: 1 + edges]),
        rows(factor_texts(codes, corpus.segments, k), -np.log1p(observed / smoothing), observed),
    ]
