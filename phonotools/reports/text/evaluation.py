"""An evaluation for people: the figures in a table, with their notes and settings below it."""

from typing import Any

import pyarrow as pa

from phonotools.evaluation.settings import SEPARATOR
from phonotools.reports.text.tables import Style, format_notes, format_number, format_table

Row = dict[str, Any]


def format_evaluation(table: pa.Table, style: Style = "text", *, wide: bool = False) -> str:
    """Lay out the result of `evaluate`. `wide` gives a row per model and a column per metric."""
    rows: list[Row] = table.to_pylist()
    notes = list(dict.fromkeys(row["note"] for row in rows if row["note"]))
    marks = {"": ""} | {note: f"({number})" for number, note in enumerate(notes, 1)}
    lines = _wide(rows, marks) if wide else [_long(row, marks) for row in rows]
    names = dict.fromkeys(name for line in lines for name in line)
    columns = {name: [line.get(name, "") for line in lines] for name in names}
    filled = pa.table({name: cells for name, cells in columns.items() if any(cells)})
    below = [f"{marks[note]} {note}" for note in notes] + _settings(rows)
    return format_table(filled, style) + format_notes(below, style)


def _number(value: float | None, missing: str = "") -> str:
    # A difference of rounding errors is 0, not 1.1e-16.
    return missing if value is None else format_number(round(value, 12))


def _long(row: Row, marks: dict[str, str]) -> dict[str, str]:
    return {
        **{name: row[name] for name in ("group", "model", "metric")},
        "value": _number(row["value"], "NA"),
        **{name: _number(row[name]) for name in ("low", "high")},
        "p": "" if row["p"] is None else format_number(row["p"]) if row["p"] else "<1e-300",
        "n": str(row["n"]),
        "unit": row["unit"],
        "note": marks[row["note"]],
    }


def _wide(rows: list[Row], marks: dict[str, str]) -> list[dict[str, str]]:
    lines: dict[tuple[str, str], dict[str, str]] = {}
    for row in rows:
        start = {"group": row["group"], "model": row["model"], "n": str(row["n"])}
        line = lines.setdefault((row["group"], row["model"]), start)
        ends = "" if row["low"] is None else f"({_number(row['low'])}, {_number(row['high'])})"
        cell = [_number(row["value"], "NA"), ends, marks[row["note"]]]
        if str(row["n"]) != line["n"]:
            cell.insert(2, f"n={row['n']}")
        line[row["metric"]] = " ".join(filter(None, cell))
    return list(lines.values())


def _settings(rows: list[Row]) -> list[str]:
    """The settings of the whole run on one line, and then those that only some models have."""
    parts = [(row, [*filter(None, row["settings"].split(SEPARATOR))]) for row in rows]
    of_models = [set(each) for row, each in parts if row["kind"] == "model"] or [set()]
    particular = set.union(*of_models) - set.intersection(*of_models)
    owners: dict[str, dict[str, None]] = {}
    for row, each in parts:
        for part in each:
            names = owners.setdefault(part, {})
            if part in particular and row["kind"] == "model":
                names[row["model"] + (f" in {row['group']}" if row["group"] else "")] = None
    shared = [part for part, names in owners.items() if not names]
    own = [f"{', '.join(names)}: {part}" for part, names in owners.items() if names]
    return [SEPARATOR.join([f"unit={rows[0]['unit']}", *shared]), *own]
