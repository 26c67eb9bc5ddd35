"""The report on an evaluation: pt-eval's table, models with their intervals, or curves."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from phonotools.evaluation.evaluate import SCHEMA
from phonotools.messages import DataError, UsageError, listing, several
from phonotools.reports.report import Report
from phonotools.reports.text.evaluation import format_evaluation
from phonotools.reports.text.tables import Style, section, with_whole_numbers
from phonotools.streams.columns import typed
from phonotools.streams.stream import Stream

if TYPE_CHECKING:
    from phonotools.reports.pictures.canvas import Canvas

VIEWS = ("wide", "intervals", "curve")
_NUMERIC = ("value", "n", "low", "high", "p", "size")


def is_evaluation(stream: Stream) -> bool:
    return {"model", "metric", "value"} <= set(stream.names) and "form" not in stream.names


class EvaluationReport(Report):
    def __init__(
        self, stream: Stream, view: str | None = None, *, metric: str | Sequence[str] = ()
    ) -> None:
        self.view = view
        batch = stream.collect()
        with batch.locating():
            if not len(batch.table):
                raise DataError("the evaluation has no rows; check the command before")
            rows = with_whole_numbers(typed(batch.table, _NUMERIC), ("n", "size"))
            self.rows = _chosen(rows, metric)

    def format(self, style: Style = "text") -> str:
        self._check_view("wide")
        if self.rows.column_names != SCHEMA.names:  # cut down, or with columns of the user's own
            if self.view:
                raise DataError("--view wide needs pt-eval's columns and no others; drop it")
            return section("", self.rows, style)
        return format_evaluation(self.rows, style, wide=self.view == "wide")

    def table(self) -> pa.Table:
        self._check_view()
        return self.rows

    def draw(self, canvas: "Canvas") -> None:
        from phonotools.reports.pictures.evaluation import draw_evaluation

        self._check_view("intervals", "curve")
        draw_evaluation(canvas, self.rows, self.view)

    def _check_view(self, *fitting: str) -> None:
        if self.view not in (None, *fitting):
            wanted = "text, markdown or latex" if self.view == "wide" else "a picture"
            raise UsageError(f"--view {self.view} is for {wanted}; drop it, or change the format")


def _chosen(rows: pa.Table, metric: str | Sequence[str]) -> pa.Table:
    wanted = [name.strip() for each in several(metric) for name in each.split(",")]
    present = pc.unique(rows["metric"]).to_pylist()
    if absent := [name for name in wanted if name not in present]:
        choices = listing(present, 12, ", ")
        raise DataError(f"no row has the metric '{absent[0]}'; choose from {choices}")
    return rows.filter(pc.is_in(rows["metric"], pa.array(wanted))) if wanted else rows
