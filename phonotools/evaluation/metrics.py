"""The named metrics of one model's scores against the judgements of the same items."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from phonotools.evaluation.classification import (
    best_threshold,
    classification,
    share,
)
from phonotools.evaluation.correlation import (
    Line,
    concordance,
    least_squares,
    ratio,
    spearman,
)
from phonotools.evaluation.significance import concordance_p, correlation_p, sign_p
from phonotools.streams.arrays import Floats, Mask

CORRELATIONS = ("pearson", "spearman", "kendall", "gamma")
REGRESSION = ("intercept", "slope", "r2", "deviance")
CLASSIFICATION = ("accuracy", "precision", "recall", "f1")
FORCED_CHOICE = ("choice", "ties")
PER_LABEL = "accuracy:"


@dataclass(frozen=True)
class Sample:
    """One model's score and the gold value for each item; higher is better in both.

    With labels, `gold` is 1 for a positive item and 0 for another, and `labels` flags
    the items of each label. For forced choice an item is a pair, `gold` is 1, and
    `score` is 1, 0.5 or 0 as the model agrees with the speakers, ties or disagrees.
    """

    score: Floats
    gold: Floats
    labels: dict[str, Mask] = field(default_factory=dict)
    threshold: float | None = None
    """The lowest score accepted; None asks for the most accurate one."""
    temperature: float | None = None
    """If given, linear metrics see exp(score / temperature)."""

    def __len__(self) -> int:
        return len(self.gold)

    @property
    def whole(self) -> Floats:
        """The weights that take each item once."""
        return np.ones((1, len(self)))

    @property
    def predictor(self) -> Floats:
        """The scores as Pearson's r and the regression see them."""
        if self.temperature is None:
            return self.score
        with np.errstate(over="ignore"):
            return np.exp(self.score / self.temperature)

    @cached_property
    def concordance_p(self) -> float:
        """The one test behind both tau and gamma."""
        return concordance_p(self.score, self.gold)

    @property
    def can_classify(self) -> bool:
        """A threshold fitted to items of one class is right about all, whatever the scores."""
        return self.threshold is not None or 0 < self.gold.sum() < len(self)

    def thresholds(self, weights: Floats) -> Floats:
        """The lowest score accepted under each row of weights."""
        if self.threshold is None:
            return best_threshold(self.score, self.gold == 1, weights)
        return np.full(len(weights), self.threshold)


def is_classification(metric: str) -> bool:
    """Whether the metric needs each item to be accepted or rejected."""
    return metric in CLASSIFICATION or metric.startswith(PER_LABEL)


def measure(sample: Sample, metrics: Sequence[str], weights: Floats) -> Floats:
    """Return a row per metric and a column per row of weights; NaN is undefined.

    A free threshold is fitted afresh under each row.
    """
    if not len(sample):
        return np.full((len(metrics), len(weights)), np.nan)
    wanted = set(metrics)
    found: dict[str, Floats] = {}
    if wanted & set(Line._fields):
        found |= least_squares(sample.predictor, sample.gold, weights)._asdict()
    if "spearman" in wanted:
        found["spearman"] = spearman(sample.score, sample.gold, weights)
    if wanted & {"kendall", "gamma"}:
        found |= concordance(sample.score, sample.gold, weights)._asdict()
    if wanted & set(FORCED_CHOICE):
        found["choice"] = ratio(weights @ sample.score, weights.sum(axis=1))
        found["ties"] = share(sample.score == 0.5, weights)
    if not sample.can_classify:
        found |= dict.fromkeys(filter(is_classification, wanted), np.full(len(weights), np.nan))
    elif any(map(is_classification, wanted)):
        threshold = sample.thresholds(weights)
        accepted, positive = sample.score >= threshold[:, None], sample.gold == 1
        found |= classification(accepted, positive, weights)
        for label, items in sample.labels.items():
            found[PER_LABEL + label] = share(accepted == positive, weights * items)
    return np.array([found[metric] for metric in metrics])


def p_value(sample: Sample, metric: str, value: float) -> float:
    """The two-sided p-value against no association; NaN if the metric has no test."""
    if math.isnan(value):
        return math.nan
    if metric in ("kendall", "gamma"):
        return sample.concordance_p
    if metric == "choice":
        return sign_p(int((sample.score == 1).sum()), int((sample.score == 0).sum()))
    if metric == "slope":
        value = measure(sample, ["pearson"], sample.whole).item()
    elif metric not in CORRELATIONS:
        return math.nan
    return correlation_p(value, len(sample))


def size(sample: Sample, metric: str) -> int:
    """The number of items behind a metric."""
    if metric.startswith(PER_LABEL):
        return int(sample.labels[metric.removeprefix(PER_LABEL)].sum())
    return len(sample)


def why_undefined(sample: Sample, metric: str) -> str:
    """Say why `measure` gives NaN for the whole sample."""
    if not size(sample, metric):
        return "no items"
    if is_classification(metric):
        if not sample.can_classify:
            return "a threshold cannot be fitted to one class; give --threshold"
        return "nothing is accepted" if metric == "precision" else "no positive items"
    if len(sample) == 1:
        return "only one item"
    if (sample.score == sample.score[0]).all():
        return "the scores are constant"
    if metric in Line._fields and np.isinf(sample.score).any() and sample.temperature is None:
        return "some scores are infinite; use a rank correlation or --temperature"
    if (sample.gold == sample.gold[0]).all():
        return "the gold values are constant"
    if sample.temperature is None:
        return "the scores are too large; use a rank correlation"
    return "exp(score / temperature) is constant or infinite; raise --temperature"
