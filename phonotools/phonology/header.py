"""Deciding which of a table's first rows are a title, the header, and data."""

from collections import Counter
from collections.abc import Collection, Iterable
from unicodedata import category

from phonotools.messages import DataError, shorten
from phonotools.phonology.features import arpabet, ipa
from phonotools.streams.columns import folded, is_number, is_number_or_missing
from phonotools.streams.reader import MAX_TITLE_ROWS

# In order of preference: beside `ipa`, a column called `word` is the spelling.
FORM_NAMES = ("form", "segments", "ipa", "transcription", "word")
# Headings that do not say which column is the form, but must not be taken for a word.
OTHER_HEADINGS = frozenset({
    "words", "forms", "stimulus", "stimuli", "item", "items", "nonword", "nonwords", "lemma",
    "spelling", "orthography", "pronunciation", "phonemes", "onset", "onsets",
})  # fmt: skip
TOTALS = ("total", "totals", "grand total", "sum", "mean", "average")  # a spreadsheet's last row
R_HEADINGS = ("x", "V1")  # what R writes above a column that has no name
_NO_VALUE = ("?", "??", "-", "--", "–", "—", ".", "*")  # typed in place of a number

Row = list[str]


def find_header(
    rows: list[Row], quoted: bool, *, header: bool | None, names: Collection[str], segmented: bool
) -> int | None:
    """The index of the header row, if any; rows above it are titles.

    `header` is the user's answer, if given, and `names` are the columns named in options.
    `segmented` says that long tokens are to be expected.
    """
    found = None if header is False else _header_row(rows, header, names)
    if found is None and header is None:
        _refuse_unknown_header(rows, quoted, segmented)
    if found is None and not segmented:
        _refuse_misshapen(rows, first_is_named="1" in names)
    return found


def _header_row(rows: list[Row], header: bool | None, names: Collection[str]) -> int | None:
    known = {*FORM_NAMES, "factor", *(folded(name) for name in names if not name.isdecimal())}
    for index, row in enumerate(rows[:MAX_TITLE_ROWS]):
        below = rows[index + 1 :]
        if _has_known_name(row, below, known):
            return index
        is_title = _may_be_title(row, below)
        is_banner = is_title and _filled(row) == 1 and _filled(below[0]) > 1
        if _labels_numbers(row, below) and not is_banner and not _has_word(row, below):
            return index
        if not is_title:
            break
    return 0 if header else None


def _refuse_unknown_header(rows: list[Row], quoted: bool, segmented: bool) -> None:
    for index, cell in enumerate(rows[0]):
        column = _column(rows[1:], index)
        if (index == 0 or looks_segmented(column)) and (
            folded(cell) in OTHER_HEADINGS
            or (quoted and cell in R_HEADINGS)
            or _stands_out(cell, column, segmented)
            or _is_abbreviation(cell.strip(), column)
        ):
            raise DataError(
                f"'{shorten(cell)}' looks like a header or title, not a word; "
                "name the words' column with --form, or give --header or --no-header",
                row=0,
            )


def _refuse_misshapen(rows: list[Row], first_is_named: bool) -> None:
    """Refuse a list whose first column holds less than a word, or more."""
    cells = [cell.strip() for row in rows for cell in row[:2] if cell.strip()]
    is_spread = len(cells) > 1.5 * len(rows) and all(map(is_segment, cells))
    if is_spread and not first_is_named:
        raise DataError(
            "each cell seems to hold one segment; put a word in one cell, with spaces between "
            "its segments, or give --form 1",
            row=0,
        )
    words = [row[0].split() for row in rows]
    later = {token for word in words for token in word[1:]}
    spellings = {word[0] for word in words if len(word) > 2 and _letters(word[0]) > 2} - later
    if 2 * sum(not is_segment(each) for each in spellings) > len(rows):
        message = "each word seems to follow its spelling; use pt-read --from dictionary"
        raise DataError(f"{message}, or insist with --segmented", row=0)
    refuse_counts_in_words([row[0] for row in rows])


def refuse_counts_in_words(forms: list[str]) -> None:
    """Refuse forms that all begin, or all end, with their only number."""
    words = [form.split() for form in forms]
    numeric = [[is_number(token) for token in word] for word in words if len(word) > 1]
    for edge in (0, -1):
        is_only_number = [word[edge] and sum(word) == 1 for word in numeric]
        if len(numeric) == len(words) > 0 and all(is_only_number):
            raise DataError(
                f"'{words[0][edge]}' seems to be a count, not a segment; put a tab between it and "
                "the word, or give --segmented if the numbers are tones or sounds",
                row=0,
            )


def is_segment(token: str) -> bool:
    return len(token) < 20 and bool(ipa.features_of(token) or arpabet.features_of(token))


def _has_word(row: Row, below: list[Row]) -> bool:
    """Whether a cell is like the segmented words below it, so that its row is no header."""
    return any(
        looks_segmented([cell]) or (is_segment(cell) and not _new_tokens(cell, column))
        for index, cell in enumerate(row)
        if looks_segmented(column := _column(below, index))
    )


def _is_abbreviation(cell: str, column: list[str]) -> bool:
    """Whether a cell such as `UR` is no segment, either in the charts or in the words below."""
    is_name = len(cell) > 1 and cell.isascii() and cell.isalpha() and not is_segment(cell)
    return is_name and looks_segmented(column) and bool(_new_tokens(cell, column))


def is_letter(char: str) -> bool:
    """As opposed to a diacritic, a modifier such as ʰ, or a digit."""
    return category(char) in ("Lu", "Ll", "Lo")


def _letters(token: str) -> int:
    return sum(map(is_letter, token[:100]))


def is_long(token: str) -> bool:
    """Whether a token has more letters than a segment would; diacritics do not count."""
    return len(token) > 3 and _letters(token) > 3


def looks_unsegmented(forms: Iterable[str]) -> bool:
    """Whether most distinct tokens are long and occur in only one form.

    Where no form has a space, three letters are enough: `pat`, `kip` and `tak` are words.
    """
    words = [form.split() for form in set(forms)]
    forms_with = Counter(token for word in words for token in set(word))
    unspaced = len(forms_with) > 2 and max(map(len, words)) == 1
    strange = sum(
        count == 1 and _letters(token) > (2 if unspaced else 3)
        for token, count in forms_with.items()
    )
    return 2 * strange > len(forms_with)


def looks_segmented(cells: Collection[str]) -> bool:
    """Whether most cells are several tokens, as short as segments are."""
    words = (cell.split() for cell in cells)
    segmented = sum(len(word) > 1 and len("".join(word)) < 3 * len(word) for word in words)
    return 2 * segmented > len(cells)


def _column(rows: list[Row], index: int) -> list[str]:
    return [row[index] for row in rows if index < len(row)]


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _has_known_name(row: Row, below: list[Row], known: set[str]) -> bool:
    # A cell that recurs below is a label, such as `word` beside `nonword`.
    return any(
        name.startswith(("tier:", "score:"))
        or (name in known and (row in below or cell not in _column(below, index)))
        for index, cell in enumerate(row)
        if (name := folded(cell))
    )


def _labels_numbers(row: Row, below: list[Row]) -> bool:
    # R and pandas leave the cell above their row numbers empty.
    if not row[0] and _column(below, 0)[:2] in (["0", "1"], ["1", "2"]):
        return True
    return any(
        all(map(is_number_or_missing, column)) and any(map(is_number, column))
        for index, cell in enumerate(row)
        if cell.strip() not in _NO_VALUE
        and not is_number_or_missing(cell)
        and (column := _column(below, index))
    )


def _new_tokens(cell: str, column: list[str]) -> set[str]:
    return set(cell.split()).difference(*(each.split() for each in column))


def _may_be_title(row: Row, below: list[Row]) -> bool:
    """A title is narrower than the table or, above one column, prose that is unlike the words."""
    column = _column(below, 0)
    new = _new_tokens(row[0], column)
    if _filled(row) < max(map(_filled, below), default=0):
        return bool(new)
    is_prose = any(map(is_long, new)) and (" " in row[0].strip() or looks_segmented(column[1:]))
    return bool(below) and _filled(row) == 1 and is_prose


def _stands_out(cell: str, column: list[str], expect_long: bool) -> bool:
    """Whether a cell has a long token, found nowhere else, above segmented words."""
    if not any(map(is_long, _new_tokens(cell, column))) or all(map(is_number, column)):
        return False
    if expect_long:
        return len(cell.split()) == 1 and looks_segmented(column)
    spaced = any(len(form.split()) > 1 for form in column)
    return (spaced or not any(map(is_long, column))) and not looks_unsegmented(column)
