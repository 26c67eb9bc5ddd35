"""A table that arrives a batch at a time, so that filters run in bounded memory."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np
import pyarrow as pa

from phonotools.messages import DataError
from phonotools.streams.arrays import Ints, Mask, plain, to_numpy

BATCH_ROWS = 1 << 15
END_MARK = "##end"  # the last line of a file that has metadata


@dataclass(frozen=True)
class Batch:
    """Some rows, and the line of the source that each came from."""

    table: pa.Table
    lines: Ints
    source: str

    def filter(self, rows: Mask) -> "Batch":
        return Batch(self.table.filter(rows), self.lines[rows], self.source)

    def take(self, rows: Ints) -> "Batch":
        return Batch(self.table.take(rows), self.lines[rows], self.source)

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Give the file and line to any DataError raised about these rows."""
        try:
            yield
        except DataError as error:
            if error.source is None:
                error.source = self.source
                error.line = None if error.row is None else int(self.lines[error.row])
            raise


@dataclass(frozen=True)
class Stream:
    """A table to be read once. `first` is always there, though it may have no rows."""

    first: Batch
    rest: Iterable[Batch] = ()
    metadata: dict[str, str] = field(default_factory=dict)  # the ## lines above the header
    trusted: bool = False  # vouched for, so that cells which look odd are not questioned

    @classmethod
    def of_batches(cls, batches: Iterable[Batch]) -> "Stream":
        rest = iter(batches)
        return cls(next(rest), rest)

    @classmethod
    def of_table(cls, table: pa.Table, source: str = "<table>") -> "Stream":
        return cls.of_batches(slices(table, source))

    @property
    def source(self) -> str:
        return self.first.source

    @property
    def names(self) -> list[str]:
        return list(self.first.table.column_names)

    def __iter__(self) -> Iterator[Batch]:
        return chain([self.first], self.rest)

    def map(self, change: Callable[[pa.Table], pa.Table]) -> "Stream":
        """Change each batch's columns; the first batch is changed at once, the rest on demand."""

        def changed(batch: Batch) -> Batch:
            with batch.locating():
                table = change(batch.table)
            lines = batch.lines if len(table) == len(batch.lines) else batch.lines[: len(table)]
            return Batch(table, lines, batch.source)

        return self.map_batches(changed)

    def map_batches(self, change: Callable[[Batch], Batch]) -> "Stream":
        return replace(self, first=change(self.first), rest=map(change, self.rest))

    def finally_(self, report: Callable[[], None]) -> "Stream":
        """Call `report` once the last batch has been taken."""

        def rest() -> Iterator[Batch]:
            yield from self.rest
            report()

        return replace(self, rest=rest())

    def collect(self) -> Batch:
        """All the rows at once."""
        batches = list(self)
        table = pa.concat_tables([batch.table for batch in batches])
        return Batch(table, np.concatenate([batch.lines for batch in batches]), self.source)


def slices(table: pa.Table, source: str, first_line: int = 1) -> Iterator[Batch]:
    """A table as batches of a size that stays in the processor's cache."""
    table = pa.Table.from_arrays(list(map(plain, table.columns)), table.column_names)
    for start in range(0, max(len(table), 1), BATCH_ROWS):
        part = table.slice(start, BATCH_ROWS)
        yield Batch(part, first_line + start + np.arange(len(part)), source)


def spooled(stream: Stream) -> Stream:
    """Read a stream to its end, and give it again; all but its first batch waits on disk."""

    def replay() -> Iterator[Batch]:
        schema = stream.first.table.schema.insert(0, pa.field("line", pa.int64()))
        try:
            with tempfile.TemporaryFile() as file:
                with pa.ipc.new_stream(file, schema) as writer:
                    for batch in stream.rest:
                        lines = pa.array(batch.lines, pa.int64())
                        writer.write_table(batch.table.add_column(0, "line", lines))
                yield stream.first
                file.seek(0)
                for rows in pa.ipc.open_stream(file):
                    yield Batch(pa.table(rows).remove_column(0), to_numpy(rows[0]), stream.source)
        except OSError as error:
            raise DataError(
                f"cannot keep the input in a temporary file ({error.strerror}); "
                "set TMPDIR to a folder with room for it"
            ) from None

    batches = replay()
    return replace(stream, first=next(batches), rest=batches)
