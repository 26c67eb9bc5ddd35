"""The report on scored words beside their judgements. The items are those that pt-eval counts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from phonotools.evaluation.design import Design
from phonotools.evaluation.items import groups_of
from phonotools.evaluation.metrics import Sample
from phonotools.evaluation.trials import read_trials
from phonotools.messages import UsageError, plural
from phonotools.reports.report import Report, section, several, whole_numbers
from phonotools.reports.tables import Style
from phonotools.streams.arrays import Ints
from phonotools.streams.columns import Column
from phonotools.streams.stream import Stream

if TYPE_CHECKING:
    from phonotools.reports.pictures.canvas import Canvas

VIEWS = ("scatter", "box")


@dataclass(frozen=True)
class Judged:
    """The items of all groups, one after another."""

    names: list[str]
    samples: dict[str, Sample]  # by model
    gold_title: str
    groups: list[str]
    group_of_item: Ints
    classes: list[str] | None  # each item's label, if the judgements are not numbers


class ScoresReport(Report):
    def __init__(
        self,
        stream: Stream,
        view: str | None = None,
        *,
        gold: Column,
        score: Column | Sequence[Column] = (),
        where: str | Sequence[str] = (),
        by: Column | Sequence[Column] = (),
        group: Column | None = None,
        subject: Column | None = None,
        positive: str | Sequence[str] = (),
        temperature: float | None = None,
        labels: bool = False,
    ) -> None:
        if positive and (view or labels or group is not None or temperature is not None):
            raise UsageError("--view, --labels, --group and --temperature need ratings; drop them")
        if view == "box" and labels:
            raise UsageError("--labels names the points of a scatter plot; drop it or --view box")
        self.view, self.labels = view, labels
        title = ""
        if isinstance(gold, str) and "=" in gold and gold not in stream.names:
            title, _, gold = gold.partition("=")
        design = Design(
            gold, score=several(score), where=several(where), by=several(by), group=group,
            subject=subject, positive=[*map(str, several(positive))], temperature=temperature,
        )  # fmt: skip
        trials = read_trials(stream, design)
        if temperature is not None and all(each.top is not None for each in trials.models.values()):
            raise UsageError("--temperature is for gradient scores, and these are not; drop it")
        groups = [each for each in groups_of(trials, design) if len(each.rows)]
        parts = [each.examples for each in groups]
        rows = np.concatenate(parts).tolist()
        keys = trials.keys["by"] or trials.keys["form"]
        self.item_title = trials.names["by"] or trials.names["form"] or "line"
        self.group_title = trials.names["group"]
        self.judged = Judged(
            [", ".join(key.text(row) for key in keys) for row in rows]
            if keys
            else [str(line) for line in trials.batch.lines[rows]],
            {name: _joined([each.samples[name] for each in groups]) for name in trials.models},
            title or trials.names["gold"] + (" (z-score)" if subject is not None else ""),
            [each.name for each in groups],
            np.repeat(np.arange(len(parts)), [len(each) for each in parts]),
            [trials.labels.text(row) for row in rows] if trials.labels else None,
        )

    def format(self, style: Style = "text") -> str:
        table = self.table()
        return section(f"{plural(len(table), 'item')}, the best judged first", table, style)

    def table(self) -> pa.Table:
        if self.view or self.labels:
            raise UsageError("this --view and --labels are for pictures; give -o FILE.pdf")
        judged = self.judged
        gold = next(iter(judged.samples.values())).gold
        columns = [(self.item_title, pa.array(judged.names))]
        if self.group_title:
            columns.append((self.group_title, pa.array(judged.groups).take(judged.group_of_item)))
        ratings = pa.array(judged.classes) if judged.classes else whole_numbers(pa.array(gold))
        columns.append((judged.gold_title, ratings))
        for name, sample in judged.samples.items():
            columns.append((name, whole_numbers(pa.array(sample.predictor))))
        titles, arrays = zip(*columns, strict=True)
        return pa.table(list(arrays), titles).take(np.argsort(-gold, kind="stable"))

    def draw(self, canvas: "Canvas") -> None:
        from phonotools.reports.pictures.ratings import draw_judged

        draw_judged(canvas, self.judged, self.view, self.labels)


def _joined(samples: list[Sample]) -> Sample:
    return replace(
        samples[0],
        score=np.concatenate([each.score for each in samples]),
        gold=np.concatenate([each.gold for each in samples]),
        labels={},
    )
