"""Forced choice: how often a model prefers the item of a pair that speakers prefer."""

from functools import partial

import numpy as np

from phonotools.evaluation.metrics.metric import Metric, Sample, Share, mean
from phonotools.evaluation.metrics.significance import sign_p
from phonotools.streams.arrays import Floats


def choices(sample: Sample, weights: Floats) -> dict[str, Floats]:
    return {"choice": mean(sample.score, weights), "ties": mean(_ties(sample), weights)}


def _ties(sample: Sample) -> Floats:
    return np.where(sample.score == 0.5, 1.0, 0.0)


def _sign_test(sample: Sample) -> float:
    return sign_p(int((sample.score == 1).sum()), int((sample.score == 0).sum()))


_paired = partial(Metric, compute=choices, usual_for=["pairs"], possible_for=())
METRICS = (
    _paired("choice", better="higher", test=_sign_test, share=Share(outcomes=lambda s: s.score)),
    _paired("ties", better=None, share=Share(outcomes=_ties)),
)
