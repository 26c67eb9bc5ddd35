"""A stream that can be gone through twice, in bounded memory."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa

from phonotools.messages import DataError
from phonotools.streams.arrays import to_numpy
from phonotools.streams.stream import Batch, Stream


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
