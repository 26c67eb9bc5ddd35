"""The rising thresholds on O/E that Hayes & Wilson (2008) and Dai (2025) step through."""

from collections.abc import Sequence

from phonotools.messages import UsageError

GRID = (0.001, 0.01, *(tenths / 10 for tenths in range(1, 11)))


def theta_steps(
    theta_max: float | None, default: float, schedule: Sequence[float] | None = None
) -> list[float]:
    """The schedule up to `theta_max`, which is always the last step, even off the grid."""
    steps = list(GRID if schedule is None else schedule)
    if not steps or steps != sorted(set(steps)):
        raise UsageError("--schedule must rise, as in 0.01,0.1,0.5")
    last = theta_max if theta_max is not None else default if schedule is None else steps[-1]
    for theta in (*steps, last):
        if not 0 < theta <= 1:
            raise UsageError(f"θ must be above 0 and at most 1, not {theta:g}; try --theta-max 0.1")
    return [*(theta for theta in steps if theta < last), last]
