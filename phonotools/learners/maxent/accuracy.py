"""The search for the most general constraint that is accurate enough (Hayes & Wilson 2008, §4.2).

Trigrams of classes number millions, so few are looked at. A constraint can qualify only if its
*surplus*, θE - O, is large enough, and surplus adds up over windows. Constraints are built from
left to right, and a prefix is dropped once even the best choice of windows after it falls short,
or once nothing that begins with it can be as general as the best constraint so far.
"""

import time
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, btdtrib

from phonotools.factors.terms import Terms
from phonotools.factors.windows import EDGE
from phonotools.learners.maxent.found import Found, most_missed
from phonotools.learners.maxent.likelihood import Likelihood, shortened
from phonotools.messages import note, plural, progress
from phonotools.streams.arrays import Floats, Ints

CONFIDENCE = 0.975
# Of fits, in standard errors: close enough to choose the next constraint, and to print.
TOLERANCE, FINAL_TOLERANCE = 1e-2, 1e-6
PATIENCE = 20.0  # seconds, before saying how long a search may take
BATCH_CELLS = 1 << 18
COUNTS = np.append(np.arange(64.0), np.geomspace(64, 1e6, 64))

Singles = NDArray[np.float32]


class Candidate(NamedTuple):
    """Of two equally long candidates, the one that sorts first is preferred."""

    narrowness: float  # minus the product of the classes' sizes
    limit: float
    complements: int
    ranks: tuple[int, ...]  # of its terms
    observed: float
    expected: float


def by_accuracy(
    model: Likelihood,
    terms: Sequence[Terms],
    edges: bool,
    sigma: float,
    most: int | None,
    steps: Sequence[float],
) -> list[Found]:
    """For each θ, add the most general constraint whose limit is under θ, refit, and repeat."""
    searches, thetas = [Search(each, edges) for each in terms], list(steps)
    chosen: list[Found] = []
    forecast = Forecast()
    for _ in progress(range(most) if most else count(), "adding constraints"):
        if not most:
            forecast.update(len(chosen), thetas)
        model.fit(sigma, TOLERANCE)
        expected = [model.expected(tier) for tier in range(len(terms))]
        while thetas and not (found := _shortest(searches, model.observed, expected, thetas[0])):
            del thetas[0]
        if not found:
            break
        best, tier = found
        pattern = searches[tier].take(best)
        violating = terms[tier].table(pattern)
        example = most_missed(violating, model.observed[tier], expected[tier])
        chosen.append(Found(tier, pattern, best.observed, best.expected, thetas[0], example))
        model.add([(tier, violating)])
    model.fit(sigma, FINAL_TOLERANCE)
    return chosen


class Forecast:
    """Says now and then how a long search is going. It has no end in sight for a progress bar,
    but each θ tends to take at least as long as any before it.
    """

    def __init__(self) -> None:
        self._began, self._patience = time.monotonic(), PATIENCE
        self._reached: dict[float, float] = {}  # the seconds at which each θ began

    def update(self, constraints: int, thetas_left: Sequence[float]) -> None:
        seconds = time.monotonic() - self._began
        self._reached.setdefault(thetas_left[0], seconds)
        if seconds > self._patience:
            self._patience = 2 * seconds
            slowest = np.diff([*self._reached.values(), seconds]).max()
            ahead = slowest * len(thetas_left)
            note(
                f"{plural(constraints, 'constraint')} in {seconds:.0f} s, at θ = "
                f"{thetas_left[0]:g} of {thetas_left[-1]:g}; expect {ahead:.0f} s more, or a few "
                "times that (--search gain or --max-constraints is quicker)"
            )


def _shortest(
    searches: Sequence["Search"],
    observed: Sequence[Floats],
    expected: Sequence[Floats],
    theta: float,
) -> tuple[Candidate, int] | None:
    """The best of the shortest candidates that qualify, and its tier."""
    for length in range(1, 1 + max(table.ndim for table in observed)):
        found = [
            (best, tier)
            for tier, (search, o, e) in enumerate(zip(searches, observed, expected, strict=True))
            if length <= o.ndim
            and (best := search.run(shortened(o, length), shortened(e, length), theta))
        ]
        if found:
            return min(found)
    return None


def upper_limit(observed: float, expected: float) -> float:
    """The upper confidence limit of O/E: a quantile of Beta(O + ½, E - O + ½)."""
    return float(betaincinv(observed + 0.5, expected - observed + 0.5, CONFIDENCE))


@cache
def _surplus_needed(theta: float) -> Floats:
    """The surplus at which the limit is θ, for each of COUNTS as O. It rises with O."""
    if theta == 1:
        return np.zeros(len(COUNTS))
    expected = btdtrib(COUNTS + 0.5, CONFIDENCE, theta) + COUNTS - 0.5
    return np.asarray(np.maximum(theta * expected - COUNTS, 0))


class Search:
    """One tier's search. Here terms go by their rank: the largest first, and the edge last."""

    def __init__(self, terms: Terms, edges: bool) -> None:
        classes = 1 + np.argsort(-terms.sizes[1:], kind="stable")
        self._ranked = np.append(classes, EDGE) if edges else classes
        self._members = terms.members[self._ranked].astype(np.float32)
        self._sizes = terms.sizes[self._ranked].astype(float)
        self._is_complement = terms.is_complement[self._ranked]
        self._taken: set[tuple[int, ...]] = set()

    def take(self, candidate: Candidate) -> Ints:
        """The candidate's pattern, which will not be found again."""
        self._taken.add(candidate.ranks)
        return self._ranked[list(candidate.ranks)]

    def run(self, observed: Floats, expected: Floats, theta: float) -> Candidate | None:
        """The most general new constraint, as long as the tables' windows, with a limit under θ."""
        self._observed, self._expected, self._theta = observed, expected, theta
        self._best: Candidate | None = None
        self._size_to_match = 0.0
        # Screening is twice as fast in single precision, so it allows for that rounding error.
        tables = np.array([(theta * expected - observed).round(12), observed], np.float32)
        self._needed = _surplus_needed(theta) - 3e-6 * tables[0].clip(min=0).sum()
        self._extend(np.zeros((1, 0), int), *tables.reshape(2, 1, -1))
        return self._best

    def _extend(self, prefixes: Ints, surplus: Singles, observed: Singles) -> None:
        """Try each term after each prefix, given each prefix's tables over what follows it."""
        later = self._observed.ndim - prefixes.shape[1] - 1
        sizes = self._sizes[prefixes].prod(axis=1) * self._sizes[0] ** later  # at best
        for batch, terms in self._batches(prefixes, sizes, later):
            sums = self._by_term(surplus[batch], terms)
            hopes = np.maximum(sums, 0).sum(axis=1) if later else sums[:, 0]
            rows, added = np.divmod(np.flatnonzero(hopes > np.float32(self._needed[0])), len(terms))
            wide = sizes[batch[rows]] * self._sizes[terms[added]] >= self._size_to_match
            rows, added = rows[wide], added[wide]
            if not len(rows):
                continue
            longer = np.column_stack([prefixes[batch[rows]], terms[added]])
            if later:
                counts = self._by_term(observed[batch], terms)[rows, :, added]
                self._extend(longer, sums[rows, :, added], counts)
            else:
                counts = np.einsum("cs,cs->c", observed[batch[rows]], self._members[terms[added]])
                needed = self._needed[np.digitize(counts * (1 - 1e-5), COUNTS) - 1]
                self._examine(longer[hopes[rows, added] > needed])

    def _batches(self, prefixes: Ints, sizes: Floats, later: int) -> Iterator[tuple[Ints, Ints]]:
        """Some of the prefixes, the widest first, and the terms that might usefully follow them."""
        may_follow = np.ones(len(self._ranked), bool)
        if self._observed.ndim == 1 or (prefixes.shape[1] and later):
            may_follow = self._ranked != EDGE
        by_size = np.argsort(-sizes, kind="stable")
        has_complement = self._is_complement[prefixes[by_size]].any(axis=1)
        for left, allowed in (
            (by_size[~has_complement], may_follow),
            (by_size[has_complement], may_follow & ~self._is_complement),
        ):
            while len(left):
                is_wide_enough = self._sizes * sizes[left[0]] >= self._size_to_match
                if not len(terms := np.flatnonzero(allowed & is_wide_enough)):
                    break
                step = 1 + BATCH_CELLS // (len(terms) * self._members.shape[1] ** later)
                yield left[:step], terms
                left = left[step:]

    def _by_term(self, tables: Singles, terms: Ints) -> Singles:
        """Sums over each of some terms: `[prefix, what follows the term, term]`."""
        symbols = self._members.shape[1]
        turned = tables.reshape(len(tables), symbols, -1).transpose(0, 2, 1).reshape(-1, symbols)
        sums = turned @ self._members.take(terms, axis=0).T
        return np.asarray(sums.reshape(len(tables), -1, len(terms)))

    def _examine(self, constraints: Ints) -> None:
        """Test whole constraints exactly, the most general first, until the rest cannot win."""
        sizes = self._sizes[constraints].prod(axis=1)
        for size in np.unique(sizes)[::-1]:
            if size < self._size_to_match:
                return
            for ranks in map(tuple, constraints[sizes == size].tolist()):
                o, e = (self._total(table, ranks) for table in (self._observed, self._expected))
                # Rounded, so that a tie goes to the simpler constraint and not to rounding error.
                limit = float(f"{upper_limit(o, e):.9g}")
                if limit < self._theta and ranks not in self._taken:
                    complements = int(self._is_complement[list(ranks)].sum())
                    found = Candidate(-size, limit, complements, ranks, o, e)
                    self._best, self._size_to_match = min(found, self._best or found), size

    def _total(self, table: Floats, ranks: tuple[int, ...]) -> float:
        for rank in reversed(ranks):
            table = table @ self._members[rank]
        return float(table)
