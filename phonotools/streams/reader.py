"""The one reader: any table, as text or Arrow, from a path or a pipe."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.messages import DataError, note, plural, shorten
from phonotools.streams.arrays import Ints
from phonotools.streams.cells import FIRST_ROWS, Rows, read_rows
from phonotools.streams.columns import texts
from phonotools.streams.header import MAX_TITLE_ROWS, find_header
from phonotools.streams.sources import FilePath, Source
from phonotools.streams.stream import Batch, Stream, slices

ARROW_START = b"\xff\xff\xff\xff"
ARROW_END = ARROW_START + bytes(4)
ARROW_FILE = b"ARROW1\0\0"
END_MARK = "##end"

# What library functions accept: a path, a list, a table, a stream, or a function that opens one.
Tabular: TypeAlias = FilePath | Iterable[str] | pa.Table | Stream | Callable[..., Stream]


@dataclass(frozen=True)
class Dialect:
    """What the user says about a table; whatever is None is decided from its first rows."""

    sep: str | None = None
    header: bool | None = None
    encoding: str | None = None
    segmented: bool = False


def as_stream(
    table: Tabular, *columns: object, sep: str | None = None, segmented: bool = False
) -> Stream:
    """Any tabular input as a stream. `columns` are those that the caller will ask for."""
    if isinstance(table, Stream):
        return table
    if callable(table):
        return table(*columns)
    if isinstance(table, str | os.PathLike):
        return read_table(table, Dialect(sep, segmented=segmented), *columns)
    try:
        if isinstance(table, dict) or hasattr(table, "columns"):  # Arrow, pandas, polars
            return Stream.of_table(pa.table(table).replace_schema_metadata())
        return Stream.of_table(pa.table({"form": texts(pa.array(table))}), "<words>")
    except (pa.ArrowException, TypeError, UnicodeError) as error:
        raise DataError(f"not a path, a table or a list of words ({error}); convert it") from None


def read_table(path: FilePath, dialect: Dialect, *columns: object) -> Stream:
    """Open a table; `-` is stdin. A row that holds the name of one of `columns` is a header."""
    source = Source(path)
    if source.head.startswith((ARROW_START, ARROW_FILE)):
        stream = _read_arrow(source)
    else:
        stream = _read_text(source, dialect, [name for name in columns if isinstance(name, str)])
    return replace(stream, segmented=dialect.segmented)


def _read_arrow(source: Source) -> Stream:
    metadata: dict[str, str] = {}

    def batches() -> Iterator[Batch]:
        line = 1
        try:
            if source.head == ARROW_FILE:  # the file format wraps a stream
                source.read(len(ARROW_FILE))
            reader = pa.ipc.open_stream(source)
            schema = pa.schema(zip(reader.schema.names, reader.schema.types, strict=True))
            for key, value in (reader.schema.metadata or {}).items():
                metadata[key.decode()] = value.decode(errors="replace")
            for records in reader:
                records.validate(full=True)
                table = pa.Table.from_arrays(records.columns, schema=schema)
                if len(table):
                    yield from slices(table, source.name, line)
                line += len(table)
            whole = source.tail == ARROW_END
        except (pa.ArrowException, OSError, UnicodeError, MemoryError, OverflowError):
            whole = False
        if not whole:
            raise DataError(
                "the Arrow stream is cut short or damaged; check the command that wrote it",
                source.name,
            )
        if source.head != ARROW_FILE and source.read(1):
            message = "there is more after the Arrow stream's end; join tables as TSV, not as Arrow"
            raise DataError(message, source.name)
        if line == 1:
            yield from slices(schema.empty_table(), source.name)

    return replace(Stream.of_batches(batches()), metadata=metadata)


def _read_text(source: Source, dialect: Dialect, names: list[str]) -> Stream:
    blocks = _without_blank_rows(read_rows(source, dialect.sep, dialect.encoding))
    rows, filled = next(blocks, (None, np.zeros(0, int)))
    if rows is None:
        raise DataError("the input is empty; check the file or the command before", source.name)
    firsts = rows[:MAX_TITLE_ROWS].column(0).to_pylist()
    if "##version" in firsts[1:] and not firsts[0].startswith("##"):
        note(f"{source.name}: skipped the title '{shorten(firsts[0])}'")
        top = firsts.index("##version")
        rows, filled = rows[top:], filled[top:]
    metadata: dict[str, str] = {}
    while (start := _take_metadata(rows, metadata, source.name)) == len(rows):
        rows, filled = next(blocks, (None, filled))
        if rows is None:
            raise _cut_short(source.name)
    head = rows[start : start + FIRST_ROWS].to_lists()
    with Batch(pa.table({}), rows.lines[start:], source.name).locating():
        hints = {"quoted": rows.quoted, "segmented": dialect.segmented}
        at = 0 if metadata else find_header(head, dialect.header, [*names, "factor"], **hints)
    if at:
        note(f"{source.name}: skipped {plural(at, 'title row')}: '{shorten(head[0][0])}'")
    start += at or 0
    if at is not None and rows.quoted and _has_row_names(head[at], head[at + 1 :]):
        note(f"{source.name}: the first column, which has no heading, holds row names")
        head[at].insert(0, "")
    # The top row sets the width; its trailing blank cells count only above filled ones.
    width = min(len(head[at or 0]), int(filled[start:].max()))
    titles = ["form"] if at is None else [cell.strip() for cell in head[at]]
    titles = [title or f"col{i}" for i, title in enumerate((titles + [""] * width)[:width], 1)]
    start += at is not None
    blocks = chain([(rows[start:], filled[start:])], blocks)
    if "version" in metadata:
        blocks = _until_end_mark(blocks, source.name)
    batches = (_rectangle(*block, titles, source.name) for block in blocks)
    return replace(Stream.of_batches(batches), metadata=metadata)


def _has_row_names(header: list[str], below: list[list[str]]) -> bool:
    """R's write.table numbers the rows, but writes no cell above the numbers."""
    return bool(below) and all(len(row) == len(header) + 1 and row[0].isdecimal() for row in below)


def _without_blank_rows(blocks: Iterable[Rows]) -> Iterator[tuple[Rows, Ints]]:
    for rows in blocks:
        filled = rows.filled_widths()
        if not filled.all():
            rows, filled = rows[np.flatnonzero(filled)], filled[filled > 0]
        if len(rows):
            yield rows, filled


def _take_metadata(rows: Rows, metadata: dict[str, str], source: str) -> int:
    """Add the leading `##key<TAB>value` lines to `metadata`, and say how many there are."""
    for index in range(len(rows)):
        key, *values = rows[index : index + 1].to_lists()[0]
        if not re.match(r"##[A-Za-z]", key) or not (values or metadata or key.islower()):
            return index
        if key[2:].strip() in metadata:
            raise DataError(f"{key} is given twice; delete one", source, int(rows.lines[index]))
        metadata[key[2:].strip()] = " ".join(values).strip()
    return len(rows)


def _until_end_mark(
    blocks: Iterator[tuple[Rows, Ints]], source: str
) -> Iterator[tuple[Rows, Ints]]:
    """The rows above `##end`. They are held back until it is seen, as it vouches for them."""
    held: list[tuple[Rows, Ints]] = []
    for rows, filled in blocks:
        end = pc.index(pc.utf8_trim_whitespace(rows.column(0)), END_MARK).as_py()
        if end >= 0:
            if end + 1 < len(rows) or next(blocks, None):
                message = f"there are rows after {END_MARK}; move them above it"
                raise DataError(message, source, int(rows.lines[end]))
            return iter([*held, (rows[:end], filled[:end])])
        held.append((rows, filled))
    raise _cut_short(source)


def _cut_short(source: str) -> DataError:
    return DataError(f"the grammar is cut short (no {END_MARK}); learn or copy it again", source)


def _rectangle(rows: Rows, filled: Ints, titles: list[str], source: str) -> Batch:
    width = len(titles)
    for index in np.flatnonzero((rows.widths < width) | (filled > width))[:1]:
        raise DataError(
            f"this row has {plural(int(rows.widths[index]), 'cell')} but the table has {width}; "
            "mend the row, or name the separator with --sep",
            source,
            int(rows.lines[index]),
        )
    table = pa.Table.from_arrays([rows.column(i) for i in range(width)], titles)
    return Batch(table, rows.lines, source)
