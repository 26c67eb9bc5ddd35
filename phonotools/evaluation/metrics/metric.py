"""What a metric is, and the sample of items that it measures.

A metric is computed under many weightings at once. `weights` has a row for each, and a column
for each item: 1 1 1 1 is the sample itself, 2 0 1 1 a bootstrap resample, and 1 1 0 1 the sample
without a fold. The result has a value for each row, which is NaN where it is undefined.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from phonotools.streams.arrays import Floats, Ints, Mask

Judgements = Literal["ratings", "labels", "pairs"]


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

    def size(self, name: str) -> int:
        """The number of items behind a metric, such as `accuracy` or `accuracy:LABEL`."""
        _, has_label, label = name.partition(":")
        return int(self.labels[label].sum()) if has_label else len(self)


def what_is_constant(sample: Sample) -> str:
    """The usual reason for an undefined value, or nothing."""
    if len(sample) == 1:
        return "only one item"
    if (sample.score == sample.score[0]).all():
        return "the scores are constant"
    return "the gold values are constant" if (sample.gold == sample.gold[0]).all() else ""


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
    needs: Judgements = "ratings"
    """Labels serve as ratings too, of 1 and 0."""
    sees: Literal["scores", "order", "spacing", "line", "decisions"] = "scores"
    """What it uses of the scores: spacing ignores their unit, and a line is fitted to the gold."""
    is_default: bool = False
    is_comparable: bool = True
    """False if it depends on a model's scale, so that a difference means nothing."""
    why_undefined: Callable[[Sample], str] = what_is_constant


def ratio(numerator: Floats | Ints, denominator: Floats | Ints) -> Floats:
    """Divide, giving NaN where the denominator is not positive."""
    return numerator / np.where(denominator > 0, denominator, np.nan)


def dot(a: Floats, b: Floats) -> Floats:
    """The sum of a × b in each row."""
    product: Floats = np.einsum("ij,ij->i", a, b)
    return product


def share(flagged: Mask, weights: Floats) -> Floats:
    """The share of each row's weight that lies on the flagged items."""
    return ratio((weights * flagged).sum(axis=1), weights.sum(axis=1))
