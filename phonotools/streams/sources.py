"""From a path or a pipe to blocks of text."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from typing import IO, Any

import numpy as np
import webencodings

from phonotools.messages import DataError, UsageError, note
from phonotools.streams.endings import FilePath, endings

BLOCK_BYTES = 1 << 19
MAX_LINE = 1 << 22

_OPENERS: dict[str, Callable[..., Any]]
_OPENERS = {"": open, ".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}

Block = tuple[int, bytes]  # the number of its first line, and the lines


class Source:
    """The bytes of a file, decompressed, with a look at both ends of what has been read."""

    closed = False  # pyarrow asks

    def __init__(self, path: FilePath) -> None:
        self.name = "<stdin>" if path == "-" else os.fspath(path)
        self._unread = self.tail = b""
        self._ended = False  # a terminal would wait for a second Ctrl-D
        if path == "-" and sys.stdin.isatty():
            note("reading from the terminal; end with Ctrl-D, or see --help")
        try:
            self._file: IO[bytes] = (
                sys.stdin.buffer if path == "-" else _OPENERS[endings(path)[1]](path, "rb")
            )
        except OSError as error:
            raise DataError(f"{error.strerror}; check the path", self.name) from None
        self.head = self._unread = self.read(8)

    def read(self, size: int) -> bytes:
        data, self._unread = self._unread[:size], self._unread[size:]
        try:
            data += b"" if self._ended else self._file.read(size - len(data))
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            raise DataError(f"cannot be read ({error}); get a whole copy", self.name) from None
        self._ended |= len(data) < size
        self.tail = (self.tail + data[-8:])[-8:]
        return data

    def whole(self) -> IO[bytes]:
        """All the bytes, for a format that is read from its end. Nothing may have been read."""
        if not endings(self.name)[1] and self._file.seekable() and self._file.tell() <= 8:
            self._file.seek(0)
            return self._file
        return io.BytesIO(b"".join(iter(lambda: self.read(BLOCK_BYTES), b"")))

    def __del__(self) -> None:
        if self.name != "<stdin>" and hasattr(self, "_file"):
            self._file.close()


def text_blocks(source: Source, encoding: str | None = None) -> Iterator[Block]:
    """Blocks of whole lines in UTF-8, each line ending in LF."""
    decoder = io.IncrementalNewlineDecoder(_decoder(encoding or "utf-8"), translate=True)
    line, partial, done = 1, b"", False
    while not done:
        data = source.read(BLOCK_BYTES)
        done = len(data) < BLOCK_BYTES
        try:
            text = partial + decoder.decode(data, final=done).encode()
        except UnicodeError as error:
            raise _undecodable(error, source.name, line) from None
        if b"\0" in text:
            message = "holds binary data; save it as TSV or CSV text, or give its --encoding"
            raise DataError(message, source.name, line + text.count(b"\n", 0, text.index(b"\0")))
        if done and text and not text.endswith(b"\n"):
            text += b"\n"
        end = text.rfind(b"\n") + 1
        block, partial = text[:end], text[end:]
        lines = int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
        if len(partial) > MAX_LINE:
            message = f"a line is over {MAX_LINE:,} bytes long; put one entry on each line"
            raise DataError(message, source.name, line + lines)
        if block:
            yield line, block
            line += lines


def _decoder(encoding: str) -> Any:
    """A decoder for this encoding, unless a byte order mark names another."""
    try:
        "".encode(encoding)
    except LookupError:
        raise UsageError(f"unknown --encoding '{encoding}'; try cp1252 or mac-roman") from None
    fallback = webencodings.Encoding(encoding, codecs.lookup(encoding))
    return webencodings.IncrementalDecoder(fallback, errors="strict")


def _undecodable(error: UnicodeError, source: str, line: int) -> DataError:
    if isinstance(error, UnicodeDecodeError):
        line += len((error.object[: error.start] + b".").splitlines()) - 1
    return DataError(
        f"not {getattr(error, 'encoding', 'valid')} text; unpack it or save it as TSV in UTF-8, "
        "or, for the main input, name its --encoding (such as cp1252)",
        source,
        line,
    )
