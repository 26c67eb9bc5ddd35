"""String extension learning (Heinz 2010): the grammar is the set of k-factors that were seen."""

from typing import Literal

import numpy as np

from phonotools.factors.syntax import factor_texts
from phonotools.factors.windows import contained, is_factor, symbols_of
from phonotools.grammars.grammar import LICIT, Grammar, rounded
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.learners.shared.rows import stack, tier_rows, totals, unseen_segments
from phonotools.messages import DataError
from phonotools.phonology.corpus import Corpus
from phonotools.streams.arrays import Floats, Ints

MAX_SUBSEQUENCES = 1 << 22  # distinct, in the whole lexicon


def learn(
    lexicon: Lexicon,
    *,
    k: int = 2,
    edges: bool = True,
    relation: Literal["successor", "precedence"] = "successor",
) -> Grammar:
    """A word is licit if each of its factors was seen.

    Options:
        relation: Whether factors are substrings or subsequences.
    """
    tables = []
    for tier, corpus in lexicon.tiers.items():
        codes, observed = attested_factors(corpus, k, edges, relation)
        factors = factor_texts(codes, corpus.segments, k)
        tables.append(tier_rows(tier, factors, status=LICIT, observed=rounded(observed)))
        tables.append(unseen_segments(tier, corpus))
    return Grammar("factor", stack(tables), {"polarity": "positive"})


def attested_factors(corpus: Corpus, k: int, edges: bool, relation: str) -> tuple[Ints, Floats]:
    """The codes of the k-factors that occur, in order, and how many words contain each."""
    parts: list[tuple[Ints, Floats]] = [(np.zeros(0, np.int64), np.zeros(0))]
    for words, found in contained(corpus, k, relation):
        parts.append((found, corpus.counts[words]))
        # Merging only what has doubled keeps the work linear.
        if sum(len(codes) for codes, _ in parts) > 2 * len(parts[0][0]):
            parts = [totals(*map(np.concatenate, zip(*parts, strict=True)))]
        if relation == "precedence" and len(parts[0][0]) > MAX_SUBSEQUENCES:
            raise DataError(
                f"the words have over {MAX_SUBSEQUENCES:,} distinct subsequences of {k}; "
                "lower -k, or use a smaller tier"
            )
    codes, observed = totals(*map(np.concatenate, zip(*parts, strict=True)))
    kept = is_factor(symbols_of(codes, len(corpus.segments), k), edges)
    return codes[kept], observed[kept]
