"""L-BFGS (Nocedal 1980) from a given guess at the inverse curvature.

scipy's takes no such guess, and on a million weights spends longer on a step than the loss does.
"""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from phonotools.messages import DataError, progress
from phonotools.streams.arrays import Floats

MEMORY = 4
MAX_STEPS = 10_000
SETTLED = 1e-6  # about twice the loss that is still to be gained
LONGEST, SHORTEST = 5.0, 1e-9  # the most that a weight may move in one step, and the least


class Slope(NamedTuple):
    """A convex loss near one point."""

    loss: float
    gradient: Floats
    guess: Callable[[Floats], Floats]  # linear: from a gradient to the step that would undo it


def descend(survey: Callable[[Floats], Slope], point: Floats) -> Floats:
    """The lowest point, from this one."""
    here = survey(point)
    history: deque[tuple[Floats, Floats, float]] = deque(maxlen=MEMORY)
    for _ in progress(iter(range(MAX_STEPS)), "fitting"):
        move = _corrected_guess(here, history)
        promised, reach = np.vdot(here.gradient, move), np.abs(move).max()
        if promised < SETTLED:
            if not history:
                return point
            history.clear()  # it may have misled, so the guess alone must agree
            continue
        length = min(1, LONGEST / reach)
        while not (there := survey(point - length * move)).loss < here.loss:
            length /= 2
            if length * reach < SHORTEST:  # rounding error hides all gain
                return point
        step, change = -length * move, there.gradient - here.gradient
        point, here = point + step, there
        history.append((step, change, float(np.vdot(step, change))))
    raise DataError(f"the weights have not settled after {MAX_STEPS:,} steps; lower --sigma")


def _corrected_guess(here: Slope, history: deque[tuple[Floats, Floats, float]]) -> Floats:
    """The guess, corrected by the change that each of the last steps made in the gradient."""
    rest, shares = here.gradient.copy(), []
    for step, change, curvature in reversed(history):
        shares.append(np.vdot(step, rest) / curvature)
        rest -= shares[-1] * change
    move = here.guess(rest)
    if history:
        _, change, curvature = history[-1]
        move *= curvature / np.vdot(change, here.guess(change))
    for step, change, curvature in history:
        move += (shares.pop() - np.vdot(change, move) / curvature) * step
    return move
