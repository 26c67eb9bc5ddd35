"""A categorical grammar restated as a short list of feature constraints for the same language."""

from collections.abc import Iterator
from dataclasses import replace
from math import prod

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.factors.covers import containing, greedy_cover, spellable
from phonotools.factors.syntax import escape, spell
from phonotools.factors.terms import Terms, check_max_features, default_max_features
from phonotools.factors.window_costs import WindowCosts
from phonotools.factors.windows import EDGE, table_size
from phonotools.grammars.binding import bind
from phonotools.grammars.grammar import ILLICIT, MARGINAL, Grammar, rounded
from phonotools.grammars.kinds.factor import FactorRules
from phonotools.messages import DataError
from phonotools.phonology.features.charts import (
    FeatureOption,
    features_for,
    find_notation,
    load_features,
)
from phonotools.phonology.features.classes import natural_classes
from phonotools.phonology.features.table import Features
from phonotools.phonology.tiers import Tier
from phonotools.restating.polarity import factor_rules
from phonotools.streams.arrays import Floats, Ints, Mask, ratio, to_numpy, with_nulls

_COLUMNS = pa.schema(
    {"tier": pa.string(), "factor": pa.string(), "status": pa.string(), "fits": pa.int64()}
)


def to_features(
    grammar: Grammar, features: FeatureOption = None, max_features: int | None = None
) -> Grammar:
    """A list of bans over feature bundles that gives every word the status it had.

    `features` default to the grammar's own, or else to the chart of its notation. A lone segment
    is spelt out. The list is found greedily: short, but not always shortest.
    """
    check_max_features(max_features)
    if not (grammar.has_patterns and grammar.is_categorical):
        raise DataError(
            f"a {grammar.kind} grammar cannot be restated over features; "
            "give one from --model filter, attested or bufia"
        )
    grammar, segments, table = with_features(grammar, features)
    rules, table, tables = factor_rules(grammar), table.over(segments), []
    for tier, parts in rules.costs.items():
        own, k = (tier.features or table).over(tier.members), max((p.k for p in parts), default=0)
        if parts:
            classes = natural_classes(own, max_features or default_max_features([own], k))
            terms = Terms(tier.members, classes, literals=True)
            tables += [_rows(rules, tier, terms, *each) for each in _constraints(terms, parts)]
    return replace(
        grammar,
        rows=pa.concat_tables(tables or [_COLUMNS.empty_table()]).combine_chunks(),
        settings=grammar.settings | {"polarity": "negative"},
        features=table if segments else None,
    )


def with_features(grammar: Grammar, features: FeatureOption) -> tuple[Grammar, list[str], Features]:
    """The grammar bound; the segments on its tiers; and the table in which to describe them."""
    source = load_features(features)
    grammar = bind(grammar, features=source)
    segments = sorted({s for tier in grammar.tiers if not tier.rewrites for s in tier.members})
    source = source or grammar.features or grammar.notation or find_notation(segments)
    return grammar, segments, features_for(segments, source)


def term_texts(terms: Terms, tier: Tier) -> list[str]:
    """Each term but the edge as its bundle, or as its one member."""
    bundles = terms.factors(np.arange(1, len(terms))[:, None]).to_pylist()
    return [
        escape(tier.members[members.argmax()]) if members.sum() == 1 else bundle
        for bundle, members in zip(bundles, terms.members[1:, 1:], strict=True)
    ]


def _rows(rules: FactorRules, tier: Tier, terms: Terms, status: str, patterns: Ints) -> pa.Table:
    """Patterns of one length and status, with the summed counts of the rows that they replace."""
    factors = spell(patterns, term_texts(terms, tier))
    columns = [[tier.name] * len(patterns), factors, [status] * len(patterns)]
    found = pa.table([*columns, terms.fitting(patterns)], _COLUMNS)
    rows = rules.grammar.rows_of(tier)
    # Occurrences add up; the words that contain a factor, counted step by step, do not.
    if not {"observed", "expected"} <= {*rows.column_names} or "step" in rows.column_names:
        return found
    rows = rows.filter(pc.equal(rows["status"], status))
    old, length = rules.patterns(tier, [], rows), patterns.shape[1]
    shape, sums = (len(tier.members) + 1,) * length, {}
    for name in ("observed", "expected"):
        counts = np.nan_to_num(to_numpy(rows[name]).astype(float)) * (old.lengths == length)
        table = old.totals(np.arange(prod(shape)), counts).reshape(shape)
        sums[name] = np.array([table[terms.cells(each)].sum() for each in patterns])
    sums["ratio"] = ratio(sums["observed"], sums["expected"])
    for name, values in sums.items():
        found = found.append_column(name, with_nulls(rounded(values)))
    return found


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
