"""Tables of words: which column is the form, and how often a row counts."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.messages import DataError, listing, note, shorten
from phonotools.phonology.corpus import Corpus
from phonotools.streams.arrays import Floats
from phonotools.streams.columns import Column, find_column, locate, numbers, texts, with_column
from phonotools.streams.header import FORM_NAMES, looks_unsegmented
from phonotools.streams.reader import Tabular, as_stream
from phonotools.streams.stream import Stream

SAMPLE_ROWS = 1000


def is_grammar(stream: Stream) -> bool:
    names = [name.lower() for name in stream.names]
    return {"version", "model"} <= set(stream.metadata) or (
        "factor" in names and "form" not in names and ("status" in names or "weight" in names)
    )


def as_words(words: Tabular, form: Column | None = None, *columns: object) -> Stream:
    """A stream with a text column called `form`, checked to hold segmented words."""
    stream = as_stream(words, form, *columns)
    with stream.first.locating():
        index = form_column(stream, form)
        sample = texts(stream.first.table.column(index).slice(0, SAMPLE_ROWS)).to_pylist()
        if not stream.segmented and looks_unsegmented(sample):
            raise DataError(
                f"words such as '{shorten(max(sample[:5], key=len))}' are not split into segments; "
                "use pt-read --segment (or --from), name another column with --form, "
                "or insist with --segmented"
            )
    name = stream.names[index]

    def with_form(table: pa.Table) -> pa.Table:
        forms = texts(table.column(index))
        if (row := pc.index(forms, name).as_py()) >= 0 and len(name) > 3:
            raise DataError("the header stands here again; delete the repeat", row=row)
        if name.strip().lower() == "form" and (name == "form" or "form" not in table.column_names):
            return table.set_column(index, "form", forms)
        return with_column(table, "form", forms)

    return Stream(stream.first, stream.rest).map(with_form)


def form_column(stream: Stream, form: Column | None) -> int:
    """The index of the column that holds the words."""
    if is_grammar(stream):
        raise DataError("this is a grammar, not words; check the order of the files")
    if form is not None:
        return find_column(stream.names, form, "--form")
    for name in FORM_NAMES:
        if (index := locate(stream.names, name)) is not None:
            if name != "form":
                note(f"{stream.source}: the words are in column '{stream.names[index]}'")
            return index
    raise DataError(
        f"no column is called form; name one of {listing(stream.names, 8, ', ')} with --form, "
        "or give --no-header if the first row is a word"
    )


def map_words(words: Stream, change: Callable[[pa.Table, Corpus], pa.Table]) -> Stream:
    """Change each batch of `as_words`, given its forms encoded; `form` itself is tidied."""

    def changed(table: pa.Table) -> pa.Table:
        corpus = Corpus.of(table["form"]).check_limits()
        index = table.column_names.index("form")
        return change(table.set_column(index, "form", corpus.strings), corpus)

    return words.map(changed)


def count_column(words: Stream, count: Column | None) -> int | None:
    """The index of the column of counts: the one asked for, or else one called `count`."""
    with words.first.locating():
        if count is None:
            return locate(words.names, "count")
        return find_column(words.names, count, "--count")


def row_counts(table: pa.Table, column: int | None) -> Floats:
    """How often each row counts."""
    if column is None:
        return np.ones(len(table))
    counts = numbers(table.column(column), table.column_names[column])
    for row in np.flatnonzero(~(np.isfinite(counts) & (counts >= 0)))[:1]:
        raise DataError(
            f"the count '{table.column(column)[row]}' is not a number of at least 0; correct it",
            row=int(row),
        )
    return counts
