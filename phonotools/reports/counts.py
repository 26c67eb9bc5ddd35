"""The report on pt-count's table: pairs as the matrix that papers print, groups side by side."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.factors.syntax import END, START
from phonotools.messages import DataError, listing, plural
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.charts import FeatureOption, features_for, load_features
from phonotools.reports.contents.ordering import by_sonority, listed_segments
from phonotools.reports.contents.pairs import EVIDENCE, INDEPENDENCE, Pairs, check_side, only_matrix
from phonotools.reports.report import Report
from phonotools.reports.text.matrix import format_matrix
from phonotools.reports.text.tables import Style, section, with_visible_factors, with_whole_numbers
from phonotools.streams.arrays import to_numpy
from phonotools.streams.columns import typed
from phonotools.streams.stream import Stream

if TYPE_CHECKING:
    from phonotools.reports.pictures.canvas import Canvas

VIEWS = ("matrix", *EVIDENCE)
MOST_LISTED = 10
_FIGURES = (*EVIDENCE, "low", "high")
_NUMERIC = (*_FIGURES, "p", "initial", "final")


def is_counts(stream: Stream) -> bool:
    return {"factor", *EVIDENCE} <= set(stream.names) and "form" not in stream.names


class CountsReport(Report):
    def __init__(
        self,
        stream: Stream,
        view: str | None = None,
        *,
        tier: str | None = None,
        segments: str | Iterable[str] | None = None,
        features: FeatureOption = None,
    ) -> None:
        self.view = view or (None if segments is None else "matrix")
        self.quantity = view if view in EVIDENCE else "ratio"
        self.segments, self.features = listed_segments(segments), load_features(features)
        batch = stream.collect()
        with batch.locating():
            if not len(batch.table):
                raise DataError("the counts have no rows; check the command before")
            rows = typed(batch.table, _NUMERIC)
        self.rows = rows if tier is None else _one_tier(rows, tier)
        lengths = Corpus.of(self.rows["factor"]).lengths
        self.is_over_pairs = "part" not in stream.names and bool((lengths == 2).all())

    def format(self, style: Style = "text") -> str:
        if self.view is None and not self.is_over_pairs:
            return section("", _legible(_side_by_side(self.rows)), style)
        parts = [format_matrix(pairs, self.quantity, style) for pairs in self._matrices()]
        if self.view is None:
            parts += [section(title, _legible(rows), style) for title, rows in self._findings()]
        return "\n".join(parts)

    def table(self) -> pa.Table:
        if self.view is None:
            return self.rows
        return only_matrix(self._matrices()).table(self.quantity)

    def draw(self, canvas: "Canvas") -> None:
        from phonotools.reports.pictures.matrix import draw_matrix

        for pairs in self._matrices():
            draw_matrix(canvas, pairs, self.quantity)

    def _findings(self) -> list[tuple[str, pa.Table]]:
        """The pairs that a reader would look for: those that differ most surely."""
        rows = self.rows
        if {"group", "p"} <= set(rows.column_names):
            rows = _side_by_side(rows)
            differing = rows.filter(pc.less(rows["p"], 0.05)).sort_by("p")
            title = f"ratios that differ between the groups at p < .05, of {len(rows):,} tested"
            return [_first_few(title, differing)]
        if not {"low", "high"} <= set(rows.column_names):
            return []
        rarer = rows.filter(pc.less(rows["high"], 1)).sort_by("high")
        commoner = rows.filter(pc.greater(rows["low"], 1)).sort_by([("low", "descending")])
        return [
            _first_few("rarer than chance", rarer),
            _first_few("commoner than chance", commoner),
        ]

    def _matrices(self) -> list[Pairs]:
        if not self.is_over_pairs:
            raise DataError("only counts of pairs make a matrix or a picture; write a table")
        present = Corpus.of(self.rows["factor"]).segments
        if unknown := set(self.segments or ()).difference(present):
            raise DataError(f"no pair has {listing(sorted(unknown))}; mend --segments")
        return [
            self._matrix(rows, tier or "all", group)
            for tier, of_tier in _split(self.rows, "tier").items()
            for group, rows in _split(of_tier, "group").items()
        ]

    def _matrix(self, rows: pa.Table, tier: str, group: str) -> Pairs:
        factors = Corpus.of(rows["factor"])
        seen = dict.fromkeys(factors.segments[code] for code in factors.values.tolist())
        edge = START in seen or END in seen
        classes = self._in_order([each for each in seen if each not in (START, END)])
        labels = [label for each in classes for label in each]
        check_side(len(labels))
        place = {START: 0, END: 0} | {label: at for at, label in enumerate(labels, edge)}
        cells = np.array([place.get(each, -1) for each in factors.segments])[factors.values]
        cells = cells.reshape(-1, 2)
        wanted = (cells >= 0).all(axis=1)
        values = {}
        for name in set(_FIGURES).intersection(rows.column_names):
            values[name] = np.full((len(labels) + edge,) * 2, np.nan)
            values[name][*cells[wanted].T] = to_numpy(rows[name])[wanted]
        return Pairs(tier, classes, edge, values, INDEPENDENCE, group=group)

    def _in_order(self, labels: list[str]) -> list[list[str]]:
        """Segments go by sonority. Named classes, which no chart knows, stay as they were given."""
        if self.segments is not None:
            return [self.segments]
        chart = features_for(labels, self.features)
        are_segments = labels == sorted(labels) and 2 * len(chart.segments) > len(labels)
        return by_sonority(labels, chart) if are_segments else [labels]


def _split(rows: pa.Table, column: str) -> dict[str, pa.Table]:
    if column not in rows.column_names:
        return {"": rows}
    values = pc.unique(rows[column]).to_pylist()
    return {value: rows.filter(pc.equal(rows[column], value)) for value in values}


def _one_tier(rows: pa.Table, name: str) -> pa.Table:
    tiers = _split(rows, "tier")
    if name not in tiers:
        raise DataError(f"the counts have no tier '{name}'; choose from {listing(tiers, 12, ', ')}")
    return tiers[name]


def _side_by_side(rows: pa.Table) -> pa.Table:
    """A row for each factor, with each group's count and what `p` compares, and the least `p`."""
    if not {"group", "p"} <= set(rows.column_names):
        return rows
    keys = [name for name in ("tier", "part", "factor") if name in rows.column_names]
    groups = _split(rows, "group")
    first = next(iter(groups.values())).select(keys)
    if not all(each.select(keys).equals(first) for each in groups.values()):
        return rows  # some were cut out
    table, is_by_share = first, "part" in keys or Corpus.of(first["factor"]).lengths.max() == 1
    for group, each in groups.items():
        observed = to_numpy(each["observed"])
        table = table.append_column(f"observed:{group}", each["observed"])
        if is_by_share:
            table = table.append_column(f"share:{group}", [observed / max(observed.sum(), 1e-300)])
        else:
            table = table.append_column(f"ratio:{group}", each["ratio"])
    return table.append_column("p", pc.min_element_wise(*(each["p"] for each in groups.values())))


def _first_few(title: str, rows: pa.Table) -> tuple[str, pa.Table]:
    some = f"the {MOST_LISTED} clearest of " if len(rows) > MOST_LISTED else ""
    return f"{title}: {some}{plural(len(rows), 'pair')}", rows[:MOST_LISTED]


def _legible(rows: pa.Table) -> pa.Table:
    counts = (n for n in rows.column_names if n.startswith(("observed", "initial", "final")))
    return with_whole_numbers(with_visible_factors(rows), counts)
