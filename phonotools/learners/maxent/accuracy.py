"""The search for the most general constraint that is accurate enough (Hayes & Wilson 2008, §4.2).

Trigrams of classes number millions, so few are looked at. A constraint can qualify only if its
*surplus*, θE - O, is large enough, and surplus adds up over windows. Constraints are built from
left to right, and a prefix is dropped once even the best choice of windows after it falls short,
or once nothing that begins with it can be as general as the best constraint so far.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import betainc, betaincinv, btdtrib

from phonotools.factors.terms import Terms
from phonotools.factors.windows import EDGE
from phonotools.learners.maxent.likelihood import Likelihood
from phonotools.messages import progress
from phonotools.streams.arrays import Floats, Ints

CONFIDENCE = 0.975
TOLERANCE = 1e-2  # of gradients, in standard errors: close enough to choose the next constraint
BATCH_CELLS = 1 << 17
COUNTS = np.append(np.arange(64.0), np.geomspace(64, 1e6, 64))


class Candidate(NamedTuple):
    """Of two equally long candidates, the one that sorts first is preferred."""

    narrowness: float  # minus the product of the classes' sizes
    limit: float
    complements: int
    ranks: tuple[int, ...]  # of its terms, by size
    observed: float
    expected: float  # before the constraint was added
    tier: int
    pattern: tuple[int, ...]
    theta: float


def upper_limit(observed: Floats, expected: Floats) -> Floats:
    """The upper confidence limit of O/E: a quantile of Beta(O + ½, E - O + ½)."""
    return np.asarray(betaincinv(observed + 0.5, expected - observed + 0.5, CONFIDENCE))


def by_accuracy(
    model: Likelihood, terms: Sequence[Terms], steps: Sequence[float], edges: bool
) -> Iterator[Candidate]:
    """For each θ, add the most general constraint whose limit is under θ, refit, and repeat."""
    searches = [Search(tier, each, edges) for tier, each in enumerate(terms)]
    for theta in progress(steps, "searching"):
        while best := _shortest(model, searches, theta):
            searches[best.tier].taken.add(best.pattern)
            model.add(best.tier, [terms[best.tier].members[list(best.pattern)]])
            yield best
            model.fit(TOLERANCE)


def _shortest(model: Likelihood, searches: Sequence["Search"], theta: float) -> Candidate | None:
    """The best of the shortest candidates that qualify, on any tier."""
    tables = list(zip(searches, model.observed, model.expected(model.weights)[1], strict=True))
    for spare in reversed(range(model.observed[0].ndim)):
        context = tuple(range(spare))
        found = [each.run(o.sum(context), e.sum(context), theta) for each, o, e in tables]
        if any(found):
            return min(filter(None, found))
    return None


@cache
def _surplus_needed(theta: float) -> Floats:
    """The surplus at which the limit is θ, for each of COUNTS as O. It rises with O."""
    if theta == 1:
        return np.zeros(len(COUNTS))
    expected = btdtrib(COUNTS + 0.5, CONFIDENCE, theta) + COUNTS - 0.5
    return np.asarray(np.maximum(theta * expected - COUNTS, 0) * (1 - 1e-6))


class Search:
    """One tier's search. Here terms go by their rank: the largest first, and the edge last."""

    def __init__(self, tier: int, terms: Terms, edges: bool) -> None:
        self.tier, self.taken = tier, set[tuple[int, ...]]()
        classes = 1 + np.argsort(-terms.sizes[1:], kind="stable")
        self.ranked = np.append(classes, EDGE) if edges else classes
        self.members = terms.members[self.ranked].astype(float)
        self.sizes = terms.sizes[self.ranked].astype(float)
        self.is_complement = terms.is_complement[self.ranked]

    def run(self, observed: Floats, expected: Floats, theta: float) -> Candidate | None:
        """The most general new constraint, as long as the tables' windows, with a limit under θ."""
        self.length, self.theta, self.needed = observed.ndim, theta, _surplus_needed(theta)
        self.best: Candidate | None = None
        self.size_to_match = 0.0
        surplus = theta * expected - observed
        self.extend(np.zeros((1, 0), int), surplus.reshape(1, -1), observed.reshape(1, -1))
        return self.best

    def extend(self, prefixes: Ints, surplus: Floats, observed: Floats) -> None:
        """Try each term after each prefix, given each prefix's tables over what follows it."""
        position = prefixes.shape[1]
        symbols, later = self.members.shape[1], self.length - position - 1
        sizes = self.sizes[prefixes].prod(axis=1) * self.sizes[0] ** later  # at best
        order = np.argsort(-sizes, kind="stable")
        has_complement = self.is_complement[prefixes].sum(axis=1) > 0
        may_be_edge = self.length > 1 and not (position and later)
        start = 0
        while start < len(order):
            wide = int(np.count_nonzero(self.sizes * sizes[order[start]] >= self.size_to_match))
            if not wide:
                return
            batch = order[start : start + 1 + BATCH_CELLS // (wide * symbols**later)]
            start += len(batch)
            sums = self._by_term(surplus[batch], wide)
            hopes = np.maximum(sums, 0).sum(axis=1) if later else sums[:, 0]
            rows, added = np.divmod(np.flatnonzero(hopes > self.needed[0]), wide)
            keep = sizes[batch[rows]] * self.sizes[added] >= self.size_to_match
            keep &= ~(has_complement[batch[rows]] & self.is_complement[added])
            keep &= may_be_edge | (self.members[added, EDGE] == 0)
            rows, added = rows[keep], added[keep]
            if len(rows):
                longer = np.column_stack([prefixes[batch[rows]], added])
                counts = self._by_term(observed[batch], wide)[rows, :, added]
                (self.extend if later else self._examine)(longer, sums[rows, :, added], counts)

    def _by_term(self, tables: Floats, wide: int) -> Floats:
        """Sums over each of the widest terms: `[prefix, what follows the term, term]`."""
        members = self.members[:wide].T
        turned = tables.reshape(len(tables), len(members), -1).transpose(0, 2, 1)
        return np.asarray(turned.reshape(-1, len(members)) @ members).reshape(len(tables), -1, wide)

    def _examine(self, constraints: Ints, surplus: Floats, observed: Floats) -> None:
        """Test whole constraints, the most general first, until the rest cannot win."""
        surplus, observed = surplus[:, 0], observed[:, 0]
        hopeful = np.flatnonzero(surplus > self.needed[np.digitize(observed, COUNTS) - 1])
        sizes = self.sizes[constraints[hopeful]].prod(axis=1)
        for size in np.unique(sizes)[::-1]:
            if size < self.size_to_match:
                return
            at = hopeful[sizes == size]
            counts, expected = observed[at], (surplus[at] + observed[at]) / self.theta
            accurate = betainc(counts + 0.5, expected - counts + 0.5, self.theta) > CONFIDENCE
            for i, o, e in zip(at[accurate], counts[accurate], expected[accurate], strict=True):
                ranks, pattern = tuple(constraints[i]), tuple(self.ranked[constraints[i]].tolist())
                # Rounded, so that a tie goes to the simpler constraint and not to rounding error.
                limit = float(f"{upper_limit(o, e):.9g}")
                complements = int(self.is_complement[constraints[i]].sum())
                found = Candidate(
                    -size, limit, complements, ranks, o, e, self.tier, pattern, self.theta
                )
                if pattern not in self.taken:
                    self.best = min(found, self.best or found)
                    self.size_to_match = size
