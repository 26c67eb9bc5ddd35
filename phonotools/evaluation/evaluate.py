"""Scored words against judgements, as one table, with the settings behind each figure."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from phonotools.evaluation.design import Analysis, Design, plan_analysis
from phonotools.evaluation.items import Group, groups_of, item_codes
from phonotools.evaluation.metrics import Sample, metric_of
from phonotools.evaluation.metrics.labels import can_classify, thresholds
from phonotools.evaluation.results import (
    MOST_MODELS_COMPARED,
    Result,
    ceiling_results,
    model_results,
    selection_results,
)
from phonotools.evaluation.subjects import SPLITS, split_half
from phonotools.evaluation.trials import Trials, read_trials
from phonotools.messages import UsageError, check_choice, note
from phonotools.phonology.words import as_stream
from phonotools.streams.columns import Column
from phonotools.streams.reader import Tabular

Columns = Column | Sequence[Column]

MAX_RESAMPLED_FIGURES = 100_000_000
SCHEMA = pa.schema(
    dict.fromkeys(("model", "metric"), pa.string())
    | {"value": pa.float64(), "n": pa.int64()}
    | dict.fromkeys(("low", "high", "p"), pa.float64())
    | dict.fromkeys(("kind", "group", "unit", "settings", "note"), pa.string())
)
SEPARATOR = "; "


def evaluate(
    words: Tabular,
    gold: Column,
    *,
    score: Columns = (),
    penalty: Columns = (),
    where: str | Sequence[str] = (),
    by: Columns = (),
    group: Column | None = None,
    subject: Column | None = None,
    zscore: bool = True,
    positive: str | int | Sequence[str | int] = (),
    threshold: float | None = None,
    pair: Columns = (),
    pairing: str | None = None,
    metric: str | Sequence[str] = (),
    regression: bool = False,
    temperature: float | None = None,
    bootstrap: int | None = None,
    confidence: float | None = None,
    baseline: str | None = None,
    select: str | None = None,
    folds: int | None = None,
    repeats: int | None = None,
    seed: int | None = None,
) -> pa.Table:
    """Compare scores with the judgements in column `gold`: a row per model and metric.

    The models are the `score:` columns, or those named by `score` and, where lower is better,
    by `penalty`. Ratings get correlations, labels (`positive`) accuracy and the like, and pairs
    the share of choices predicted. `by` averages rows into items; `subject` z-scores first and
    adds a ceiling. `bootstrap` adds intervals and paired differences, and `select` chooses among
    the models by cross-validation. An undefined value is null, with the reason in `note`.
    The options are those of pt-eval(1).
    """
    design = Design(
        gold=gold, score=_several(score), penalty=_several(penalty), where=_several(where),
        by=_several(by), group=group, subject=subject, zscore=zscore,
        positive=[str(label) for label in _several(positive)], threshold=threshold,
        temperature=temperature, pair=_several(pair), pairing=pairing,
    )  # fmt: skip
    analysis = plan_analysis(
        design, _several(metric), regression, bootstrap=bootstrap, confidence=confidence,
        baseline=baseline, select=select, folds=folds, repeats=repeats, seed=seed,
    )  # fmt: skip
    trials = read_trials(as_stream(words, *design.columns), design)
    _check_models(trials, design, analysis)
    return pa.Table.from_pylist(list(_rows(trials, design, analysis)), SCHEMA)


def _several(value: Column | Iterable[Column]) -> list[Any]:
    return [value] if isinstance(value, str | int) else list(value)


def _check_models(trials: Trials, design: Design, analysis: Analysis) -> None:
    models = trials.models
    if design.temperature is not None and trials.are_categorical:
        raise UsageError("--temperature is for gradient scores, and these are categorical; drop it")
    figures = len(analysis.metrics) + (len(trials.labels.values) if trials.labels else 0)
    if (analysis.bootstrap or 0) * len(models) * figures > MAX_RESAMPLED_FIGURES:
        raise UsageError("too many resamples to hold for so many models; lower --bootstrap")
    if analysis.baseline is not None:
        check_choice("--baseline", analysis.baseline, models)
        if len(models) == 1:
            raise UsageError("--baseline needs a second model to compare with it; drop it")
    elif analysis.bootstrap and len(models) > MOST_MODELS_COMPARED:
        note(f"for differences among over {MOST_MODELS_COMPARED} models, give --baseline NAME")


def _rows(trials: Trials, design: Design, analysis: Analysis) -> Iterator[dict[str, Any]]:
    item = item_codes(trials) if design.subject is not None and not design.is_paired else None
    unit = "pair" if design.is_paired else trials.names["by"] or "row"
    for group in groups_of(trials, design):
        describe = settings_of(trials, design, analysis, group)
        results = [*model_results(group.samples, analysis)]
        results += selection_results(group.samples, analysis)
        if item is not None:
            rows, subject = group.rows, trials.keys["subject"][0].codes
            halves = split_half(trials.gold[rows], item[rows], subject[rows], analysis.seed)
            results += ceiling_results(halves, len(group.examples))
        for result in results:
            # Only NaN differs from itself; it becomes null.
            row = {name: cell if cell == cell else None for name, cell in vars(result).items()}
            counted = "fold" if result.kind == "wins" else unit
            yield row | {"group": group.name, "unit": counted, "settings": describe(result)}


def settings_of(
    trials: Trials, design: Design, analysis: Analysis, group: Group
) -> Callable[[Result], str]:
    """A function that gives each of the group's results its settings, as `key=value; ...`."""
    shared = [
        *_written(**{role: trials.names[role] for role in ("gold", "by", "group", "pair")}),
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

    def describe(result: Result) -> str:
        own, sample = [], group.samples.get(result.model) if result.kind == "model" else None
        if sample is not None and trials.models[result.model].is_penalty:
            own += ["lower=better"]
        sees = metric_of(result.metric).sees if result.kind not in ("wins", "ceiling") else None
        if sees in ("spacing", "line"):
            own += _written(temperature=(design if sample is None else sample).temperature)
        if sees == "decisions" and sample is not None:
            own += _written(threshold=_threshold(sample, trials, result.model, design))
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
    is_given = design.threshold is not None and trials.takes_threshold(name)
    origin = "given" if is_given else "categorical"
    if sample.threshold is None:
        origin = "fitted to these labels"
    return f"{shown.removesuffix('.0')} ({origin})"
