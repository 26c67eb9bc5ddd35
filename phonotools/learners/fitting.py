"""Fitting weights under a Gaussian prior, for the models that maximise a likelihood."""

import math
from collections.abc import Callable

import numpy as np

from phonotools.messages import UsageError
from phonotools.streams.arrays import Floats

# From weights to minus the log likelihood, and its gradient.
Loss = Callable[[Floats], tuple[float, Floats]]


def check_sigma(sigma: float) -> None:
    if not 1e-6 <= sigma <= 1e6:
        raise UsageError(f"--sigma must be from 1e-6 to 1e6, not {sigma:g}; try 1")


def fit_weights(
    loss: Loss,
    start: Floats,
    *,
    sigma: float,
    evidence: Floats,
    tolerance: float,
    steps: int = 10_000,
    least: float = -math.inf,
) -> Floats:
    """The weights, none under `least`, that minimise loss + Σ w² / 2σ², by L-BFGS.

    `evidence` is roughly the loss's curvature along each weight. The search measures weights in
    the standard errors that this implies, which evens out frequent and rare factors. It stops
    when no gradient exceeds `tolerance` in those units, or after `steps`.
    """
    from scipy.optimize import Bounds, minimize

    if not len(start):
        return start
    unit = 1 / np.sqrt(evidence + 2 / sigma**2)

    def objective(position: Floats) -> tuple[float, Floats]:
        weights = position * unit
        value, gradient = loss(weights)
        prior = float(weights @ weights) / (2 * sigma**2)
        return value + prior, (gradient + weights / sigma**2) * unit

    result = minimize(
        objective,
        start / unit,
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(least / unit) if math.isfinite(least) else None,
        options={"ftol": 0, "gtol": tolerance, "maxiter": steps, "maxcor": 6},
    )
    return np.asarray(result.x * unit)
