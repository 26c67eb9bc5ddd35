"""The rows of an evaluation: each model, the differences, the choice among them, the ceiling."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from phonotools.evaluation.design import Analysis
from phonotools.evaluation.metrics import Sample, measure, metric_of
from phonotools.evaluation.resampling import cross_validate, difference_p, interval, resample
from phonotools.evaluation.subjects import reliability
from phonotools.messages import progress
from phonotools.streams.arrays import Floats

# Beyond this, the differences between all pairs would bury the models' own rows.
MOST_MODELS_COMPARED = 12


@dataclass(frozen=True)
class Result:
    """One figure. `note` says why it is NaN, or what to beware of."""

    model: str
    metric: str
    value: float
    n: int
    low: float = math.nan
    high: float = math.nan
    p: float = math.nan
    kind: str = "model"
    note: str = ""


def model_results(samples: Mapping[str, Sample], analysis: Analysis) -> Iterator[Result]:
    """Each model's figures and, under the bootstrap, the differences on the same resamples."""
    metrics = analysis.metrics_of(next(iter(samples.values())))
    found: dict[tuple[str, str], tuple[Result, Floats]] = {}
    for model, sample in progress(samples.items(), "models"):
        values = measure(sample, metrics, sample.whole)[:, 0].tolist()
        drawn = np.zeros((len(metrics), 0))
        if analysis.bootstrap and len(sample) > 1:
            drawn = resample(sample, metrics, analysis.bootstrap, analysis.seed)
        for metric, value, resampled in zip(metrics, values, drawn, strict=True):
            result = _tested(Result(model, metric, value, sample.size(metric)), sample)
            found[model, metric] = result, resampled
            yield _with_interval(result, resampled, analysis.confidence)
    for first, second in _compared(list(samples), analysis):
        for metric in metrics:
            if metric_of(metric).is_comparable:
                (a, a_drawn), (b, b_drawn) = found[first, metric], found[second, metric]
                yield _difference(a, b, a_drawn - b_drawn, analysis.confidence)


def _tested(result: Result, sample: Sample) -> Result:
    metric = metric_of(result.metric)
    if math.isnan(result.value):
        return replace(result, note=metric.why_undefined(sample) if result.n else "no items")
    return replace(result, p=metric.test(sample)) if metric.test else result


def _compared(models: list[str], analysis: Analysis) -> list[tuple[str, str]]:
    if analysis.baseline is not None:
        return [(model, analysis.baseline) for model in models if model != analysis.baseline]
    if analysis.bootstrap and len(models) <= MOST_MODELS_COMPARED:
        return list(combinations(models, 2))
    return []


def _difference(a: Result, b: Result, resampled: Floats, confidence: float) -> Result:
    result = Result(f"{a.model} - {b.model}", a.metric, a.value - b.value, a.n, kind="difference")
    if math.isnan(result.value):
        return replace(result, note=f"undefined for {(a if math.isnan(a.value) else b).model}")
    if len(defined := resampled[~np.isnan(resampled)]):
        result = replace(result, p=difference_p(defined))
    return _with_interval(result, resampled, confidence)


def _with_interval(result: Result, resampled: Floats, confidence: float) -> Result:
    if math.isnan(result.value) or not len(resampled):
        return result
    defined = resampled[~np.isnan(resampled)]
    if lost := len(resampled) - len(defined):
        result = replace(result, note=f"undefined in {lost:,} of {len(resampled):,} resamples")
    if not len(defined):
        return result
    low, high = interval(defined, confidence)
    if low == high and not result.note:
        result = replace(result, note="the resamples agree, which does not make the value certain")
    return replace(result, low=low, high=high)


def selection_results(samples: Mapping[str, Sample], analysis: Analysis) -> Iterator[Result]:
    """The held-out figures, as means over the repeats, and how often each was chosen."""
    if analysis.select is None:
        return
    sample = next(iter(samples.values()))
    # A line would be fitted to the judgements themselves, so nothing about it is held out.
    metrics = [name for name in analysis.metrics_of(sample) if metric_of(name).sees != "line"]
    blank = Result("(selected)", "", math.nan, len(sample), kind="held-out")
    if len(sample) < analysis.folds:
        for metric in metrics:
            yield replace(blank, metric=metric, note="too few items for the folds; lower --folds")
        return
    selection = cross_validate(list(samples.values()), analysis.select, metrics, analysis)
    folds = len(selection.winner)
    for metric, values in zip(metrics, selection.held_out, strict=True):
        lost = int(np.isnan(values).sum())
        value = float(np.nanmean(values)) if lost < len(values) else math.nan
        note = f"undefined in {lost:,} of {len(values):,} repeats" if lost else ""
        yield replace(blank, metric=metric, value=value, n=sample.size(metric), note=note)
    for index, model in enumerate(samples):
        won = selection.winner == index
        tied = int(selection.tied[won].sum())
        note = f"{tied:,} of these wins are ties, which go to the earlier model" if tied else ""
        yield Result(model, "wins", float(won.mean()), folds, kind="wins", note=note)


def ceiling_results(between_halves: Mapping[str, float], items: int) -> Iterator[Result]:
    """How far the subjects agree, and so how well a perfect model could correlate with them."""
    halves = between_halves["pearson"]
    figures = [("split-half", halves, halves), ("reliability", reliability(halves), halves)]
    figures += [(metric, math.sqrt(reliability(r)), r) for metric, r in between_halves.items()]
    for metric, value, r in figures:
        why = "too few items are rated by both halves" if math.isnan(r) else "the halves disagree"
        note = why if math.isnan(value) else ""
        yield Result("(ceiling)", metric, value, items, kind="ceiling", note=note)
