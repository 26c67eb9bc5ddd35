"""What a metric is, and the sample of items that it measures.

A metric is computed under many weightings at once. `weights` has a row for each, and a column
for each item: 1 1 1 1 is the sample itself, 2 0 1 1 a bootstrap resample, and 1 1 0 1 the sample
without a fold. The result has a value for each row, which is NaN where it is undefined.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from phonotools.evaluation.metrics.orders import Order, Orders
from phonotools.streams.arrays import Floats, Ints, Mask, ratio

# What the scores are set against. `controlled` is ratings or labels under --control, and
# `words` is held-out words, which have no judgements.
Task = Literal["ratings", "labels", "pairs", "controlled", "words"]


@dataclass(frozen=True)
class Sample:
    """One model's score and the gold value for each item; higher is better in both.

    With labels, `gold` is the share of an item's rows that are positive, so nearly always 1 or 0,
    and `labels` has the share with each label, of which some are `positive`.
    For forced choice an item is a pair, `gold` is 1,
    and `score` is 1, 0.5 or 0 as the model agrees with the speakers, ties or disagrees.
    For held-out words, `gold` is how often each counts.
    """

    score: Floats
    gold: Floats
    labels: dict[str, Floats] = field(default_factory=dict)
    positive: Collection[str] = ()
    threshold: float | None = None
    """The lowest score accepted; None asks for the most accurate one."""
    folds: Ints | None = None
    """Each item's fold, a row per repeat, if its threshold is to be fitted to the other folds."""
    held_out: Mask | None = None
    """Whether each item is then accepted, a row per repeat."""
    temperature: float | None = None
    """If given, linear metrics see exp(score / temperature)."""
    controls: tuple[Floats, ...] = ()
    logp: Floats | None = None
    length: Floats | None = None
    """How many segments each `logp` is of."""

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
    def orders(self) -> Orders:
        """All the sorting, done once for all resamples."""
        return Orders(Order(self.score), Order(self.gold), [*map(Order, self.controls)])

    def behind(self, name: str) -> Mask:
        """The items behind a metric, such as `accuracy` or `accuracy:LABEL`."""
        _, has_label, label = name.partition(":")
        return self.labels[label] > 0 if has_label else np.ones(len(self), bool)


def what_is_constant(sample: Sample) -> str:
    """The usual reasons for an undefined value, or nothing."""
    if len(sample) == 1:
        return "only one item"
    if (sample.score == sample.score[0]).all():
        return "the scores are constant"
    if (sample.gold == sample.gold[0]).all():
        return "the gold values are constant"
    if sample.controls and np.isfinite(sample.predictor).all():
        return "the controls leave nothing to correlate"
    return ""


@dataclass(frozen=True)
class Share:
    """What is known of a metric that counts successes, and so can be perfect by luck."""

    cases: Callable[[Sample], float] | None = None
    """How many cases it counts, if not the items behind it."""
    outcomes: Callable[[Sample], Floats | None] | None = None
    """Each item's success, if the metric is their mean; two models then have an exact test."""
    least: float = 0


@dataclass(frozen=True)
class Metric:
    """All that the rest of the package knows about a metric."""

    name: str
    compute: Callable[[Sample, Floats], Mapping[str, Floats]]
    """Its values under the weights, by name; metrics that share their work share a function."""
    better: Literal["higher", "lower"] | None
    """None if it cannot choose among models."""
    test: Callable[[Sample], float] | None = None
    """Its two-sided p-value against chance."""
    usual_for: Collection[Task] = ()
    possible_for: Collection[Task] = ("ratings", "labels")
    """The tasks for which it can be asked, besides those for which it is usual."""
    sees: Literal["scores", "order", "spacing", "line", "decisions"] = "scores"
    """What it uses of the scores: spacing ignores their unit, and a line is fitted to the gold."""
    applies: Callable[[Sample], bool] = lambda sample: True
    share: Share | None = None
    is_square: bool = False
    """If so, every resample is above 0, and only its test can say whether the truth is."""
    is_comparable: bool = True
    """False if it depends on a model's scale, so that a difference means nothing."""
    why_undefined: Callable[[Sample], str] = what_is_constant


def dot(a: Floats, b: Floats) -> Floats:
    """The sum of a × b in each row."""
    product: Floats = np.vecdot(a, b)
    return product


def mean(values: Floats | Mask, weights: Floats) -> Floats:
    """The weighted mean in each row."""
    return ratio(dot(weights, values.astype(float, copy=False)), weights.sum(axis=1))
