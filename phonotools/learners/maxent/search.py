"""The search for the most general constraint that is accurate enough (Hayes & Wilson 2008, §4.2).

Trigrams of classes number millions, so few are looked at. A constraint can qualify only if its
*surplus*, θE - O, is large enough, and surplus adds up over windows. Constraints are built from
left to right, and a prefix is dropped once even the best choice of windows after it falls short,
or once nothing that begins with it can be as general as the best constraint so far.
"""

from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import betainc, betaincinv, btdtrib

from phonotools.factors.patterns import END, START
from phonotools.factors.windows import EDGE
from phonotools.messages import DataError
from phonotools.phonology.features.classes import natural_classes
from phonotools.phonology.features.table import Features
from phonotools.streams.arrays import Floats, Ints, Mask

CONFIDENCE = 0.975
MAX_TERMS = {1: 100_000, 2: 10_000, 3: 2_000}  # for each k, as the work grows with its power
BATCH_CELLS = 1 << 17
COUNTS = np.append(np.arange(64.0), np.geomspace(64, 1e6, 64))


class Candidate(NamedTuple):
    """Of two equally long candidates, the one that sorts first is preferred."""

    narrowness: float  # minus the product of the classes' sizes
    limit: float
    complements: int
    terms: tuple[int, ...]
    observed: float
    expected: float


@dataclass(frozen=True, eq=False)
class Terms:
    """What may fill a constraint's positions, largest first. `members[term, symbol]` is 0 or 1."""

    names: list[str]
    members: Floats
    sizes: Floats
    is_complement: Mask

    @classmethod
    def of(cls, features: Features, edges: bool, k: int, max_features: int | None) -> "Terms":
        """The natural classes, their complements unless those are natural too, and the edge."""
        classes = natural_classes(features, max_features)
        taken = {row.tobytes() for row in classes.members}
        new = [i for i, row in enumerate(~classes.members) if i and row.tobytes() not in taken]
        bundles = [*classes.bundles, *(replace(classes.bundles[i], complement=True) for i in new)]
        if len(bundles) > MAX_TERMS[k]:
            raise DataError(
                f"{len(bundles):,} natural classes and complements are past the limit of "
                f"{MAX_TERMS[k]:,} for -k {k}; lower --max-features, or use a smaller tier"
            )
        members = np.pad(np.vstack([classes.members, ~classes.members[new]]), ((0, edges), (1, 0)))
        members[len(bundles) :, EDGE] = True
        names = [*map(str, bundles), END]
        order = np.argsort(-members.sum(axis=1), kind="stable")
        return cls(
            [names[i] for i in order],
            members[order].astype(float),
            members[order].sum(axis=1, dtype=float),
            (order >= len(classes)) & (order < len(bundles)),
        )

    def factor(self, terms: tuple[int, ...]) -> str:
        first, *rest = (self.names[term] for term in terms)
        return " ".join([START if first == END else first, *rest])


def upper_limit(observed: Floats, expected: Floats) -> Floats:
    """The upper confidence limit of O/E: a quantile of Beta(O + ½, E - O + ½)."""
    return np.asarray(betaincinv(observed + 0.5, expected - observed + 0.5, CONFIDENCE))


def best_candidate(
    terms: Terms, observed: Floats, expected: Floats, theta: float, taken: set[str]
) -> Candidate | None:
    """The most general new constraint, as long as the tables' windows, with a limit under θ."""
    search = _Search(terms, observed.ndim, theta, taken)
    surplus = theta * expected - observed
    search.extend(np.zeros((1, 0), int), surplus.reshape(1, -1), observed.reshape(1, -1))
    return search.best


@cache
def _surplus_needed(theta: float) -> Floats:
    """The surplus at which the limit is θ, for each of COUNTS as O. It rises with O."""
    if theta == 1:
        return np.zeros(len(COUNTS))
    expected = btdtrib(COUNTS + 0.5, CONFIDENCE, theta) + COUNTS - 0.5
    return np.asarray(np.maximum(theta * expected - COUNTS, 0) * (1 - 1e-6))


class _Search:
    def __init__(self, terms: Terms, length: int, theta: float, taken: set[str]) -> None:
        self.terms, self.length, self.theta, self.taken = terms, length, theta, taken
        self.needed = _surplus_needed(theta)
        self.best: Candidate | None = None

    def extend(self, prefixes: Ints, surplus: Floats, observed: Floats) -> None:
        """Try each term after each prefix, given each prefix's tables over what follows it."""
        terms, position = self.terms, prefixes.shape[1]
        symbols, later = terms.members.shape[1], self.length - position - 1
        sizes = terms.sizes[prefixes].prod(axis=1) * terms.sizes[0] ** later  # at best
        order = np.argsort(-sizes, kind="stable")
        has_complement = terms.is_complement[prefixes].sum(axis=1) > 0
        may_be_edge = self.length > 1 and not (position and later)
        start = 0
        while start < len(order):
            wide = int(np.count_nonzero(terms.sizes * sizes[order[start]] >= self._size_to_match()))
            if not wide:
                return
            batch = order[start : start + 1 + BATCH_CELLS // (wide * symbols**later)]
            start += len(batch)
            sums = self._by_term(surplus[batch], wide)
            hopes = np.maximum(sums, 0).sum(axis=1) if later else sums[:, 0]
            rows, added = np.divmod(np.flatnonzero(hopes > self.needed[0]), wide)
            keep = sizes[batch[rows]] * terms.sizes[added] >= self._size_to_match()
            keep &= ~(has_complement[batch[rows]] & terms.is_complement[added])
            keep &= may_be_edge | (terms.members[added, EDGE] == 0)
            rows, added = rows[keep], added[keep]
            if len(rows):
                longer = np.column_stack([prefixes[batch[rows]], added])
                counts = self._by_term(observed[batch], wide)[rows, :, added]
                (self.extend if later else self._examine)(longer, sums[rows, :, added], counts)

    def _by_term(self, tables: Floats, wide: int) -> Floats:
        """Sums over each of the widest terms: `[prefix, what follows the term, term]`."""
        members = self.terms.members[:wide].T
        turned = tables.reshape(len(tables), len(members), -1).transpose(0, 2, 1)
        return np.asarray(turned.reshape(-1, len(members)) @ members).reshape(len(tables), -1, wide)

    def _size_to_match(self) -> float:
        return -self.best.narrowness if self.best else 0

    def _examine(self, constraints: Ints, surplus: Floats, observed: Floats) -> None:
        """Test whole constraints, the most general first, until the rest cannot win."""
        surplus, observed = surplus[:, 0], observed[:, 0]
        hopeful = np.flatnonzero(surplus > self.needed[np.digitize(observed, COUNTS) - 1])
        sizes = self.terms.sizes[constraints[hopeful]].prod(axis=1)
        for size in np.unique(sizes)[::-1]:
            if size < self._size_to_match():
                return
            at = hopeful[sizes == size]
            counts, expected = observed[at], (surplus[at] + observed[at]) / self.theta
            accurate = betainc(counts + 0.5, expected - counts + 0.5, self.theta) > CONFIDENCE
            for i, o, e in zip(at[accurate], counts[accurate], expected[accurate], strict=True):
                terms = tuple(constraints[i].tolist())
                # Rounded, so that a tie goes to the simpler constraint and not to rounding error.
                limit = float(f"{upper_limit(o, e):.9g}")
                complements = int(self.terms.is_complement[constraints[i]].sum())
                found = Candidate(-size, limit, complements, terms, o, e)
                if self.terms.factor(terms) not in self.taken:
                    self.best = min(found, self.best or found)
