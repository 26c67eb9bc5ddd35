"""Pronouncing dictionaries in their own formats, as tables."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.messages import DataError, listing, shorten
from phonotools.phonology.words import as_stream
from phonotools.streams.arrays import to_numpy
from phonotools.streams.columns import locate, texts
from phonotools.streams.sources import FilePath, Source, text_blocks
from phonotools.streams.stream import Batch, Stream

_CMUDICT_ENTRY = r"^\S+(\s+[A-Z]+[0-9]?)+\s*(#.*)?$"
_CMUDICT_COMMENT = r"^(;;;|#+(\s|$)|$)"


def read_cmudict(path: FilePath, encoding: str | None = None) -> Stream:
    """The columns `form` and `spelling`, without comments or the numbers of variants."""
    source = Source(path)
    batches = (_cmudict_entries(*block, source.name) for block in text_blocks(source, encoding))
    filled = (batch for batch in batches if len(batch.table))
    first = next(filled, None)
    if first is None:
        raise DataError("the dictionary is empty; check the file", source.name)
    return Stream(first, filled)


def _cmudict_entries(first_line: int, text: bytes, source: str) -> Batch:
    lines = pc.utf8_trim_whitespace(pc.split_pattern(pa.array([text], pa.string()), "\n").flatten())
    is_entry = pc.and_not(
        pc.match_substring_regex(lines, _CMUDICT_ENTRY), pc.starts_with(lines, ";;;")
    )
    others = np.flatnonzero(~to_numpy(is_entry))
    is_comment = to_numpy(pc.match_substring_regex(lines.take(others), _CMUDICT_COMMENT))
    if not is_comment.all():
        row = int(others[is_comment.argmin()])
        raise DataError(
            f"'{shorten(lines[row].as_py())}' is not a spelling followed by ARPABET phones; "
            "mend the line, or check --from",
            source,
            first_line + row,
        )
    cells = pc.ascii_split_whitespace(lines.filter(is_entry), max_splits=1)
    spellings = pc.replace_substring_regex(pc.list_element(cells, 0), r"\([0-9]+\)$", "")
    forms = pc.list_element(pc.split_pattern(pc.list_element(cells, 1), "#", max_splits=1), 0)
    table = pa.table({"form": pc.ascii_rtrim_whitespace(forms), "spelling": spellings})
    return Batch(table, first_line + np.flatnonzero(to_numpy(is_entry)), source)


def read_wikipron(path: FilePath, encoding: str | None = None) -> Stream:
    """The columns `form` and `spelling`, from a file that has them the other way round."""
    stream = as_stream(path, sep="tab", header=False, encoding=encoding)
    if len(stream.names) != 2:
        message = "WikiPron's rows are a spelling, a tab and a pronunciation; check --from"
        raise DataError(message, stream.source)
    return stream.map(lambda table: table.select([1, 0]).rename_columns(["form", "spelling"]))


def one_language(forms: Stream, language: str | None) -> Stream:
    """The rows of a CLDF table that belong to one language; with no `language`, it has only one."""
    column = locate(forms.names, "Language_ID")
    if column is None:
        if language is not None:
            raise DataError("there is no column Language_ID; drop --language", forms.source)
        return forms
    # A form table is small, and only all of it can say which languages there are.
    whole = forms.collect()
    languages = pc.utf8_trim_whitespace(texts(whole.table.column(column)))
    known = pc.unique(languages).to_pylist()
    if language in known:
        whole = whole.filter(to_numpy(pc.equal(languages, language)))
    elif language is not None or len(known) > 1:
        problem = "there are several languages" if language is None else f"there is no '{language}'"
        message = f"{problem}; give --language with one of {listing(known, 20, ', ')}"
        raise DataError(message, forms.source)
    return replace(forms, first=whole, rest=())
