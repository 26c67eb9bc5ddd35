"""Forced choice: how often a model prefers the item of a pair that speakers prefer."""

from phonotools.evaluation.metrics.metric import Metric, Sample, ratio, share
from phonotools.evaluation.metrics.significance import sign_p
from phonotools.streams.arrays import Floats


def choices(sample: Sample, weights: Floats) -> dict[str, Floats]:
    return {
        "choice": ratio(weights @ sample.score, weights.sum(axis=1)),
        "ties": share(sample.score == 0.5, weights),
    }


def _sign_test(sample: Sample) -> float:
    return sign_p(int((sample.score == 1).sum()), int((sample.score == 0).sum()))


METRICS = (
    Metric("choice", choices, "higher", _sign_test, needs="pairs", is_default=True),
    Metric("ties", choices, None, needs="pairs", is_default=True),
)
