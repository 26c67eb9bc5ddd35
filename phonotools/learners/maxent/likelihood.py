"""The likelihood of words under weighted constraints on several tiers, exactly."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from phonotools.automata.counting import Language
from phonotools.automata.tiers import TierProduct
from phonotools.factors.windows import occurrences
from phonotools.learners.shared.fitting import minimise
from phonotools.messages import DataError
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats, Mask

MAX_PENALTY = 200  # a wild trial step must not leave a length with no words
MAX_CELLS = 1 << 25
MAX_STEPS = 50_000


class Likelihood:
    """P(word | its length) ∝ e^-penalty, for words over `words.segments` and a growing grammar.

    `observed[tier]` is a table of how often each window occurs, and `violations[constraint]` is
    its sum over the windows that the constraint fits.
    """

    def __init__(self, words: Corpus, tiers: Sequence[tuple[Tier, int]], sigma: float) -> None:
        self._product = TierProduct(words.segments, tiers)
        self._lengths = words.length_counts()
        self.observed = [occurrences(tier.project(words), k) for tier, k in tiers]
        self.sigma, self.weights, self.violations = sigma, np.zeros(0), np.zeros(0)
        self._constraints = [_Constraints(table.shape) for table in self.observed]

    def add(self, tier: int, constraints: Sequence[Floats | Mask]) -> None:
        """Add constraints of weight 0. For each, `[position, symbol]` says what fits it."""
        self._constraints[tier].add(len(self.weights), constraints)
        self.weights = np.append(self.weights, np.zeros(len(constraints)))
        self.violations = self.per_constraint(self.observed)

    def fit(self, tolerance: float) -> Floats:
        """Move to the most probable weights that are at least 0."""
        precision = self.sigma**-2
        # The curvature along a weight is about its E, and at the optimum E = O + w / σ².
        unit = 1 / np.sqrt(self.violations + (self.weights + 2) * precision)

        def loss(point: Floats) -> tuple[float, Floats]:
            weights = point * unit
            value, gradient = self.loss(weights)
            prior = weights * precision
            return value + float(weights @ prior) / 2, (gradient + prior) * unit

        start = self.weights / unit
        self.weights = unit * minimise(loss, start, tolerance=tolerance, steps=MAX_STEPS, least=0)
        return self.weights

    def expected(self, weights: Floats) -> tuple[float, list[Floats]]:
        """Σ ln Z over the words, and for each tier how often each window is expected."""
        penalties = self._product.on_arcs([each.table(weights) for each in self._constraints])
        language = Language(self._product.automaton, np.exp(-np.minimum(penalties, MAX_PENALTY)))
        log_partition, uses = language.occurrences(self._lengths)
        return log_partition, self._product.on_windows(uses)

    def per_constraint(self, tables: Sequence[Floats]) -> Floats:
        """For each constraint, the sum of its tier's table over the windows that it fits."""
        sums = np.zeros(len(self.weights))
        for constraints, table in zip(self._constraints, tables, strict=True):
            sums[constraints.places] = constraints.sums(table)
        return sums

    def loss(self, weights: Floats) -> tuple[float, Floats]:
        """Minus the log likelihood, and its gradient, O - E."""
        log_partition, expected = self.expected(weights)
        value = log_partition + weights @ self.violations
        return float(value), self.violations - self.per_constraint(expected)


class _Constraints:
    """One tier's constraints. Each is split into its context and its last position, so that
    moving between weights and tables of windows is one matrix product.
    """

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.shape = shape
        self.places = np.zeros(0, int)  # among the constraints of all the tiers
        self._contexts = np.zeros((0, shape[0] ** (len(shape) - 1)))
        self._lasts = np.zeros((0, shape[0]))

    def add(self, place: int, constraints: Sequence[Floats | Mask]) -> None:
        if (len(self.places) + len(constraints)) * self._contexts.shape[1] > MAX_CELLS:
            raise DataError(
                f"at most {MAX_CELLS // self._contexts.shape[1]:,} constraints this long can be "
                "weighed over so many segments; use fewer or shorter ones, or a smaller tier"
            )
        contexts = [
            reduce(np.multiply.outer, members[:-1], np.ones(self.shape[len(members) :])).ravel()
            for members in constraints
        ]
        self.places = np.append(self.places, place + np.arange(len(constraints)))
        self._contexts = np.vstack([self._contexts, *contexts])
        self._lasts = np.vstack([self._lasts, *(members[-1] for members in constraints)])

    def table(self, weights: Floats) -> Floats:
        return np.asarray(self._contexts.T @ (self._lasts * weights[self.places, None]))

    def sums(self, table: Floats) -> Floats:
        by_last = self._contexts @ table.reshape(-1, self.shape[0])
        return np.asarray(np.einsum("cs,cs->c", by_last, self._lasts))
