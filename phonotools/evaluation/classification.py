"""Scores against labels (Dai 2025, section 4.2), over reweightings of the items."""

import numpy as np

from phonotools.evaluation.correlation import level_totals, ratio
from phonotools.streams.arrays import Floats, Mask


def best_threshold(score: Floats, positive: Mask, weights: Floats) -> Floats:
    """Find each sample's most accurate threshold, the lowest if several tie.

    A score at or above the threshold is accepted. The threshold is a score in the
    sample, or NaN, which no score reaches, if it is best to reject everything.
    """
    values, level = np.unique(score, return_inverse=True)
    # Raising the threshold past an item gains a negative or loses a positive.
    gain = level_totals(level, weights * np.where(positive, -1.0, 1.0))
    gained = np.pad(gain.cumsum(axis=1), ((0, 0), (1, 0)))
    gained[:, :-1][level_totals(level, weights) == 0] = -np.inf
    thresholds: Floats = np.append(values, np.nan)[gained.argmax(axis=1)]
    return thresholds


def share(of: Mask, among: Floats) -> Floats:
    """The share of each sample's weight that lies on the flagged items."""
    return ratio((among * of).sum(axis=1), among.sum(axis=1))


def classification(accepted: Mask, positive: Mask, weights: Floats) -> dict[str, Floats]:
    """Accuracy, precision, recall and F1; `accepted` may have a row per sample."""
    hits = (weights * (accepted & positive)).sum(axis=1)
    guessed, wanted = (weights * accepted).sum(axis=1), weights @ positive
    return {
        "accuracy": share(accepted == positive, weights),
        "precision": ratio(hits, guessed),
        "recall": ratio(hits, wanted),
        "f1": ratio(2 * hits, guessed + wanted),
    }
