"""Reading a feature table in the shapes that people keep it."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phonotools.messages import DataError, blaming, listing, note, shorten, warn
from phonotools.phonology.features import arpabet, ipa
from phonotools.phonology.features.table import LARGEST_INVENTORY, SIGNS, Features
from phonotools.phonology.segments import split_segments
from phonotools.streams.arrays import Ints
from phonotools.streams.endings import FilePath
from phonotools.streams.reader import open_rows
from phonotools.streams.sources import Source

# A bare 1 is left out: beside it, 0 may be either minus or unspecified.
_VALUES = SIGNS | {"": 0, "–": -1}
_SIGNED_NUMBERS = {"1": 1, "+1": 1, "-1": -1, "−1": -1}
_CONTOUR = re.compile(r"[-+0](,[-+0])+")  # PHOIBLE's value for each phase of a segment
_SEGMENT_HEADINGS = ("segment", "phoneme", "ipa")
MAX_ROWS, MAX_CELLS = 200_000, 10_000_000  # PHOIBLE's list of all its inventories has half that


def read_features(path: FilePath, encoding: str | None = None) -> Features:
    """Read a table of +, - and 0, with the segments in its rows or in its columns."""
    source = Source(path)
    with blaming(source.name):
        rows: list[tuple[int, list[str]]] = []
        for block in open_rows(source, None, encoding):
            block = block.without_blanks()
            rows += zip(block.lines.tolist(), block.to_lists(), strict=True)
            if len(rows) * len(rows[0][1] if rows else ()) > MAX_CELLS or len(rows) > MAX_ROWS:
                raise DataError("this is too large for a feature table; check the file's name")
        features = _features(_grid(rows, source.name), source.name)
    if len(features.segments) <= LARGEST_INVENTORY and (twins := features.twins()):
        warn(f"{source.name}: no feature tells apart {listing(map(' = '.join, twins), 10, ', ')}")
    return features


class _Grid(NamedTuple):
    """The cells, header included, and the line of each; those that a short row lacks are None."""

    cells: NDArray[np.object_]
    lines: Ints


def _grid(rows: list[tuple[int, list[str]]], source: str) -> _Grid:
    """The cells below any title, turned so that each segment has a row."""
    while rows and sum(bool(cell.strip()) for cell in rows[0][1]) < 2 and rows[0][1][0].strip():
        note(f"{source}: skipped the title '{shorten(rows.pop(0)[1][0])}'")
    if len(rows) < 2:
        raise DataError("not a feature table; give a header row, then a row of +, - or 0 a segment")
    (header_line, header), *body = rows
    if all(cell.strip() in _VALUES for cell in header[1:]):
        raise DataError("the first row holds values; add a row that names them", line=header_line)
    if header[0].strip() and all(len(cells) == len(header) + 1 for _, cells in body):
        header = ["", *header]  # R writes no corner cell
    is_reordered = all(cells[0].strip() in _VALUES for _, cells in body)  # the corner may be last
    while not header[-1].strip() and not (is_reordered and header.count("") == 1):
        header.pop()
    width = len(header)
    cells = np.full((len(rows), width), None, object)
    for row, (line, given) in zip(cells, [(header_line, header), *body], strict=True):
        if any(map(str.strip, given[width:])):
            raise DataError(
                f"this row has {len(given) - 1} values, not {width - 1}; mend it", line=line
            )
        row[: len(given)] = [cell.strip() for cell in given[:width]]
    lines = np.broadcast_to(np.array([[line] for line, _ in rows]), cells.shape)
    is_named = any(each.casefold() in _SEGMENT_HEADINGS for each in cells[0, 1:])
    if not is_named and _segment_likeness(cells[0, 1:]) > _segment_likeness(cells[1:100, 0]):
        note(f"{source}: the segments are in columns")
        return _Grid(cells.T, lines.T)
    return _Grid(cells, lines)


def _features(grid: _Grid, source: str) -> Features:
    header, body = grid.cells[0], grid.cells[1:]
    labels = _segment_column(header, body)
    others = [i for i in range(len(header)) if i != labels]
    columns = [i for i in others if not _is_notes(body[:, i])] or others
    if notes := [header[i] for i in others if i not in columns]:
        note(f"{source}: left out {listing(notes, 12, ', ')}, as no features")
    names = [re.sub(r"[\s,\[\]]+", "_", _label(header[i]).strip("[]")) for i in columns]
    if "" in names or "" in body[:, labels]:
        raise DataError(
            f"a {'feature' if '' in names else 'segment'} has values but no name; name it"
        )
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise DataError(f"the feature {listing(repeated)} stands twice; keep one")
    cells = body[:, columns]
    signed = {"-1", "−1"}.intersection(cells.flat)
    signs = _VALUES | _SIGNED_NUMBERS if signed else _VALUES
    syllabic = next((i for i, name in enumerate(names) if name.lower().startswith("syl")), 0)
    rows: dict[str, list[int]] = {}
    # A table of many languages lists a segment once for each.
    firsts = {
        (label, *row): at
        for at, (label, row) in enumerate(zip(body[:, labels], cells, strict=True))
    }
    for (label, *row), at in firsts.items():
        segment, values = _label(label), _values(row, signs, syllabic, grid.lines[at + 1, columns])
        if " " in segment:
            raise DataError(f"the segment '{shorten(segment)}' holds a space; remove it")
        if rows.setdefault(segment, values) != values:
            raise DataError(f"the segment {segment} stands twice; keep one")
    return Features(tuple(rows), tuple(names), np.array(list(rows.values()), np.int8), source)


def _segment_column(header: NDArray[np.object_], body: NDArray[np.object_]) -> int:
    """The one so headed, or the first; if that holds values, the one most like segments."""
    for index, heading in enumerate(header):
        if heading.casefold() in _SEGMENT_HEADINGS:
            return index
    texts = [i for i, column in enumerate(body.T) if _is_notes(column) and None not in column]
    if _is_notes(body[:, 0]) or not texts:
        return 0
    return max(texts, key=lambda i: len(set(body[:, i])) * _segment_likeness(body[:, i]))


def _label(cell: str) -> str:
    return " ".join(split_segments(cell))


def _is_notes(column: NDArray[np.object_]) -> bool:
    """Whether most of a column's filled cells are text, such as examples or a language's name."""
    filled = Counter(filter(None, column))
    signs = _VALUES | _SIGNED_NUMBERS
    texts = (cell for cell in filled if cell not in signs and not _CONTOUR.fullmatch(cell))
    return 2 * sum(filled[cell] for cell in texts) > filled.total()


def _values(
    cells: list[str | None], signs: dict[str, int], syllabic: int, lines: Ints
) -> list[int]:
    """A row's values. Of a contour, a vowel has its nucleus's, and a consonant its release's."""
    if None in cells:
        given = cells.index(None)
        raise DataError(
            f"this row has {given} values, not {len(cells)}; mend it", line=int(lines[given])
        )
    phases = str(cells[syllabic]).split(",")
    main = phases.index("+") if "+" in phases else -1
    values = []
    for cell, line in zip(map(str, cells), lines, strict=True):
        if cell not in signs and _CONTOUR.fullmatch(cell):
            cell = cell.split(",")[min(main, cell.count(","))]
        if cell not in signs:
            message = f"'{shorten(cell)}' is no feature value; write +, - or 0"
            raise DataError(message, line=int(line))
        values.append(signs[cell])
    return values


def _segment_likeness(labels: NDArray[np.object_]) -> float:
    """Segments are short or in a chart; the names of features are seldom either."""
    return sum(
        len(label) <= 2 or bool(ipa.features_of(label) or arpabet.features_of(label))
        for label in labels
    ) / len(labels)
