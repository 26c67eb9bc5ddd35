"""From a dictionary or word list as people keep it to a table of words."""

import os
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.dictionaries.formats import one_language, read_cmudict, read_wikipron
from phonotools.dictionaries.rewriting import Rewriter
from phonotools.dictionaries.segmenting import METHODS, split
from phonotools.messages import DataError, UsageError, check_choice, note, plural, warn
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.segments import split_segments
from phonotools.phonology.words import as_stream, as_words, map_words, with_forms
from phonotools.streams.arrays import Mask, distinct, first_rows, to_numpy
from phonotools.streams.columns import Column, find_column, locate, texts
from phonotools.streams.reader import Tabular
from phonotools.streams.sources import FilePath, Source, text_blocks
from phonotools.streams.stream import Batch, Stream

FORMATS = ("table", "cmudict", "wikipron", "cldf")

# A file with an item on each line, or the items themselves.
Listed = FilePath | Iterable[str]


def read_words(
    words: Tabular,
    format: str = "table",
    *,
    form: Column | None = None,
    language: str | None = None,
    segment: str | None = None,
    inventory: Listed | None = None,
    rename: str | Mapping[str, str] = "",
    strip: str | Iterable[str] = "",
    only: Listed | None = None,
    first_variant: bool = False,
    spelling: Column | None = None,
    unique: bool = False,
    sep: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    segmented: bool = False,
) -> Stream:
    """Read a table, or a dictionary in the `format` cmudict, wikipron or cldf, as words.

    In order: rows are kept if their `spelling` is listed in `only` and, with `first_variant`, is
    new; forms are split by `segment` (ipa or chars) and by longest match in `inventory`; segments
    are renamed (`"W=ɯ,E=ø"`) and lose the marks in `strip` (stress, length, tone, boundaries);
    and with `unique` a form that has come before is left out.
    """
    check_choice("--from", format, FORMATS)
    if segment is not None:
        check_choice("--segment", segment, METHODS)
    if language is not None and format != "cldf":
        raise UsageError("--language goes with --from cldf; drop it")
    if spelling is not None and only is None and not first_variant:
        raise UsageError("--spelling goes with --only or --first-variant; drop it")
    if sum(isinstance(each, str) and each == "-" for each in (words, only, inventory)) > 1:
        raise UsageError("only one input can be stdin; name a file for the others")
    rewriter = Rewriter(rename, strip, cldf=format == "cldf")
    if format == "cldf":
        form, spelling = form or "Segments", spelling or "Form"
    splitting = segment is not None or inventory is not None
    segmented |= splitting
    if format in ("table", "cldf"):
        stream = as_stream(
            words,
            form,
            spelling,
            sep=sep,
            header=header,
            encoding=encoding,
            decimal=decimal,
            segmented=segmented,
        )
    elif not isinstance(words, str | os.PathLike):
        raise UsageError(f"the format {format} is that of a file; give its path")
    elif (sep, header, form) != (None, None, None):
        raise UsageError(f"--from {format} fixes the columns; drop --sep, --header and --form")
    else:
        stream = (read_cmudict if format == "cmudict" else read_wikipron)(words, encoding)
    if format == "cldf":
        stream = one_language(stream, language)
    if only is not None or first_variant:
        stream = _by_spelling(stream, spelling, only, first_variant, any_case=format == "cmudict")
    stream = as_words(replace(stream, trusted=segmented), form)
    if splitting:
        listed = [] if inventory is None else split_segments(" ".join(read_items(inventory)))
        stream = stream.map(
            lambda table: with_forms(table, split(table["form"].to_pylist(), segment, listed))
        )
    stream = _rewritten(stream, rewriter)
    return _unique(stream) if unique else stream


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


def _by_spelling(
    stream: Stream, spelling: Column | None, only: Listed | None, first: bool, any_case: bool
) -> Stream:
    with stream.first.locating():
        column = find_column(stream.names, spelling or "spelling", "--spelling")

    def spellings(table: pa.Table) -> pa.Array:
        return texts(table.column(column))

    if only is not None:
        # CMUdict's two releases differ in case, which means nothing in either.
        fold = pc.utf8_lower if any_case else pc.utf8_trim_whitespace
        items = read_items(only)
        decomposed = [unicodedata.normalize("NFD", item) for item in items if not item.isascii()]
        wanted = fold(pa.array(items + decomposed))
        stream = _keep(
            stream, lambda table: to_numpy(pc.is_in(fold(spellings(table)), wanted)), "--only"
        )
    return _keep(stream, _first_sightings(spellings), "--first-variant") if first else stream


def _rewritten(words: Stream, rewriter: Rewriter) -> Stream:
    empty = 0

    def rewrite(table: pa.Table, corpus: Corpus) -> pa.Table:
        nonlocal empty
        corpus = rewriter.rewrite(corpus)
        empty += int(np.count_nonzero(corpus.lengths == 0))
        return with_forms(table, corpus.strings)

    def report() -> None:
        rewriter.report()
        if empty:
            warn(f"the form is empty in {plural(empty, 'row')}")

    return map_words(words, rewrite).finally_(report)


def _unique(words: Stream) -> Stream:
    words = _keep(words, _first_sightings(lambda table: table["form"]), "--unique")
    if (count := locate(words.names, "count")) is None:
        return words
    # Otherwise a learner would weight each type by the count of its first row.
    names = words.names
    names[count] += ".orig"
    note(f"--unique counts each form once, so the counts are now in {names[count]}")
    return words.map(lambda table: table.rename_columns(names))


def _first_sightings(key: Callable[[pa.Table], pa.Array]) -> Callable[[pa.Table], Mask]:
    """A test, for each batch in turn, of which rows have a key that no earlier row had."""
    seen: set[str] = set()

    def is_first(table: pa.Table) -> Mask:
        keys, places = distinct(key(table))
        values = keys.to_pylist()
        new = np.array([value not in seen for value in values], bool)
        seen.update(values)
        first = np.zeros(len(table), bool)
        first[first_rows(places)[new]] = True
        return first

    return is_first


def _keep(stream: Stream, test: Callable[[pa.Table], Mask], option: str) -> Stream:
    kept = total = 0

    def chosen(batch: Batch) -> Batch:
        nonlocal kept, total
        rows = test(batch.table)
        kept, total = kept + int(rows.sum()), total + len(rows)
        return batch.filter(rows)

    def report() -> None:
        (note if kept else warn)(f"{option} kept {kept:,} of {plural(total, 'row')}")

    stream = replace(stream, first=chosen(stream.first), rest=map(chosen, stream.rest))
    return stream.finally_(report)
