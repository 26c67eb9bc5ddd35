"""Pearson's r, and the least-squares line of judgements on scores."""

from functools import partial

import numpy as np

from phonotools.evaluation.metrics.metric import Metric, Sample, dot, ratio, what_is_constant
from phonotools.evaluation.metrics.significance import correlation_p
from phonotools.streams.arrays import Floats


def _centred(values: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """Return each row's mean, the deviations from it, and the deviations' unit."""
    # Items of weight 0 take the value of another. Constant values then have deviations of
    # exactly 0, and an infinity that is left out does no harm.
    origin = values[weights.argmax(axis=1)]
    shifted = np.where(weights > 0, values - origin[:, None], 0.0)
    # Without rescaling, the squares of word probabilities could underflow.
    unit = np.maximum(np.abs(shifted).max(axis=1), np.finfo(float).tiny)
    shifted /= unit[:, None]
    mean = ratio(dot(shifted, weights), weights.sum(axis=1))
    return origin + mean * unit, shifted - mean[:, None], unit


def standardised(values: Floats) -> Floats:
    """Z-scores; NaN throughout if the values are constant or any is infinite."""
    with np.errstate(invalid="ignore"):
        deviations = _centred(values, np.ones((1, len(values))))[1][0]
        return ratio(deviations, deviations.std())


def least_squares(sample: Sample, weights: Floats) -> dict[str, Floats]:
    """Fit gold = intercept + slope × score; `deviance` is the residual sum of squares."""
    with np.errstate(invalid="ignore", over="ignore"):
        x_mean, dx, x_unit = _centred(sample.predictor, weights)
        y_mean, dy, y_unit = _centred(sample.gold, weights)
        weighted = dx * weights
        xx, xy, yy = dot(weighted, dx), dot(weighted, dy), dot(dy * weights, dy)
        r = np.clip(ratio(xy, np.sqrt(xx * yy)), -1, 1)
        slope = ratio(xy, xx) * y_unit / x_unit
        deviance = np.maximum(yy - ratio(xy * xy, xx), 0) * y_unit**2
        intercept = y_mean - slope * x_mean
    return {"pearson": r, "intercept": intercept, "slope": slope, "r2": r * r, "deviance": deviance}


def _t_test(sample: Sample) -> float:
    return correlation_p(least_squares(sample, sample.whole)["pearson"].item(), len(sample))


def _why_undefined(sample: Sample) -> str:
    if constant := what_is_constant(sample):
        return constant
    if sample.temperature is not None:
        return "exp(score / temperature) is constant or infinite; raise --temperature"
    if np.isinf(sample.score).any():
        return "some scores are infinite; use a rank correlation or --temperature"
    return "the scores are too large; use a rank correlation"


_linear = partial(Metric, compute=least_squares, why_undefined=_why_undefined)
PEARSON = _linear("pearson", better="higher", test=_t_test, sees="spacing", is_default=True)
# A line fits a model that has everything backwards as well as one that is right.
LINE = (
    _linear("intercept", better=None, sees="line", is_comparable=False),
    _linear("slope", better=None, test=_t_test, sees="line", is_comparable=False),
    _linear("r2", better=None, sees="line"),
    _linear("deviance", better=None, sees="line"),
)
