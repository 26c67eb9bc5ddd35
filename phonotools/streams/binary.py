"""Tables that are not text: Arrow, Parquet and workbooks, each through its library."""

import datetime
import io
import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any, BinaryIO

import pyarrow as pa

from phonotools.messages import DataError, note
from phonotools.streams.cells import Rows
from phonotools.streams.columns import is_numeric, texts
from phonotools.streams.sources import Source
from phonotools.streams.stream import BATCH_ROWS, END_MARK, Batch, Stream, slices

# How each kind of file begins.
ARROW_STREAM = b"\xff\xff\xff\xff"
ARROW_FILE = b"ARROW1\0\0"
PARQUET = b"PAR1\x15"
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

_OTHERS_METADATA = ("pandas", "PANDAS_ATTRS", "r", "ARROW:schema")
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 1 << 20, 1 << 14, 32_767


def read_columnar(source: Source) -> Stream:
    """An Arrow stream, an Arrow (Feather) file or a Parquet file."""
    metadata: dict[str, str] = {}

    def batches() -> Iterator[Batch]:
        line = 1
        try:
            schema, parts = _open_columnar(source)
            for key, value in (schema.metadata or {}).items():
                if key.decode() not in _OTHERS_METADATA:
                    metadata[key.decode()] = value.decode(errors="replace")
            for part in filter(len, parts):
                part.validate(full=True)
                yield from slices(pa.Table.from_batches([part]), source.name, line)
                line += len(part)
            if line == 1:
                yield from slices(schema.empty_table(), source.name)
        except (pa.ArrowException, OSError, UnicodeError, MemoryError, OverflowError):
            kind = "Parquet file" if source.head.startswith(PARQUET) else "Arrow stream"
            message = f"the {kind} is cut short or damaged; check the command that wrote it"
            raise DataError(message, source.name) from None

    return replace(Stream.of_batches(batches()), metadata=metadata)


def _open_columnar(source: Source) -> tuple[pa.Schema, Iterator[pa.RecordBatch]]:
    if source.head.startswith(PARQUET):
        from pyarrow import parquet

        file = parquet.ParquetFile(source.whole())
        return file.schema_arrow, file.iter_batches(BATCH_ROWS, use_threads=False)
    if source.head == ARROW_FILE:
        file = pa.ipc.open_file(source.whole(), options=pa.ipc.IpcReadOptions(use_threads=False))
        return file.schema, map(file.get_batch, range(file.num_record_batches))
    reader = pa.ipc.open_stream(source)

    def checked() -> Iterator[pa.RecordBatch]:
        yield from reader
        if source.tail != ARROW_STREAM + bytes(4):  # Arrow takes a cut between batches for the end
            raise pa.ArrowInvalid
        if source.read(1):
            message = "there is more after the Arrow stream's end; join tables as TSV, not as Arrow"
            raise DataError(message, source.name)

    return reader.schema, checked()


def read_workbook(source: Source) -> Iterator[Rows]:
    """The cells of the first visible sheet that has any, as text."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(source.whole())
        names = [
            each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible
        ]
        visible = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        sheets = [sheet for sheet in visible if sheet.start]
    except CalamineError:
        message = "holds binary data that is no workbook; unpack it, or save it as TSV"
        raise DataError(message, source.name) from None
    if len(sheets) > 1:
        note(f"{source.name}: read only the first sheet, '{sheets[0].name}'")
    if sheets:
        rows = [list(map(_cell_text, row)) for row in sheets[0].to_python()]
        top, _ = sheets[0].start or (0, 0)
        yield Rows.of_lists(rows, range(top + 1, top + 1 + len(rows)))


def _cell_text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def write_arrow(stream: Stream, file: BinaryIO, *, as_file: bool) -> None:
    """Arrow's stream format, which pipes need, or its file format, which data frames do."""
    schema = stream.first.table.schema.with_metadata(stream.metadata)
    writer = (pa.ipc.new_file if as_file else pa.ipc.new_stream)(file, schema)
    for batch in stream:
        writer.write_table(batch.table)
    writer.close()


def write_parquet(stream: Stream, file: BinaryIO) -> None:
    from pyarrow import parquet

    parquet.write_table(stream.collect().table.replace_schema_metadata(stream.metadata), file)


def write_workbook(stream: Stream, file: BinaryIO) -> None:
    """One sheet, laid out as the TSV is. Text stays text, and so never becomes a formula."""
    from xlsxwriter import Workbook

    above = [[f"##{key}", value] for key, value in stream.metadata.items()] + [stream.names]
    below = [[END_MARK]] if stream.metadata else []
    batches, height = [], len(above) + len(below)
    for batch in stream:
        batches.append(batch)
        height += len(batch.table)
        if height > _SHEET_ROWS or len(stream.names) > _SHEET_COLUMNS:
            size = f"{_SHEET_ROWS:,} rows of {_SHEET_COLUMNS:,} cells"
            raise DataError(f"a workbook holds at most {size}; write .tsv or .parquet")
    body = (row for each in batches for row in zip(*map(_cells, each.table.columns), strict=True))
    data = io.BytesIO()
    with Workbook(data, {"constant_memory": True}) as book:
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # the same bytes each time
        sheet = book.add_worksheet()
        for down, row in enumerate(chain(above, body, below)):
            for across, cell in enumerate(row):
                if isinstance(cell, int | float) and math.isfinite(cell) and abs(cell) < 1e15:
                    sheet.write_number(down, across, cell)
                elif cell and sheet.write_string(down, across, str(cell)):
                    limit = f"a workbook's cell holds at most {_CELL_CHARACTERS:,} characters"
                    raise DataError(f"{limit}; write .tsv or .parquet")
    file.write(data.getbuffer())


def _cells(column: pa.ChunkedArray) -> list[Any]:
    return list((column if is_numeric(column) else texts(column)).to_pylist())
