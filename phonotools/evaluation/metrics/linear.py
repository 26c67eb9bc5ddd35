"""Pearson's r, and the least-squares line of judgements on scores, with any controls."""

from functools import partial

import numpy as np

from phonotools.evaluation.metrics.metric import Metric, Sample, dot, what_is_constant
from phonotools.evaluation.metrics.significance import correlation_p, rank_correlation_p
from phonotools.streams.arrays import Floats, ratio

# A variable that keeps less than this of its variance was nothing but the controls.
ROUNDING_ERROR = 1e-12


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


def partial_correlation(centred: list[Floats], weights: Floats) -> tuple[Floats, Floats]:
    """Correlate what is left of x and y, the first two variables, once the rest are regressed out.

    Also give the share of y's variance that x explains and the rest do not.
    """
    x, y, *controls = centred
    x_total, y_total, *totals = (dot(each * weights, each) for each in centred)
    xx, yy = x_total, y_total
    while controls:
        control, total = controls.pop(), totals.pop()
        weighted = control * weights
        left = dot(weighted, control)
        weighted /= np.where(left > ROUNDING_ERROR * total, left, np.inf)[:, None]
        x, y, *controls = (
            each - dot(weighted, each)[:, None] * control for each in (x, y, *controls)
        )
        xx, yy = dot(x * weights, x), dot(y * weights, y)
    is_left = (xx > ROUNDING_ERROR * x_total) & (yy > ROUNDING_ERROR * y_total)
    r = np.clip(ratio(dot(x * weights, y), np.sqrt(xx * yy) * is_left), -1, 1)
    return r, r * r * ratio(yy, y_total)


def correlation(sample: Sample, weights: Floats) -> dict[str, Floats]:
    variables = sample.predictor, sample.gold, *sample.controls
    with np.errstate(invalid="ignore", over="ignore"):
        r, added = partial_correlation([_centred(each, weights)[1] for each in variables], weights)
    return {"pearson": r, "r2": r * r, "added-r2": added}


def least_squares(sample: Sample, weights: Floats) -> dict[str, Floats]:
    """Fit gold = intercept + slope × score; `deviance` is the residual sum of squares."""
    with np.errstate(invalid="ignore", over="ignore"):
        x_mean, dx, x_unit = _centred(sample.predictor, weights)
        y_mean, dy, y_unit = _centred(sample.gold, weights)
        weighted = dx * weights
        xx, xy, yy = dot(weighted, dx), dot(weighted, dy), dot(dy * weights, dy)
        slope = ratio(xy, xx) * y_unit / x_unit
        deviance = np.maximum(yy - ratio(xy * xy, xx), 0) * y_unit**2
        return {"intercept": y_mean - slope * x_mean, "slope": slope, "deviance": deviance}


def partial_p(r: float, sample: Sample) -> float:
    """Student's t test; each control that says something new costs a degree of freedom."""
    controls = [np.nan_to_num(standardised(each)) for each in sample.controls]
    spent = int(np.linalg.matrix_rank(np.array(controls))) if controls else 0
    return correlation_p(r, len(sample) - 2 - spent)


def _t_test(sample: Sample) -> float:
    r, orders = correlation(sample, sample.whole)["pearson"].item(), sample.orders
    # Student's t assumes normal errors, which a perfect line and a 2 × 2 table cannot have.
    is_table = orders.score.level.max() == orders.gold.level.max() == 1
    if not sample.controls and (is_table or abs(r) > 1 - ROUNDING_ERROR):
        return rank_correlation_p(r, orders)
    return partial_p(r, sample)


def _why_undefined(sample: Sample) -> str:
    if constant := what_is_constant(sample):
        return constant
    if sample.temperature is not None:
        return "exp(score / temperature) is constant or infinite; raise --temperature"
    if np.isinf(sample.score).any():
        return "some scores are infinite; use a rank correlation or --temperature"
    return "the scores are too large; use a rank correlation"


_linear = partial(Metric, better=None, sees="line", why_undefined=_why_undefined)
PEARSON = _linear(
    "pearson", correlation, better="higher", test=_t_test, usual_for=["ratings", "controlled"],
    sees="spacing",
)  # fmt: skip
# These cannot choose a model: a line fits one that has everything backwards as well as its mirror.
LINE = (
    _linear("intercept", least_squares, is_comparable=False),
    _linear("slope", least_squares, test=_t_test, is_comparable=False),
    _linear("r2", correlation, test=_t_test, is_square=True),
    _linear("deviance", least_squares),
)
ADDED_R2 = _linear(
    "added-r2", correlation, test=_t_test, usual_for=["controlled"], possible_for=(), is_square=True
)
