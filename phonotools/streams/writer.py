"""Writing tables as TSV or Arrow, so that a failure cannot pass for a result."""

import os
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.messages import DataError, check_choice, warn
from phonotools.streams.arrays import string_bytes
from phonotools.streams.cells import FAILURE_MARK
from phonotools.streams.columns import texts
from phonotools.streams.reader import ARROW_START, END_MARK
from phonotools.streams.sources import FilePath
from phonotools.streams.stream import Stream

FORMATS = ("tsv", "arrow")
_FAILURE = f"{FAILURE_MARK}this table is incomplete, as the command that wrote it failed\n".encode()
_BREAKS = {"\t": r"\t", "\n": r"\n", "\r": r"\r"}


@contextmanager
def open_output(path: FilePath | None) -> Iterator[BinaryIO]:
    """Stdout, or a file that is replaced only once all has been written."""
    if path is None or path == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    try:
        if Path(path).exists() and not Path(path).is_file():  # a device or a pipe
            with Path(path).open("wb") as file:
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


def write_table(table: Stream | pa.Table, path: FilePath | None = None, to: str = "tsv") -> None:
    """Write a table to a file or stdout. If it fails part way, end with a mark that is refused."""
    check_choice("--to", to, FORMATS)
    stream = table if isinstance(table, Stream) else Stream.of_table(table)
    with open_output(path) as file:
        try:
            (_write_tsv if to == "tsv" else _write_arrow)(stream, file)
        except BaseException:
            # In Arrow the mark is framed as a message, which no reader can parse.
            frame = b"" if to == "tsv" else ARROW_START + struct.pack("<i", len(_FAILURE))
            with suppress(OSError):
                file.write(frame + _FAILURE)
                file.flush()
            raise


def _write_arrow(stream: Stream, file: BinaryIO) -> None:
    writer = pa.ipc.new_stream(file, stream.first.table.schema.with_metadata(stream.metadata))
    for batch in stream:
        writer.write_table(batch.table)
    writer.close()


def _write_tsv(stream: Stream, file: BinaryIO) -> None:
    file.write("".join(f"##{key}\t{value}\n" for key, value in stream.metadata.items()).encode())
    names = [name.translate(str.maketrans(_BREAKS)) for name in stream.names]
    file.write(("\t".join(names) + "\n").encode())
    escaped = False
    for batch in stream:
        with batch.locating():
            columns = [texts(column) for column in batch.table.columns]
        data = _lines(columns)
        if np.count_nonzero(data <= ord("\r")) > len(batch.table) * len(columns):
            for char, escape in _BREAKS.items():
                columns = [pc.replace_substring(column, char, escape) for column in columns]
            data, escaped = _lines(columns), True
        file.write(data.data)
    if escaped:
        warn(r"tabs and line breaks inside cells are written as \t and \n; --to arrow keeps them")
    if stream.metadata:
        file.write(f"{END_MARK}\n".encode())


def _lines(columns: list[pa.Array]) -> "np.typing.NDArray[np.uint8]":
    """The rows as text: each is joined with one tab too many, which becomes its line end."""
    data, offsets = string_bytes(pc.binary_join_element_wise(*columns, "", "\t"))
    data = data.copy()
    data[offsets[1:] - 1] = ord("\n")
    return data
