"""String extension learning (Heinz 2010): the grammar is the set of k-factors that were seen."""

import numpy as np
import pyarrow as pa

from phonotools.grammars.grammar import LICIT, Grammar, rounded
from phonotools.grammars.patterns import factor_texts
from phonotools.grammars.windows import RELATIONS, contained, is_factor, symbols_of
from phonotools.learners.lexicon import Lexicon
from phonotools.learners.rows import stack, tier_rows, unseen_segments
from phonotools.messages import check_choice
from phonotools.phonology.corpus import Corpus
from phonotools.streams.arrays import Floats, Ints, distinct, to_numpy


def learn(
    lexicon: Lexicon, *, k: int = 2, edges: bool = True, relation: str = "successor"
) -> Grammar:
    """A word is licit iff each of its k-factors (substrings, or subsequences) was seen."""
    check_choice("--relation", relation, RELATIONS)
    tables = []
    for tier, corpus in lexicon.tiers.items():
        codes, observed = attested_factors(corpus, k, edges, relation)
        factors = factor_texts(codes, corpus.segments, k)
        tables.append(tier_rows(tier, factors, status=LICIT, observed=rounded(observed)))
        tables.append(unseen_segments(tier, corpus))
    return Grammar("factor", stack(tables), {"polarity": "positive"})


def attested_factors(corpus: Corpus, k: int, edges: bool, relation: str) -> tuple[Ints, Floats]:
    """The codes of the k-factors that occur, in order, and how many words contain each."""
    codes: Ints = np.zeros(0, np.int64)
    observed = np.zeros(0)
    for words, found in contained(corpus, k, relation):
        seen, places = distinct(pa.array(np.concatenate([codes, found])))
        codes = to_numpy(seen)
        observed = np.bincount(places, np.concatenate([observed, corpus.counts[words]])).astype(
            float
        )
    order = np.argsort(codes)
    order = order[is_factor(symbols_of(codes[order], len(corpus.segments), k), edges)]
    return codes[order], observed[order]
