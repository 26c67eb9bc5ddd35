"""Judged items beside their scores. The items are those that pt-eval counts."""

from dataclasses import dataclass, replace

import numpy as np

from phonotools.evaluation.design import Design
from phonotools.evaluation.items import Group, groups_of
from phonotools.evaluation.metrics import Sample
from phonotools.evaluation.trials import read_trials
from phonotools.messages import UsageError
from phonotools.streams.arrays import Ints
from phonotools.streams.stream import Stream


@dataclass(frozen=True)
class Judged:
    """The items of all groups, one after another."""

    names: list[str]
    samples: dict[str, Sample]  # by model
    groups: list[str]
    group_of_item: Ints
    labels: list[str] | None  # each item's judgement, if they are not numbers
    item_title: str
    group_title: str
    gold_title: str


def judged_items(stream: Stream, design: Design, gold_title: str = "") -> Judged:
    trials = read_trials(stream, design)
    if design.temperature is not None and trials.are_categorical:
        raise UsageError("--temperature is for gradient scores, and these are not; drop it")
    groups = [each for each in groups_of(trials, design) if len(each.rows)]
    rows = np.concatenate([each.examples for each in groups]).tolist()
    if keys := trials.keys["by"] or trials.keys["form"]:
        names = [", ".join(key.text(row) for key in keys) for row in rows]
    else:
        names = [str(line) for line in trials.batch.lines[rows]]
    return Judged(
        names,
        {name: _joined([each.samples[name] for each in groups]) for name in trials.models},
        [each.name for each in groups],
        np.repeat(np.arange(len(groups)), [len(each.examples) for each in groups]),
        [label for each in groups for label in _labels(each)] if trials.labels else None,
        trials.names["by"] or trials.names["form"] or "line",
        trials.names["group"],
        gold_title or trials.names["gold"] + ("" if design.subject is None else " (z-score)"),
    )


def _labels(group: Group) -> list[str]:
    """Each item's label, if all its rows have the same."""
    labels = np.full(len(group.examples), "(mixed)", object)
    for label, shares in next(iter(group.samples.values())).labels.items():
        labels[shares == 1] = label
    return list(labels)


def _joined(samples: list[Sample]) -> Sample:
    return replace(
        samples[0],
        score=np.concatenate([each.score for each in samples]),
        gold=np.concatenate([each.gold for each in samples]),
        labels={},
    )
