"""Choosing among models by repeated cross-validation over the judged items."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phonotools.evaluation.metrics import Sample, measure
from phonotools.evaluation.resampling import blocks
from phonotools.streams.arrays import Floats, Ints

# Figures that agree to this many decimals tie, so that rounding never picks a winner.
DECIMALS = 12


class Selection(NamedTuple):
    """What happened in each fold."""

    winner: Ints
    """The index of the model chosen, or -1 if the criterion was undefined for all."""
    tied: Floats
    """1 where a later model was as good as the winner."""
    held_out: Floats
    """The winner's figures on the fold: a row per metric."""


def cross_validate(
    samples: Sequence[Sample],
    criterion: str,
    metrics: Sequence[str],
    *,
    folds: int,
    repeats: int,
    seed: int,
) -> Selection:
    """Pick the best model without each fold, then measure it on that fold alone.

    The samples are of the same items. Of equally good models the first wins. A free
    threshold is also fitted without the fold. Folds are measured one by one and never
    pooled, since different models' scores need not share a scale.
    """
    n, random = len(samples[0]), np.random.default_rng(seed)
    parts = []
    for _ in range(repeats):
        fold = random.permutation(n) % folds
        for block in blocks(folds, n):
            test = (fold == np.array(block)[:, None]).astype(float)
            parts.append(_select(samples, criterion, metrics, test))
    return Selection(*(np.hstack(column) for column in zip(*parts, strict=True)))


def _select(
    samples: Sequence[Sample], criterion: str, metrics: Sequence[str], test: Floats
) -> Selection:
    training = 1 - test
    fits = np.vstack([measure(sample, [criterion], training) for sample in samples])
    is_best = fits.round(DECIMALS) == np.fmax.reduce(fits).round(DECIMALS)
    winner = np.where(is_best.any(axis=0), is_best.argmax(axis=0), -1)
    held_out = np.full((len(metrics), len(test)), np.nan)
    for index in set(winner.tolist()) - {-1}:
        won = winner == index
        held_out[:, won] = measure(samples[index], metrics, test[won], training[won])
    return Selection(winner, (is_best.sum(axis=0) > 1).astype(float), held_out)
