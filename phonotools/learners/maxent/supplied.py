"""Reading the constraints that a user wants weighed."""

import os

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.factors.patterns import Patterns, factor_tokens
from phonotools.grammars.binding import check_named_segments
from phonotools.grammars.grammar import LICIT, Grammar, rules_for
from phonotools.grammars.kinds import KINDS
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.learners.shared.rows import stack
from phonotools.messages import DataError, blaming, listing, warn
from phonotools.phonology.features.table import Features
from phonotools.phonology.tiers import Tier
from phonotools.phonology.words import as_stream
from phonotools.streams.arrays import to_numpy
from phonotools.streams.columns import locate, texts
from phonotools.streams.reader import Tabular


def read_constraints(
    source: Grammar | Tabular, lexicon: Lexicon
) -> tuple[pa.Table, dict[Tier, Patterns], Features | None]:
    """The `tier` and `factor` of each constraint, tier by tier; their patterns; their features.

    The source is a list of factors, a table with a column `factor`, or a grammar, whose licit
    rows are left out.
    """
    if isinstance(source, Grammar):
        table, name, header = source.rows, "--constraints", source.settings | {"kind": source.kind}
    else:
        # Bundles hold commas, so a plain list of them must not be taken for a CSV file.
        is_list = isinstance(source, str | os.PathLike) and not str(source).lower().endswith(".csv")
        stream = as_stream(source, "factor", sep="tab" if is_list else None, segmented=is_list)
        table, name, header = stream.collect().table, stream.source, stream.metadata
    with blaming(name):
        kind, relation = header.get("kind", "factor"), header.get("relation", "successor")
        if kind not in KINDS or not rules_for(kind).has_patterns or relation != "successor":
            raise DataError("only factors of adjacent segments can be weighed; list such factors")
        tiers = tuple(lexicon.tiers)
        grammar = Grammar("weighted", _rows(table, [tier.name for tier in tiers]), tiers=tiers)
        check_named_segments(grammar)
    tokens = set(factor_tokens(grammar.rows["factor"]).segments) - {"[]"}
    features = lexicon.features(lexicon.segments) if any(t[0] == "[" for t in tokens) else None
    with blaming(name):
        patterns = {t: Patterns(grammar.rows_of(t)["factor"], t.members, features) for t in tiers}
    for each in patterns.values():
        empty = (each.members.sum(axis=1) == 0)[each.tokens.values]
        if len(idle := each.texts.take(np.unique(each.tokens.word_of_token[empty]))):
            warn(f"{name}: no segments fit {listing(idle.to_pylist(), 5, ', ')}")
    return stack(map(grammar.rows_of, tiers)), patterns, features


def _rows(table: pa.Table, tiers: list[str]) -> pa.Table:
    def column(name: str | int) -> pa.Array | None:
        at = locate(table.column_names, name)
        return None if at is None else pc.utf8_trim_whitespace(texts(table[at]))

    factors, named, status = column("factor"), column("tier"), column("status")
    if factors is None and table.num_columns > 1:
        raise DataError("no column is called factor; name the one that holds the constraints")
    if named is None and len(tiers) > 1:
        raise DataError(f"a column called tier must say which of {listing(tiers)} is meant; add it")
    rows = pa.table(
        {
            "tier": pa.repeat(tiers[0], len(table)) if named is None else named,
            "factor": column(1) if factors is None else factors,
        }
    )
    if status is not None:
        rows = rows.filter(pc.not_equal(pc.utf8_lower(status), LICIT))
    if stray := set(to_numpy(pc.unique(rows["tier"]))).difference(tiers):
        raise DataError(
            f"the words have no tier {listing(sorted(stray))}, only {listing(tiers)}; "
            "add it with pt-tier, or mend the column tier"
        )
    if not len(rows):
        raise DataError("there are no constraints to weigh; list some factors that are not licit")
    return rows
