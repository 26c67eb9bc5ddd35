"""The report on scored words beside their judgements."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from phonotools.evaluation.design import Design
from phonotools.messages import UsageError, plural, several
from phonotools.reports.contents.judged import judged_items
from phonotools.reports.report import Report
from phonotools.reports.text.tables import Style, section, whole_numbers
from phonotools.streams.columns import Column
from phonotools.streams.stream import Stream

if TYPE_CHECKING:
    from phonotools.reports.pictures.canvas import Canvas

VIEWS = ("scatter", "box")


class JudgementsReport(Report):
    def __init__(
        self, stream: Stream, view: str | None, gold: Column, labels: bool = False, **design: Any
    ) -> None:
        """`design` holds the options that pt-eval has too."""
        design |= {name: several(design.get(name)) for name in ("score", "where", "by")}
        design["positive"] = [*map(str, several(design.get("positive")))]
        if design["positive"] and (view or labels or design.keys() & {"group", "temperature"}):
            raise UsageError("--view, --labels, --group and --temperature need ratings; drop them")
        if view == "box" and labels:
            raise UsageError("--labels names the points of a scatter plot; drop it or --view box")
        self.view, self.name_points = view, labels
        title = ""
        if isinstance(gold, str) and "=" in gold and gold not in stream.names:
            title, _, gold = gold.partition("=")
        self.judged = judged_items(stream, Design(gold, **design), title)

    def format(self, style: Style = "text") -> str:
        table = self.table()
        return section(f"{plural(len(table), 'item')}, the best judged first", table, style)

    def table(self) -> pa.Table:
        if self.view or self.name_points:
            raise UsageError("this --view and --labels are for pictures; give -o FILE.pdf")
        judged = self.judged
        gold = next(iter(judged.samples.values())).gold
        columns = [(judged.item_title, pa.array(judged.names))]
        if judged.group_title:
            columns.append((judged.group_title, pa.array(judged.groups).take(judged.group_of_item)))
        ratings = pa.array(judged.labels) if judged.labels else whole_numbers(pa.array(gold))
        columns.append((judged.gold_title, ratings))
        for name, sample in judged.samples.items():
            columns.append((name, whole_numbers(pa.array(sample.predictor))))
        titles, arrays = zip(*columns, strict=True)
        return pa.table(list(arrays), titles).take(np.argsort(-gold, kind="stable"))

    def draw(self, canvas: "Canvas") -> None:
        from phonotools.reports.pictures.judgements import draw_judged

        draw_judged(canvas, self.judged, self.view, self.name_points)
