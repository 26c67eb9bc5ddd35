"""Measures of words: any column of numbers, or `length`, which needs no column."""

from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa

from phonotools.messages import DataError, shorten
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.header import FORM_NAMES, looks_unsegmented
from phonotools.phonology.marks import marks_among, transparent_among
from phonotools.phonology.words import SAMPLE_ROWS
from phonotools.streams.arrays import Floats
from phonotools.streams.columns import Column, find_column, first_named, locate, numbers, texts

SCORE = "score:"


def named_form(names: Sequence[str]) -> int | None:
    """The column whose name says that it holds the words."""
    return first_named(names, FORM_NAMES)


def lengths(forms: pa.ChunkedArray, *, sounds_only: bool) -> Floats:
    """Stress marks and dots never count; tones and boundaries do, unless only sounds are wanted."""
    some = texts(forms.slice(0, SAMPLE_ROWS)).to_pylist()
    if looks_unsegmented(some):
        raise DataError(
            f"words such as '{shorten(max(some[:5], key=len))}' are not split into segments, so "
            "their length is unknown; use pt-read --segment"
        )
    words = Corpus.of(texts(forms))
    marks = (marks_among if sounds_only else transparent_among)(words.segments)
    return words.without(marks).lengths.astype(float)


class Measure(NamedTuple):
    """Where a measure comes from: its own column, or else that of the forms."""

    name: str
    place: int
    is_length: bool = False

    @classmethod
    def find(cls, names: Sequence[str], wanted: Column, option: str) -> "Measure":
        """A column's name or number, a model's name, or `length`."""
        if (place := first_named(names, (wanted, f"{SCORE}{wanted}"))) is not None:
            return cls(names[place].removeprefix(SCORE), place)
        if wanted != "length":
            return cls(str(wanted), find_column(names, wanted, option))
        if (place := named_form(names)) is None:
            raise DataError(
                f"no column is called length or form, for {option}; "
                "name the words' column with pt-read --form COL"
            )
        return cls("length", place, is_length=True)

    def values(self, cells: pa.ChunkedArray) -> Floats:
        """NaN where one is missing."""
        return lengths(cells, sounds_only=True) if self.is_length else numbers(cells, self.name)


def find_measures(names: Sequence[str], wanted: Sequence[Column], option: str) -> list[Measure]:
    """Each of `wanted` may list several, with commas, unless a column has that very name."""
    parts: list[Column] = []
    for each in wanted:
        is_whole = locate(names, each) is not None
        parts += [each] if is_whole else [part.strip() for part in str(each).split(",")]
    return list(dict.fromkeys(Measure.find(names, part, option) for part in parts))
