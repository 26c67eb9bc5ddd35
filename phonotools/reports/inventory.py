"""What a word list is made of, so that its faults are found before a grammar is learnt from it."""

from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.grammars.binding import bind
from phonotools.grammars.grammar import Grammar
from phonotools.messages import DataError, plural, shorten
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.charts import FeatureOption, features_for, load_features
from phonotools.phonology.features.table import Features
from phonotools.phonology.segments import appearance, code_points
from phonotools.phonology.words import as_words, count_column, row_counts
from phonotools.reports.report import Report
from phonotools.reports.text.tables import Style, section, whole_numbers
from phonotools.streams.arrays import sum_by
from phonotools.streams.columns import Column
from phonotools.streams.reader import Tabular
from phonotools.streams.stream import Stream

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
    corpus, rows = _distinct_words(stream, count)
    total = corpus.counts.sum()
    if not total or not corpus.segments:
        raise DataError("there are no words; check the file or the command before", stream.source)
    tokens = np.bincount(corpus.values, corpus.counts[corpus.word_of_token])
    size = {
        "rows": [rows],
        "words": _amounts([total]),
        "distinct": [len(corpus)],
        "empty": _amounts([corpus.counts[corpus.lengths == 0].sum()]),
        "segments": [len(tokens)],
        "mean_length": [tokens.sum() / total],
        "longest": [int(corpus.lengths.max())],
    }
    order = np.argsort(-tokens, kind="stable")
    segments = [corpus.segments[code] for code in order]
    first_words = corpus.word_of_token[np.unique(corpus.values, return_index=True)[1][order]]
    chart = features_for(segments, source)
    classes = _classes(chart)
    known = None if grammar is None else bind(grammar, segments, source).inventory
    alike = defaultdict(list)
    for segment in sorted({*segments, *(known or ())}):
        alike[appearance(segment)].append(segment)
    columns = {
        "segment": segments,
        "tokens": _amounts(tokens[order].tolist()),
        "class": [classes.get(each, UNCLASSIFIED) for each in segments],
        "rare": tokens[order] <= RARE,
        "looks_like": [
            " ".join(twin for twin in alike[appearance(each)] if twin != each) for each in segments
        ],
        "code_points": [code_points(each) for each in segments],
        "example": list(map(shorten, corpus.strings.take(first_words).to_pylist())),
    }
    if known is not None:
        columns["known"] = [each in known for each in segments]
    return InventoryReport(pa.table(size), pa.table(columns), chart.source)


def _distinct_words(stream: Stream, count: Column | None) -> tuple[Corpus, int]:
    """Each distinct form with its summed count, and the number of rows."""
    counted, tallies, rows = count_column(stream, count), [], 0
    for batch in stream:
        with batch.locating():
            forms = Corpus.of(batch.table["form"]).check_limits().strings
            tallies.append(sum_by(forms, row_counts(batch.table, counted)))
            rows += len(forms)
    strings, counts = zip(*tallies, strict=True)
    merged = Corpus.of(*sum_by(pa.chunked_array(strings), np.concatenate(counts)))
    return merged.check_limits(), rows


def _amounts(counts: list[float]) -> pa.Array:
    return whole_numbers(pa.array(counts, pa.float64()))


def _classes(chart: Features) -> dict[str, str]:
    if not chart.has("syllabic"):  # as in a table of consonants
        return dict.fromkeys(chart.segments, "listed")
    names, values = {1: "vowel", -1: "consonant", 0: "neither"}, chart.column("syllabic").tolist()
    return {each: names[value] for each, value in zip(chart.segments, values, strict=True)}
