"""Choosing rows from several conditions so that they pair off closely, and their means agree."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from phonotools.messages import plural
from phonotools.streams.arrays import Floats, Ints

# Rows with different labels are this many standard deviations apart, so they never pair by choice.
LABEL_DISTANCE = 1e3
# Noise of this size breaks ties at random. Taking the first would favour the top of the file.
JITTER = 1e-4
# The solver sees this many candidate sets beyond those wanted, and three partners for each.
SPARE_SETS = 500
# The weight of the conditions' means against the likeness within sets, in each round of exchanges.
PRESSURES = (1, 3, 10, 30, 100, 1000)


@dataclass(frozen=True)
class Measured:
    """A measure's values; if it has labels, their numbers."""

    name: str
    values: Floats
    labels: list[str] | None = None

    @property
    def coordinates(self) -> Floats:
        if self.labels:
            return self.values * LABEL_DISTANCE
        return self.values / (self.values.std() or 1)


def _pooled_spread(chosen: Floats) -> float:
    """The standard deviation within conditions, which are the columns."""
    return float(np.sqrt(chosen.var(axis=0, ddof=1).mean())) if len(chosen) > 1 else np.nan


def _standardised_gap(chosen: Floats, spread: float) -> float:
    """The widest difference between two conditions' means, in units of `spread`."""
    gap = float(np.ptp(chosen.mean(axis=0)))
    return 0.0 if gap <= 1e-12 * np.abs(chosen).max() else gap / spread


class RowPool:
    """The rows as points, with a standard deviation as the unit of each measure."""

    def __init__(self, variables: list[Measured], seed: int) -> None:
        self.variables = variables
        points = np.column_stack([each.coordinates for each in variables])
        self.points: Floats = points + JITTER * np.random.default_rng(seed).random(points.shape)

    def imbalance(self, sets: Ints) -> tuple[float, str]:
        """The worst measure's gap, in the pool's standard deviations or the sets', if smaller."""
        gaps = []
        for each in self.variables:
            chosen = each.values[sets]
            if each.labels:
                gap = np.inf if np.ptp(chosen, axis=1).any() else 0.0
            else:
                spreads = (each.values.std(), _pooled_spread(chosen))
                gap = _standardised_gap(chosen, min((s for s in spreads if s > 0), default=1))
            gaps.append((gap, each.name))
        return max(gaps)


def balanced_sets(pool: RowPool, members: list[Ints], n: int, tolerance: float) -> Ints:
    """A row for each of n sets and each condition, given each condition's rows.

    The closest sets can all err the same way, when a measure goes with the contrast. Rows are then
    exchanged, giving up no more likeness than it takes to bring the means within the tolerance.
    """
    sets, candidates = _closest_sets(pool.points, members, n)
    for pressure in PRESSURES:
        if pool.imbalance(sets)[0] <= tolerance:
            break
        for condition, rows in enumerate(candidates):
            _exchange(pool.points, sets, condition, rows, pressure)
    return sets[np.argsort(pool.points[sets].var(axis=1).sum(axis=1), kind="stable")]


def _closest_sets(points: Floats, members: list[Ints], n: int) -> tuple[Ints, list[Ints]]:
    """Give partners to rows of the rarest condition, at the least total squared distance.

    Also return the rows of each condition that were near enough to be considered.
    """
    from scipy.optimize import linear_sum_assignment
    from scipy.spatial import KDTree
    from scipy.spatial.distance import cdist

    rarest, *others = np.argsort([len(rows) for rows in members], kind="stable")
    trees = {other: KDTree(points[members[other]]) for other in others}
    remoteness = sum(tree.query(points[members[rarest]])[0] ** 2 for tree in trees.values())
    anchors = members[rarest][np.argsort(remoteness)[: n + SPARE_SETS]]
    candidates, sets = [anchors] * len(members), np.tile(anchors[:, None], len(members))
    costs, anchor_tree = np.zeros(len(anchors)), KDTree(points[anchors])
    # Each condition in turn drops some of the worst sets, until n are left.
    for other, kept in zip(others, np.linspace(len(anchors), n, len(members))[1:], strict=True):
        nearest = trees[other].query(points[anchors])[1]
        nearby = np.argsort(anchor_tree.query(points[members[other]])[0])[: 2 * len(anchors)]
        rows = candidates[other] = members[other][np.union1d(nearest, nearby)]
        totals = costs[:, None] + cdist(points[sets[:, rarest]], points[rows], "sqeuclidean")
        # A set is dropped by giving it one of these free partners.
        free = np.zeros((len(sets), len(sets) - round(kept)))
        partner = linear_sum_assignment(np.hstack([free, totals]))[1] - free.shape[1]
        stays = np.flatnonzero(partner >= 0)
        sets, costs = sets[stays], totals[stays, partner[stays]]
        sets[:, other] = rows[partner[stays]]
    return sets, candidates


def _exchange(points: Floats, sets: Ints, condition: int, rows: Ints, pressure: float) -> None:
    """Give each set, in turn, the best free row of one condition.

    `excess` is how far that condition's rows exceed their partners, summed over the sets.
    """
    offered, is_taken = points[rows], np.isin(rows, sets[:, condition])
    partners = points[np.delete(sets, condition, axis=1)].mean(axis=1)
    excess = (points[sets[:, condition]] - partners).sum(axis=0)
    for chosen, partner in zip(sets, partners, strict=True):
        excess -= points[chosen[condition]] - partner
        is_taken[rows == chosen[condition]] = False
        gaps = offered - partner
        unlikeness, imbalance = np.vecdot(gaps, gaps), np.vecdot(excess + gaps, excess + gaps)
        cost = unlikeness + pressure * imbalance / len(sets)
        best = np.where(is_taken, np.inf, cost).argmin()
        chosen[condition], is_taken[best] = rows[best], True
        excess += gaps[best]


def describe_balance(variables: list[Measured], conditions: list[str], sets: Ints) -> Iterator[str]:
    """The balance as a methods section gives it, with Cohen's d and a one-way ANOVA."""
    from scipy.special import fdtrc

    n, k = sets.shape
    yield f"{plural(n, 'set')} from {len(variables[0].values):,} rows; means (standard deviations):"
    for variable in variables:
        chosen = variable.values[sets]
        if variable.labels:
            if variable is not variables[0]:
                yield f"{variable.name}: the same within each set"
            continue
        cells = [
            f"{name} {each.mean():.4g}" + (f" ({each.std(ddof=1):.3g})" if n > 1 else "")
            for name, each in zip(conditions, chosen.T, strict=True)
        ]
        line = f"{variable.name}: {', '.join(cells)}"
        if (spread := _pooled_spread(chosen)) > 0:
            p = fdtrc(k - 1, k * (n - 1), n * chosen.mean(axis=0).var(ddof=1) / spread**2)
            line += f"; d = {_standardised_gap(chosen, spread):.2f}, "
            line += "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
        yield line
