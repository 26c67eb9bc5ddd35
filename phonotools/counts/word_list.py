"""The words to be counted: each distinct one once in each group, with its count."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from unicodedata import normalize

import numpy as np
import pyarrow as pa

from phonotools.counts.examples import best_first, spelling_column
from phonotools.messages import DataError, UsageError, listing, note, plural, warn
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.tiers import PREFIX, TierSpec
from phonotools.phonology.weights import Weighing
from phonotools.phonology.words import as_words, map_words
from phonotools.streams.arrays import (
    Floats,
    Ints,
    distinct,
    first_rows,
    flat,
    row_numbers,
    to_numpy,
)
from phonotools.streams.columns import (
    Column,
    find_column,
    locate,
    replace_column,
    short_name,
    texts,
)
from phonotools.streams.reader import Tabular
from phonotools.syllables.columns import COLUMNS, with_checked_syllables

MAX_GROUPS = 100


@dataclass(frozen=True)
class WordList:
    source: str
    columns: dict[str, Corpus]  # the form, and the tiers or the syllables, a word to a row
    counts: Floats
    squares: Floats  # the sum of the squared counts of each word's rows
    groups: list[str]
    group_of_word: Ints
    spellings: pa.Array | None

    @property
    def is_grouped(self) -> bool:
        return len(self.groups) > 1

    @property
    def forms(self) -> Corpus:
        return self.columns["form"]

    @property
    def tiers(self) -> dict[str, Corpus]:
        """The `tier:` columns, or else the forms without their stress marks and dots."""
        tiers = {
            short_name(name).removeprefix(PREFIX): corpus
            for name, corpus in self.columns.items()
            if name.startswith(PREFIX)
        }
        if not tiers or "all" in tiers:
            tiers["all"] = TierSpec("all").resolve(self.forms.segments)[0].project(self.forms)
        return tiers

    @cached_property
    def best_first(self) -> Ints:
        return best_first(self.forms, self.counts, self.spellings)


def read_word_list(
    words: Tabular,
    form: Column | None,
    count: Column | None,
    weight: str | None,
    group: Column | None,
    of_syllables: bool,
) -> WordList:
    stream = as_words(words, form, count, group)
    tiers = [name for name in stream.names if name.startswith(PREFIX)]
    if of_syllables:
        if tiers:
            raise UsageError("syllables are parts of whole words, not of tiers; drop pt-tier")
        stream = with_checked_syllables(stream)
    weigh = Weighing.of(stream, count, weight)
    with stream.first.locating():
        places = {
            name: locate(stream.names, name) for name in (COLUMNS if of_syllables else ["form"])
        }
        places |= {name: stream.names.index(name) for name in tiers}
        segmented = [name for name, place in places.items() if place is not None]
        places["spelling"] = spelling_column(stream.names)
        places["group"] = None if group is None else find_column(stream.names, group, "--group")

    def needed(table: pa.Table, forms: Corpus) -> pa.Table:
        counts = weigh(table) * (forms.lengths > 0)
        columns = {name: texts(table[at]) for name, at in places.items() if at is not None}
        return pa.table(columns | {"count": counts, "square": counts**2})

    rows = map_words(stream, needed).collect().table
    rows = _merged(rows if group is None else _grouped(rows))
    if not len(rows):
        raise DataError("there are no words to count; check the input", stream.source)
    groups, group_of_word = distinct(pa.repeat("", len(rows)) if group is None else rows["group"])
    if group is not None and not 2 <= len(groups) <= MAX_GROUPS:
        raise DataError(
            f"--group needs 2 to {MAX_GROUPS} groups, and its column has {len(groups):,}; check it",
            stream.source,
        )
    if not rows["count"].equals(rows["square"]):
        note(
            "a row's repeats are no new evidence, so intervals and p rest on the effective number "
            "of rows; with --weight type that is all of them"
        )
    return WordList(
        stream.source,
        {name: Corpus.of(rows[name]).check_limits() for name in segmented},
        to_numpy(rows["count"]),
        to_numpy(rows["square"]),
        groups.to_pylist(),
        group_of_word.astype(np.int64),
        flat(rows["spelling"]) if "spelling" in rows.column_names else None,
    )


def _grouped(rows: pa.Table) -> pa.Table:
    """The rows that have a group, with its label tidied."""
    written, places = distinct(rows["group"])
    labels = [normalize("NFC", each.strip()) for each in written.to_pylist()]
    bare = {each: normalize("NFKC", each).casefold().rstrip(".") for each in labels}
    times = Counter(bare.values())
    if alike := [each for each in bare if times[bare[each]] > 1]:
        warn(f"the groups {listing(alike, 6, ', ')} are counted apart; respell any that are one")
    tidy = pa.array(labels, pa.string()).take(places)
    blank = to_numpy(tidy) == ""
    if blank.any():
        warn(f"left out {plural(blank.sum(), 'row')} with no group")
    return replace_column(rows, "group", tidy).filter(~blank)


def _merged(rows: pa.Table) -> pa.Table:
    """Each distinct row that counts, in order of appearance, with its counts summed."""
    rows = rows.filter(to_numpy(rows["count"]) > 0)
    keys = rows.drop_columns(["count", "square"])
    places = row_numbers(np.column_stack([distinct(column)[1] for column in keys.columns]))
    merged = keys.take(first_rows(places))
    for name in ("count", "square"):
        sums = np.bincount(places, to_numpy(rows[name])).astype(float)
        merged = merged.append_column(name, [sums])
    return merged
