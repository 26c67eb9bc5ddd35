"""The likelihood of words under weighted constraints on several tiers, exactly."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from phonotools.factors.windows import occurrences
from phonotools.learners.maxent.joint import Joint, abridged, view
from phonotools.learners.shared.fitting import minimise
from phonotools.messages import DataError
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats, Ints, Mask, first_rows, row_numbers

MAX_CELLS = 1 << 25
MAX_STEPS = 50_000


class Likelihood:
    """P(word | its length) ∝ e^-penalty, for words over `words.segments` and a growing grammar.

    `observed[tier]` is a table of how often each window occurs, and `violations[constraint]` is
    its sum over the windows that the constraint fits.
    """

    def __init__(self, words: Corpus, tiers: Sequence[tuple[Tier, int]]) -> None:
        if len(tiers) == 1:  # then the words are those of the tier
            tiers = [(Tier("all", words.segments), tiers[0][1])]
        self.observed = [occurrences(tier.project(words), k) for tier, k in tiers]
        self.weights, self.violations, self._floors = np.zeros((3, 0))
        self._lengths = words.length_counts()
        self._parts: dict[tuple[int, int], _Constraints] = {}  # by tier and length
        self._whole = [view(words.segments, tier, k) for tier, k in tiers]
        self._joint = Joint(self._whole)  # refuses now what could grow too large later
        self._abridged, self._changed = list(self._whole), set(range(len(tiers)))

    def add(self, constraints: Iterable[tuple[int, Mask]], may_reward: bool = False) -> None:
        """Add constraints of weight 0: for each, its tier and the table of what violates it.

        Their weights will never fall below 0, unless they `may_reward`.
        """
        for tier, violating in constraints:
            part = self._parts.setdefault((tier, violating.ndim), _Constraints(violating.shape))
            part.add(len(self.weights), violating)
            self.weights = np.append(self.weights, 0)
            self._floors = np.append(self._floors, -np.inf if may_reward else 0)
            self._changed.add(tier)
        self.violations = self.per_constraint(self.observed)

    def fit(self, sigma: float | Floats, tolerance: float, free: Mask | None = None) -> Floats:
        """Move to the most probable weights, under a Gaussian prior.

        Those that are not `free` are 0. The tolerance is of slopes, in standard errors.
        """
        precision = np.power(sigma, -2.0)
        # The curvature along a weight is about its E, and at the optimum E = O + w / σ².
        unit = 1 / np.sqrt(self.violations + (abs(self.weights) + 2) * np.maximum(precision, 1))
        start = self.weights / unit
        unit *= True if free is None else free

        def loss(point: Floats) -> tuple[float, Floats]:
            weights = point * unit
            value, gradient = self.loss(weights)
            prior = weights * precision
            return value + float(weights @ prior) / 2, (gradient + prior) * unit

        best = minimise(loss, start, tolerance=tolerance, steps=MAX_STEPS, least=self._floors)
        self.weights = unit * best
        return self.weights

    def loss(self, weights: Floats) -> tuple[float, Floats]:
        """Minus the log likelihood, and its gradient, O - E."""
        self._abridge()
        log_partition, expected = self._joint.expected(self._penalties(weights), self._lengths)
        value = log_partition + weights @ self.violations
        return float(value), self.violations - self.per_constraint(expected)

    def expected(self, tier: int) -> Floats:
        """How often each of a tier's windows is expected, under the present weights."""
        self._abridge()
        views = [*self._abridged[:tier], self._whole[tier], *self._abridged[tier + 1 :]]
        joint = Joint(views) if len(views) > 1 else self._joint
        return joint.expected(self._penalties(self.weights), self._lengths)[1][tier]

    def per_constraint(self, tables: Sequence[Floats]) -> Floats:
        """For each constraint, the sum of its tier's table over the windows that it fits."""
        sums = np.zeros(len(self.weights))
        for (tier, length), part in self._parts.items():
            sums += np.bincount(*part.sums(shortened(tables[tier], length)), len(sums))
        return sums

    def _penalties(self, weights: Floats) -> list[Floats]:
        """For each tier, the table of each window's summed weights."""
        tables = [np.zeros(table.shape) for table in self.observed]
        for (tier, _), part in self._parts.items():
            tables[tier] += part.table(weights)
        return tables

    def _abridge(self) -> None:
        if self._changed and len(self._whole) > 1:
            # Under random weights, windows cost the same just if they fit the same constraints.
            # The weights are whole numbers, so that their sums are exact.
            random = np.random.default_rng(0).integers(1 << 40, size=len(self.weights))
            kinds = self._penalties(random.astype(float))
            for tier in self._changed:
                self._abridged[tier] = abridged(self._whole[tier], kinds[tier])
            self._joint, self._changed = Joint(self._abridged), set()


def shortened(table: Floats, length: int) -> Floats:
    """From the counts of windows, those of the shorter windows in which they end."""
    return np.asarray(table.sum(tuple(range(table.ndim - length))))


class _Constraints:
    """One tier's constraints of one length, as terms of a sum: contexts × last symbols.

    `[+son] [-son] ⋉` is one such product, and `[αback] [αback]` is two. Moving between weights
    and tables of windows is then one multiplication of matrices.
    """

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._shape = shape
        self._products: list[tuple[int, Mask, Mask]] = []  # constraint, contexts, last symbols

    def add(self, place: int, violating: Mask) -> None:
        contexts = violating.reshape(-1, self._shape[0]).T  # those of each last symbol
        kinds = row_numbers(contexts)
        for kind, first in enumerate(first_rows(kinds)):
            if contexts[first].any() or not self._products:  # never an empty matrix
                self._products.append((place, contexts[first].copy(), kinds == kind))
        if len(self._products) > (most := MAX_CELLS // contexts.shape[1]):
            raise DataError(
                f"at most {most:,} constraints this long can be weighed over so many segments; "
                "use fewer or shorter ones, or a smaller tier"
            )
        vars(self).pop("_matrices", None)

    @cached_property
    def _matrices(self) -> tuple[Ints, Floats, Floats]:
        places, contexts, lasts = zip(*self._products, strict=True)
        return np.array(places), np.array(contexts, float), np.array(lasts, float)

    def table(self, weights: Floats) -> Floats:
        places, contexts, lasts = self._matrices
        return np.asarray(contexts.T @ (lasts * weights[places, None])).reshape(self._shape)

    def sums(self, table: Floats) -> tuple[Ints, Floats]:
        """Each product's constraint, and the sum of the table over its windows."""
        places, contexts, lasts = self._matrices
        return places, np.einsum("ps,ps->p", contexts @ table.reshape(-1, self._shape[0]), lasts)
