"""Columns that sort rows into classes: items, groups, subjects and labels."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from phonotools.messages import DataError, listing, note, warn
from phonotools.phonology.header import looks_segmented
from phonotools.phonology.words import SAMPLE_ROWS
from phonotools.streams.arrays import Floats, Ints, Mask, distinct, first_rows
from phonotools.streams.columns import MISSING, is_number, is_number_or_missing, texts

MAX_LABELS = 100
ITEM_NAME = re.compile(
    r"(item|stim(ulus|uli)?|(non|pseudo)?word|form)s?[ ._-]?(id|no|num|number)?", re.IGNORECASE
)
# A column with fewer values is more likely to hold conditions than words.
FEWEST_UNNAMED_ITEMS = 10
# A few slips among the scores must not hide a column that plainly holds the words.
MOST_STRAY_SCORES = 0.05


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


class Key(NamedTuple):
    """Each row's class, numbered in order of appearance, and each class's text."""

    codes: Ints
    values: list[str]

    @classmethod
    def of(cls, column: pa.ChunkedArray) -> "Key":
        """Cells that differ only in spacing or in Unicode composition are one class."""
        cells, places = distinct(texts(column))
        values, merged = distinct(pa.array(map(tidy, cells.to_pylist()), pa.string()))
        return cls(merged[places], values.to_pylist())

    def text(self, row: int) -> str:
        return self.values[int(self.codes[row])]

    def rows_with(self, *values: str) -> Mask:
        return np.isin(self.codes, [i for i, each in enumerate(self.values) if each in values])


def holds_segments(name: str) -> bool:
    return name in ("form", "onset", "coda") or "tier:" in name


def read_key(column: pa.ChunkedArray, name: str) -> Key:
    """`Blik` beside `blik` may be a slip or another word, so they stay apart, with a warning."""
    key = Key.of(column)
    if not holds_segments(name):
        firsts: dict[str, str] = {}
        for value in key.values:
            if (first := firsts.setdefault(value.casefold(), value)) != value:
                warn(
                    f"'{first}' and '{value}' in column {name} differ only in case, and are kept "
                    "apart; if they are the same, spell them alike"
                )
                break
    return key


def combined(first: Ints, *others: Ints) -> Ints:
    """Number the combinations of several codes from 0, in order of appearance."""
    codes = distinct(pa.array(first))[1]
    for other in others:
        codes = distinct(pa.array(codes.astype(np.int64) * (int(other.max()) + 1) + other))[1]
    return codes


def find_items(columns: dict[int, tuple[str, pa.ChunkedArray]], scores: list[Floats]) -> int | None:
    """Which of these columns holds the words, where no name says so.

    A word has one score, however often it is judged. Of the columns for which that is true, take
    the one that tells most rows apart, preferring any that looks like words or is named as items.
    """
    found: dict[int, tuple[bool, int]] = {}
    scored = np.flatnonzero(~np.isnan(scores).any(axis=0))
    table = np.array(scores)[:, scored]
    for place, (name, column) in columns.items():
        if pa.types.is_nested(column.type) or not len(scored):
            continue
        key = Key.of(column.take(scored))
        stray = (table != table[:, first_rows(key.codes)[key.codes]]).any(axis=0).mean()
        if ITEM_NAME.fullmatch(name.strip()) or looks_segmented(key.values[:SAMPLE_ROWS]):
            is_plain, fits = True, stray <= MOST_STRAY_SCORES
        else:
            is_plain, fits = False, not stray and _may_name_items(key, table)
        if fits:
            found[place] = is_plain, len(key.values)
    return max(found, key=found.__getitem__, default=None)


def _may_name_items(key: Key, scores: Floats) -> bool:
    """Whether a column that has one score for each value could name words, or number them."""
    some, rows = key.values[:SAMPLE_ROWS], np.bincount(key.codes)
    if len(some) < FEWEST_UNNAMED_ITEMS or "" in key.values:
        return False
    if not all(map(is_number_or_missing, some)):
        # Codes that never repeat, such as times, tell trials apart and not words.
        return bool(rows.max() > 1) or not all(re.search(r"\d", value) for value in some)
    if rows.mean() < 2 or not all(map(is_number, key.values)):
        return False
    # A measure that lies behind a score rises or falls with it, and has rare and common values.
    rising = np.argsort([as_number(value) for value in key.values])
    ordered = scores[:, first_rows(key.codes)[rising]]
    before, after = ordered[:, :-1], ordered[:, 1:]
    follows = (before <= after).all(axis=1) | (before >= after).all(axis=1)
    return bool(not follows.any() or np.quantile(rows, 0.1) >= rows.max() / 4)


def read_labels(column: pa.ChunkedArray, name: str, positive: Sequence[str]) -> tuple[Key, Floats]:
    """The labels, and for each row 1 if its label is positive, 0 if not and NaN if it has none.

    `Good` is the label `good`, and `1.0` the label `1`: as other labels they would be negative.
    """
    written = Key.of(column)
    spellings: dict[str, list[str]] = {}
    for label in written.values:
        spellings.setdefault(_meaning(label), []).append(label)
    if len(spellings) > MAX_LABELS:
        raise DataError(
            f"column {name} has over {MAX_LABELS} labels; for ratings, leave out --positive"
        )
    for label in positive:
        if _meaning(label) not in spellings:
            choices = listing(filter(None, written.values), 12, ", ")
            raise DataError(f"no row has the label '{label}' for --positive; choose from {choices}")
    wanted = set(map(_meaning, positive))
    truth = [1 if each in wanted else np.nan if each in MISSING else 0 for each in spellings]
    for alike, value in zip(spellings.values(), truth, strict=True):
        if len(alike) > 1 and value in (0, 1):
            warn(f"the labels {listing(alike, 5, ' and ')} are taken as one")
    order = list(spellings)
    codes = np.array([order.index(_meaning(label)) for label in written.values])[written.codes]
    labels = Key(codes, [alike[0] for alike in spellings.values()])
    negative = [label for label, value in zip(labels.values, truth, strict=True) if value == 0]
    if len(negative) > 1:
        note(f"the negative labels are {listing(negative, 12, ', ')}")
    return labels, np.array(truth, float)[codes]


def positive_labels(labels: Iterable[str], positive: Sequence[str]) -> set[str]:
    """Those of the labels that --positive names, in whatever spelling."""
    return {label for label in labels if _meaning(label) in map(_meaning, positive)}


def _meaning(label: str) -> str:
    label = tidy(label).casefold()
    return repr(as_number(label)) if is_number(label) else label


def as_number(text: str) -> float:
    return float(text.replace(",", ".").replace("−", "-"))
