"""Choosing rows by their spellings and forms, a batch at a time."""

import os
import unicodedata
from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.messages import DataError, note, plural, warn
from phonotools.streams.arrays import Mask, distinct, first_rows, to_numpy
from phonotools.streams.columns import locate, texts
from phonotools.streams.endings import FilePath
from phonotools.streams.sources import Source, text_blocks
from phonotools.streams.stream import Batch, Stream

# A file with an item on each line, or the items themselves.
Listed = FilePath | Iterable[str]


def read_items(listed: Listed) -> list[str]:
    """The first cell of each line of a file, or the items given; there must be some."""
    name = None
    if isinstance(listed, str | os.PathLike):
        source = Source(listed)
        lines = (line for _, text in text_blocks(source) for line in text.decode().split("\n"))
        name, listed = source.name, [line.partition("\t")[0] for line in lines]
    if items := [unicodedata.normalize("NFC", item.strip()) for item in listed if item.strip()]:
        return items
    raise DataError("the list is empty; check it", name)


def only_listed(words: Stream, column: int, listed: Listed, *, any_case: bool) -> Stream:
    """The rows whose spelling, in this column, is listed."""
    fold = pc.utf8_lower if any_case else pc.utf8_trim_whitespace
    items = read_items(listed)
    decomposed = [unicodedata.normalize("NFD", item) for item in items if not item.isascii()]
    wanted = fold(pa.array(items + decomposed))
    return _keep(
        words, lambda table: to_numpy(pc.is_in(fold(texts(table[column])), wanted)), "--only"
    )


def first_of_each(words: Stream, column: int, option: str) -> Stream:
    """The rows whose cell in this column no earlier row had."""
    seen: set[str] = set()

    def is_first(table: pa.Table) -> Mask:
        keys, places = distinct(texts(table[column]))
        values = keys.to_pylist()
        first = np.zeros(len(table), bool)
        first[first_rows(places)] = [value not in seen for value in values]
        seen.update(values)
        return first

    return _keep(words, is_first, option)


def counted_once(words: Stream) -> Stream:
    """Set the counts aside, or a learner would weight each type by that of its first row."""
    if (count := locate(words.names, "count")) is None:
        return words
    names = words.names
    names[count] += ".orig"
    note(f"each form counts once, so the counts are now in {names[count]}")
    return words.map(lambda table: table.rename_columns(names))


def _keep(stream: Stream, test: Callable[[pa.Table], Mask], option: str) -> Stream:
    kept = total = 0

    def chosen(batch: Batch) -> Batch:
        nonlocal kept, total
        rows = test(batch.table)
        kept, total = kept + int(rows.sum()), total + len(rows)
        return batch.filter(rows)

    def report() -> None:
        (note if kept else warn)(f"{option} kept {kept:,} of {plural(total, 'row')}")

    return stream.map_batches(chosen).finally_(report)
