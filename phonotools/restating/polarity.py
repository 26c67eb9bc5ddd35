"""A categorical grammar restated as what it bans, or as what it allows."""

from dataclasses import replace
from itertools import combinations, product
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.factors.patterns import END, START, Patterns, factor_texts, factor_tokens
from phonotools.factors.windows import EDGE, is_factor, symbols_of, table_size
from phonotools.grammars.binding import bind
from phonotools.grammars.grammar import (
    ILLICIT,
    LICIT,
    MARGINAL,
    STATUS_SCORES,
    Grammar,
    statuses_of,
)
from phonotools.grammars.kinds.factor import FactorRules
from phonotools.messages import DataError
from phonotools.phonology.tiers import Tier
from phonotools.restating.linear import to_linear
from phonotools.streams.arrays import Floats, to_numpy

_COLUMNS = ("tier", "factor", "status")
_SCHEMA = pa.schema([(name, pa.string()) for name in _COLUMNS])


def to_negative(grammar: Grammar) -> Grammar:
    """A grammar as a list of what is illicit or marginal."""
    rules = _categorical(grammar)
    grammar = rules.grammar
    tables = [grammar.rows.select(_COLUMNS).filter(pc.not_equal(grammar.rows["status"], LICIT))]
    for tier in grammar.tiers if _is_positive(grammar) else ():
        unlisted = rules.costs[tier][-1]
        codes = np.arange(table_size(len(tier.members), unlisted.k))
        factors = factor_texts(codes[unlisted.cost(codes) > 0], tier.members, unlisted.k)
        tables.append(_rows(tier, factors, pa.repeat(ILLICIT, len(factors))))
    rows = pa.concat_tables(tables).combine_chunks()
    return replace(grammar, rows=rows, settings=grammar.settings | {"polarity": "negative"})


def to_positive(grammar: Grammar) -> Grammar:
    """A grammar as a list of the k-factors that it allows, where k is its longest factor's length.

    With no edges, a word shorter than k has no k-factor, so any shorter bans are kept as well.
    """
    grammar = _categorical(grammar).grammar
    if _is_positive(grammar):
        return grammar
    tokens = factor_tokens(grammar.rows["factor"])
    k = int(tokens.lengths.max(initial=1))
    statuses = to_numpy(grammar.rows["status"])
    short = tokens.lengths < k
    edges = bool({START, END} & set(tokens.segments) or (short & (statuses == MARGINAL)).any())
    tables = []
    for tier in grammar.tiers:
        codes = np.arange(table_size(len(tier.members), k))
        factors = is_factor(symbols_of(codes, len(tier.members), k), edges)
        scores = _scores(grammar, tier, k).ravel()[factors]
        allowed = factor_texts(codes[factors][scores > 0], tier.members, k)
        tables.append(_rows(tier, allowed, statuses_of(scores[scores > 0])))
    if not edges:
        tables.append(grammar.rows.select(_COLUMNS).filter(short & (statuses == ILLICIT)))
    settings = {"polarity": "positive", "k": str(k), "edges": "yes" if edges else "no"}
    rows = pa.concat_tables(tables).combine_chunks()
    return replace(grammar, rows=rows, settings=grammar.settings | settings)


def _categorical(grammar: Grammar) -> FactorRules:
    if not grammar.is_categorical:
        raise DataError(f"a {grammar.kind} grammar neither allows nor bans anything; drop --as")
    return FactorRules(to_linear(grammar) if grammar.has_syllables else bind(grammar))


def _is_positive(grammar: Grammar) -> bool:
    return grammar.settings.get("polarity") == "positive"


def _rows(tier: Tier, factors: Any, statuses: Any) -> pa.Table:
    columns = pa.repeat(tier.name, len(factors)), factors, statuses
    return pa.table(dict(zip(_COLUMNS, columns, strict=True)), _SCHEMA)


def _scores(grammar: Grammar, tier: Tier, k: int) -> Floats:
    """A table of windows: the score of the worst row that fits anywhere in each."""
    rows, size = grammar.rows_of(tier), len(tier.members) + 1
    patterns = Patterns(rows["factor"], tier.members, grammar.features)
    scores = np.ones((size,) * k)
    for length, status in product(set(patterns.lengths.tolist()), (MARGINAL, ILLICIT)):
        own = (patterns.lengths == length) & (to_numpy(rows["status"]) == status)
        fits = patterns.totals(np.arange(size**length), own * 1.0).reshape((size,) * length) > 0
        inside = fits & (np.arange(size) != EDGE)  # an edge before the last place is padding
        for places in combinations(range(k), length):
            if places[-1] - places[0] < length or grammar.settings.get("relation") == "precedence":
                others = tuple(set(range(k)).difference(places))
                found = np.expand_dims(fits if places[-1] == k - 1 else inside, others)
                scores = np.minimum(scores, np.where(found, STATUS_SCORES[status], 1))
    return scores
