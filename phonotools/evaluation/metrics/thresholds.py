"""Where to cut scores into accepted and rejected, and how to test a cut on other items."""

from dataclasses import replace

import numpy as np

from phonotools.evaluation.metrics.metric import Sample, dot
from phonotools.streams.arrays import Floats, Ints, Mask


def can_classify(sample: Sample) -> bool:
    """A threshold fitted to items of one class is right about all, whatever the scores."""
    rarer = min(np.count_nonzero(sample.gold), np.count_nonzero(1 - sample.gold))
    return sample.threshold is not None or int(rarer) >= (1 if sample.folds is None else 2)


def _best_gap(sample: Sample, weights: Floats, *, cautious: bool) -> tuple[Floats, Floats]:
    """The scores on either side of the most accurate threshold, the most lenient if several tie.

    The lower is NaN if it is best to accept everything, and the higher if to reject everything.
    """
    order = sample.orders.score
    ordered = weights.take(order.items, axis=1)
    # Raising the threshold past an item gains a negative or loses a positive.
    gained = np.zeros((len(weights), len(sample) + 1))
    np.cumsum(ordered * (1 - 2 * sample.gold[order.items]), axis=1, out=gained[:, 1:])
    gained = gained.take(order.edges, axis=1)
    if cautious:
        # The neutral cut rejects as many items as are negative. Moving it past m items gains
        # or loses about √m by luck, so a cut must gain more: the one-standard-error rule.
        moved = order.below(weights.astype(np.int64)) - dot(weights, 1 - sample.gold)[:, None]
        gained -= np.sqrt(np.abs(moved))
    rejected = order.edges[gained.argmax(axis=1)]
    accepted = (ordered > 0) & (np.arange(len(sample)) >= rejected[:, None])
    scores = np.append(sample.score[order.items], np.nan)
    return scores[rejected - 1], scores[np.where(accepted.any(axis=1), accepted.argmax(axis=1), -1)]


def thresholds(sample: Sample, weights: Floats) -> Floats:
    """The sample's threshold, or else the lowest score that it is most accurate to accept."""
    if sample.threshold is not None:
        return np.full(len(weights), sample.threshold)
    return _best_gap(sample, weights, cautious=False)[1]


def cuts(sample: Sample, training: Floats) -> Floats:
    """The thresholds for new items: a fitted one lies halfway between the scores beside it.

    The most accurate cut of all would chase noise. Where the classes have the same scores, as
    matched sets do, what it gained on some items it would lose on the rest: accuracy 0.37.
    """
    if sample.threshold is not None:
        return thresholds(sample, training)
    below, above = _best_gap(sample, training, cautious=True)
    # A score of -inf stays rejected, however low the cut.
    halfway = above / 2 + np.maximum(below, np.finfo(float).min) / 2
    return np.where(np.isnan(below), -np.inf, halfway)


def _by_other_folds(sample: Sample, weights: Floats, fold: Ints) -> Mask:
    """Accept each item or not by a threshold that is fitted to the other folds."""
    cut = [cuts(sample, weights * (fold != each)) for each in range(int(fold.max()) + 1)]
    return sample.score >= np.take_along_axis(np.column_stack(cut), fold, axis=1)


def holding_out(sample: Sample, folds: Ints) -> Sample:
    """The sample with each item's threshold fitted to the other folds, unless it has its own."""
    if sample.threshold is not None or not len(sample):
        return sample
    return replace(sample, folds=folds, held_out=_by_other_folds(sample, sample.whole, folds))


def decisions(sample: Sample, weights: Floats, *, refit: bool = False) -> Floats:
    """Whether each item is accepted; over several draws of the folds, how often.

    A resample takes one draw, and keeps its decisions unless it is to `refit` the thresholds.
    The copies of an item then share its fold, so none helps to fit its own threshold.
    """
    if sample.folds is None or sample.held_out is None:
        return (sample.score >= thresholds(sample, weights)[:, None]).astype(float)
    if np.array_equal(weights, sample.whole):
        return np.atleast_2d(sample.held_out.mean(axis=0))
    # The sum of the items' numbers is as good as a random number, and the same for every model.
    draw = (weights @ np.arange(len(sample))).astype(int) % len(sample.folds)
    if refit:
        return _by_other_folds(sample, weights, sample.folds[draw]).astype(float)
    return np.where(sample.held_out[draw], 1.0, 0.0)
