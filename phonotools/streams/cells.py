"""From text to rows of cells: the separator and the quoting."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.messages import DataError, UsageError, note
from phonotools.streams.arrays import Ints, cut_bytes, offsets_of, string_bytes, to_numpy
from phonotools.streams.columns import is_number_or_missing
from phonotools.streams.sources import Block, Source, text_blocks
from phonotools.streams.stream import BATCH_ROWS

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ","}
FIRST_ROWS = 200
MAX_COLUMNS = 20_000
FAILURE_MARK = "##error: "
_BEGINS_A_SPACE = np.isin(np.arange(256), [*range(ord(" ") + 1), 0xC2, 0xE1, 0xE2, 0xE3])  # UTF-8


@dataclass(frozen=True)
class Rows:
    """Rows of any widths. Row i's cells are `widths[i]` strings from `starts[i]`, `step` apart."""

    strings: pa.Array
    starts: Ints
    widths: Ints
    lines: Ints
    step: int = 1

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def quoted(self) -> bool:
        """Whether the text was read with CSV quoting."""
        return self.step == 1

    def __getitem__(self, which: slice | Ints) -> "Rows":
        return replace(
            self, starts=self.starts[which], widths=self.widths[which], lines=self.lines[which]
        )

    def column(self, index: int) -> pa.Array:
        """Cell `index` of each row; every row must have one."""
        return self.strings.take(self.starts + self.step * index)

    def to_lists(self) -> list[list[str]]:
        return [
            self.strings.slice(start, self.step * width).to_pylist()[:: self.step]
            for start, width in zip(self.starts.tolist(), self.widths.tolist(), strict=True)
        ]

    def without_blanks(self) -> "Rows":
        return self if self.filled.all() else self[np.flatnonzero(self.filled)]

    def filled_widths(self) -> Ints:
        return self.filled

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
    quoted = separator in ";," or _all_text_is_quoted(sample, separator)
    if not sep and separator != "\t":
        note(f"{source.name}: cells are separated by '{separator}'")
    elif quoted and separator == "\t":
        note(f"{source.name}: the quotes around cells are not part of them")
    blocks = chain([first], blocks)
    for rows in (
        _split_quoted(blocks, separator, source.name, first[0])
        if quoted
        else (_split(text, separator, line) for line, text in blocks)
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
    if sample[0][:-1] == lone_heading or any("\t" in line.rstrip() for line in sample):
        return "\t"
    lines = [line[: csv.field_size_limit()] for line in sample]
    widths = {sep: [len(next(csv.reader([each], delimiter=sep))) for each in lines] for sep in ";,"}
    alike = [sep for sep, each in widths.items() if min(each) == max(each) > 1]
    # A title or a ragged row must not turn a table into one strange column.
    mostly = [sep for sep, each in widths.items() if 2 * sum(n > 1 for n in each) >= len(each)]
    return (alike or mostly or ["\t"])[0]


def _all_text_is_quoted(sample: list[str], separator: str) -> bool:
    cells = (cell.strip() for line in sample for cell in line.split(separator))
    texts = (cell for cell in cells if not is_number_or_missing(cell))
    first = next(texts, "")
    return all(len(cell) > 1 and cell[0] == cell[-1] == '"' for cell in chain([first], texts))


def _split(text: bytes, separator: str, first_line: int) -> Rows:
    """Cut unquoted text in place, into strings that alternate between cell and separator."""
    data = np.frombuffer(text, np.uint8)
    ends = np.flatnonzero((data == ord(separator)) | (data == ord("\n")))
    cuts = np.zeros(2 * len(ends) + 1, np.int32)
    cuts[1::2], cuts[2::2] = ends, ends + 1
    row_ends = np.flatnonzero(data[ends] == ord("\n")) + 1
    widths = np.diff(row_ends, prepend=0)
    lines = first_line + np.arange(len(widths))
    return Rows(cut_bytes(data, cuts), 2 * (row_ends - widths), widths, lines, step=2)


def _split_quoted(
    blocks: Iterable[Block], separator: str, source: str, first_line: int
) -> Iterator[Rows]:
    text_lines = chain.from_iterable(io.StringIO(text.decode()) for _, text in blocks)
    reader = csv.reader(text_lines, delimiter=separator, strict=True)
    line = first_line
    while True:
        cells: list[str] = []
        widths, lines = [], []
        try:
            for row in islice(reader, BATCH_ROWS):
                cells += row
                widths.append(len(row))
                lines.append(line)
                line = first_line + reader.line_num
                if len(cells) > 16 * BATCH_ROWS:
                    break
        except csv.Error as error:
            raise DataError(
                f"bad CSV quoting ({error}); close the quote, or save the table with tabs",
                source,
                line,
            ) from None
        if not widths:
            return
        sizes = np.array(widths)
        yield Rows(pa.array(cells, pa.string()), offsets_of(sizes)[:-1], sizes, np.array(lines))
