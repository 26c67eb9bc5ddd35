"""Reading a feature table in the shapes that people keep it."""

import re
from collections import Counter, defaultdict

import numpy as np

from phonotools.messages import DataError, blaming, listing, note, shorten, warn
from phonotools.phonology.corpus import check_inventory_size
from phonotools.phonology.features import arpabet, ipa
from phonotools.phonology.features.table import SIGNS, Features
from phonotools.phonology.segments import split_segments
from phonotools.streams.cells import read_rows
from phonotools.streams.sources import FilePath, Source

# A bare 1 is left out: beside it, 0 may be either minus or unspecified.
_VALUES = SIGNS | {"": 0, "–": -1}
_SIGNED_NUMBERS = {"1": 1, "+1": 1, "-1": -1, "−1": -1}


def read_features(path: FilePath, encoding: str | None = None) -> Features:
    """Read a table of +, - and 0, with the segments in its rows or in its columns."""
    source = Source(path)
    with blaming(source.name):
        rows: list[tuple[int, list[str]]] = []
        for block in read_rows(source, None, encoding):
            block = block.without_blanks()
            rows += zip(block.lines.tolist(), block.to_lists(), strict=True)
            check_inventory_size(max(len(rows), int(block.filled.max(initial=0))) - 1)
        return _features(rows, source.name)


def _features(rows: list[tuple[int, list[str]]], source: str) -> Features:
    while rows and sum(bool(cell.strip()) for cell in rows[0][1]) < 2 and rows[0][1][0].strip():
        note(f"{source}: skipped the title '{shorten(rows.pop(0)[1][0])}'")
    if len(rows) < 2:
        raise DataError("not a feature table; give a header row, then a row of +, - or 0 a segment")
    (header_line, header), *body = rows
    if all(cell.strip() in _VALUES for cell in header[1:]):
        raise DataError("the first row holds values; add a row that names them", line=header_line)
    if header[0].strip() and all(len(cells) == len(header) + 1 for _, cells in body):
        header = ["", *header]  # R writes no corner cell
    while not header[-1].strip():
        header.pop()
    across = [" ".join(split_segments(cell)) for cell in header[1:]]
    down = [" ".join(split_segments(cells[0])) for _, cells in body]
    signed = any(cell.strip() in ("-1", "−1") for _, cells in body for cell in cells[1:])
    signs = _VALUES | _SIGNED_NUMBERS if signed else _VALUES
    values = np.array([_values(row[1:], signs, len(across), line) for line, row in body], np.int8)
    if _segment_likeness(across) > _segment_likeness(down):
        note(f"{source}: the segments are in columns")
        across, down, values = down, across, values.T
    names = [re.sub(r"[\s,\[\]]+", "_", name.strip("[]")) for name in across]
    for kind, labels in (("feature", names), ("segment", down)):
        if "" in labels:
            raise DataError(f"a {kind} has values but no name; name it")
        if repeated := [label for label, count in Counter(labels).items() if count > 1]:
            raise DataError(f"the {kind} {listing(repeated)} stands twice; keep one")
    if spaced := [segment for segment in down if " " in segment]:
        raise DataError(f"the segment '{shorten(spaced[0])}' holds a space; remove it")
    alike = defaultdict(list)
    for segment, row in zip(down, values, strict=True):
        alike[row.tobytes()].append(segment)
    if twins := [" = ".join(group) for group in alike.values() if len(group) > 1]:
        warn(f"{source}: no feature tells apart {listing(twins, 10, ', ')}")
    return Features(tuple(down), tuple(names), values, source)


def _values(cells: list[str], signs: dict[str, int], width: int, line: int) -> list[int]:
    cells = [cell.strip() for cell in cells]
    if len(cells) < width or any(cells[width:]):
        raise DataError(f"this row has {len(cells)} values, not {width}; mend it", line=line)
    if strange := [cell for cell in cells if cell not in signs]:
        raise DataError(f"'{shorten(strange[0])}' is no feature value; write +, - or 0", line=line)
    return [signs[cell] for cell in cells[:width]]


def _segment_likeness(labels: list[str]) -> float:
    """Segments are short or in a chart; the names of features are seldom either."""
    return sum(
        len(label) <= 2 or bool(ipa.features_of(label) or arpabet.features_of(label))
        for label in labels
    ) / len(labels)
