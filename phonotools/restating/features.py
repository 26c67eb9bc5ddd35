"""A categorical grammar restated as a short list of feature constraints for the same language."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from phonotools.factors.covers import containing, greedy_cover, spellable
from phonotools.factors.terms import Terms, check_max_features, default_max_features
from phonotools.factors.window_costs import WindowCosts
from phonotools.factors.windows import EDGE, table_size
from phonotools.grammars.binding import bind
from phonotools.grammars.grammar import ILLICIT, MARGINAL, Grammar
from phonotools.grammars.kinds.factor import FactorRules
from phonotools.messages import DataError
from phonotools.phonology.features.charts import (
    FeatureOption,
    features_for,
    find_notation,
    load_features,
)
from phonotools.phonology.features.classes import natural_classes
from phonotools.streams.arrays import Floats, Ints, Mask

_COLUMNS = pa.schema(
    {"tier": pa.string(), "factor": pa.string(), "status": pa.string(), "fits": pa.int64()}
)


def to_features(
    grammar: Grammar, features: FeatureOption = None, max_features: int | None = None
) -> Grammar:
    """A list of bans over feature bundles that gives every word the status it had.

    `features` default to the grammar's own, or else to the chart of its notation. A segment that
    no bundle singles out is spelt out. The list is found greedily: short, but not always shortest.
    """
    check_max_features(max_features)
    if not (grammar.has_patterns and grammar.is_categorical):
        raise DataError(
            f"a {grammar.kind} grammar cannot be restated over features; "
            "give one from --model filter, attested or bufia"
        )
    source = load_features(features)
    grammar = bind(grammar, features=source)
    segments = sorted({segment for tier in grammar.tiers for segment in tier.members})
    source = source or grammar.features or grammar.notation or find_notation(segments)
    table = features_for(segments, source).over(segments)
    costs = {tier: parts for tier, parts in FactorRules(grammar).costs.items() if parts}
    k = max((part.k for parts in costs.values() for part in parts), default=1)
    max_features = max_features or default_max_features([table.over(t.members) for t in costs], k)
    rows = []
    for tier, parts in costs.items():
        classes = natural_classes(table.over(tier.members), max_features)
        terms = Terms(tier.members, classes, literals=True)
        for status, patterns in _constraints(terms, parts):
            described = zip(terms.factors(patterns), terms.fitting(patterns), strict=True)
            rows += [(tier.name, factor.as_py(), status, int(fits)) for factor, fits in described]
    return replace(
        grammar,
        rows=pa.Table.from_struct_array(pa.array(rows, pa.struct(_COLUMNS))),
        settings=grammar.settings | {"polarity": "negative"},
        features=table,
    )


def _constraints(terms: Terms, parts: list[WindowCosts]) -> Iterator[tuple[str, Ints]]:
    """Patterns by status and length. A pattern may reach over what a shorter or worse one bans."""
    costs, relation = _cost_table(parts, terms.members.shape[1]), parts[0].relation
    illicit, penalised = _doomed(costs >= 1, relation), _doomed(costs > 0, relation)
    for status, tables in ((ILLICIT, illicit), (MARGINAL, penalised)):
        shorter = np.zeros((), bool)
        for table, worst in zip(tables, illicit, strict=True):
            implied = containing(shorter, relation) | (worst & (status == MARGINAL))
            possible = spellable(len(table), table.ndim)
            shorter = (table | implied) & possible
            yield status, greedy_cover(terms, shorter, shorter & ~implied)


def _cost_table(parts: list[WindowCosts], symbols: int) -> Floats:
    """What each window of the greatest length costs; a shorter one costs those that end in it."""
    k = max(part.k for part in parts)
    table_size(symbols - 1, k)
    tables = (part.cost(np.arange(symbols**part.k)).reshape((symbols,) * part.k) for part in parts)
    return sum(tables, np.zeros((symbols,) * k))


def _doomed(banned: Mask, relation: str) -> list[Mask]:
    """For each length from 1, the factors that bring a banned window wherever they occur."""
    tables = [banned]
    while (longer := tables[0]).ndim > 1:
        if relation == "precedence":  # a subsequence always stands between the two edges
            leftward, rightward = longer[EDGE].copy(), longer[..., EDGE].copy()
        else:
            leftward, rightward = np.asarray(longer.all(axis=0)), np.asarray(longer.all(axis=-1))
            if longer.ndim > 2:  # only padding stands before the initial edge
                leftward[EDGE] = longer[EDGE, EDGE]
        rightward[..., EDGE] = False  # and nothing after the final one
        tables.insert(0, leftward | rightward)
    return tables
