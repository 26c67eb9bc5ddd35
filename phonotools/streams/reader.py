"""The one reader: any table, as text or not, from a path or a pipe."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from phonotools.messages import DataError, note, plural, shorten
from phonotools.streams.binary import (
    ARROW_FILE,
    ARROW_STREAM,
    PARQUET,
    WORKBOOKS,
    read_columnar,
    read_workbook,
)
from phonotools.streams.cells import FIRST_ROWS, Rows, read_rows
from phonotools.streams.endings import FilePath
from phonotools.streams.sources import Source
from phonotools.streams.stream import END_MARK, Batch, Stream

MAX_TITLE_ROWS = 10

# What library functions accept: a path, a list, a table, a stream, or a function that opens one.
Tabular: TypeAlias = FilePath | Iterable[str] | pa.Table | Stream | Callable[..., Stream]
# Given a table's first rows, and whether they were quoted: the index of its header, if any.
HeaderRule = Callable[[list[list[str]], bool], int | None]


def read_table(
    path: FilePath,
    find_header: HeaderRule,
    first_column: str,
    sep: str | None = None,
    encoding: str | None = None,
) -> Stream:
    """Open a table; `-` is stdin. With no header, its columns are `first_column`, col2, col3…"""
    source = Source(path)
    if source.head.startswith((ARROW_STREAM, ARROW_FILE, PARQUET)):
        return read_columnar(source)
    rows = open_rows(source, sep, encoding, first_column)
    return _read_text(rows, source.name, find_header, first_column)


def open_rows(
    source: Source, sep: str | None, encoding: str | None, lone_heading: str | None = None
) -> Iterator[Rows]:
    """The cells of a workbook or of text, in rows of any widths."""
    if source.head.startswith(WORKBOOKS):
        return read_workbook(source)
    return read_rows(source, sep, encoding, lone_heading)


def _read_text(
    text: Iterable[Rows], source: str, find_header: HeaderRule, first_column: str
) -> Stream:
    blocks = filter(len, (rows.without_blanks() for rows in text))
    metadata, rows = _take_metadata(blocks, source)
    head = rows[:FIRST_ROWS].to_lists()
    with Batch(pa.table({}), rows.lines, source).locating():
        at = 0 if metadata else find_header(head, rows.quoted)
    if at:
        note(f"{source}: skipped {plural(at, 'title row')}: '{shorten(head[0][0])}'")
        head, rows = head[at:], rows[at:]
    if at is not None and _has_row_names(head[0], head[1:]):
        note(f"{source}: the first column, which has no heading, holds row names")
        head[0].insert(0, "")
    # The top row sets the width; its trailing blank cells count only above filled ones.
    width = min(len(head[0]), int(rows.filled.max()))
    titles = [first_column] if at is None else [cell.strip() for cell in head[0]]
    titles = [title or f"col{i}" for i, title in enumerate((titles + [""] * width)[:width], 1)]
    body: Iterator[Rows] = chain([rows if at is None else rows[1:]], blocks)
    if "version" in metadata:
        body = _until_end_mark(body, source)
    batches = (_rectangle(rows, titles, source) for rows in body)
    return replace(Stream.of_batches(batches), metadata=metadata)


def _has_row_names(header: list[str], below: list[list[str]]) -> bool:
    """R's write.table numbers the rows, but writes no cell above the numbers."""
    is_wider = any(row[-1].strip() for row in below)
    return is_wider and all(len(row) == len(header) + 1 and row[0].isdecimal() for row in below)


def _take_metadata(blocks: Iterator[Rows], source: str) -> tuple[dict[str, str], Rows]:
    """The leading `##key<TAB>value` lines, and the first block of rows below them."""
    metadata: dict[str, str] = {}
    for rows in blocks:
        firsts = rows[:MAX_TITLE_ROWS].column(0).to_pylist()
        if not metadata and "##version" in firsts and not firsts[0].startswith("##"):
            note(f"{source}: skipped the title '{shorten(firsts[0])}'")
            rows = rows[firsts.index("##version") :]
        for index, line in enumerate(rows.lines.tolist()):
            key, *values = rows[index : index + 1].to_lists()[0]
            if not re.match(r"##[A-Za-z]", key) or not (values or metadata or key.islower()):
                return metadata, rows[index:]
            if key[2:].strip() in metadata:
                raise DataError(f"{key} is given twice; delete one", source, line)
            metadata[key[2:].strip()] = " ".join(values).strip()
    if metadata:
        raise _cut_short(source)
    raise DataError("the input is empty; check the file or the command before", source)


def _until_end_mark(blocks: Iterator[Rows], source: str) -> Iterator[Rows]:
    """The rows above `##end`. They are held back until it is seen, as it vouches for them."""
    held: list[Rows] = []
    for rows in blocks:
        end = pc.index(pc.utf8_trim_whitespace(rows.column(0)), END_MARK).as_py()
        if end >= 0:
            if end + 1 < len(rows) or next(blocks, None):
                message = f"there are rows after {END_MARK}; move them above it"
                raise DataError(message, source, int(rows.lines[end]))
            return iter([*held, rows[:end]])
        held.append(rows)
    raise _cut_short(source)


def _cut_short(source: str) -> DataError:
    return DataError(f"the file is cut short (no {END_MARK}); make or copy it again", source)


def _rectangle(rows: Rows, titles: list[str], source: str) -> Batch:
    width = len(titles)
    ragged = (rows.widths < width) | (rows.filled > width)
    if ragged.any():
        row = ragged.argmax()
        is_cut = rows.quoted and rows.widths[row] > width
        remedy = "put quotes around a cell that holds the separator" if is_cut else "mend the row"
        raise DataError(
            f"this row has {plural(int(rows.widths[row]), 'cell')} but the table has {width}; "
            f"{remedy}, or name the separator with --sep",
            source,
            int(rows.lines[row]),
        )
    table = pa.Table.from_arrays([rows.column(i) for i in range(width)], titles)
    return Batch(table, rows.lines, source)
