"""Held-out words, with no judgements: how well they are predicted, and how many are accepted."""

import math
from functools import partial

import numpy as np

from phonotools.evaluation.metrics.metric import Metric, Sample, Share, dot, mean
from phonotools.messages import plural
from phonotools.streams.arrays import Floats, ratio


def bits(sample: Sample, weights: Floats) -> dict[str, Floats]:
    """The cross-entropy per segment, given each word's length."""
    assert sample.logp is not None and sample.length is not None
    logp = np.where(np.isfinite(sample.logp), sample.logp, np.nan)
    weights = weights * sample.gold
    return {"bits": ratio(-dot(weights, logp), math.log(2) * dot(weights, sample.length))}


def _why_no_bits(sample: Sample) -> str:
    assert sample.logp is not None
    if impossible := int(np.isinf(sample.logp).sum()):
        return f"infinite, as the probability is 0 for {plural(impossible, 'word')}"
    return "the words have no segments"


def _accepted(sample: Sample) -> Floats:
    assert sample.threshold is not None
    return np.where(sample.score >= sample.threshold, sample.gold, 0.0)


def _marginal(sample: Sample) -> Floats:
    """Marginal lies halfway between two statuses, whether as a score or as a penalty."""
    return np.where(np.abs(sample.score) == 0.5, sample.gold, 0.0)


def shares(sample: Sample, weights: Floats) -> dict[str, Floats]:
    words = mean(sample.gold, weights)
    return {
        "accepted": mean(_accepted(sample), weights) / words,
        "marginal": mean(_marginal(sample), weights) / words,
    }


def _has_marginals(sample: Sample) -> bool:
    is_categorical = np.isin(np.abs(sample.score), (0, 0.5, 1)).all()
    return sample.threshold is not None and bool(is_categorical and _marginal(sample).any())


def _cases(sample: Sample) -> float:
    """Kish's effective number of words: a few with large counts are worth few."""
    return float(sample.gold.sum() ** 2 / (sample.gold**2).sum())


_unjudged = partial(Metric, usual_for=["words"], possible_for=())
METRICS = (
    _unjudged(
        "bits", bits, "lower",
        applies=lambda sample: sample.logp is not None, why_undefined=_why_no_bits,
    ),
    _unjudged(
        "accepted", shares, None, sees="decisions",
        applies=lambda sample: sample.threshold is not None, share=Share(_cases, _accepted),
    ),
    _unjudged("marginal", shares, None, applies=_has_marginals, share=Share(_cases, _marginal)),
)  # fmt: skip
