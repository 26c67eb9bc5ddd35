"""Exception-Filtering over natural classes, which Dai (2025, §8.2) sketches.

At each θ every pattern under it is banned at once, so only the union of their factors matters.
That union is finally restated by a greedy cover.
"""

from collections.abc import Sequence
from copy import copy
from typing import cast

import numpy as np
import pyarrow as pa

from phonotools.factors.covers import check_search_size, greedy_cover
from phonotools.factors.terms import ANY, Terms, check_max_features, default_max_features
from phonotools.factors.windows import EDGE, is_factor, symbols_of
from phonotools.grammars.grammar import ILLICIT, rounded
from phonotools.learners.filter.class_counts import Concordance, expected_to_contain
from phonotools.learners.filter.sieve import Sieve, is_underattested
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.learners.shared.rows import evidence, tier_rows
from phonotools.messages import UsageError, progress
from phonotools.phonology.features.classes import natural_classes
from phonotools.phonology.features.table import Features
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats, Ints, Mask

MOST_CLASSES = (0, 1500, 60, 20, 10, 6, 5, 4)  # by default, for k = 1, 2, 3…


def prepare(
    lexicon: Lexicon, k: int, max_features: int | None
) -> tuple[Features | None, int | None]:
    """The features of all the tiers, and the most that a bundle may have."""
    if k == 1:
        raise UsageError("--classes needs -k 2 or more; drop one of them")
    check_max_features(max_features)
    features = lexicon.features(lexicon.segments) if lexicon.segments else None
    tables = [lexicon.features_on(t).over(words.segments) for t, words in lexicon.tiers.items()]
    return features, max_features or default_max_features(tables, k, MOST_CLASSES)


def sift(
    tier: Tier,
    sieve: Sieve,
    steps: Sequence[float],
    edges: bool,
    *,
    features: Features | None,
    max_features: int | None,
) -> pa.Table:
    """The tier's constraints, each with its O and E at the θ that completed its ban."""
    table = cast(Features, tier.features or features).over(sieve.corpus.segments)
    terms = Terms(table.segments, natural_classes(table, max_features))
    # Refuse what would take minutes or gigabytes, to list, to observe or to expect.
    count, bits = len(terms) ** sieve.k, Stage(sieve, terms).words.size
    check_search_size(count, 1 << 23)
    check_search_size(len(terms) * bits, 1 << 26)
    check_search_size(count * bits * sieve.k, 3e11)
    check_search_size(count * len(sieve.banned) * float(sieve.corpus.lengths.max()), 2e12)
    candidates = _candidates(terms, table, sieve.k, edges)
    stages = []
    for theta in progress(steps, "filtering"):
        stages.append(copy(sieve))
        sieve.ban(Stage(sieve, terms).underattested(candidates, theta).ravel())
    banned = Stage(sieve, terms).banned
    patterns = greedy_cover(terms, banned, banned)
    record = np.zeros((3, len(patterns)))
    for theta, earlier in zip(steps, stages, strict=True):
        stage = Stage(earlier, terms)
        rows = terms.meeting(~stage.banned)[tuple(patterns.T)]
        observed = stage.words.count(patterns[rows])
        record[:2, rows] = observed, stage.expected(patterns[rows], observed)
        record[2, rows] = theta
    exceptions = rounded(Stage(stages[0], terms).words.count(patterns))
    columns = evidence(*record[:2]) | {"step": record[2], "exceptions": exceptions}
    return tier_rows(tier, terms.factors(patterns), status=ILLICIT, **columns)


def _candidates(terms: Terms, table: Features, k: int, edges: bool) -> Mask:
    """The patterns to test, as a table. `[]` is a class only if all the segments share a value."""
    patterns = symbols_of(np.arange(len(terms) ** k), len(terms) - 1, k)
    candidates = is_factor(patterns, edges)
    if not (np.abs(table.values.sum(axis=0)) == len(table.segments)).any():
        candidates &= (patterns != ANY).all(axis=1)
    return candidates.reshape((len(terms),) * k)


class Stage:
    """O and E for patterns of classes, among the words that a sieve has left."""

    def __init__(self, sieve: Sieve, terms: Terms) -> None:
        self.sieve, self.terms = sieve, terms
        self.banned = sieve.banned.reshape((terms.members.shape[1],) * sieve.k)
        self.words = Concordance(sieve.corpus.take(sieve.counts > 0), terms, sieve.k)

    def expected(self, patterns: Ints, observed: Floats) -> Floats:
        sieve = self.sieve
        expected = expected_to_contain(
            sieve.language(), sieve.lengths(), self.terms, patterns, sieve.leak
        )
        if sieve.expect == "initial":  # how words begin is then given, not predicted
            beginnings = (patterns[:, :-1] == EDGE).all(axis=1)
            expected[beginnings] = (1 - sieve.leak) * observed[beginnings]
        return expected

    def underattested(self, candidates: Mask, theta: float) -> Mask:
        """The table of the windows that are banned already, or fit a candidate with O/E < θ.

        Sums over a pattern's windows bound its O and E from above, and rank the likeliest first.
        A pattern is then counted exactly only for as long as it could ban something new.
        """
        sieve, terms, banned = self.sieve, self.terms, self.banned
        cells = sieve.observed()
        most_observed = terms.sums(cells.reshape(banned.shape))
        most_expected = terms.sums(sieve.expected(cells).reshape(banned.shape))
        banned = banned | terms.union(np.argwhere(candidates & (most_observed == 0)))
        enough = theta * np.minimum(most_expected, sieve.counts.sum())
        fewest_observed = most_observed / (sieve.corpus.lengths.max() + 1)
        pending = np.flatnonzero(candidates & (fewest_observed < enough) & terms.meeting(~banned))
        pending = pending[np.argsort(most_observed.ravel()[pending] / enough.ravel()[pending])]
        size = 256
        while len(pending):
            batch, pending, size = pending[:size], pending[size:], 2 * size
            patterns, limits = symbols_of(batch, len(terms) - 1, sieve.k), enough.ravel()[batch]
            observed = self.words.count(patterns, limits)
            patterns, observed = patterns[observed < limits], observed[observed < limits]
            under = is_underattested(observed, self.expected(patterns, observed), theta)
            if under.any():
                banned = banned | terms.union(patterns[under])
                pending = pending[terms.meeting(~banned).ravel()[pending]]
        return np.asarray(banned)
