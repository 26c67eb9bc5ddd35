"""From text to rows of cells: the separator and the quoting."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.messages import DataError, UsageError, note
from phonotools.streams.arrays import (
    Ints,
    count_before,
    cut_bytes,
    offsets_of,
    ranges,
    string_bytes,
    to_numpy,
)
from phonotools.streams.sources import Block, Source, text_blocks
from phonotools.streams.stream import BATCH_ROWS

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ","}
FIRST_ROWS = 200
MAX_COLUMNS = 20_000
FAILURE_MARK = "##error: "
# A well-formed quoted cell doubles the quotes inside it; R's write.table puts \ before them.
_QUOTED = r'"(?:[^"]|"")*"'
_QUOTED_BY_R = r'"(?:[^"]|\\")*"'
_BEGINS_A_SPACE = np.isin(np.arange(256), [*range(ord(" ") + 1), 0xC2, 0xE1, 0xE2, 0xE3])  # UTF-8


@dataclass(frozen=True)
class Rows:
    """Rows of any widths. Row i's cells are `widths[i]` strings from `starts[i]`, `step` apart."""

    strings: pa.Array
    starts: Ints
    widths: Ints
    lines: Ints
    step: int = 1
    quoted: bool = False  # whether quotes were understood as CSV's

    @classmethod
    def of_lists(cls, rows: list[list[str]], lines: Iterable[int], quoted: bool = False) -> "Rows":
        widths = np.array([len(row) for row in rows])
        strings = pa.array(list(chain.from_iterable(rows)), pa.string())
        return cls(strings, offsets_of(widths)[:-1], widths, np.array(lines), quoted=quoted)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, which: slice | Ints) -> "Rows":
        return replace(
            self, starts=self.starts[which], widths=self.widths[which], lines=self.lines[which]
        )

    def column(self, index: int) -> pa.Array:
        """Cell `index` of each row; every row must have one."""
        return self.strings.take(self.starts + self.step * index)

    def to_lists(self) -> list[list[str]]:
        cells = self.strings.take(ranges(self.starts // self.step, self.widths) * self.step)
        listed = cells.to_pylist()
        return [listed[start:end] for start, end in pairwise(offsets_of(self.widths).tolist())]

    def without_blanks(self) -> "Rows":
        return self if self.filled.all() else self[np.flatnonzero(self.filled)]

    @cached_property
    def filled(self) -> Ints:
        """Each row's width without its trailing blank cells."""
        data, offsets = string_bytes(self.strings)
        cells = self.starts + self.step * (self.widths - 1)
        first, end = offsets.take(cells), offsets.take(cells + 1)
        doubtful = first >= end
        if len(data):
            doubtful |= _BEGINS_A_SPACE.take(data.take(first, mode="clip"))
        widths, open_rows = self.widths.copy(), np.flatnonzero(doubtful)
        while len(open_rows := open_rows[widths[open_rows] > 0]):
            last = self.strings.take(self.starts[open_rows] + self.step * (widths[open_rows] - 1))
            blank = pc.or_(pc.equal(pc.binary_length(last), 0), pc.utf8_is_space(last))
            open_rows = open_rows[to_numpy(blank)]
            widths[open_rows] -= 1
        return widths


def read_rows(
    source: Source, sep: str | None, encoding: str | None, lone_heading: str | None = None
) -> Iterator[Rows]:
    """Split a text file into cells, choosing the separator and the quoting from its first rows.

    Below a first line of only `lone_heading` there is one column, whatever commas it holds.
    """
    blocks = _refuse_failures(text_blocks(source, encoding), source.name)
    first = next((block for block in blocks if not block[1].decode().isspace()), None)
    if first is None:
        return
    sample = list(islice(filter(str.strip, io.StringIO(first[1].decode())), FIRST_ROWS))
    separator = _named_separator(sep) if sep else _find_separator(sample, lone_heading)
    if not sep and separator != "\t":
        note(f"{source.name}: cells are separated by '{separator}'")
    blocks = chain([first], blocks)
    split = _split if _has_bare_quotes(sample, separator) else _split_and_unquote
    for rows in (
        _split_csv(blocks, separator, source.name, first[0])
        if separator in ";,"
        else (split(text, separator, line) for line, text in blocks)
    ):
        if len(too_wide := rows.lines[rows.widths > MAX_COLUMNS]):
            message = f"this row has over {MAX_COLUMNS:,} cells; put one entry on each line"
            raise DataError(message, source.name, int(too_wide[0]))
        yield rows


def _refuse_failures(blocks: Iterable[Block], source: str) -> Iterator[Block]:
    for line, text in blocks:
        if b"#" in text and (at := (b"\n" + text).find(f"\n{FAILURE_MARK}".encode())) >= 0:
            message = "the command that wrote this failed part way; mend its error first"
            raise DataError(message, source, line + text.count(b"\n", 0, at))
        yield line, text


def _named_separator(name: str) -> str:
    separator = SEPARATORS.get(name.lower(), "\t" if name == r"\t" else name)
    if len(separator.encode()) != 1 or separator in '"\n\r':
        raise UsageError(f"--sep cannot be '{name}'; give tab, comma, semicolon or one character")
    return separator


def _find_separator(sample: list[str], lone_heading: str | None) -> str:
    unquoted = (re.sub(r'(?<![^,;])"[^"]*"(?![^,;\n])', "x", line) for line in sample)
    if sample[0][:-1] == lone_heading or any("\t" in line.rstrip() for line in unquoted):
        return "\t"
    if re.fullmatch(r'"[^" ]+"( "[^" ]+")+\n', sample[0]):  # the header of R's write.table
        return " "
    # A comma in /a/, /b/ or [a], [b] belongs to a list in one cell.
    lines = [re.sub(r"/, /|\], \[", "", line[: csv.field_size_limit()]) for line in sample]
    widths = {sep: [len(next(csv.reader([each], delimiter=sep))) for each in lines] for sep in ";,"}
    alike = [sep for sep, each in widths.items() if min(each) == max(each) > 1]
    # A title or a ragged row must not turn a table into one strange column.
    mostly = [sep for sep, each in widths.items() if 2 * sum(n > 1 for n in each) >= len(each)]
    return (alike or mostly or ["\t"])[0]


def _has_bare_quotes(sample: list[str], separator: str) -> bool:
    """Whether the ## lines have quotes as text, which says that the whole file does."""
    cells = (cell for line in sample if line[:2] == "##" for cell in line[:-1].split(separator))
    return any('"' in cell and not re.fullmatch(_QUOTED, cell) for cell in cells)


def _split(
    text: bytes, separator: str, first_line: int, unbroken: Iterable[tuple[int, int]] = ()
) -> Rows:
    """Cut text in place, but for some spans, into strings that are by turns cell and separator."""
    data = np.frombuffer(text, np.uint8)
    is_end = (data == ord(separator)) | (data == ord("\n"))
    for start, end in unbroken:
        is_end[start:end] = False
    ends = np.flatnonzero(is_end)
    cuts = np.zeros(2 * len(ends) + 1, np.int32)
    cuts[1::2], cuts[2::2] = ends, ends + 1
    row_ends = np.flatnonzero(data[ends] == ord("\n")) + 1
    widths = np.diff(row_ends, prepend=0)
    starts = 2 * (row_ends - widths)
    above = count_before(data == ord("\n"), cuts[starts]) if unbroken else np.arange(len(widths))
    return Rows(cut_bytes(data, cuts), starts, widths, first_line + above, step=2)


def _split_and_unquote(text: bytes, separator: str, first_line: int) -> Rows:
    """Unquote each cell that is well formed. Any other quote, such as X-SAMPA's, is text."""
    rows = _split(text, separator, first_line)
    if b'"' not in text:
        return rows
    # Quotes reach across separators and lines only if the table is the squarer for it.
    if _ragged(rows):
        edge = f"[^{re.escape(separator)}\n]"
        quoted = re.finditer(f"(?<!{edge}){_QUOTED}(?!{edge})".encode(), text)
        joined = _split(text, separator, first_line, [cell.span() for cell in quoted])
        rows = min(rows, joined, key=_ragged)
    doubled, escaped = (
        pc.match_substring_regex(rows.strings, f"^{each}$") for each in (_QUOTED, _QUOTED_BY_R)
    )
    inner = pc.utf8_slice_codeunits(rows.strings, 1, -1)
    strings = pc.if_else(escaped, pc.replace_substring(inner, '\\"', '"'), rows.strings)
    strings = pc.if_else(doubled, pc.replace_substring(inner, '""', '"'), strings)
    return replace(rows, strings=strings, quoted=pc.any(doubled).as_py())


def _ragged(rows: Rows) -> int:
    """How many rows are not of the commonest width."""
    widths = rows.without_blanks().widths
    return len(widths) - int(np.bincount(widths).max(initial=0))


def _split_csv(
    blocks: Iterable[Block], separator: str, source: str, first_line: int
) -> Iterator[Rows]:
    text_lines = chain.from_iterable(io.StringIO(text.decode()) for _, text in blocks)
    reader = csv.reader(text_lines, delimiter=separator, strict=True)
    line = first_line
    while True:
        rows, lines, cells = [], [], 0
        try:
            for row in islice(reader, BATCH_ROWS):
                rows.append(row)
                lines.append(line)
                line, cells = first_line + reader.line_num, cells + len(row)
                if cells > 16 * BATCH_ROWS:
                    break
        except csv.Error as error:
            message = f"bad CSV quoting ({error}); close the quote, or save the table with tabs"
            raise DataError(message, source, line) from None
        if not rows:
            return
        yield Rows.of_lists(rows, lines, quoted=True)
