"""Deciding which of a table's first rows are a title, the header, and data."""

from collections import Counter
from collections.abc import Collection, Iterable
from unicodedata import category

from phonotools.messages import DataError, shorten
from phonotools.streams.columns import folded, is_number, is_number_or_missing

# In order of preference: beside `ipa`, a column called `word` is the spelling.
FORM_NAMES = ("form", "segments", "ipa", "transcription", "word")
MAX_TITLE_ROWS = 10

Row = list[str]


def find_header(rows: list[Row], header: bool | None, names: Collection[str]) -> int | None:
    """The index of the header row, if any; rows above it are titles.

    `header` is the user's answer, if given, and `names` are the columns named in options.
    """
    if header is False:
        return None
    known = {*FORM_NAMES, *(folded(name) for name in names if not name.isdecimal())}
    for index, row in enumerate(rows[:MAX_TITLE_ROWS]):
        below = rows[index + 1 :]
        if _has_known_name(row, below, known):
            return index
        is_title = _may_be_title(row, below)
        if _labels_numbers(row, below) and not (is_title and any(map(str.strip, below[0][1:]))):
            return index
        if not is_title:
            break
    if header:
        return 0
    if _stands_out(rows[0], rows[1:]):
        raise DataError(
            f"'{shorten(rows[0][0])}' looks like a header or title, not a word; "
            "name the words' column with --form, or give --header or --no-header",
            row=0,
        )
    return None


def is_long(token: str) -> bool:
    """Whether a token has more letters than a segment would; diacritics do not count."""
    return len(token) > 3 and sum(category(char) in ("Lu", "Ll", "Lo") for char in token) > 3


def looks_unsegmented(forms: Iterable[str]) -> bool:
    """Whether most distinct tokens are long and occur in only one form."""
    forms_with = Counter(token for form in set(forms) for token in set(form.split()))
    strange = sum(count == 1 and is_long(token) for token, count in forms_with.items())
    return 2 * strange > len(forms_with)


def _column(rows: list[Row], index: int) -> list[str]:
    return [row[index] for row in rows if index < len(row)]


def _has_known_name(row: Row, below: list[Row], known: set[str]) -> bool:
    # A cell that recurs below is a label, such as `word` beside `nonword`.
    return any(
        name.startswith(("tier:", "score:"))
        or (name in known and (row in below or cell not in _column(below, index)))
        for index, cell in enumerate(row)
        if (name := folded(cell))
    )


def _labels_numbers(row: Row, below: list[Row]) -> bool:
    return any(
        all(map(is_number_or_missing, column)) and any(map(is_number, column))
        for index, cell in enumerate(row)
        if not is_number_or_missing(cell) and (column := _column(below, index))
    )


def _new_tokens(row: Row, below: list[Row]) -> set[str]:
    return set(row[0].split()).difference(*(cell.split() for cell in _column(below, 0)))


def _may_be_title(row: Row, below: list[Row]) -> bool:
    """A title is a row of prose that is narrower than the table, or as narrow as one column."""
    filled = sum(bool(cell.strip()) for cell in row)
    widest = max((len(each) for each in below), default=0)
    return bool(below) and (filled == 1 or filled < widest) and bool(_new_tokens(row, below))


def _stands_out(row: Row, below: list[Row]) -> bool:
    forms = _column(below, 0)
    segmented = any(len(form.split()) > 1 for form in forms) or not any(map(is_long, forms))
    return (
        bool(forms)
        and any(map(is_long, _new_tokens(row, below)))
        and segmented
        and not all(map(is_number, forms))
        and not looks_unsegmented(forms)
    )
