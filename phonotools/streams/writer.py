"""Writing tables, so that a failure cannot pass for a result."""

import bz2
import gzip
import lzma
import os
import re
import struct
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from phonotools.messages import DataError, warn
from phonotools.streams.arrays import string_bytes
from phonotools.streams.binary import ARROW_STREAM, write_arrow, write_parquet, write_workbook
from phonotools.streams.cells import FAILURE_MARK
from phonotools.streams.columns import texts
from phonotools.streams.endings import FilePath, chosen_format, endings
from phonotools.streams.stream import END_MARK, Stream

_FAILURE = f"{FAILURE_MARK}this table is incomplete, as the command that wrote it failed\n".encode()
_BREAKS = {"\t": r"\t", "\n": r"\n", "\r": r"\r"}
_DESCRIPTOR = r"/dev/std(out|err)|/(dev|proc/self)/fd/\d+"
_COMPRESSORS: dict[str, Callable[[BinaryIO], Any]] = {
    "": nullcontext,
    ".gz": lambda file: gzip.GzipFile("", "wb", 6, file, mtime=0),  # the same bytes each time
    ".bz2": lambda file: bz2.BZ2File(file, "wb"),
    ".xz": lambda file: lzma.LZMAFile(file, "wb"),  # noqa: SIM115
}


@contextmanager
def open_output(path: FilePath | None) -> Iterator[BinaryIO]:
    """Stdout, or a file, compressed as its name says, that is replaced only once it is whole."""
    with _open_plain(path) as file, _COMPRESSORS[endings(path)[1]](file) as packed:
        yield packed


@contextmanager
def _open_plain(path: FilePath | None) -> Iterator[BinaryIO]:
    if path is None or path == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    try:
        is_device = Path(path).exists() and not Path(path).is_file()
        if is_device or re.fullmatch(_DESCRIPTOR, os.fspath(path)):  # which the shell has opened
            with Path(path).open("ab") as file:
                yield file
            return
        target = Path(path).resolve()
        draft = target.with_name(f".{target.name[:100]}.{os.getpid()}.tmp")
        try:
            with draft.open("wb") as file:
                yield file
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise DataError(
            f"cannot be written ({error.strerror}); check the path", str(path)
        ) from None


def write_table(
    table: Stream | pa.Table, path: FilePath | None = None, to: str | None = None
) -> None:
    """Write a table to a file or stdout, in the format that `to` or the file's ending names.

    If it fails part way, it ends with a mark that the reader refuses.
    """
    to = chosen_format(path, to) or "tsv"
    stream = table if isinstance(table, Stream) else Stream.of_table(pa.table(table))
    with open_output(path) as file:
        try:
            if to == "arrow":
                write_arrow(stream, file, as_file=endings(path)[0] in (".arrow", ".feather"))
            elif to in ("tsv", "csv"):
                _write_text(stream, file, "\t" if to == "tsv" else ",")
            else:
                (write_parquet if to == "parquet" else write_workbook)(stream, file)
        except BaseException:
            # In Arrow the mark is framed as a message, which no reader can parse.
            frame = ARROW_STREAM + struct.pack("<i", len(_FAILURE)) if to == "arrow" else b""
            with suppress(OSError):
                file.write(frame + _FAILURE)
                file.flush()
            raise


def _write_text(stream: Stream, file: BinaryIO, separator: str) -> None:
    is_tsv = separator == "\t"
    # Quotes in the ## lines of TSV stay bare, which tells the reader that the others are too.
    is_bare = is_tsv and any('"' in key + value for key, value in stream.metadata.items())
    escaped = False

    def write(columns: list[pa.Array]) -> None:
        nonlocal escaped
        data = _lines(columns, separator)
        if is_tsv and np.count_nonzero(data <= ord("\r")) > len(columns[0]) * len(columns):
            for char, escape in _BREAKS.items():
                columns = [pc.replace_substring(column, char, escape) for column in columns]
            data, escaped = _lines(columns, separator), True
        if not is_tsv or (not is_bare and (data == ord('"')).any()):
            special = '"' if is_tsv else '[",;\t\n\r]'
            data = _lines([_quote(column, special) for column in columns], separator)
        file.write(data.data)

    if stream.metadata:
        write([pa.array(f"##{key}" for key in stream.metadata), pa.array(stream.metadata.values())])
    write([pa.array([name]) for name in stream.names])
    for batch in stream:
        with batch.locating():
            write([texts(column) for column in batch.table.columns])
    if escaped:
        warn(r"tabs and line breaks inside cells are written as \t and \n; --to csv keeps them")
    if stream.metadata:
        file.write(f"{END_MARK}\n".encode())


def _quote(cells: pa.Array, special: str) -> pa.Array:
    """Put quotes around the cells that match this pattern, and double those inside."""
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(cells, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(cells, special), quoted, cells)


def _lines(columns: list[pa.Array], separator: str) -> NDArray[np.uint8]:
    """The rows as text: each is joined with one separator too many, which becomes its line end."""
    data, offsets = string_bytes(pc.binary_join_element_wise(*columns, "", separator))
    data = data.copy()
    data[offsets[1:] - 1] = ord("\n")
    return data
