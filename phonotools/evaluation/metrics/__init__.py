"""The registry of metrics. A new one is a `Metric`, declared beside its code and listed here."""

from collections.abc import Sequence

import numpy as np

from phonotools.evaluation.metrics import labels, linear, pairs, ranks, words
from phonotools.evaluation.metrics.metric import Metric, Sample
from phonotools.streams.arrays import Floats

__all__ = ["METRICS", "Metric", "Sample", "measure", "metric_of"]

_ALL = (linear.PEARSON, *ranks.METRICS, *labels.METRICS, *pairs.METRICS, *words.METRICS)
METRICS = {metric.name: metric for metric in (*_ALL, *linear.LINE, linear.ADDED_R2)}


def metric_of(name: str) -> Metric:
    """The metric behind a row's name, such as `pearson` or `accuracy:good`."""
    return labels.LABEL_ACCURACY if ":" in name else METRICS[name]


def measure(sample: Sample, names: Sequence[str], weights: Floats) -> Floats:
    """Return a row per metric and a column per row of weights; NaN is undefined."""
    if not len(sample):
        return np.full((len(names), len(weights)), np.nan)
    found: dict[str, Floats] = {}
    for name in names:
        if name not in found:
            found |= metric_of(name).compute(sample, weights)
    return np.array([found[name] for name in names])
