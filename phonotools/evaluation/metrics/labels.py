"""Scores against labels (Dai 2025, section 4.2): a score at or above a threshold is accepted."""

from dataclasses import replace
from functools import partial

import numpy as np

from phonotools.evaluation.metrics.metric import Metric, Sample, Share, dot, mean, ratio
from phonotools.streams.arrays import Floats, Ints, Mask


def can_classify(sample: Sample) -> bool:
    """A threshold fitted to items of one class is right about all, whatever the scores."""
    rarer = min(np.count_nonzero(sample.gold), np.count_nonzero(1 - sample.gold))
    return sample.threshold is not None or int(rarer) >= (1 if sample.folds is None else 2)


def _best_gap(sample: Sample, weights: Floats) -> tuple[Floats, Floats]:
    """The scores on either side of the most accurate threshold, the most lenient if several tie.

    The lower is NaN if it is best to accept everything, and the higher if to reject everything.
    """
    order = sample.orders.score
    weights = weights.take(order.items, axis=1)
    # Raising the threshold past an item gains a negative or loses a positive.
    gained = np.zeros((len(weights), len(sample) + 1))
    np.cumsum(weights * (1 - 2 * sample.gold[order.items]), axis=1, out=gained[:, 1:])
    rejected = order.edges[gained.take(order.edges, axis=1).argmax(axis=1)]
    accepted = (weights > 0) & (np.arange(len(sample)) >= rejected[:, None])
    scores = np.append(sample.score[order.items], np.nan)
    return scores[rejected - 1], scores[np.where(accepted.any(axis=1), accepted.argmax(axis=1), -1)]


def thresholds(sample: Sample, weights: Floats) -> Floats:
    """The sample's threshold, or else the lowest score that it is most accurate to accept."""
    if sample.threshold is not None:
        return np.full(len(weights), sample.threshold)
    return _best_gap(sample, weights)[1]


def cuts(sample: Sample, training: Floats) -> Floats:
    """The thresholds for new items: a fitted one lies halfway between the scores beside it."""
    if sample.threshold is not None:
        return thresholds(sample, training)
    below, above = _best_gap(sample, training)
    # A score of -inf stays rejected, however low the cut.
    halfway = above / 2 + np.maximum(below, np.finfo(float).min) / 2
    return np.where(np.isnan(below), -np.inf, halfway)


def _held_out(sample: Sample, weights: Floats, fold: Ints) -> Mask:
    """Accept each item or not by a threshold that is fitted to the other folds."""
    cut = [cuts(sample, weights * (fold != each)) for each in range(int(fold.max()) + 1)]
    return sample.score >= np.take_along_axis(np.column_stack(cut), fold, axis=1)


def holding_out(sample: Sample, folds: Ints) -> Sample:
    """The sample with each item's threshold fitted to the other folds, unless it has its own."""
    if sample.threshold is not None or not len(sample):
        return sample
    return replace(
        sample, folds=folds, held_out=_held_out(sample, sample.whole, folds).mean(axis=0)
    )


def _accepted(sample: Sample, weights: Floats) -> Floats:
    """Whether each item is accepted; over several draws of the folds, how often."""
    if sample.folds is None or sample.held_out is None:
        return np.where(sample.score >= thresholds(sample, weights)[:, None], 1.0, 0.0)
    if np.array_equal(weights, sample.whole):
        return sample.held_out[None]
    # The copies of an item in a resample share its fold, so none helps to fit its own threshold.
    in_turn = sample.folds.take(range(len(weights)), axis=0, mode="wrap")
    return _held_out(sample, weights, in_turn).astype(float)


def _right(accepted: Floats, positive: Floats) -> Floats:
    return accepted * positive + (1 - accepted) * (1 - positive)


def classification(sample: Sample, weights: Floats) -> dict[str, Floats]:
    """Accuracy, in all and for each label, precision, recall and F1."""
    accepted = _accepted(sample, weights)
    weights = weights * can_classify(sample)
    hits = dot(weights * accepted, sample.gold)
    guessed, wanted = dot(weights, accepted), dot(weights, sample.gold)
    # Accuracy is flat near the best threshold, so fitting again in a resample adds mostly noise:
    # intervals would be too wide with it, and too narrow without. Recall does move with the cut.
    steadied = accepted if sample.held_out is None else (accepted + sample.held_out) / 2
    found = {
        "accuracy": mean(_right(steadied, sample.gold), weights),
        "precision": ratio(hits, guessed),
        "recall": ratio(hits, wanted),
        "f1": ratio(2 * hits, guessed + wanted),
        "guessed": guessed,
        "wanted": wanted,
        "either": guessed + wanted - hits,
    }
    for label, rows in sample.labels.items():
        right = accepted if label in sample.positive else 1 - accepted
        found[f"accuracy:{label}"] = mean(right, weights * rows)
    return found


def _count(name: str, sample: Sample) -> float:
    return float(classification(sample, sample.whole)[name].item())


def _outcomes(sample: Sample) -> Floats | None:
    """Items that fit each other's thresholds are not independent, as an exact test needs."""
    if sample.threshold is None:
        return None
    return _right(_accepted(sample, sample.whole)[0], sample.gold)


def _hits(sample: Sample) -> Floats | None:
    return None if (right := _outcomes(sample)) is None else right * sample.gold


def _why_undefined(reason: str, sample: Sample) -> str:
    too_few = "too few items of one class to fit a threshold; give --threshold"
    return reason if can_classify(sample) else too_few


def _metric(name: str, share: Share, reason: str) -> Metric:
    return Metric(
        name, classification, "higher", usual_for=["labels"], possible_for=(), sees="decisions",
        share=share, why_undefined=partial(_why_undefined, reason),
    )  # fmt: skip


METRICS = (
    _metric("accuracy", Share(outcomes=_outcomes), "no items"),
    _metric("precision", Share(partial(_count, "guessed")), "nothing is accepted"),
    _metric("recall", Share(partial(_count, "wanted"), _hits), "no positive items"),
    _metric("f1", Share(partial(_count, "either")), "no positive items"),
)
