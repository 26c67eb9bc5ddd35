"""Choosing among models by cross-validation, so that the choice does not flatter the winner."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from phonotools.evaluation.design import Analysis
from phonotools.evaluation.metrics import Sample, measure, metric_of
from phonotools.evaluation.metrics.linear import standardised
from phonotools.evaluation.metrics.thresholds import cuts
from phonotools.evaluation.resampling import blocks, draw_folds
from phonotools.evaluation.results import Result
from phonotools.messages import progress
from phonotools.streams.arrays import Floats, Ints, Mask

# Figures that agree to this many decimals tie, so that rounding never picks a winner.
DECIMALS = 12


class Selection(NamedTuple):
    winner: Ints
    """For each fold, the model chosen, or -1 if the criterion was undefined for all."""
    tied: Mask
    """For each fold, whether a later model was as good as the winner."""
    held_out: Floats
    """A row per metric and a column per repeat."""


def selection_results(samples: Mapping[str, Sample], analysis: Analysis) -> Iterator[Result]:
    """The held-out figures, as means over the repeats, and how often each was chosen."""
    if analysis.select is None:
        return
    sample = next(iter(samples.values()))
    # A line would be fitted to the judgements themselves, so nothing about it is held out.
    metrics = [name for name in analysis.metrics_of(sample) if metric_of(name).sees != "line"]
    blank = Result("(selected)", "", math.nan, len(sample), kind="held-out")
    if len(sample) < analysis.folds:
        for metric in metrics:
            yield replace(blank, metric=metric, note="too few items for the folds; lower --folds")
        return
    fits_threshold = any(each.folds is not None for each in samples.values())
    classes = sample.gold if fits_threshold else np.zeros(len(sample))
    drawn = draw_folds(classes, analysis.folds, analysis.repeats, analysis.seed)
    selection = cross_validate(list(samples.values()), analysis.select, metrics, drawn)
    folds = len(selection.winner)
    for metric, values in zip(metrics, selection.held_out, strict=True):
        defined = values[~np.isnan(values)]
        note = f"undefined in {len(values) - len(defined):,} of {len(values):,} repeats"
        yield replace(
            blank,
            metric=metric,
            value=float(defined.mean()) if len(defined) else math.nan,
            n=int(sample.behind(metric).sum()),
            note=note if len(defined) < len(values) else "",
        )
    for index, model in enumerate(samples):
        won = selection.winner == index
        tied = int(selection.tied[won].sum())
        note = f"{tied:,} of these wins are ties, which go to the earlier model" if tied else ""
        yield Result(model, "wins", float(won.mean()), folds, kind="wins", note=note)


def cross_validate(
    samples: Sequence[Sample], criterion: str, metrics: Sequence[str], folds: Ints
) -> Selection:
    """Score each fold by the model that is best without it, and measure all the folds together.

    The samples are of the same items. Of equally good models the first wins. A free threshold is
    also fitted without the fold. Folds are pooled because a correlation within a small one is
    biased towards 0; so a model that always wins keeps its figure for the whole sample.
    """
    samples = [replace(sample, folds=None, held_out=None) for sample in samples]
    first = samples[0]
    items, scales = np.arange(len(first)), _on_one_scale(samples)
    classifies = any(metric_of(name).sees == "decisions" for name in metrics)
    winners, ties, held_out = [], [], np.full((len(metrics), len(folds)), np.nan)
    for repeat, fold in enumerate(progress(folds, "cross-validation")):
        parts = [
            _choose(samples, criterion, (fold != np.array(block)[:, None]) * 1.0, classifies)
            for block in blocks(int(fold.max()) + 1, len(first))
        ]
        winner, tied, threshold = map(np.hstack, zip(*parts, strict=True))
        winners.append(winner)
        ties.append(tied)
        if (winner < 0).any():
            continue
        pooled = {sees: scores[winner[fold], items] for sees, scores in scales.items()}
        pooled["decisions"] = (pooled["scores"] >= threshold[fold]) * 1.0
        for row, metric in enumerate(metrics):
            scores = pooled[metric_of(metric).sees]
            sample = replace(first, score=scores, threshold=1, temperature=None)
            held_out[row, repeat] = measure(sample, [metric], sample.whole).item()
    return Selection(np.hstack(winners), np.hstack(ties), held_out)


def _on_one_scale(samples: Sequence[Sample]) -> dict[str, Floats]:
    """The models' scores as each kind of metric sees them; categorical ones share a scale.

    Neither ranks nor z-scores look at the judgements, so nothing leaks from a held-out fold.
    """
    scores = ranks = z_scores = np.array([sample.score for sample in samples])
    if not np.isin(scores, (0, 0.5, 1)).all():
        once = samples[0].whole.astype(np.int64)
        ranks = np.vstack([sample.orders.score.midranks(once) for sample in samples])
        z_scores = np.vstack([standardised(sample.predictor) for sample in samples])
    return {"scores": scores, "order": ranks, "spacing": z_scores}


def _choose(
    samples: Sequence[Sample], criterion: str, training: Floats, classifies: bool
) -> tuple[Ints, Mask, Floats]:
    """For each row of weights: the best model, whether it tied, and its threshold."""
    fits = np.vstack([measure(sample, [criterion], training) for sample in samples])
    fits = -fits if metric_of(criterion).better == "lower" else fits
    is_best = fits.round(DECIMALS) == np.fmax.reduce(fits).round(DECIMALS)
    winner = np.where(is_best.any(axis=0), is_best.argmax(axis=0), -1)
    threshold = np.full(len(training), np.nan)
    for index in set(winner.tolist()) - {-1} if classifies else ():
        threshold[winner == index] = cuts(samples[index], training[winner == index])
    return winner, is_best.sum(axis=0) > 1, threshold
