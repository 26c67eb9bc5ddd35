"""What must be known to read or repeat a figure, written beside it."""

from collections.abc import Callable
from functools import cache

import numpy as np

from phonotools.evaluation.design import Analysis, Design
from phonotools.evaluation.items import Group
from phonotools.evaluation.metrics import Sample, metric_of
from phonotools.evaluation.metrics.thresholds import can_classify, thresholds
from phonotools.evaluation.results import Result
from phonotools.evaluation.subjects import SPLITS
from phonotools.evaluation.trials import Trials

SEPARATOR = "; "


def unit_of(trials: Trials, design: Design) -> str:
    """What n counts, and what is resampled."""
    return "pair" if design.is_paired else trials.names["by"] or "row"


def settings_of(
    trials: Trials, design: Design, analysis: Analysis, group: Group
) -> Callable[[Result], str]:
    """A function that gives each of the group's results its settings, as `key=value; ...`."""
    columns = {role: trials.names[role] for role in ("gold", "count", "by", "group", "pair")}
    shared = [
        *_written(**columns, weight=design.weight),
        *(f"control={name}" for name in trials.controls),
        *_written(pairing=design.pairing, subject=trials.names["subject"]),
        *(f"positive={label}" for label in design.positive),
        *(f"where={condition}" for condition in design.where),
        *_written(zscore=trials.names["subject"] and ("yes" if design.zscore else "no")),
        *_written(omitted=int(np.isnan(trials.gold).sum()) or None),
    ]
    a = analysis
    resampled = _written(bootstrap=a.bootstrap, confidence=a.confidence, seed=a.seed)
    selected = _written(select=a.select, folds=a.folds, repeats=a.repeats, seed=a.seed)
    of_kind = {
        **dict.fromkeys(("model", "difference"), resampled if a.bootstrap else []),
        **dict.fromkeys(("held-out", "wins"), selected),
        "ceiling": _written(splits=SPLITS, seed=a.seed),
    }

    @cache
    def threshold(model: str) -> list[str]:
        sample = group.samples[model]
        if sample.threshold is None and sample.folds is not None:
            folds = _written(folds=a.folds, repeats=a.repeats, seed=None if a.bootstrap else a.seed)
            return ["threshold=fitted to other items", *folds]
        return _written(threshold=_threshold(sample, trials, model, design))

    def describe(result: Result) -> str:
        own, sample = [], group.samples.get(result.model) if result.kind == "model" else None
        if sample is not None and trials.models[result.model].is_penalty:
            own += ["lower=better"]
        sees = metric_of(result.metric).sees if result.kind not in ("wins", "ceiling") else None
        if sees in ("spacing", "line"):
            own += _written(temperature=(design if sample is None else sample).temperature)
        if sees == "decisions" and sample is not None:
            own += threshold(result.model)
        return SEPARATOR.join([*shared, *of_kind[result.kind], *own])

    return describe


def _written(**settings: object) -> list[str]:
    return [f"{key}={value}" for key, value in settings.items() if value not in (None, "")]


def _threshold(sample: Sample, trials: Trials, name: str, design: Design) -> str:
    """The worst score that is accepted, in the column's own units, and where it came from."""
    if not can_classify(sample):
        return ""
    value = thresholds(sample, sample.whole).item()
    value = 0.0 - value if trials.models[name].is_penalty else value
    shown = "none" if np.isnan(value) else repr(value)
    is_given = design.given_threshold is not None and trials.takes_threshold(name)
    origin = "given" if is_given else "categorical"
    if sample.threshold is None:
        origin = "fitted to these labels"
    return f"{shown.removesuffix('.0')} ({origin})"
