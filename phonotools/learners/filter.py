"""The Exception-Filtering learner (Dai 2025, §3)."""

import math
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from phonotools.grammars.automaton import contexts
from phonotools.grammars.counting import Language
from phonotools.grammars.grammar import Grammar, rounded, statuses_of
from phonotools.grammars.patterns import factor_texts
from phonotools.grammars.windows import contained, is_factor, symbols_of
from phonotools.learners.lexicon import Lexicon
from phonotools.learners.rows import stack, tier_rows, unseen_segments
from phonotools.learners.schedule import thresholds
from phonotools.messages import UsageError, check_choice, progress
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats, Mask

DEFAULT_THETA = 0.1
TIE = 1e-9  # an O/E this close to θ is θ, so that rounding error decides nothing


def learn(
    lexicon: Lexicon,
    *,
    k: int = 2,
    edges: bool = False,
    theta_max: float | None = None,
    schedule: Sequence[float] | None = None,
    ban_weight: float | None = None,
    expect: str = "uniform",
) -> Grammar:
    """For each θ up to `theta_max` (0.1): drop the words that break the grammar so far, then ban
    every factor that fewer than θ times the expected number of words contain.
    """
    steps = thresholds(theta_max, DEFAULT_THETA, schedule)
    check_choice("--expect", expect, ("uniform", "initial"))
    if expect == "initial" and k == 1:
        raise UsageError("--expect initial needs -k 2 or more; drop one of them")
    if ban_weight is not None and not ban_weight > 0:
        raise UsageError(f"--ban-weight must be above 0, not {ban_weight:g}; try 3")
    leak = 0.0 if ban_weight is None else math.exp(-ban_weight)
    tables = []
    for tier, corpus in lexicon.tiers.items():
        sieve = Sieve(corpus, k, leak, expect)
        tables += [_filter(tier, sieve, steps, edges), unseen_segments(tier, corpus)]
    return Grammar("factor", stack(tables), {"theta-max": f"{steps[-1]:g}", "polarity": "negative"})


class Sieve:
    """The words that survive a growing set of banned windows, and their O and E."""

    def __init__(self, corpus: Corpus, k: int, leak: float = 0.0, expect: str = "uniform") -> None:
        self.corpus, self.k, self.leak, self.expect = corpus, k, leak, expect
        self.automaton = contexts(len(corpus.segments), k)
        self.banned = np.zeros(self.automaton.targets.size, bool)
        self.language().check_cost(int(corpus.lengths.max()))
        self.counts = corpus.counts.copy()  # 0 for a word that has been dropped
        self._contents = list(contained(corpus, k))

    def ban(self, windows: Mask) -> None:
        self.banned |= windows
        for words, codes in self._contents:
            self.counts[words[windows[codes]]] = 0

    def language(self) -> Language:
        return Language(self.automaton, np.where(self.banned, self.leak, 1.0))

    def lengths(self) -> dict[int, Floats]:
        """The surviving words by length, for each state that expectation sets out from."""
        lengths, alive = self.corpus.lengths, self.counts > 0
        if self.expect == "uniform":
            return {0: np.bincount(lengths[alive], self.counts[alive], 1).astype(float)}
        alive &= lengths > 0
        firsts = self.corpus.values[self.corpus.offsets[:-1][alive]] + 1
        rests, counts = lengths[alive] - 1, self.counts[alive]
        return {
            int(first): np.bincount(rests[firsts == first], counts[firsts == first]).astype(float)
            for first in np.flatnonzero(np.bincount(firsts))
        } or {0: np.zeros(1)}

    def observed(self) -> Floats:
        """How many surviving words contain each window."""
        parts = (np.bincount(c, self.counts[w], len(self.banned)) for w, c in self._contents)
        return np.asarray(sum(parts), float)

    def expected(self, observed: Floats) -> Floats:
        """How many would, were they drawn evenly from the grammar's words of their lengths."""
        expected = self.language().words_containing(self.lengths(), self.leak).ravel()
        if self.expect == "initial":  # how words begin is then given, not predicted
            beginnings = slice(len(self.corpus.segments) + 1)
            expected[beginnings] = (1 - self.leak) * observed[beginnings]
        return expected


def is_underattested(observed: Floats, expected: Floats, theta: float) -> Mask:
    """O/E < θ, strictly. What never occurs has a ratio of 0, even if it is not expected."""
    return np.asarray((observed == 0) | (observed < theta * expected * (1 - TIE)))


def evidence(observed: Floats, expected: Floats, step: Floats) -> dict[str, Floats]:
    """The columns that stand beside a verdict."""
    ratio = np.divide(observed, expected, out=np.zeros(len(step)), where=expected > 0)
    return {
        "observed": rounded(observed),
        "expected": rounded(expected),
        "ratio": rounded(ratio),
        "step": step,
    }


def _filter(tier: Tier, sieve: Sieve, steps: Sequence[float], edges: bool) -> pa.Table:
    segments, codes = sieve.corpus.segments, np.arange(len(sieve.banned))
    candidates = is_factor(symbols_of(codes, len(segments), sieve.k), edges)
    record = np.zeros((3, len(codes)))  # O, E and θ when each candidate was last examined
    for theta in progress(steps, "filtering"):
        undecided = candidates & ~sieve.banned
        observed = sieve.observed()
        expected = sieve.expected(observed)
        np.copyto(record, [observed, expected, np.full(len(codes), theta)], where=undecided)
        sieve.ban(undecided & is_underattested(observed, expected, theta))
    return tier_rows(
        tier,
        factor_texts(codes[candidates], segments, sieve.k),
        status=statuses_of(1.0 - sieve.banned[candidates]),
        **evidence(*record[:, candidates]),
    )
