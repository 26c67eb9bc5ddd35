"""Finding a column, and reading it as text or as numbers."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.messages import DataError, listing, shorten
from phonotools.streams.arrays import Floats, distinct, flat, to_numpy, with_nulls

Column = str | int

MISSING = ("", "na", "n/a", "#n/a", "nan")
_NUMBER = r"^[-+−]?(([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[-+]?[0-9]+)?|inf|infinity)$"
_THOUSANDS = r"^[-+−]?[1-9][0-9]{0,2}MARK[0-9]{3}$"
DECIMAL_MARKS = {"point": ".", "comma": ","}


def short_name(name: str) -> str:
    """A heading `kind:name=definition` without its definition. A name in braces may hold `=`."""
    if re.fullmatch(r"\w+:\{.*\}", name):
        return name
    return re.sub(r"^(\w+:(?:\{.*\}|.*?))!?=.*", r"\1", name)


def folded(name: str) -> str:
    return short_name(name.strip()).casefold()


def locate(names: Sequence[str], column: Column) -> int | None:
    """The index of a column given by name (in any case) or by 1-based number, if it is there."""
    wanted = str(column)
    tries: list[tuple[Callable[[str], str], str]]
    tries = [(str, wanted), (short_name, wanted), (folded, wanted.strip().casefold())]
    for key, sought in tries if isinstance(column, str) else ():
        matches = [i for i, name in enumerate(names) if key(name) == sought]
        if len(matches) > 1:
            numbers = " or ".join(str(i + 1) for i in matches)
            raise DataError(f"several columns are called '{wanted}'; give its number, {numbers}")
        if matches:
            return matches[0]
    return int(wanted) - 1 if wanted.isdecimal() and 1 <= int(wanted) <= len(names) else None


def find_column(names: Sequence[str], column: Column, option: str) -> int:
    """Like `locate`, but a missing column is an error that names the option."""
    index = locate(names, column)
    if index is None:
        choices = listing(map(short_name, names), 12, ", ")
        raise DataError(f"no column '{column}' for {option}; choose from {choices}")
    return index


def first_named(names: Sequence[str], wanted: Iterable[Column]) -> int | None:
    """The index of the first of the `wanted` columns that is there."""
    places = (locate(names, each) for each in wanted)
    return next((place for place in places if place is not None), None)


def replace_column(table: pa.Table, name: str, values: pa.Array | pa.ChunkedArray) -> pa.Table:
    return table.set_column(table.column_names.index(name), name, values)


def with_column(table: pa.Table, name: str, values: pa.Array) -> pa.Table:
    """Add a column. One of the same name is kept, as NAME.orig."""
    names = table.column_names
    if name in names:
        spare = name + ".orig"
        while spare in names:
            spare += ".orig"
        table = table.rename_columns([spare if each == name else each for each in names])
    return table.append_column(name, values)


def is_numeric(column: pa.Array | pa.ChunkedArray) -> bool:
    return bool(pa.types.is_integer(column.type) or pa.types.is_floating(column.type))


def is_text(column: pa.Array | pa.ChunkedArray) -> bool:
    return column.type in (pa.string(), pa.large_string(), pa.string_view())


def texts(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """A column of any plain type as strings; a null is NA among numbers, and otherwise empty.

    A list is joined by spaces.
    """
    missing = "NA" if is_numeric(column) else ""
    try:
        if pa.types.is_list(column.type) or pa.types.is_large_list(column.type):
            column = pc.binary_join(column.cast(pa.list_(pa.string())), " ")
        if pa.types.is_floating(column.type):  # slow to print, and often repeated
            values, places = distinct(column)
            column = values.cast(pa.string()).take(places)
        strings = flat(column).cast(pa.string())
    except pa.ArrowException:
        raise DataError(f"a column of type {column.type} is not text; convert it") from None
    return strings.fill_null(missing) if strings.null_count else strings


def is_number(cell: str) -> bool:
    return re.match(_NUMBER, cell.strip().lower()) is not None


def is_number_or_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING or is_number(cell)


def settle_numbers(table: pa.Table, decimal: str) -> pa.Table:
    """Rewrite doubtful numbers so that no later reader can mistake them.

    With a `decimal` point, 1,200 becomes 1200 and 1.200 becomes 1.2000.
    """
    mark = DECIMAL_MARKS[decimal]
    group = "," if mark == "." else "."
    grouped = rf"^ *[-+−]?[1-9]\d{{0,2}}([{group}]\d{{3}})+([{mark}]\d+)? *$"
    doubtful = rf"^( *[-+−]?[1-9]\d{{0,2}}[{mark}]\d{{3}}) *$"

    def settled(cells: pa.ChunkedArray) -> pa.ChunkedArray:
        if not is_text(cells):
            return cells
        ungrouped = pc.replace_substring(cells, group, "")
        cells = pc.if_else(pc.match_substring_regex(cells, grouped), ungrouped, cells)
        return pc.replace_substring_regex(cells, doubtful, r"\10")  # the number, and then a 0

    return pa.Table.from_arrays(list(map(settled, table.columns)), table.column_names)


def numbers(column: pa.Array | pa.ChunkedArray, name: str, *, counts: bool = False) -> Floats:
    """A column as floats, with NaN where a value is missing. A decimal comma is understood.

    Among `counts`, which are mostly whole, even a point may stand for thousands.
    """
    if is_numeric(column):
        return to_numpy(column).astype(np.float64)
    cells, places = distinct(texts(column))
    plain = pc.utf8_lower(pc.utf8_trim_whitespace(cells))
    plain = pc.if_else(pc.is_in(plain, pa.array(MISSING)), None, plain)

    def refuse(bad: pa.Array, complaint: str) -> None:
        if (index := pc.index(bad, True).as_py()) >= 0:
            message = f"'{shorten(cells[index].as_py())}' in column {name} {complaint}"
            raise DataError(message, row=int(np.argmax(places == index)))

    refuse(pc.invert(pc.match_substring_regex(plain, _NUMBER)), "is not a number; correct it")
    dotted = pc.replace_substring(pc.replace_substring(plain, ",", "."), "−", "-")
    values: Floats = to_numpy(dotted.cast(pa.float64()))
    is_ungrouped = pc.any(pc.match_substring_regex(plain, "^[-+−]?[0-9]{4}")).as_py()
    for mark in () if is_ungrouped else DECIMAL_MARKS.values():
        marked = pc.match_substring(plain, mark)
        ambiguous = pc.match_substring_regex(plain, _THOUSANDS.replace("MARK", re.escape(mark)))
        is_doubtful = mark == "," or (counts and not _are_logarithms(plain, values))
        if is_doubtful and not pc.any(pc.and_not(marked, ambiguous)).as_py():
            refuse(ambiguous, "may be thousands or decimals; give --decimal point or comma")
    return values[places]


def typed(table: pa.Table, numeric: Collection[str]) -> pa.Table:
    """The table with these columns as numbers, and the others as text."""
    if len(set(table.column_names)) < table.num_columns:
        raise DataError("two columns have the same name; rename one")
    columns = {
        name: with_nulls(numbers(table[name], name)) if name in numeric else texts(table[name])
        for name in table.column_names
    }
    return pa.table(columns)


def _are_logarithms(cells: pa.Array, values: Floats) -> bool:
    """Whether any whole numbers are on the scale of the others, as 3 is beside 4.521 and 2.301.

    Whatever writes 3 for 3.000 also writes 1.2 for 1.200, so a last zero speaks for thousands.
    """
    has_point = to_numpy(pc.match_substring(cells, ".").fill_null(True))
    whole, others = values[~has_point], values[has_point]
    is_between = others.min(initial=np.inf) < whole.min(initial=np.inf)
    is_between &= whole.max(initial=0) < others.max(initial=0) < 10
    return not len(whole) or (is_between and not pc.any(pc.ends_with(cells, "0")).as_py())
