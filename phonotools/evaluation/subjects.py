"""Ratings by several speakers: their use of the scale, and how far they agree."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from phonotools.evaluation.keys import Key, combined
from phonotools.evaluation.metrics import Sample, measure
from phonotools.evaluation.results import Result
from phonotools.messages import DataError, listing, plural, warn
from phonotools.streams.arrays import Floats, Ints, ratio

SPLITS = 200
CEILINGS = ("pearson", "spearman")


def z_scores(ratings: Floats, subject: Key) -> Floats:
    """Standardise each subject's ratings; NaN for a subject whose ratings never vary."""
    rated = ~np.isnan(ratings)
    who, size = subject.codes[rated], len(subject.values)
    origin = np.zeros(size)
    origin[who] = ratings[rated]  # so that equal ratings deviate by exactly 0
    shifted = ratings - origin[subject.codes]
    counts = np.bincount(who, minlength=size).astype(float)
    deviations = shifted - ratio(np.bincount(who, shifted[rated], size), counts)[subject.codes]
    spread = np.sqrt(ratio(np.bincount(who, deviations[rated] ** 2, size), counts - 1))
    if not (spread > 0).any():
        raise DataError("no subject's ratings vary; check --subject, or give --no-zscore")
    if flat := [subject.values[i] for i in np.flatnonzero((counts > 0) & ~(spread > 0))]:
        number = plural(len(flat), "subject")
        warn(f"left out {number} whose ratings never vary: {listing(flat, 5)}")
    return ratio(deviations, spread[subject.codes])


def split_half(ratings: Floats, item: Ints, subject: Ints, seed: int) -> dict[str, float]:
    """The mean correlation between the item means of two random halves of the subjects.

    Each split uses the items that both halves rated. The mean is NaN if no split has one.
    """
    if not len(ratings):
        return dict.fromkeys(CEILINGS, np.nan)
    item, subject = combined(item), combined(subject)
    items, random = int(item.max()) + 1, np.random.default_rng(seed)
    found = np.full((SPLITS, len(CEILINGS)), np.nan)
    for split in found:
        cell = item + items * (random.permutation(int(subject.max()) + 1) % 2)[subject]
        counts = np.bincount(cell, minlength=2 * items).astype(float)
        means = ratio(np.bincount(cell, ratings, 2 * items), counts).reshape(2, items)
        halves = Sample(*means[:, ~np.isnan(means).any(axis=0)])
        if len(halves) > 2:
            split[:] = measure(halves, CEILINGS, halves.whole)[:, 0]
    means = ratio(np.nansum(found, axis=0), (~np.isnan(found)).sum(axis=0))
    return dict(zip(CEILINGS, map(float, means), strict=True))


def _reliability(between_halves: float) -> float:
    """Spearman and Brown's step from half of the subjects to all of them."""
    return 2 * between_halves / (1 + between_halves) if between_halves > 0 else math.nan


def ceiling_results(between_halves: Mapping[str, float], items: int) -> Iterator[Result]:
    """How far the subjects agree, and so how well a perfect model could correlate with them."""
    halves = between_halves["pearson"]
    figures = [("split-half", halves, halves), ("reliability", _reliability(halves), halves)]
    figures += [(metric, math.sqrt(_reliability(r)), r) for metric, r in between_halves.items()]
    for metric, value, r in figures:
        why = "too few items are rated by both halves" if math.isnan(r) else "the halves disagree"
        note = why if math.isnan(value) else ""
        yield Result("(ceiling)", metric, value, items, kind="ceiling", note=note)
