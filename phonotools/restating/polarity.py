"""A categorical grammar restated as what it bans, or as what it allows."""

from dataclasses import replace
from itertools import combinations, product
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from phonotools.factors.patterns import Patterns
from phonotools.factors.syntax import factor_texts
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
from phonotools.grammars.naming import named_marks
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
    for tier in grammar.tiers if rules.is_positive else ():
        unlisted = rules.costs[tier][-1]
        codes = np.arange(table_size(len(tier.members), unlisted.k))
        factors = factor_texts(codes[unlisted.cost(codes) > 0], tier.members, unlisted.k)
        tables.append(_rows(tier, factors, pa.repeat(ILLICIT, len(factors))))
    rows = pa.concat_tables(tables).combine_chunks()
    return replace(grammar, rows=rows, settings=grammar.settings | {"polarity": "negative"})


def to_positive(grammar: Grammar) -> Grammar:
    """A grammar as a list of the k-factors that it allows; a tier's longest factor sets its k.

    With no edges, a word shorter than k has no k-factor, so any shorter bans are kept as well.
    """
    rules = _categorical(grammar)
    grammar = rules.grammar
    if rules.is_positive:
        return grammar
    rows = {tier: grammar.rows_of(tier).select(_COLUMNS) for tier in grammar.tiers}
    patterns = {tier: rules.patterns(tier, [], rows[tier]) for tier in rows}
    short = {
        tier: rows[tier].filter(each.lengths < each.longest) for tier, each in patterns.items()
    }
    has_short_marginal = any(MARGINAL in each["status"].to_pylist() for each in short.values())
    edges = has_short_marginal or any(each.has_edges for each in patterns.values())
    tables = []
    for tier, own in patterns.items():
        k, segments = own.longest, len(tier.members)
        codes = np.arange(table_size(segments, k))
        scores = _scores(own, to_numpy(rows[tier]["status"]), rules.setting("relation")).ravel()
        allowed = codes[(scores > 0) & is_factor(symbols_of(codes, segments, k), edges)]
        factors = factor_texts(allowed, tier.members, k)
        tables.append(_rows(tier, factors, statuses_of(scores[allowed])))
        if not edges:
            tables.append(short[tier].filter(pc.equal(short[tier]["status"], ILLICIT)))
    lengths = {tier.name: str(each.longest) for tier, each in patterns.items()}
    by_tier = ",".join(map("=".join, lengths.items()))
    settings = {
        "polarity": "positive",
        "k": by_tier if len({*lengths.values()}) > 1 else max(lengths.values()),
        "edges": "yes" if edges else "no",
    }
    listed = pa.concat_tables(tables).combine_chunks()
    return replace(grammar, rows=listed, settings=grammar.settings | settings)


def _categorical(grammar: Grammar) -> FactorRules:
    if not grammar.is_categorical:
        raise DataError(f"a {grammar.kind} grammar neither allows nor bans anything; drop --as")
    return factor_rules(to_linear(grammar) if grammar.has_syllables else bind(grammar))


def factor_rules(grammar: Grammar) -> FactorRules:
    """A bound factor grammar's rules, if they are all about one projection of each tier."""
    if marks := named_marks(grammar):
        raise DataError(
            f"a row names the mark {min(marks)}, which the others see through, so no one list "
            "can restate them; drop --as, or the row"
        )
    return FactorRules(grammar)


def _rows(tier: Tier, factors: Any, statuses: Any) -> pa.Table:
    columns = pa.repeat(tier.name, len(factors)), factors, statuses
    return pa.table(dict(zip(_COLUMNS, columns, strict=True)), _SCHEMA)


def _scores(patterns: Patterns, statuses: NDArray[Any], relation: str) -> Floats:
    """A table of windows: the score of the worst row that fits anywhere in each."""
    k, size = patterns.longest, len(patterns.segments) + 1
    scores = np.ones((size,) * k)
    for length, status in product(set(patterns.lengths.tolist()), (MARGINAL, ILLICIT)):
        own = (patterns.lengths == length) & (statuses == status)
        fits = patterns.totals(np.arange(size**length), own * 1.0).reshape((size,) * length) > 0
        inside = fits & (np.arange(size) != EDGE)  # an edge before the last place is padding
        for places in combinations(range(k), length):
            if places[-1] - places[0] < length or relation == "precedence":
                others = tuple(set(range(k)).difference(places))
                found = np.expand_dims(fits if places[-1] == k - 1 else inside, others)
                scores = np.minimum(scores, np.where(found, STATUS_SCORES[status], 1))
    return scores
