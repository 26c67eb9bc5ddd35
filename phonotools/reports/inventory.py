"""What a word list is made of, so that its faults are found before a grammar is learnt from it."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.grammars.binding import bind
from phonotools.grammars.grammar import Grammar
from phonotools.messages import DataError, plural, shorten
from phonotools.phonology.corpus import Corpus, check_inventory_size
from phonotools.phonology.features.charts import FeatureOption, features_for, load_features
from phonotools.phonology.features.table import Bundle, Features
from phonotools.phonology.segments import appearance, code_points
from phonotools.phonology.words import as_words, count_column, row_counts
from phonotools.reports.report import Report
from phonotools.reports.text.tables import Style, section, whole_numbers
from phonotools.streams.columns import Column
from phonotools.streams.reader import Tabular

if TYPE_CHECKING:
    from phonotools.reports.pictures.canvas import Canvas

RARE = 2
UNCLASSIFIED = "unclassified"


@dataclass(frozen=True)
class InventoryReport(Report):
    """`size` has one row. `segments` has a row for each segment, the most frequent first."""

    size: pa.Table
    segments: pa.Table
    features: str

    def format(self, style: Style = "text") -> str:
        """The size, the inventory, and a table for each kind of suspect that there is."""
        table = self.segments
        brief = ["segment", "tokens", "code_points", "example"]
        rare = table.filter(table["rare"]).select(brief)
        twins = table.filter(pc.not_equal(table["looks_like"], ""))
        unclassified = table.filter(pc.equal(table["class"], UNCLASSIFIED)).select(brief)
        sections = [
            ("Size", self.size),
            (f"Inventory, by {self.features}", table.select(["segment", "tokens", "class"])),
            (f"Rare: {plural(len(rare), 'segment')} seen at most {RARE} times", rare),
            ("Look-alikes, which pt-read --map can merge", twins.select([*brief, "looks_like"])),
            ("Cannot be classified: give --vowels or --features, or rename them", unclassified),
        ]
        if "known" in table.column_names:
            unknown = table.filter(pc.invert(table["known"])).select(brief)
            sections.append((f"Unknown to the grammar: {plural(len(unknown), 'segment')}", unknown))
        return "\n".join(
            section(title, rows, style)
            for title, rows in sections
            if len(rows) or title.startswith("Unknown")
        )

    def table(self) -> pa.Table:
        return self.segments

    def draw(self, canvas: "Canvas") -> None:
        from phonotools.reports.pictures.bars import draw_inventory

        draw_inventory(canvas, self.segments)


@dataclass
class _Tally:
    """Running totals over batches, in memory that grows only with the distinct forms."""

    rows: int = 0
    words: float = 0
    empty: float = 0
    longest: int = 0
    forms: list[pa.Array] = field(default_factory=list)
    tokens: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    examples: dict[str, str] = field(default_factory=dict)

    def add(self, corpus: Corpus) -> None:
        self.rows += len(corpus)
        self.words += corpus.counts.sum()
        self.empty += corpus.counts[corpus.lengths == 0].sum()
        self.longest = max(self.longest, int(corpus.lengths.max(initial=0)))
        self.forms.append(pc.unique(corpus.strings))
        totals = np.bincount(corpus.values, corpus.counts[corpus.word_of_token])
        for code, total in enumerate(totals):
            segment = corpus.segments[code]
            self.tokens[segment] += total
            if segment not in self.examples:
                word = corpus.word_of_token[np.argmax(corpus.values == code)]
                self.examples[segment] = shorten(corpus.strings[word].as_py())
        check_inventory_size(len(self.tokens))

    def size(self) -> pa.Table:
        size = {
            "rows": [self.rows],
            "words": _amounts([self.words]),
            "distinct": [len(pc.unique(pa.chunked_array(self.forms)))],
            "empty": _amounts([self.empty]),
            "segments": [len(self.tokens)],
            "mean_length": [sum(self.tokens.values()) / self.words],
            "longest": [self.longest],
        }
        return pa.table(size)


def take_inventory(
    words: Tabular,
    *,
    form: Column | None = None,
    count: Column | None = None,
    features: FeatureOption = None,
    grammar: Grammar | None = None,
) -> InventoryReport:
    """Count a word list's segments, classify them, and mark the rare ones and the look-alikes.

    Given a grammar, a column says which segments it knows, and look-alikes
    are sought in it too.
    """
    source = load_features(features)
    stream = as_words(words, form, count)
    counts = count_column(stream, count)
    tally = _Tally()
    for batch in stream:
        with batch.locating():
            corpus = Corpus.of(batch.table["form"], row_counts(batch.table, counts))
            tally.add(corpus.check_limits())
    if not tally.words or not tally.tokens:
        raise DataError("there are no words; check the file or the command before", stream.source)
    segments = sorted(tally.tokens, key=lambda segment: (-tally.tokens[segment], segment))
    chart = features_for(segments, source)
    classes = _classes(chart)
    known = None if grammar is None else bind(grammar, segments, source).inventory
    alike = defaultdict(list)
    for segment in sorted({*segments, *(known or ())}):
        alike[appearance(segment)].append(segment)
    columns = {
        "segment": segments,
        "tokens": _amounts([tally.tokens[each] for each in segments]),
        "class": [classes.get(each, UNCLASSIFIED) for each in segments],
        "rare": [bool(tally.tokens[each] <= RARE) for each in segments],
        "looks_like": [
            " ".join(twin for twin in alike[appearance(each)] if twin != each) for each in segments
        ],
        "code_points": [code_points(each) for each in segments],
        "example": [tally.examples[each] for each in segments],
    }
    if known is not None:
        columns["known"] = [each in known for each in segments]
    return InventoryReport(tally.size(), pa.table(columns), chart.source)


def _amounts(counts: list[float]) -> pa.Array:
    return whole_numbers(pa.array(counts, pa.float64()))


def _classes(chart: Features) -> dict[str, str]:
    try:
        return {
            segment: name
            for value, name in ((1, "vowel"), (-1, "consonant"), (0, "neither"))
            for segment in chart.members(Bundle(((value, "syllabic"),)))
        }
    except DataError:  # a table of consonants, say, need not have [syllabic]
        return dict.fromkeys(chart.segments, "listed")
