"""The rows of an evaluation, with what a picture needs to place each one."""

import re
from collections.abc import Iterable
from typing import Any

import pyarrow as pa

Row = dict[str, Any]

_BLANK = dict.fromkeys(("low", "high", "n")) | dict.fromkeys(("group", "unit", "settings"), "")
_POINT = re.compile(r"(.+)-(theta|words)-([0-9]+\.?[0-9]*)")


def placed_rows(results: pa.Table) -> list[Row]:
    """Each row with its `series` and, if it is a point on a curve, its `x` on an `axis`."""
    rows = [_BLANK | {"kind": "model"} | row for row in results.to_pylist()]
    for row in rows:
        series, axis, x = row["model"], "words", row.get("size")
        if x is None and (match := _POINT.fullmatch(row["model"])):
            series, axis, x = match[1], match[2], float(match[3])
        row.update(series=series, axis=axis, x=None if row["kind"] == "difference" else x)
    return rows


def values_of(column: str, rows: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(row[column] for row in rows))
