"""Pronouncing dictionaries in their own formats, as tables."""

import csv
import re
from collections.abc import Callable
from itertools import compress, takewhile
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.messages import DataError, note, shorten
from phonotools.phonology.header import FORM_NAMES, OTHER_HEADINGS, TOTALS, is_long, is_segment
from phonotools.streams.arrays import to_numpy
from phonotools.streams.columns import is_number, is_number_or_missing
from phonotools.streams.endings import FilePath
from phonotools.streams.reader import open_rows
from phonotools.streams.sources import Source, text_blocks
from phonotools.streams.stream import Batch, Stream

_SOUND_HEADINGS = {*FORM_NAMES, "pronunciation", "phonemes", "phones", "pron"} - {"word"}
_HEADINGS = {*_SOUND_HEADINGS, *OTHER_HEADINGS, "word", "count", "freq", "frequency"}
_EMPTY = "the dictionary is empty; check the file"
_CMUDICT_ENTRY = r"^\S+(\s+[A-Z]+[0-9]?)+\s*(#.*)?$"
_CMUDICT_COMMENT = r"^(;;;|#+(\s|$)|$)"


def read_cmudict(path: FilePath, encoding: str | None = None) -> Stream:
    """The columns `form` and `spelling`, without comments or the numbers of variants."""
    source = Source(path)
    batches = (_cmudict_entries(*block, source.name) for block in text_blocks(source, encoding))
    filled = (batch for batch in batches if len(batch.table))
    first = next(filled, None)
    if first is None:
        raise DataError(_EMPTY, source.name)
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
    return read_dictionary(path, encoding, spaces=False)


def read_dictionary(path: FilePath, encoding: str | None = None, *, spaces: bool = True) -> Stream:
    """Lines of a spelling, any numbers and a pronunciation, as `form`, `spelling`, col3, col4…

    Tabs separate them or, with `spaces`, anything does. A line may lack its numbers.
    """
    source = Source(path)
    rows, lines = _entry_lines(source, encoding)
    while len(rows) > 1 and _is_title(rows[0], rows[len(rows) // 2]):
        note(f"{source.name}: skipped the title '{shorten(rows.pop(0)[0])}'")
        del lines[0]
    if spaces:
        rows = _split_at_spaces(rows)
    if rows and len(_HEADINGS.intersection(map(str.lower, rows[0]))) > 1:
        if rows[0][0].lower() in _SOUND_HEADINGS and rows[0][1].lower() not in _SOUND_HEADINGS:
            message = f"the column '{rows[0][0]}' stands before the spellings; drop --from"
            raise DataError(message, source.name, lines[0])
        note(f"{source.name}: skipped the header '{shorten(' '.join(rows.pop(0)))}'")
        del lines[0]
    if not rows:
        raise DataError(_EMPTY, source.name)
    if 2 * sum(not all(map(is_number, row[1:])) for row in rows) <= len(rows):
        message = "a dictionary's rows are a spelling, a tab and a pronunciation; check --from"
        raise DataError(message, source.name)
    with Batch(pa.table({}), np.array(lines), source.name).locating():
        entries = [_entry(cells, row) for row, cells in enumerate(rows)]
    width = max(map(len, entries))
    names = ["form", "spelling", *(f"col{number}" for number in range(3, width + 1))]
    columns = zip(*(entry + [""] * (width - len(entry)) for entry in entries), strict=True)
    table = pa.table(dict(zip(names, columns, strict=True)))
    return Stream(Batch(table, np.array(lines), source.name))


def _entry_lines(source: Source, encoding: str | None) -> tuple[list[list[str]], list[int]]:
    """The filled cells of each line that is no comment, and its number."""
    rows, lines, indents = [], [], []
    for block in open_rows(source, "tab", encoding):
        block = block.without_blanks()
        for line, cells in zip(block.lines.tolist(), block.to_lists(), strict=True):
            if len(cells) > 1 or not re.match(_CMUDICT_COMMENT, cells[0]):
                rows.append([each for cell in cells if (each := cell.strip())])
                lines.append(line)
                indents.append(not cells[0].strip())
    usual = len(rows[len(rows) // 2]) if rows else 0
    for row, line in compress(zip(rows, lines, strict=True), indents):
        if len(row) < usual:  # as in a row of units under a header
            message = f"'{shorten(row[0])}' has no spelling before it; add one, or delete the row"
            raise DataError(message, source.name, line)
    return rows, lines


def _is_title(row: list[str], entry: list[str]) -> bool:
    """Whether a line has no tab though an entry does, and no pronunciation after a space."""
    rest = row[0].split()[1:]
    return len(row) == 1 < len(entry) and (not rest or any(map(is_long, rest)))


def _split_at_spaces(rows: list[list[str]]) -> list[list[str]]:
    """Give the spelling, and each number before the pronunciation, a cell of its own."""
    for separator in ",;":
        if not all(len(row) == 1 and separator in row[0] for row in rows):
            continue
        # It may instead stand between variants, but not straight after most first words.
        if 2 * sum(bool(re.match(rf"[^\s,;]+{separator}", row[0])) for row in rows) > len(rows):
            lines = (row[0] for row in rows)
            return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    rows = [row if len(row) > 1 else row[0].split(maxsplit=1) for row in rows]
    # A digit may be a sound, so whole numbers count only as far as every row has them.
    whole = min((_leading(row[-1], is_number) for row in rows if len(row) > 1), default=0)
    for row in rows:
        if len(row) > 1 and (whole or row[-1][0] in "0123456789-"):
            count = max(whole, _leading(row[-1], lambda token: is_number(token) and len(token) > 2))
            row[-1:] = row[-1].split(maxsplit=count)
    return rows


def _leading(text: str, test: Callable[[str], bool]) -> int:
    """How many of a text's first tokens pass a test; its last is not asked."""
    return len(list(takewhile(test, text.split()[:-1])))


def _entry(cells: list[str], row: int) -> list[str]:
    """A line's pronunciation, spelling and numbers."""
    spelling, *rest = cells
    spelling = re.sub(r"(?<=.)\([0-9]+\)$", "", spelling) if spelling[-1:] == ")" else spelling
    if spelling.casefold().rstrip(":") in TOTALS and rest and all(map(is_number, rest)):
        raise DataError(f"'{spelling}' has a number but no sounds; delete the row", row=row)
    if len(rest) < 2:
        return [_without_comment("".join(rest)), spelling]
    # Beside a pronunciation with spaces, nan is no second one.
    is_numeric = is_number_or_missing if " " in "".join(rest) else is_number
    numbers = [cell for cell in rest if is_numeric(cell)]
    sounds = [cell for cell in rest if not is_numeric(cell)] or [numbers.pop()]
    if len(sounds) > 1 and not all(len(cell) < 3 or is_segment(cell) for cell in sounds):
        raise DataError(
            f"both '{shorten(sounds[0])}' and '{shorten(sounds[1])}' may be the pronunciation; "
            "mend the row, or drop --from and name the column with --form",
            row=row,
        )
    return [" ".join(sounds), spelling, *numbers]


def _without_comment(form: str) -> str:
    return re.sub(r"(?<=[A-Z0-9]) +# [a-z]{3}.*", "", form) if "#" in form else form


DICTIONARIES: dict[str, Callable[[Any, str | None], Stream]] = {
    "dictionary": read_dictionary,
    "cmudict": read_cmudict,
    "wikipron": read_wikipron,
}
