"""Fitting weights under a Gaussian prior, for the models that maximise a likelihood."""

from collections.abc import Callable
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from phonotools.messages import DataError, UsageError
from phonotools.streams.arrays import Floats

# From a point to the loss there, and its gradient.
Loss = Callable[[Floats], tuple[float, Floats]]

_thread_pools = cache(ThreadpoolController)  # finding them is slow


def check_sigma(sigma: float) -> None:
    if not 0.001 <= sigma <= 1000:
        raise UsageError(f"--sigma must be from 0.001 to 1000, not {sigma:g}; try 1")


def minimise(
    loss: Loss, start: Floats, *, tolerance: float, steps: int, least: Floats | float | None = None
) -> Floats:
    """The point, nowhere under `least`, with the lowest loss, by L-BFGS.

    The coordinates should be in standard errors, which evens out frequent and rare factors.
    The search ends when no slope exceeds `tolerance`, or when rounding error hides all gain.
    """
    from scipy.optimize import Bounds, minimize

    if not len(start):
        return start
    bounds = None if least is None else Bounds(least)
    options = {"ftol": 0, "gtol": tolerance, "maxiter": steps, "maxfun": 9 * steps, "maxcor": 6}
    # numpy and scipy each have a pool of threads, and here they would fight over the cores.
    with _thread_pools().limit(limits=1):
        result = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    if result.nit >= steps:
        raise DataError(f"the weights have not settled after {steps:,} steps; lower --sigma")
    return np.asarray(result.x)
