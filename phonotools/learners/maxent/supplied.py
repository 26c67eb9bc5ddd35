"""Reading the constraints that a user wants weighed."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.factors.patterns import Patterns
from phonotools.factors.syntax import END, START, factor_tokens, needs_features
from phonotools.factors.windows import table_size
from phonotools.grammars.binding import bind, segmental_rows
from phonotools.grammars.grammar import LICIT, Grammar, rules_for
from phonotools.grammars.kinds import KINDS
from phonotools.grammars.naming import named_segments
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.learners.shared.rows import stack
from phonotools.messages import DataError, listing
from phonotools.phonology.tiers import PREFIX, Tier
from phonotools.phonology.words import as_stream
from phonotools.streams.arrays import Mask
from phonotools.streams.columns import locate, texts
from phonotools.streams.reader import Tabular

BASELINE = "baseline"  # the role of a row that only says how common a segment is
_NOT_A_LIST = re.compile(r"\.(csv|xlsx|parquet|arrow|feather)(\.\w+)?$", re.I)
_CSV_HEADER = re.compile(r'(.*[,;])?"?factor"?([,;].*)?', re.I)


class Supplied(NamedTuple):
    source: str
    rows: pa.Table  # `factor`, and `tier` if the source has it


def read_constraints(source: Grammar | Tabular) -> Supplied:
    """From a list of factors, a table with a column `factor`, or a grammar.

    Rows that are licit, or are the baseline of an earlier fit, are no constraints.
    """
    if isinstance(source, Grammar):
        table, name, header = source.rows, "--constraints", source.settings | {"kind": source.kind}
    else:
        # Bundles hold commas, so a plain list of them must not be taken for a CSV file.
        is_list = isinstance(source, str | os.PathLike) and not _NOT_A_LIST.search(str(source))
        stream = as_stream(source, "factor", sep="tab" if is_list else None, segmented=is_list)
        table, name, header = stream.collect().table, stream.source, stream.metadata
    kind, relation = header.get("kind", "factor"), header.get("relation", "successor")
    if kind not in KINDS or not rules_for(kind).has_patterns or relation != "successor":
        raise DataError("only factors of adjacent segments can be weighed; list such factors", name)
    places = {key: locate(table.column_names, key) for key in ("tier", "factor", "status", "role")}
    if places["factor"] is None and table.num_columns > 1:
        raise DataError("no column is called factor; name the one that has the constraints", name)
    places["factor"] = places["factor"] or 0
    cells = {key: texts(table[at]) for key, at in places.items() if at is not None}
    rows = pa.table({key: pc.utf8_trim_whitespace(each) for key, each in cells.items()})
    for key, unwanted in (("status", LICIT), ("role", BASELINE)):
        if key in cells:
            rows = rows.filter(pc.not_equal(pc.utf8_lower(rows[key]), unwanted)).drop_columns(key)
    if table.num_columns == 1 and len(rows) and _CSV_HEADER.fullmatch(str(rows["factor"][0])):
        raise DataError("this looks like CSV; end its name in .csv, or separate it by tabs", name)
    if not len(rows):
        raise DataError("there are no constraints to weigh; list factors that are not licit", name)
    return Supplied(name, rows)


def _tidied(rows: pa.Table, inventory: Sequence[str]) -> pa.Table:
    """Each constraint once, without its customary star, and its tier without `tier:`."""
    star = "" if any(segment.startswith("*") for segment in inventory) else "*"
    distinct = dict.fromkeys(
        (row["tier"].removeprefix(PREFIX), row["factor"].removeprefix(star).lstrip())
        for row in rows.to_pylist()
    )
    return pa.table(list(zip(*distinct, strict=True)), ["tier", "factor"])


def on_tiers(supplied: Supplied, lexicon: Lexicon) -> tuple[Grammar, list[Patterns]]:
    """A grammar of the lexicon that still lacks its weights, and each tier's patterns."""
    rows, names = supplied.rows, [tier.name for tier in lexicon.tiers]
    if "tier" not in rows.column_names:
        if len(names) > 1:
            raise DataError(f"a column called tier must say which of {listing(names)}; add it")
        rows = rows.add_column(0, "tier", pa.repeat(names[0], len(rows)))
    rows = _tidied(rows, lexicon.inventory)
    if stray := set(rows["tier"].to_pylist()).difference(names):
        raise DataError(
            f"the words have no tier {listing(sorted(stray))}, only {listing(names)}; "
            "add it with pt-tier, or mend the column tier"
        )
    if "#" in factor_tokens(rows["factor"]).segments and "#" not in lexicon.inventory:
        raise DataError(f"# is no segment of these words; write {START} or {END} for a word edge")
    grammar = Grammar("weighted", rows, tiers=tuple(lexicon.tiers), inventory=lexicon.inventory)
    if needs_features(segmental_rows(grammar)["factor"]):
        grammar = replace(grammar, features=lexicon.features(lexicon.segments))
    grammar = bind(replace(grammar, rows=stack(map(grammar.rows_of, grammar.tiers))))
    return grammar, [_patterns(grammar, tier) for tier in grammar.tiers]


def _patterns(grammar: Grammar, tier: Tier) -> Patterns:
    rows = grammar.rows_of(tier)
    if marks := named_segments(rows, tier.members).difference(tier.members):
        raise DataError(
            f"{listing(sorted(marks))} is not on the tier {tier.name}, so it has no expected "
            "count; drop the rows that name it, or list it in pt-tier '{…}'"
        )
    patterns = Patterns(rows["factor"], tier.members, tier.features or grammar.features)
    if idle := patterns.texts.filter(patterns.idle).to_pylist():
        raise DataError(
            f"nothing on the tier {tier.name} fits {listing(idle, 5, '; ')}; "
            "mend or drop it (pt-show --view features lists the segments' values)"
        )
    return patterns


def violating(patterns: Patterns) -> Iterator[Mask]:
    """For each factor, the table of the windows of its own length that fit it."""
    symbols = len(patterns.segments) + 1
    codes = np.arange(table_size(symbols - 1, patterns.longest))
    nothing = np.zeros(0, int)
    chunks = [(nothing, nothing), *patterns.matches(codes)]
    windows, rows = map(np.concatenate, zip(*chunks, strict=True))
    sizes = np.bincount(rows, minlength=len(patterns.lengths))
    by_row = np.split(windows[np.argsort(rows)], sizes.cumsum())
    for length, fitting in zip(patterns.lengths, by_row, strict=False):
        table = np.zeros((symbols,) * length, bool)
        table.flat[fitting % table.size] = True
        yield table
