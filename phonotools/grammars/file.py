"""The grammar file: `##key<TAB>value` lines, then one table, then `##end`."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.factors.syntax import factor_tokens, has_variables, is_list
from phonotools.grammars.binding import segmental_rows
from phonotools.grammars.grammar import (
    ILLICIT,
    LICIT,
    STATUS_SCORES,
    Grammar,
    polarity_of,
    rules_for,
)
from phonotools.grammars.keys import check_columns, check_keys
from phonotools.grammars.kinds import KINDS
from phonotools.grammars.naming import named_marks
from phonotools.messages import DataError, note, shorten
from phonotools.phonology.features.charts import CHARTS
from phonotools.phonology.features.table import SIGN_OF, Features
from phonotools.phonology.marks import transparent_among
from phonotools.phonology.segments import distinct_segments
from phonotools.phonology.tiers import MARGINS, PREFIX, Tier
from phonotools.phonology.words import as_stream, is_grammar
from phonotools.streams.arrays import with_nulls
from phonotools.streams.columns import numbers, replace_column, texts
from phonotools.streams.endings import FilePath
from phonotools.streams.reader import Tabular
from phonotools.streams.stream import Stream
from phonotools.streams.writer import write_table

VERSIONS = ("1", "2")
_VERSION_1_KINDS = ("factor", "weighted", "syllable", "neighbours")

_TRAINING = ("words", "sha256", "rejected")
_NUMERIC = (
    "weight", "observed", "expected", "ratio", "step", "stability", "count",
    "position", "probability",
)  # fmt: skip
_TEXT = ("tier", "part", "factor", "status")


def write_grammar(grammar: Grammar, path: FilePath | None = None, to: str | None = None) -> None:
    """Write a grammar to a file, or to stdout."""
    write_table(grammar_stream(grammar), path, to)


def grammar_stream(grammar: Grammar) -> Stream:
    header = {"version": "1", "model": grammar.model, "kind": grammar.kind}
    tree = {f"class:{key}": line for key, line in grammar.tree.items()}
    header |= grammar.settings | tree | grammar.training
    if grammar.notation:
        header["notation"] = grammar.notation
    if grammar.inventory is not None:
        header["inventory"] = " ".join(grammar.inventory)
    for tier in grammar.tiers:
        header |= tier.keys()
    if features := grammar.features:
        segments = np.array(features.segments, object)
        header["features"] = " ".join(segments)
        for name in features.names:
            column = features.column(name)
            for value in (1, -1):
                if value == 1 or value in column:
                    header[f"feature:{SIGN_OF[value]}{name}"] = " ".join(segments[column == value])
    if _needs_version_2(grammar):
        header["version"] = "2"
    return replace(Stream.of_table(grammar.rows), metadata=header)


def _needs_version_2(grammar: Grammar) -> bool:
    """Whether a program that knows only version 1 would misread the file, or could not read it."""
    tokens = factor_tokens(grammar.rows["factor"], grammar.inventory or ()).segments
    is_positive = grammar.settings.get("polarity") == "positive"
    return (
        grammar.kind not in _VERSION_1_KINDS
        or any(is_list(each) or has_variables(each) for each in tokens)
        or any(tier.rewrites for tier in grammar.tiers)
        or len(segmental_rows(grammar)) < len(grammar.rows)
        or bool(named_marks(grammar) if grammar.tiers else transparent_among(tokens))
        or (is_positive and "=" in grammar.settings.get("k", ""))
        or _weighs_subsequences(grammar)
    )


def _weighs_subsequences(grammar: Grammar) -> bool:
    return not grammar.is_categorical and grammar.settings.get("relation") == "precedence"


def _as_version_1_meant(grammar: Grammar) -> Grammar:
    """It had no lists, so a brace was a segment; and it weighed only substrings."""
    if _weighs_subsequences(grammar):
        raise DataError("version 1 ignored ##relation in a weighted grammar; write ##version 2")
    if grammar.inventory is not None:  # which tells segments from lists
        return grammar
    factors = pc.replace_substring_regex(grammar.rows["factor"], r"(^|\s)(\{\S)", r"\1\\\2")
    return replace(grammar, rows=replace_column(grammar.rows, "factor", factors))


def read_grammar(grammar: Grammar | Tabular) -> Grammar:
    """Read a grammar from a path, `-` or a table: one that was learnt, or one written by hand."""
    if isinstance(grammar, Grammar):
        return grammar
    stream = as_stream(grammar, "factor", "status", "weight")
    header = dict(stream.metadata)
    with stream.first.locating():
        if (version := header.pop("version", None)) not in (None, *VERSIONS):
            raise DataError(
                f"the grammar has format version {shorten(str(version))}, but this program reads "
                f"{' and '.join(VERSIONS)}; upgrade phonotools"
            )
        if not is_grammar(stream):
            raise DataError(
                "this is not a grammar; give one from pt-learn, or a table with the columns "
                "factor and status or weight"
            )
    batch = stream.collect()
    with batch.locating():
        grammar = _grammar(header, _typed_rows(batch.table), version, stream.source)
        check_keys(grammar.settings, version is None, stream.source)
        return _as_version_1_meant(grammar) if version == "1" else grammar


def _typed_rows(table: pa.Table) -> pa.Table:
    columns = {}
    for title, column in zip(table.column_names, table.columns, strict=True):
        name = title.lower() if title.lower() in _NUMERIC + _TEXT else title
        if name in columns:
            raise DataError(f"there are two columns called {name}; delete one")
        if name in _NUMERIC:
            column = with_nulls(numbers(column, name))
        elif name in _TEXT:
            column = pc.utf8_trim_whitespace(texts(column))
        columns[name] = pc.utf8_lower(column) if name == "status" else column
    return pa.table(columns)


def _check_cells(rows: pa.Table, needed: tuple[str, ...]) -> None:
    if "status" in needed:
        valid = pc.is_in(rows["status"], pa.array(STATUS_SCORES.keys()))
        _require(valid, "the status must be licit, marginal or illicit")
    if "weight" in needed:
        _require(pc.is_finite(rows["weight"]).fill_null(False), "the weight must be a number")


def _require(valid: pa.Array, rule: str) -> None:
    if (row := pc.index(valid, False).as_py()) >= 0:
        raise DataError(f"{rule}; correct it", row=row)


def _grammar(header: dict[str, str], rows: pa.Table, version: str | None, source: str) -> Grammar:
    names = rows.column_names
    if "kind" not in header and "status" in names and "weight" in names:
        raise DataError("a grammar has either status or weight; delete one of the columns")
    categorical = "syllable" if "part" in names else "factor"
    if "kind" not in header and not len(rows):
        raise DataError("the grammar has no rows; add some")
    kind = header.pop("kind", "weighted" if "weight" in names else categorical)
    if kind not in KINDS:
        raise DataError(f"unknown ##kind '{shorten(kind)}'; choose from {', '.join(KINDS)}")
    rules = rules_for(kind)
    for name in rules.columns:
        if name not in names:
            raise DataError(f"a {kind} grammar needs a column called {name}; add it")
    check_columns(names, rules, kind, version is None)
    _check_cells(rows, rules.columns)
    tiers = _tiers(header)
    if "tier" in names and not tiers:  # a name may have capitals, but S is no s in a list
        is_name = pc.match_substring_regex(rows["tier"], "^[A-Za-z ]+$")
        lowered = pc.if_else(is_name, pc.utf8_lower(rows["tier"]), rows["tier"])
        rows = replace_column(rows, "tier", lowered)
    if rules.has_patterns:
        if "tier" not in names:
            only = tiers[0].name if len(tiers) == 1 else "all"
            rows = rows.add_column(0, "tier", pa.repeat(only, len(rows)))
        if tiers:
            defined = pc.is_in(rows["tier"], pa.array([tier.name for tier in tiers]))
            _require(defined, "no ##tier line defines this row's tier")
    if rules.has_patterns and rules.is_categorical and "polarity" not in header:
        statuses = set(pc.unique(rows["status"]).to_pylist())
        header["polarity"] = polarity_of(statuses)
        if LICIT in statuses:
            verdict = ILLICIT if header["polarity"] == "positive" else LICIT
            note(f"{source}: a factor that is not listed is {verdict} (see ##polarity)")
    notation, inventory = header.pop("notation", None), header.pop("inventory", None)
    if notation not in (None, *CHARTS):
        raise DataError(f"unknown ##notation '{notation}'; choose from {', '.join(CHARTS)}")
    return Grammar(
        kind,
        rows,
        model=header.pop("model", Grammar.model),
        training={key: header.pop(key) for key in _TRAINING if key in header},
        notation=notation,
        inventory=None if inventory is None else distinct_segments(inventory),
        tiers=tiers,
        features=_features(header),
        tree=_take(header, "class:"),
        settings=header,
        version=version,
    )


def _take(header: dict[str, str], prefix: str) -> dict[str, str]:
    """Remove the lines whose keys have this prefix, and give them without it."""
    keys = [key for key in header if key.startswith(prefix)]
    return {key.removeprefix(prefix): header.pop(key) for key in keys}


def _tiers(header: dict[str, str]) -> tuple[Tier, ...]:
    for name in MARGINS:
        if PREFIX + name in header and f"vowels:{name}" not in header:
            raise DataError(f"nothing says where the {name} stops; add ##vowels:{name}")
    return Tier.from_keys(header)


def _features(header: dict[str, str]) -> Features | None:
    classes = {key: distinct_segments(line) for key, line in _take(header, "feature:").items()}
    if not classes:
        return None
    listed = distinct_segments(header.pop("features", ""))
    segments = tuple(dict.fromkeys([*listed, *(s for each in classes.values() for s in each)]))
    names = tuple(dict.fromkeys(key[1:] for key in classes))
    values = np.zeros((len(segments), len(names)), np.int8)
    for key, members in classes.items():
        if key[:1] not in ("+", "-"):
            raise DataError(f"##feature:{key} has no sign; write + or - before the name")
        values[np.isin(segments, members), names.index(key[1:])] = 1 if key[0] == "+" else -1
    return Features(segments, names, values, "the grammar's feature table")
