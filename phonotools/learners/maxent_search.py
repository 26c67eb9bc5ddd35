"""The search for the most general constraint that is accurate enough (Hayes & Wilson 2008, §4.2).

Trigrams of classes number millions, so few are looked at. A constraint can qualify only if its
*surplus*, θE - O, is large enough, and surplus adds up over windows. Constraints are built from
left to right, and a prefix is dropped once even the best choice of windows after it falls short,
or once nothing that begins with it can be as general as the best constraint so far.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import betainc, betaincinv, btdtrib

from phonotools.grammars.patterns import END, START
from phonotools.grammars.windows import EDGE
from phonotools.messages import DataError
from phonotools.phonology.classes import natural_classes
from phonotools.phonology.features import Features
from phonotools.streams.arrays import Floats, Ints, Mask

CONFIDENCE = 0.975
MAX_CANDIDATES = 10**10
BATCH_CELLS = 1 << 17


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
    def of(cls, features: Features, edges: bool, k: int) -> "Terms":
        """The natural classes, their complements unless those are natural too, and the edge."""
        classes = natural_classes(features)
        taken = {row.tobytes() for row in classes.members}
        new = [i for i, row in enumerate(~classes.members) if i and row.tobytes() not in taken]
        bundles = [*classes.bundles, *(replace(classes.bundles[i], complement=True) for i in new)]
        if len(bundles) ** k > MAX_CANDIDATES:
            raise DataError(
                f"{len(classes):,} natural classes make over {MAX_CANDIDATES:.0e} constraints of "
                f"{k}; lower -k, or use fewer features or a smaller tier"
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
    search = _Search(terms, observed, theta, taken)
    search.extend(np.zeros((1, 0), int), (theta * expected - observed).reshape(1, -1))
    return search.best


class _Search:
    def __init__(self, terms: Terms, observed: Floats, theta: float, taken: set[str]) -> None:
        self.terms, self.observed, self.theta, self.taken = terms, observed, theta, taken
        # The surplus needed rises with O, so that for O = 0 is the least that can do.
        self.least_surplus = (
            theta * max(btdtrib(0.5, CONFIDENCE, theta) - 0.5, 0) if theta < 1 else 0
        )
        self.best: Candidate | None = None

    def extend(self, prefixes: Ints, surplus: Floats) -> None:
        """Try each term after each prefix. `surplus[prefix]` is a table over what follows it."""
        terms, length = self.terms, self.observed.ndim
        position, symbols = prefixes.shape[1], len(self.observed)
        sizes = terms.sizes[prefixes].prod(axis=1)
        order = np.argsort(-sizes, kind="stable")
        later = length - position - 1
        allowed = terms.members[:, EDGE] == 0 if length == 1 or (position and later) else None
        start = 0
        while start < len(order):
            reach = sizes[order[start]] * terms.sizes[0] ** later
            wide = int(np.count_nonzero(terms.sizes * reach >= self._size_to_match()))
            if not wide:
                return
            batch = order[start : start + 1 + BATCH_CELLS // (wide * symbols**later)]
            start += len(batch)
            # [prefix, what follows the term, term]
            tables = surplus[batch].reshape(len(batch), symbols, -1).transpose(0, 2, 1)
            sums = tables.reshape(-1, symbols) @ terms.members[:wide].T
            sums = sums.reshape(len(batch), -1, wide)
            hopes = np.maximum(sums, 0).sum(axis=1) if later else sums[:, 0]
            rows, added = np.divmod(np.flatnonzero(hopes > self.least_surplus), wide)
            has_complement = terms.is_complement[prefixes[batch]].sum(axis=1) > 0
            keep = ~(has_complement[rows] & terms.is_complement[added])
            keep &= (
                sizes[batch][rows] * terms.sizes[added] * terms.sizes[0] ** later
                >= self._size_to_match()
            )
            if allowed is not None:
                keep &= allowed[added]
            rows, added = rows[keep], added[keep]
            if len(rows):
                longer = np.column_stack([prefixes[batch[rows]], added])
                (self.extend if later else self._examine)(longer, sums[rows, :, added])

    def _size_to_match(self) -> float:
        return -self.best.narrowness if self.best else 0

    def _examine(self, constraints: Ints, surplus: Floats) -> None:
        """Test whole constraints, the most general first, until the rest cannot win."""
        sizes = self.terms.sizes[constraints].prod(axis=1)
        order = np.argsort(-sizes, kind="stable")
        for batch in np.split(order, [*range(64, len(order), 512)]):
            if sizes[batch[0]] < self._size_to_match():
                return
            observed = self._observed(constraints[batch])
            expected = (surplus[batch, 0] + observed) / self.theta
            accurate = betainc(observed + 0.5, expected - observed + 0.5, self.theta) > CONFIDENCE
            for i, o, e in zip(
                batch[accurate], observed[accurate], expected[accurate], strict=True
            ):
                if sizes[i] < self._size_to_match():
                    return
                terms = tuple(constraints[i].tolist())
                # Rounded, so that a tie goes to the simpler constraint and not to rounding error.
                limit = float(f"{upper_limit(o, e):.9g}")
                complements = int(self.terms.is_complement[constraints[i]].sum())
                found = Candidate(-sizes[i], limit, complements, terms, o, e)
                if self.terms.factor(terms) not in self.taken:
                    self.best = min(found, self.best or found)

    def _observed(self, constraints: Ints) -> Floats:
        first, *rest = (self.terms.members[column] for column in constraints.T)
        counts = first @ self.observed.reshape(len(self.observed), -1)
        for members in rest:
            counts = (members[:, None, :] @ counts.reshape(*members.shape, -1))[:, 0]
        return np.asarray(counts[:, 0])
