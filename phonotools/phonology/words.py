"""Tables of words: which column is the form, and how often a row counts."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from unicodedata import category

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.messages import DataError, UsageError, check_choice, listing, note, shorten, warn
from phonotools.phonology.corpus import Corpus, check_inventory_size
from phonotools.phonology.header import (
    FORM_NAMES,
    OTHER_HEADINGS,
    TOTALS,
    find_header,
    is_long,
    looks_segmented,
    looks_unsegmented,
)
from phonotools.phonology.marks import with_marks_apart
from phonotools.streams.arrays import Floats, plain
from phonotools.streams.cells import FIRST_ROWS
from phonotools.streams.columns import (
    DECIMAL_MARKS,
    Column,
    find_column,
    first_named,
    is_text,
    locate,
    numbers,
    replace_column,
    settle_numbers,
    texts,
    with_column,
)
from phonotools.streams.reader import Tabular, read_table
from phonotools.streams.stream import Stream, spooled

SAMPLE_ROWS = 1000
_NOT_WORDS = {*FORM_NAMES, *OTHER_HEADINGS, *TOTALS}


def as_stream(
    table: Tabular,
    *columns: object,
    sep: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    segmented: bool = False,
) -> Stream:
    """Any tabular input as a stream. A row that names one of the wanted `columns` is a header.

    The keywords are the options of every command; what is None is decided from the first rows.
    """
    if decimal is not None:
        check_choice("--decimal", decimal, DECIMAL_MARKS)
    if isinstance(table, str | os.PathLike):
        names = [str(name) for name in columns if isinstance(name, str | int)]
        rule = partial(find_header, header=header, names=names, segmented=segmented)
        stream = read_table(table, rule, "form", sep, encoding)
    elif (sep, header, encoding) != (None, None, None):
        raise UsageError("sep, header and encoding say how to read a file; drop them")
    elif isinstance(table, Stream):
        stream = table
    else:
        stream = table(*columns) if callable(table) else _from_memory(table)
    if decimal is not None:
        stream = stream.map(partial(settle_numbers, decimal=decimal))
    return replace(stream, trusted=stream.trusted or segmented)


def _from_memory(table: Tabular) -> Stream:
    try:
        if isinstance(table, dict) or hasattr(table, "columns"):  # Arrow, pandas, polars
            return Stream.of_table(pa.table(table))
        return Stream.of_table(pa.table({"form": texts(plain(pa.array(table)))}), "<words>")
    except (pa.ArrowException, TypeError, UnicodeError) as error:
        raise DataError(f"not a path, a table or a list of words ({error}); convert it") from None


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
        if not stream.trusted:
            _check_segmented(stream.first.table.slice(0, SAMPLE_ROWS), index, form is not None)
    name = stream.names[index]
    if form is None and name.strip().lower() != "form":
        note(f"{stream.source}: the words are in column '{name}'")

    def with_form(table: pa.Table) -> pa.Table:
        forms = texts(table.column(index))
        if (row := pc.index(forms, name).as_py()) >= 0:
            cells = [str(column[row]).strip() for column in table.columns]
            whole_header = len(cells) > 1 and cells == table.column_names
            if whole_header or (is_long(name) and not stream.trusted):
                raise DataError("the header stands here again; delete the repeat", row=row)
        if name.strip().lower() == "form" and (name == "form" or "form" not in table.column_names):
            return table.set_column(index, "form", forms)
        return with_column(table, "form", forms)

    return replace(stream, metadata={}).map(with_form)


def _check_segmented(sample: pa.Table, index: int, chosen: bool) -> None:
    """Refuse spellings, and row numbers or the like beside the column that has the words."""
    forms = texts(sample.column(index)).to_pylist()
    if looks_unsegmented(forms):
        better = _segmented_column(sample, index)
        advice = f"give --form {better}" if better else "name another column with --form"
        raise DataError(
            f"words such as '{shorten(max(forms[:5], key=len))}' are not split into segments; "
            f"use pt-read --segment (or --from, --notation), {advice}, or insist with --segmented"
        )
    names = sample.column_names
    assumed = not chosen and (names[index] != "form" or "col2" in names)
    unspaced = all(len(form.split()) < 2 for form in forms)
    if assumed and unspaced and (better := _segmented_column(sample, index)):
        raise DataError(
            f"the words seem to be in column {better}, not {index + 1}; say which with --form"
        )


def _segmented_column(sample: pa.Table, besides: int) -> int | None:
    """The number of another column that looks like words; those with a colon are results."""
    for number, name in enumerate(sample.column_names, 1):
        column = sample[number - 1].slice(0, FIRST_ROWS)
        is_candidate = is_text(column) and ":" not in name and number - 1 != besides
        if is_candidate and looks_segmented(texts(column).to_pylist()):
            return number
    return None


def form_column(stream: Stream, form: Column | None) -> int:
    """The index of the column that holds the words."""
    if is_grammar(stream):
        raise DataError("this is a grammar, not words; check the order of the files")
    if form is not None:
        return find_column(stream.names, form, "--form")
    if (index := first_named(stream.names, FORM_NAMES)) is not None:
        return index
    raise DataError(
        f"no column is called form; name one of {listing(stream.names, 8, ', ')} with --form, "
        "or give --no-header if the first row is a word"
    )


def map_words(
    words: Stream, change: Callable[[pa.Table, Corpus], pa.Table], *, as_written: bool = False
) -> Stream:
    """Change each batch of `as_words`, given its forms encoded; `form` itself is tidied.

    Unless the words are wanted `as_written`, `ˈp` and `n.` each become a mark and a sound.
    """
    seen: set[str] = set()
    whole: set[str] = set()  # what one batch leaves whole, so do the later ones
    warned = False

    def changed(table: pa.Table) -> pa.Table:
        nonlocal warned
        corpus = Corpus.of(table["form"]).check_limits()
        new = [] if words.trusted else [each for each in corpus.segments if each not in seen]
        seen.update(new)
        check_inventory_size(len(seen))
        if (stray := _stray_row(corpus, new)) and not warned:
            warn(f"{words.source}: '{shorten(stray)}' is read as a word; split or delete it if not")
            warned = True
        corpus = corpus if as_written else with_marks_apart(corpus, kept=whole)
        whole.update(corpus.segments)
        if undotted := [each for each in new if "." in each and each not in whole]:
            note(f"the dot in {listing(undotted, 5)} divides syllables; if not, use pt-read --map")
        return change(with_forms(table, corpus.strings), corpus)

    return words.map(changed)


def read_ahead(words: Stream, observe: Callable[[Corpus], None]) -> Stream:
    """Show all the words to `observe`, and then give them again, as checked already."""

    def watch(table: pa.Table, corpus: Corpus) -> pa.Table:
        observe(corpus)
        return table

    return replace(spooled(map_words(words, watch)), trusted=True)


def _stray_row(corpus: Corpus, segments: list[str]) -> str | None:
    """A row with one of these segments that seems to be a comment, or a word left unsplit.

    It is an error if it is surely no word: binary data, a heading, or a spreadsheet's total.
    """
    stray = None
    for segment in segments:
        is_binary = any(category(char) == "Cc" for char in segment)
        if not is_binary and not is_long(segment):
            continue
        row = corpus.first_word_with(corpus.tokens_in([segment]))
        form = str(corpus.strings[row])
        if is_binary or form.casefold().rstrip(":") in _NOT_WORDS:
            message = f"{shorten(form)!r} is no word; delete the row, or insist with --segmented"
            raise DataError(message, row=row)
        if form == segment or form.startswith("#"):
            stray = stray or form
    return stray


def with_forms(table: pa.Table, forms: pa.Array | list[str]) -> pa.Table:
    """A table of words with other forms in place of its own."""
    return replace_column(table, "form", pa.array(forms, pa.string()))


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
    counts = numbers(table.column(column), table.column_names[column], counts=True)
    valid = np.isfinite(counts) & (counts >= 0)
    if not valid.all():
        row = int(valid.argmin())
        message = f"the count '{table.column(column)[row]}' is not a number of at least 0"
        raise DataError(f"{message}; correct it", row=row)
    return counts
