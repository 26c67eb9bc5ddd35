"""The grammar file: `##key<TAB>value` lines, then one table, then `##end`."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.grammars.grammar import ILLICIT, STATUS_SCORES, Grammar, rules_for
from phonotools.grammars.kinds import KINDS
from phonotools.messages import DataError, note, shorten
from phonotools.phonology.features.charts import CHARTS
from phonotools.phonology.features.table import SIGN_OF, Features
from phonotools.phonology.segments import split_segments
from phonotools.phonology.tiers import MARGINS, Tier
from phonotools.phonology.words import as_stream, is_grammar
from phonotools.streams.columns import numbers, texts
from phonotools.streams.reader import Tabular
from phonotools.streams.sources import FilePath
from phonotools.streams.stream import Stream
from phonotools.streams.writer import write_table

FORMAT_VERSION = 1

_TRAINING = ("words", "sha256")
_NUMERIC = ("weight", "observed", "expected", "ratio", "step", "stability", "count")
_NUMERIC += ("position", "probability")
_TEXT = ("tier", "part", "factor", "status")


def write_grammar(grammar: Grammar, path: FilePath | None = None, to: str = "tsv") -> None:
    """Write a grammar to a file, or to stdout."""
    write_table(grammar_stream(grammar), path, to)


def grammar_stream(grammar: Grammar) -> Stream:
    header = {"version": str(FORMAT_VERSION), "model": grammar.model, "kind": grammar.kind}
    tree = {f"class:{key}": line for key, line in grammar.tree.items()}
    header |= grammar.settings | tree | grammar.training
    if grammar.notation:
        header["notation"] = grammar.notation
    if grammar.inventory is not None:
        header["inventory"] = " ".join(grammar.inventory)
    for tier in grammar.tiers:
        header[f"tier:{tier.name}"] = " ".join(tier.members)
        if tier.name in MARGINS:
            header[f"vowels:{tier.name}"] = " ".join(tier.vowels)
    if features := grammar.features:
        segments = np.array(features.segments, object)
        header["features"] = " ".join(segments)
        for name, column in zip(features.names, features.values.T, strict=True):
            for value in (1, -1):
                if value == 1 or value in column:
                    header[f"feature:{SIGN_OF[value]}{name}"] = " ".join(segments[column == value])
    return replace(Stream.of_table(grammar.rows), metadata=header)


def read_grammar(grammar: Grammar | Tabular) -> Grammar:
    """Read a grammar from a path, `-` or a table: one that was learnt, or one written by hand."""
    if isinstance(grammar, Grammar):
        return grammar
    stream = as_stream(grammar, "factor", "status", "weight")
    header = dict(stream.metadata)
    with stream.first.locating():
        _check_version(header.pop("version", None))
        if not is_grammar(stream):
            raise DataError(
                "this is not a grammar; give one from pt-learn, or a table with the columns "
                "factor and status or weight"
            )
    batch = stream.collect()
    with batch.locating():
        return _grammar(header, _typed_rows(batch.table), stream.source)


def _check_version(version: str | None) -> None:
    if version is not None and version != str(FORMAT_VERSION):
        raise DataError(
            f"the grammar has format version {shorten(version)}, but this program reads "
            f"version {FORMAT_VERSION}; upgrade phonotools"
        )


def _typed_rows(table: pa.Table) -> pa.Table:
    columns = {}
    for title, column in zip(table.column_names, table.columns, strict=True):
        name = title.lower() if title.lower() in _NUMERIC + _TEXT else title
        if name in columns:
            raise DataError(f"there are two columns called {name}; delete one")
        if name in _NUMERIC:
            column = pa.array(numbers(column, name), from_pandas=True)  # NaN becomes null
        elif name in _TEXT:
            column = pc.utf8_trim_whitespace(texts(column))
        columns[name] = pc.utf8_lower(column) if name == "status" else column
    if "status" in columns:
        valid = pc.is_in(columns["status"], pa.array(STATUS_SCORES.keys()))
        _require(valid, "the status must be licit, marginal or illicit")
    if "weight" in columns:
        _require(pc.is_finite(columns["weight"]).fill_null(False), "the weight must be a number")
    return pa.table(columns)


def _require(valid: pa.Array, rule: str) -> None:
    if (row := pc.index(valid, False).as_py()) >= 0:
        raise DataError(f"{rule}; correct it", row=row)


def _grammar(header: dict[str, str], rows: pa.Table, source: str) -> Grammar:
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
    tiers = _tiers(header)
    if rules.has_patterns:
        if "tier" not in names:
            only = tiers[0].name if len(tiers) == 1 else "all"
            rows = rows.add_column(0, "tier", pa.repeat(only, len(rows)))
        if tiers:
            defined = pc.is_in(rows["tier"], pa.array([tier.name for tier in tiers]))
            _require(defined, "no ##tier line defines this row's tier")
    if rules.has_patterns and rules.is_categorical and "polarity" not in header:
        statuses = set(pc.unique(rows["status"]).to_pylist())
        header["polarity"] = (
            "positive" if ILLICIT not in statuses and "licit" in statuses else "negative"
        )
        if "licit" in statuses:
            verdict = "illicit" if header["polarity"] == "positive" else "licit"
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
        inventory=None if inventory is None else _segments(inventory),
        tiers=tiers,
        features=_features(header),
        tree=_take(header, "class:"),
        settings=header,
    )


def _segments(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(split_segments(text)))


def _take(header: dict[str, str], prefix: str) -> dict[str, str]:
    """Remove the lines whose keys have this prefix, and give them without it."""
    keys = [key for key in header if key.startswith(prefix)]
    return {key.removeprefix(prefix): header.pop(key) for key in keys}


def _lists(header: dict[str, str], prefix: str) -> dict[str, tuple[str, ...]]:
    return {key: _segments(line) for key, line in _take(header, prefix).items()}


def _tiers(header: dict[str, str]) -> tuple[Tier, ...]:
    members, vowels = _lists(header, "tier:"), _lists(header, "vowels:")
    return tuple(Tier(name, each, vowels.get(name, ())) for name, each in members.items())


def _features(header: dict[str, str]) -> Features | None:
    classes = _lists(header, "feature:")
    listed = _segments(header.pop("features", ""))
    if not classes:
        return None
    segments = tuple(dict.fromkeys([*listed, *(s for each in classes.values() for s in each)]))
    names = tuple(dict.fromkeys(key[1:] for key in classes))
    values = np.zeros((len(segments), len(names)), np.int8)
    for key, members in classes.items():
        if key[:1] not in ("+", "-"):
            raise DataError(f"##feature:{key} has no sign; write + or - before the name")
        values[np.isin(segments, members), names.index(key[1:])] = 1 if key[0] == "+" else -1
    return Features(segments, names, values, "the grammar's feature table")
