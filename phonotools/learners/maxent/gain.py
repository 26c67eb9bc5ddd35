"""The search for the constraints that most raise the likelihood (Della Pietra et al. 1997).

A constraint's *gain* is estimated as if its violations were Poisson: E - O + O ln(O/E), for
O < E. Its *merit* is that, discounted for each feature, since raw gain prefers constraints that
nobody can read. There are too many patterns to try all. So a pool of them climbs: each in turn
takes the best term for one position, given its other terms.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from math import log
from typing import NamedTuple

import numpy as np

from phonotools.factors.terms import ANY, Terms
from phonotools.factors.windows import EDGE
from phonotools.learners.maxent.found import Found, most_missed
from phonotools.learners.maxent.likelihood import Likelihood, shortened
from phonotools.messages import progress
from phonotools.phonology.features.classes import Classes, natural_classes
from phonotools.phonology.features.table import Features
from phonotools.streams.arrays import Floats, Ints, Mask, first_rows, row_numbers

DISCOUNT = 0.75  # for each feature; a segment that is spelt out counts as LITERAL_FEATURES
LITERAL_FEATURES = 2
CHANCE = 0.05  # that any pattern of a length passes where there is nothing to find
LEAST_SHARE = 5e-5  # of a nat for each segment, which ends the search however large the counts
POOL = 100  # patterns carried from round to round, and as many new ones, for each tier and length
MOST_AT_ONCE = 16
TOLERANCE, FINAL_TOLERANCE = 0.3, 0.01  # of fits, in standard errors
# Only their + names a class. With `-tap`, a bundle would merely carve a segment out of another.
PRIVATIVE = ("tap", "trill", "click", "labiodental", "dental", "central")


def gain(observed: Floats | float, expected: Floats | float) -> Floats:
    ratio = np.clip(observed / np.maximum(expected, observed + 1e-9), 1e-30, 1)
    return np.asarray(expected * (1 - ratio + ratio * np.log(ratio)))


def _with_ties(merits: Floats) -> Floats:
    """Rounded, so that a tie goes to the earlier pattern on every CPU, and not to noise."""
    return np.asarray(np.float32(merits + 1) - 1, float)


def readable_terms(features: Features, max_features: int) -> Terms:
    """Natural classes and no complements; a class of one is written as its segment."""
    values = np.where(np.isin(features.names, PRIVATIVE), features.values > 0, features.values)
    classes = natural_classes(replace(features, values=values), max_features)
    kept = [i for i, size in enumerate(classes.members.sum(axis=1)) if size > 1 or not i]
    wide = Classes([classes.bundles[i] for i in kept], classes.members[kept])
    return Terms(features.segments, wide, literals=True)


class Climber(NamedTuple):
    merit: float  # as a multiple of what is needed
    pool: "Pool"
    pattern: Ints
    observed: float
    expected: float


def by_gain(
    model: Likelihood, terms: Sequence[Terms], edges: bool, sigma: float, most: int | None
) -> list[Found]:
    """Add a few constraints of the highest merit, refit, and repeat until none has enough."""
    pools = [
        Pool(tier, terms[tier], shortened(observed, length), edges)
        for tier, observed in enumerate(model.observed)
        for length in range(1, observed.ndim + 1)
    ]
    chosen: list[Found] = []
    cap = most or sys.maxsize
    percents, shown = iter(progress(range(100), "adding constraints")), 0
    while (active := int(np.count_nonzero(model.fit(sigma, TOLERANCE)))) < cap:
        expected = [model.expected(tier) for tier in range(len(terms))]
        candidates = [each for pool in pools for each in pool.climb(expected[pool.tier])]
        if not candidates:
            break
        candidates.sort(key=lambda each: -each.merit)
        # The first constraints change everything, so they come one by one.
        room = min(1 + active // 4, MOST_AT_ONCE, cap - active)
        new = []
        for _, pool, pattern, o, e in islice(_unrelated(candidates), room):
            pool.taken.add(pattern.tobytes())
            new.append((pool.tier, violating := pool.terms.table(pattern)))
            example = most_missed(violating, model.observed[pool.tier], expected[pool.tier])
            chosen.append(Found(pool.tier, pattern, o, e, float(gain(o, e)), example))
        model.add(new)
        # The n-th constraint has about 1/n of the first one's merit.
        done = int(100 * max(1 / candidates[0].merit, active / cap))
        shown += len(list(islice(percents, max(done - shown, 0))))
    list(percents)
    kept = model.weights > 0  # one that had fallen to 0 may have risen again, past the cap
    model.fit(sigma, FINAL_TOLERANCE, kept & (np.cumsum(kept) <= cap))
    return chosen


def _unrelated(ranked: Sequence[Climber]) -> Iterator[Climber]:
    """The best candidate, and those nearly as good whose gains a better one would not change."""
    best, better = ranked[0], list[Mask]()
    for each in ranked:
        if each.pool.tier == best.pool.tier and each.merit >= best.merit / 2:
            members = each.pool.terms.members[each.pattern]
            if not any(_overlap(members, other) for other in better):
                better.append(members)
                yield each


def _overlap(one: Mask, other: Mask) -> bool:
    """Can a string fit both patterns so that they share two positions, or the whole of one?"""
    meet = one @ other.T  # [position in one, position in the other]
    shared = min(2, *meet.shape)
    return any(meet.diagonal(n).all() for n in range(shared - len(one), len(other) - shared + 1))


class Pool:
    """The most promising patterns of one length, on one tier."""

    def __init__(self, tier: int, terms: Terms, observed: Floats, edges: bool) -> None:
        self.tier, self.terms, self.taken = tier, terms, set[bytes]()
        self._observed, self._length, self._edges = observed, observed.ndim, edges
        self._members = terms.members.astype(float)
        features = np.where(terms.is_literal, LITERAL_FEATURES, terms.feature_counts)
        features[ANY] = 1  # or it would pad shorter patterns for free
        self._discounts = DISCOUNT**features
        by_chance = self._length * log(len(terms)) - log(CHANCE)
        self._needed = max(by_chance, LEAST_SHARE * observed.sum())
        self._patterns = np.zeros((0, self._length), int)
        self._random = np.random.default_rng(0)

    def climb(self, expected: Floats) -> list[Climber]:
        """Improve the pool, and give those of it that have enough merit."""
        expected = shortened(expected, self._length)
        tables = np.array([self._observed, expected])
        patterns = np.vstack([self._patterns, self._newcomers(expected)])
        for position in [*range(self._length)] * 2:
            patterns = patterns[first_rows(row_numbers(patterns))]
            observed, hoped = self._by_symbol(tables, patterns, position) @ self._members.T
            merits = gain(observed, hoped) * self._discounts  # [pattern, term]
            if not self._edges or 0 < position < self._length - 1:
                merits[:, EDGE] = -1
            patterns[:, position] = _with_ties(merits).argmax(axis=1)
        patterns = patterns[first_rows(row_numbers(patterns))]
        by_last = self._by_symbol(tables, patterns, self._length - 1)
        observed, hoped = (by_last * self._members[patterns[:, -1]]).sum(axis=2)
        discounts = self._discounts[patterns].prod(axis=1)
        merits = _with_ties(gain(observed, hoped) * discounts / self._needed)
        best = np.argsort(-merits, kind="stable")[:POOL]
        self._patterns = patterns[best]
        return [
            Climber(merits[i], self, patterns[i], observed[i], hoped[i])
            for i in best[merits[best] > 1]
            if patterns[i].tobytes() not in self.taken
        ]

    def _newcomers(self, expected: Floats) -> Ints:
        """Factors drawn by their own gains, each symbol as a random term that holds it."""
        chances = gain(self._observed, expected).ravel() + 1e-12
        drawn = self._random.choice(len(chances), POOL, p=chances / chances.sum())
        symbols = np.column_stack(np.unravel_index(drawn, expected.shape))
        luck = self._random.random((*symbols.shape, len(self.terms)), np.float32)
        return np.asarray((luck * self._discounts * self._members.T[symbols]).argmax(axis=2))

    def _by_symbol(self, tables: Floats, patterns: Ints, position: int) -> Floats:
        """`[table, pattern, symbol]`: the pattern's sum, were that symbol at this position."""
        others = np.ones((len(patterns), 1))
        for terms in np.delete(patterns, position, axis=1).T:
            others = (others[:, :, None] * self._members[terms][:, None]).reshape(len(terms), -1)
        turned = np.moveaxis(tables, 1 + position, -1).reshape(2, others.shape[1], -1)
        return np.asarray(others @ turned)
