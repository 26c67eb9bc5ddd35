"""Scores against labels (Dai 2025, section 4.2), and against choices within pairs."""

from functools import partial

import numpy as np

from phonotools.evaluation.metrics.metric import Metric, Sample, ratio, share
from phonotools.evaluation.metrics.ranks import level_totals
from phonotools.evaluation.metrics.significance import sign_p
from phonotools.streams.arrays import Floats


def can_classify(sample: Sample) -> bool:
    """A threshold fitted to items of one class is right about all, whatever the scores."""
    return sample.threshold is not None or 0 < sample.gold.sum() < len(sample)


def thresholds(sample: Sample, weights: Floats) -> Floats:
    """The sample's threshold, or else the most accurate score under each row of weights.

    The lowest wins a tie. It is NaN, which no score reaches, if it is best to reject everything.
    """
    if sample.threshold is not None:
        return np.full(len(weights), sample.threshold)
    values, level = np.unique(sample.score, return_inverse=True)
    # Raising the threshold past an item gains a negative or loses a positive.
    gain = level_totals(level, weights * (1 - 2 * sample.gold))
    gained = np.pad(gain.cumsum(axis=1), ((0, 0), (1, 0)))
    gained[:, :-1][level_totals(level, weights) == 0] = -np.inf
    best: Floats = np.append(values, np.nan)[gained.argmax(axis=1)]
    return best


def cuts(sample: Sample, training: Floats) -> Floats:
    """The thresholds for new items: a fitted one moves halfway to the best score it rejects."""
    lowest = thresholds(sample, training)
    if sample.threshold is not None:
        return lowest
    rejected = (training > 0) & (sample.score < lowest[:, None])
    highest = np.where(rejected, sample.score, -np.inf).max(axis=1)
    # A score of -inf stays rejected, however low the cut.
    halfway = lowest / 2 + np.maximum(highest, np.finfo(float).min) / 2
    return np.where(rejected.any(axis=1), halfway, np.minimum(lowest, -np.inf))


def classification(sample: Sample, weights: Floats) -> dict[str, Floats]:
    """Accuracy, in all and for each label, precision, recall and F1."""
    accepted, positive = sample.score >= thresholds(sample, weights)[:, None], sample.gold == 1
    weights = weights * can_classify(sample)
    hits = (weights * (accepted & positive)).sum(axis=1)
    guessed, wanted = (weights * accepted).sum(axis=1), weights @ positive
    return {
        "accuracy": share(accepted == positive, weights),
        "precision": ratio(hits, guessed),
        "recall": ratio(hits, wanted),
        "f1": ratio(2 * hits, guessed + wanted),
    } | {
        f"accuracy:{label}": share(accepted == positive, weights * items)
        for label, items in sample.labels.items()
    }


def _why_undefined(reason: str, sample: Sample) -> str:
    one_class = "a threshold cannot be fitted to one class; give --threshold"
    return reason if can_classify(sample) else one_class


CLASSIFICATION = tuple(
    Metric(
        name, classification, "higher", needs="labels", sees="decisions", is_default=True,
        why_undefined=partial(_why_undefined, reason),
    )
    for name, reason in (
        ("accuracy", "no items"),
        ("precision", "nothing is accepted"),
        ("recall", "no positive items"),
        ("f1", "no positive items"),
    )
)  # fmt: skip


def choices(sample: Sample, weights: Floats) -> dict[str, Floats]:
    return {
        "choice": ratio(weights @ sample.score, weights.sum(axis=1)),
        "ties": share(sample.score == 0.5, weights),
    }


def _sign_test(sample: Sample) -> float:
    return sign_p(int((sample.score == 1).sum()), int((sample.score == 0).sum()))


CHOICE = (
    Metric("choice", choices, "higher", _sign_test, needs="pairs", is_default=True),
    Metric("ties", choices, None, needs="pairs", is_default=True),
)
