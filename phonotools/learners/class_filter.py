"""Exception-Filtering over natural classes, which Dai (2025, §8.2) sketches.

At each θ every pattern under it is banned at once, so only the union of their factors matters.
That union is finally restated by a greedy cover.
"""

from collections.abc import Sequence
from copy import copy
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from phonotools.grammars.boxes import TooManyPatterns, greedy_cover
from phonotools.grammars.grammar import ILLICIT, rounded
from phonotools.grammars.terms import Terms, check_max_features, default_max_features
from phonotools.grammars.windows import EDGE, is_factor, symbols_of
from phonotools.learners.class_counts import Concordance, expected_to_contain
from phonotools.learners.lexicon import Lexicon
from phonotools.learners.rows import tier_rows
from phonotools.learners.sieve import Sieve, evidence, is_underattested
from phonotools.messages import UsageError, progress
from phonotools.phonology.classes import natural_classes
from phonotools.phonology.features import Features
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats, Ints, Mask

MOST_CLASSES = (0, 1500, 60, 20, 10, 6, 5, 4)  # by default, for k = 1, 2, 3…
MAX_CANDIDATES = 1 << 23
ANY = 1  # the term []


def prepare(lexicon: Lexicon, k: int, max_features: int | None) -> tuple[Features, int | None]:
    """The features of all the tiers, and the most that a bundle may have."""
    if k == 1:
        raise UsageError("--classes needs -k 2 or more; drop one of them")
    check_max_features(max_features)
    features = lexicon.features(sorted({s for tier in lexicon.tiers for s in tier.members}))
    tables = [features.over(corpus.segments) for corpus in lexicon.tiers.values()]
    return features, max_features or default_max_features(tables, k, MOST_CLASSES)


def sift(
    tier: Tier,
    sieve: Sieve,
    steps: Sequence[float],
    edges: bool,
    *,
    features: Features,
    max_features: int | None,
) -> pa.Table:
    """The tier's constraints, each with its O and E at the θ that completed its ban."""
    table = features.over(sieve.corpus.segments)
    terms = Terms(table.segments, natural_classes(table, max_features))
    candidates = _candidates(terms, table, sieve.k, edges)
    counter = PatternCounter(sieve, terms)
    stages = []
    for theta in progress(steps, "filtering"):
        stages.append(copy(sieve))
        sieve.ban(counter.underattested(sieve, candidates, theta).ravel())
    banned = counter.as_table(sieve.banned)
    patterns = greedy_cover(terms, banned, banned)
    record = np.zeros((3, len(patterns)))
    for theta, stage in zip(steps, stages, strict=True):
        rows = terms.meeting(~counter.as_table(stage.banned))[tuple(patterns.T)]
        observed = counter.observed(stage, patterns[rows])
        record[:2, rows] = observed, counter.expected(stage, patterns[rows], observed)
        record[2, rows] = theta
    exceptions = rounded(counter.observed(stages[0], patterns))
    factors = terms.factors(patterns)
    return tier_rows(tier, factors, status=ILLICIT, **evidence(*record), exceptions=exceptions)


def _candidates(terms: Terms, table: Features, k: int, edges: bool) -> Mask:
    """The patterns to test, as a table. `[]` is a class only if all the segments share a value."""
    if len(terms) ** k > MAX_CANDIDATES:
        raise TooManyPatterns
    patterns = symbols_of(np.arange(len(terms) ** k), len(terms) - 1, k)
    candidates = is_factor(patterns, edges)
    if not (np.abs(table.values.sum(axis=0)) == len(table.segments)).any():
        candidates &= (patterns != ANY).all(axis=1)
    return candidates.reshape((len(terms),) * k)


class PatternCounter:
    """O and E for patterns of classes, at any stage of a sieve."""

    def __init__(self, sieve: Sieve, terms: Terms) -> None:
        self.terms, self.k = terms, sieve.k
        self.concordance = Concordance(sieve.corpus, terms, sieve.k)

    def as_table(self, windows: NDArray[Any]) -> NDArray[Any]:
        return windows.reshape((self.terms.members.shape[1],) * self.k)

    def observed(self, sieve: Sieve, patterns: Ints, enough: Floats | float = np.inf) -> Floats:
        return self.concordance.count(patterns, sieve.counts, enough)

    def expected(self, sieve: Sieve, patterns: Ints, observed: Floats) -> Floats:
        expected = expected_to_contain(
            sieve.language(), sieve.lengths(), self.terms, patterns, sieve.leak
        )
        if sieve.expect == "initial":  # how words begin is then given, not predicted
            beginnings = (patterns[:, :-1] == EDGE).all(axis=1)
            expected[beginnings] = (1 - sieve.leak) * observed[beginnings]
        return expected

    def underattested(self, sieve: Sieve, candidates: Mask, theta: float) -> Mask:
        """The table of the windows that are banned already, or fit a candidate with O/E < θ.

        Sums over a pattern's windows bound its O and E from above, and rank the likeliest first.
        A pattern is then counted exactly only for as long as it could ban something new.
        """
        terms, banned = self.terms, self.as_table(sieve.banned)
        cells = sieve.observed()
        most_observed = terms.sums(self.as_table(cells))
        most_expected = terms.sums(self.as_table(sieve.expected(cells)))
        banned = banned | terms.union(np.argwhere(candidates & (most_observed == 0)))
        enough = theta * np.minimum(most_expected, sieve.counts.sum())
        fewest_observed = most_observed / (sieve.corpus.lengths.max() + 1)
        pending = np.flatnonzero(candidates & (fewest_observed < enough) & terms.meeting(~banned))
        pending = pending[np.argsort(most_observed.ravel()[pending] / enough.ravel()[pending])]
        size = 256
        while len(pending):
            batch, pending, size = pending[:size], pending[size:], 2 * size
            patterns, limits = symbols_of(batch, len(terms) - 1, self.k), enough.ravel()[batch]
            observed = self.observed(sieve, patterns, limits)
            patterns, observed = patterns[observed < limits], observed[observed < limits]
            under = is_underattested(observed, self.expected(sieve, patterns, observed), theta)
            if under.any():
                banned = banned | terms.union(patterns[under])
                pending = pending[terms.meeting(~banned).ravel()[pending]]
        return np.asarray(banned)
