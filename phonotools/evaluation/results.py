"""Each model's figures, with their tests and intervals, and the differences between models."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from phonotools.evaluation.design import Analysis
from phonotools.evaluation.metrics import Sample, measure, metric_of
from phonotools.evaluation.metrics.metric import Share
from phonotools.evaluation.metrics.significance import sign_p
from phonotools.evaluation.resampling import difference_p, interval, resample, with_unseen_cases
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


@dataclass(frozen=True)
class _Estimate:
    """A model's figure, with the sample and the resampled values behind it."""

    result: Result
    sample: Sample
    resampled: Floats

    def drawn(self, *seed: int) -> Floats:
        """The resampled values; a share or a perfect correlation gains the seed's unseen cases."""
        metric = metric_of(self.result.metric)
        is_perfect = metric.sees in ("order", "spacing") and math.isclose(abs(self.result.value), 1)
        share = Share(least=-1) if is_perfect else metric.share
        if share is None or not len(self.resampled):
            return self.resampled
        cases = share.cases(self.sample) if share.cases else self.result.n
        return with_unseen_cases(self.resampled, cases, share.least, seed)


def model_results(samples: Mapping[str, Sample], analysis: Analysis) -> Iterator[Result]:
    """Each model's figures and, under the bootstrap, the differences on the same resamples."""
    estimates = {model: _estimates(model, sample, analysis) for model, sample in samples.items()}
    for own in estimates.values():
        for each in own.values():
            resampled = each.drawn(analysis.seed, 1)
            yield _with_interval(each.result, resampled, analysis, len(each.sample))
    for first, second in _compared(list(samples), analysis):
        for name, estimate in estimates[first].items():
            if name in estimates[second] and metric_of(name).is_comparable:
                yield _difference(estimate, estimates[second][name], analysis)


def _estimates(model: str, sample: Sample, analysis: Analysis) -> dict[str, _Estimate]:
    if not (names := analysis.metrics_of(sample)):
        return {}
    values = measure(sample, names, sample.whole)[:, 0].tolist()
    drawn = np.zeros((len(names), 0))
    if analysis.bootstrap and len(sample) > 1:
        drawn = resample(sample, names, analysis.bootstrap, analysis.seed)
    estimates = {}
    for name, value, resampled in zip(names, values, drawn, strict=True):
        metric, result = metric_of(name), Result(model, name, value, int(sample.behind(name).sum()))
        if math.isnan(value):
            result = replace(result, note=metric.why_undefined(sample) if result.n else "no items")
        elif metric.test:
            result = replace(result, p=metric.test(sample))
        estimates[name] = _Estimate(result, sample, resampled)
    return estimates


def _compared(models: list[str], analysis: Analysis) -> list[tuple[str, str]]:
    if analysis.baseline is not None:
        return [(model, analysis.baseline) for model in models if model != analysis.baseline]
    if analysis.bootstrap and len(models) <= MOST_MODELS_COMPARED:
        return list(combinations(models, 2))
    return []


def _difference(first: _Estimate, second: _Estimate, analysis: Analysis) -> Result:
    a, b = first.result, second.result
    parting = int((first.sample.score != second.sample.score).sum())
    is_correlation = metric_of(a.metric).sees in ("order", "spacing", "line")
    # Two models that agree on these items may not on the next, so each has unseen cases of its own.
    # Only a correlation, such as gamma, takes equal scores to be one model's.
    other = 1 if is_correlation and not parting else 2
    resampled = first.drawn(analysis.seed, 1) - second.drawn(analysis.seed, other)
    result = Result(f"{a.model} - {b.model}", a.metric, a.value - b.value, a.n, kind="difference")
    if math.isnan(result.value):
        return replace(result, note=f"undefined for {(a if math.isnan(a.value) else b).model}")
    if a.metric == "bits" and np.any(first.sample.length != second.sample.length):
        return replace(result, value=math.nan, note="the models scored different strings")
    items, p = len(first.sample), _mcnemars_p(a.metric, first.sample, second.sample)
    if is_correlation:
        # Grammars that part on only k items give a small sample, of about 2k degrees of freedom.
        items = min(items, 2 + 2 * parting)
    if math.isnan(p) and len(defined := resampled[~np.isnan(resampled)]):
        p = difference_p(defined, items)
    return _with_interval(replace(result, p=p), resampled, analysis, items)


def _mcnemars_p(name: str, first: Sample, second: Sample) -> float:
    """The sign test of the items on which two models differ, if each such item counts alike."""
    share = metric_of(name).share
    a, b = (share.outcomes(each) if share and share.outcomes else None for each in (first, second))
    if a is None or b is None:
        return math.nan
    gaps = (a - b)[first.behind(name) & (a != b)]
    if len(np.unique(np.abs(gaps))) > 1:
        return math.nan
    return sign_p(int((gaps > 0).sum()), int((gaps < 0).sum())) if len(gaps) else 1.0


def _with_interval(result: Result, resampled: Floats, analysis: Analysis, items: int) -> Result:
    if math.isnan(result.value) or not len(resampled):
        return result
    defined = resampled[~np.isnan(resampled)]
    if lost := len(resampled) - len(defined):
        result = replace(result, note=f"undefined in {lost:,} of {len(resampled):,} resamples")
    if not len(defined):
        return result
    low, high = interval(defined, analysis.confidence, items)
    is_square = result.kind == "model" and metric_of(result.metric).is_square
    if is_square and result.p > 1 - analysis.confidence:
        low = 0.0
    if low == high and not result.note:
        result = replace(result, note="the resamples agree, which does not make the value certain")
    return replace(result, low=min(low, result.value), high=max(high, result.value))
