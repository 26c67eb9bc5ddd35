"""A factor grammar as a matrix of first against second segment (Dai 2025, Tables 8 and 12)."""

from dataclasses import dataclass
from typing import cast

import numpy as np
import pyarrow as pa

from phonotools.factors.patterns import END, START, Patterns, escape, is_literal
from phonotools.grammars.grammar import ILLICIT, LICIT, MARGINAL, MARGINAL_COST, Grammar
from phonotools.grammars.kinds.patterned import PatternRules
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats, Ints, Mask, to_numpy

EXCEPTION, UNATTESTED, BANNED = "attested but banned", "unattested", "banned"
# A pair is only BANNED where the grammar does not say whether it occurred.
MARKS = {LICIT: "+", MARGINAL: "?", EXCEPTION: "x", UNATTESTED: ".", BANNED: "-"}
EVIDENCE = ("observed", "expected", "ratio")
QUANTITIES = {
    "observed": "observed",
    "expected": "expected",
    "ratio": "observed / expected",
    "weight": "summed weight",
}
MAX_SIDE = 400


@dataclass(frozen=True)
class Pairs:
    """Matrices with a row for each of `firsts` and a column for each of `seconds`."""

    tier: str
    firsts: list[str]
    seconds: list[str]
    breaks: Ints  # where a new class of segments begins
    statuses: Ints | None  # places in MARKS; None if the grammar is weighted
    values: dict[str, Floats]  # EVIDENCE, with NaN where no row gives it, or the summed weight
    adjacent: bool

    def status_counts(self) -> dict[str, int]:
        assert self.statuses is not None
        counts = np.bincount(self.statuses.ravel(), minlength=len(MARKS)).tolist()
        return {status: count for status, count in zip(MARKS, counts, strict=True) if count}


def is_over_pairs(grammar: Grammar, tier: Tier) -> bool:
    """Whether pairs tell all that a bound grammar says of this tier."""
    return grammar.has_patterns and _patterns(grammar, tier).longest == 2


def pairs_of(grammar: Grammar, tier: Tier, classes: list[list[str]]) -> Pairs:
    """The matrix for a tier that `is_over_pairs`, with the segments of `classes` in order."""
    rows, patterns = grammar.rows_of(tier), _patterns(grammar, tier)
    segments = [segment for each in classes for segment in each]
    edge = patterns.has_edges or grammar.settings.get("edges") == "yes"
    symbols = np.array([0] * edge + [tier.members.index(each) + 1 for each in segments])
    size = len(tier.members) + 1
    codes = (symbols[:, None] * size + symbols).ravel()
    shape = len(symbols), len(symbols)
    costs = np.zeros(len(codes))
    for part in cast(PatternRules, grammar.rules()).costs[tier]:
        costs += part.of_windows(codes % size**part.k)
    values, statuses = _evidence(rows, patterns, codes), None
    if grammar.is_categorical:
        # What a row says of a lone segment holds for the pairs that it begins, too.
        status = to_numpy(rows["status"])
        alone = np.select([status == ILLICIT, status == MARGINAL], [1, MARGINAL_COST])
        alone[~(patterns.lengths == 1) | (to_numpy(patterns.texts) == END)] = 0
        costs += patterns.totals(codes // size, alone)
        cases = [costs == 0, costs < 1, *_attestation(rows, patterns, codes)]
        statuses = np.select(cases, range(len(cases)), len(cases)).reshape(shape)
    else:
        values["weight"] = costs
    labels = [escape(each) if each in (START, END) else each for each in segments]
    return Pairs(
        tier.name,
        [START] * edge + labels,
        [END] * edge + labels,
        np.cumsum([1] * edge + [len(each) for each in classes])[:-1],
        statuses,
        {name: cells.reshape(shape) for name, cells in values.items()},
        grammar.settings.get("relation") != "precedence",
    )


def attested_rows(rows: pa.Table) -> Mask:
    """The rows of one tier whose factor is in the training data.

    A learner that drops words step by step counts only those left. What never occurs at all
    is banned at its first step, so a factor that lasted longer did occur.
    """
    attested: Mask = to_numpy(rows["observed"]) > 0
    if "step" in rows.column_names:
        steps = to_numpy(rows["step"]).astype(float)
        attested |= steps > np.nanmin(steps, initial=np.inf)
    return attested


def is_segmental(patterns: Patterns) -> bool:
    return all(is_literal(each) or each in (START, END) for each in patterns.tokens.segments)


def _patterns(grammar: Grammar, tier: Tier) -> Patterns:
    return Patterns(grammar.rows_of(tier)["factor"], tier.members, grammar.features)


def _evidence(rows: pa.Table, patterns: Patterns, codes: Ints) -> dict[str, Floats]:
    """The columns of each pair's own row. The counts of a class say nothing of its members."""
    if not is_segmental(patterns):
        return {}
    evidence = {}
    for name in (name for name in EVIDENCE if name in rows.column_names):
        evidence[name] = np.full(len(codes), np.nan)
        for places, found in patterns.matches(codes):
            own = patterns.lengths[found] == 2
            evidence[name][places[own]] = to_numpy(rows[name])[found[own]]
    return evidence


def _attestation(rows: pa.Table, patterns: Patterns, codes: Ints) -> list[Mask]:
    """The pairs known to be in the training data, and those known not to be."""
    if "observed" not in rows.column_names or not is_segmental(patterns):
        return [np.zeros(len(codes), bool)] * 2
    attested = attested_rows(rows)
    absent = (~attested & (to_numpy(rows["observed"]) == 0)).astype(float)
    firsts = codes // (len(patterns.segments) + 1)
    never = patterns.totals(codes, absent)
    never += patterns.totals(firsts, absent * (patterns.lengths == 1))
    seen = patterns.totals(codes, (attested & (patterns.lengths == 2)).astype(float))
    return [seen > 0, never > 0]
