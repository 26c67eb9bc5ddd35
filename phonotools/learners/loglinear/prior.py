"""The Gaussian prior under which similar segments have similar weights."""

from collections.abc import Callable

import numpy as np

from phonotools.phonology.features.classes import natural_classes
from phonotools.phonology.features.table import Features
from phonotools.streams.arrays import Floats


def similarity(features: Features) -> Floats:
    """The prior covariance of symbols' weights: 1 for being the same, plus shared classes.

    The classes are those of one feature value. Together they weigh as much as a segment's
    identity does, however many features the table has.
    """
    members = natural_classes(features, 1).members.astype(float)
    members = members[members.sum(axis=1) > 1]
    shared = members.T @ members
    shared /= shared.diagonal().mean() or 1
    return np.asarray(np.pad(shared, (1, 0)) + np.eye(len(shared) + 1))


class Prior:
    """The cells [a, b] and [a′, b′] of a table covary by covariance[a, a′] · covariance[b, b′].

    It pulls a table towards 0 evenly, but for a few patterns over the symbols (about one for each
    feature) along which it gives way. So all its work is done with those patterns alone.
    """

    def __init__(self, covariance: Floats) -> None:
        variances, patterns = np.linalg.eigh(covariance)
        least = variances[0]
        is_loose = variances > least * (1 + 1e-9)
        self.covariance, self.precision = covariance, np.linalg.inv(covariance)
        self._patterns = patterns[:, is_loose]  # [symbol, pattern]
        self._give = 1 - least / variances[is_loose]  # the share of the pull that is let go
        self._stiffness = float(least**-2)

    def pull(self, tables: Floats) -> Floats:
        """precision @ tables @ precision, which is the gradient of the penalty."""
        patterns, given = self._patterns, self._patterns * self._give
        tables = tables - tables @ given @ patterns.T
        tables -= given @ (patterns.T @ tables)
        return np.asarray(self._stiffness * tables)

    def stepper(self, counts: Floats) -> Callable[[Floats], Floats]:
        """From a gradient to roughly the Newton step, where cells have these counts.

        Each cell moves by its slope over its curvature. The cells of a row or a column that the
        data leave free then move further along each pattern (by Woodbury's identity).
        """
        patterns, squares = self._patterns, self._patterns**2
        freedom = self._stiffness / (counts + self._stiffness)
        along_rows = 1 / (1 / self._give - freedom @ squares)
        along_columns = 1 / (1 / self._give[:, None] - squares.T @ freedom)

        def step(gradient: Floats) -> Floats:
            alone = freedom * gradient
            together = (alone @ patterns * along_rows) @ patterns.T
            together += patterns @ (patterns.T @ alone * along_columns)
            return np.asarray((alone + freedom * together) / self._stiffness)

        return step
