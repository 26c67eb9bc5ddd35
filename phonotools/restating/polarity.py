"""A categorical grammar restated as what it bans, or as what it allows."""

from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.factors.patterns import END, START, Patterns, factor_texts, factor_tokens
from phonotools.factors.windows import EDGE, codes_of, is_factor, symbols_of, table_size
from phonotools.grammars.binding import bind
from phonotools.grammars.grammar import (
    ILLICIT,
    LICIT,
    MARGINAL,
    MARGINAL_COST,
    Grammar,
    Verdicts,
    statuses_of,
)
from phonotools.grammars.kinds.factor import violations
from phonotools.messages import DataError
from phonotools.phonology.tiers import Tier
from phonotools.restating.linear import to_linear
from phonotools.streams.arrays import Floats, Ints, distinct, to_numpy

_COLUMNS = ("tier", "factor", "status")
_SCHEMA = pa.schema([(name, pa.string()) for name in _COLUMNS])


def to_negative(grammar: Grammar) -> Grammar:
    """A grammar as a list of what is illicit or marginal."""
    grammar = _categorical(grammar)
    tables = [grammar.rows.select(_COLUMNS).filter(pc.not_equal(grammar.rows["status"], LICIT))]
    for tier in grammar.tiers if _is_positive(grammar) else ():
        unlisted = violations(grammar, tier)[-1]
        codes = np.arange(table_size(len(tier.members), unlisted.k))
        factors = factor_texts(codes[unlisted.cost(codes) > 0], tier.members, unlisted.k)
        tables.append(_rows(tier, factors, pa.repeat(ILLICIT, len(factors))))
    rows = pa.concat_tables(tables).combine_chunks()
    return replace(grammar, rows=rows, settings=grammar.settings | {"polarity": "negative"})


def to_positive(grammar: Grammar) -> Grammar:
    """A grammar as a list of the k-factors that it allows, where k is its longest factor's length.

    With no edges, a word shorter than k has no k-factor, so any shorter bans are kept as well.
    """
    grammar = _categorical(grammar)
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
        symbols = symbols_of(codes, len(tier.members), k)
        factors = is_factor(symbols, edges)
        scores = _scores(grammar, tier, symbols[factors])
        allowed = factor_texts(codes[factors][scores > 0], tier.members, k)
        tables.append(_rows(tier, allowed, statuses_of(scores[scores > 0])))
    if not edges:
        tables.append(grammar.rows.select(_COLUMNS).filter(short & (statuses == ILLICIT)))
    settings = {"polarity": "positive", "k": str(k), "edges": "yes" if edges else "no"}
    rows = pa.concat_tables(tables).combine_chunks()
    return replace(grammar, rows=rows, settings=grammar.settings | settings)


def _categorical(grammar: Grammar) -> Grammar:
    if grammar.has_syllables:
        return to_linear(grammar)
    if not grammar.is_categorical:
        raise DataError(f"a {grammar.kind} grammar neither allows nor bans anything; drop --as")
    grammar = bind(grammar)
    grammar.rules()  # refuses what could not be scored
    return grammar


def _is_positive(grammar: Grammar) -> bool:
    return grammar.settings.get("polarity") == "positive"


def _rows(tier: Tier, factors: Any, statuses: Any) -> pa.Table:
    columns = pa.repeat(tier.name, len(factors)), factors, statuses
    return pa.table(dict(zip(_COLUMNS, columns, strict=True)), _SCHEMA)


def _scores(grammar: Grammar, tier: Tier, windows: Ints) -> Floats:
    """The score of the worst row that fits anywhere in each window of symbols."""
    rows = grammar.rows_of(tier)
    rows = rows.filter(pc.not_equal(rows["status"], LICIT))
    patterns = Patterns(rows["factor"], tier.members, grammar.features)
    costs = np.where(to_numpy(rows["status"]) == MARGINAL, MARGINAL_COST, 1)
    total, k = np.zeros(len(windows)), windows.shape[1]
    for length in set(patterns.lengths.tolist()):
        for places in combinations(range(k), length):
            if places[-1] - places[0] < length or grammar.settings.get("relation") == "precedence":
                codes, inverse = distinct(pa.array(codes_of(windows[:, places], len(tier.members))))
                found = patterns.totals(to_numpy(codes), costs * (patterns.lengths == length))
                padding = (windows[:, places[-1]] == EDGE) & (places[-1] < k - 1)
                total += found[inverse] * ~padding
    return Verdicts.of_costs(total).scores
