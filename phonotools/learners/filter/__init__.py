"""The Exception-Filtering learner (Dai 2025, §3)."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Literal

import numpy as np
import pyarrow as pa

from phonotools.factors.syntax import factor_texts
from phonotools.factors.windows import is_factor, symbols_of
from phonotools.grammars.grammar import Grammar, statuses_of
from phonotools.learners.filter.sieve import Sieve, is_underattested
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.learners.shared.rows import evidence, stack, tier_rows, unseen_segments
from phonotools.learners.shared.schedule import theta_steps
from phonotools.messages import UsageError, progress
from phonotools.phonology.tiers import Tier

DEFAULT_THETA = 0.1
EXPECTED = "Dai's E: the words with the factor, were all allowed words of a length equally likely"


def learn(
    lexicon: Lexicon,
    *,
    k: int = 2,
    edges: bool = False,
    theta_max: float | None = None,
    schedule: Sequence[float] | None = None,
    ban_weight: float | None = None,
    expect: Literal["uniform", "initial"] = "uniform",
    classes: bool = False,
    max_features: int | None = None,
) -> Grammar:
    """Dai's Exception-Filtering learner: ban what is much rarer than expected.

    For each θ up to `theta_max`: drop the words that break the grammar so far, then ban every
    factor that fewer than θ times the expected number of words contain.

    Options:
        k: The length of factors.
        edges: Let factors include word edges.
        theta_max (θ): The last threshold on O/E; higher bans more. [0.1]
        schedule (θ,θ,…): The thresholds to step through.
        ban_weight (W): Count banned factors at e^-W, not 0.
        expect: Expect words evenly, or given their first segment.
        classes: Ban sequences of natural classes, not of segments.
        max_features: The most features in a bundle.
    """
    steps = theta_steps(theta_max, DEFAULT_THETA, schedule)
    if expect == "initial" and k == 1:
        raise UsageError("--expect initial needs -k 2 or more; drop one of them")
    if ban_weight is not None and not ban_weight > 0:
        raise UsageError(f"--ban-weight must be above 0, not {ban_weight:g}; try 3")
    leak = 0.0 if ban_weight is None else math.exp(-ban_weight)
    settings = {"theta-max": f"{steps[-1]:g}", "polarity": "negative", "expected": EXPECTED}
    if expect == "initial":
        settings["expected"] = EXPECTED.replace("a length", "a length and first segment")
    features, sift = None, _filter
    if classes:
        from phonotools.learners.filter import classes as class_filter

        features, max_features = class_filter.prepare(lexicon, k, max_features)
        sift = partial(class_filter.sift, features=features, max_features=max_features)
        settings["max-features"] = str(max_features or "all")
    elif max_features is not None:
        raise UsageError("--max-features is for --classes; add that, or drop it")
    tables = []
    for tier, corpus in lexicon.tiers.items():
        sieve = Sieve(corpus, k, leak, expect)
        tables += [sift(tier, sieve, steps, edges), unseen_segments(tier, corpus)]
    return Grammar("factor", stack(tables), settings, features)


def _filter(tier: Tier, sieve: Sieve, steps: Sequence[float], edges: bool) -> pa.Table:
    segments, codes = sieve.corpus.segments, np.arange(len(sieve.banned))
    candidates = is_factor(symbols_of(codes, len(segments), sieve.k), edges)
    record = np.zeros((3, len(codes)))  # O, E and θ when each candidate was last examined
    has_changed = True
    for theta in progress(steps, "filtering"):
        undecided = candidates & ~sieve.banned
        if has_changed:
            observed = sieve.observed()
            expected = sieve.expected(observed)
        np.copyto(record, [observed, expected, np.full(len(codes), theta)], where=undecided)
        bans = undecided & is_underattested(observed, expected, theta)
        sieve.ban(bans)
        has_changed = bool(bans.any())
    return tier_rows(
        tier,
        factor_texts(codes[candidates], segments, sieve.k),
        status=statuses_of(1.0 - sieve.banned[candidates]),
        **evidence(*record[:2, candidates]),
        step=record[2, candidates],
    )
