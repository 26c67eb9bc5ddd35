"""Pairs as a matrix of first against second segment (Dai 2025, Tables 8 and 12)."""

from dataclasses import dataclass
from itertools import chain
from typing import cast

import numpy as np
import pyarrow as pa

from phonotools.factors.patterns import Patterns
from phonotools.factors.syntax import END, START, escape, is_literal
from phonotools.grammars.grammar import ILLICIT, LICIT, MARGINAL, MARGINAL_COST, Grammar
from phonotools.grammars.kinds.patterned import PatternRules
from phonotools.messages import DataError, UsageError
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

INDEPENDENCE = "independence: row total × column total / N"
# What `expected` means in a file that does not say.
_EXPECTATIONS = {
    "filter": "Dai’s E: the words that would hold the factor if all licit strings were as likely",
    "maxent": "MaxEnt’s E: the violations that the grammar so far would give",
}


@dataclass(frozen=True)
class Pairs:
    """Matrices with a row for each of `firsts` and a column for each of `seconds`."""

    tier: str
    classes: list[list[str]]  # the labels in order, with a rule between classes
    edge: bool  # whether the word edge comes before them
    values: dict[str, Floats]  # EVIDENCE, with NaN where no row gives it, or the summed weight
    expectation: str  # `NAME: definition`, as the models' E are different quantities
    statuses: Ints | None = None  # places in MARKS, for a categorical grammar
    adjacent: bool = True
    group: str = ""

    @property
    def firsts(self) -> list[str]:
        return [START] * self.edge + list(chain(*self.classes))

    @property
    def seconds(self) -> list[str]:
        return [END] * self.edge + list(chain(*self.classes))

    @property
    def breaks(self) -> Ints:
        """Where a new class begins."""
        return np.cumsum([1] * self.edge + [len(each) for each in self.classes])[:-1]

    def doubtful(self, quantity: str) -> Mask:
        """The ratios whose interval holds 1."""
        if quantity != "ratio" or not {"low", "high"} <= set(self.values):
            return np.zeros(self.values[quantity].shape, bool)
        return np.asarray((self.values["low"] <= 1) & (self.values["high"] >= 1))

    def table(self, quantity: str | None) -> pa.Table:
        cells = self.values[quantity] if quantity else np.array(list(MARKS))[self.statuses]
        columns = [pa.array(column, from_pandas=True) for column in cells.T]
        return pa.table([self.firsts, *columns], ["first", *self.seconds])

    def status_counts(self) -> dict[str, int]:
        assert self.statuses is not None
        counts = np.bincount(self.statuses.ravel(), minlength=len(MARKS)).tolist()
        return {status: count for status, count in zip(MARKS, counts, strict=True) if count}


def check_side(segments: int) -> None:
    if segments > MAX_SIDE:
        raise DataError(f"a matrix holds up to {MAX_SIDE} segments; choose some with --segments")


def only_matrix(matrices: list[Pairs]) -> Pairs:
    if len(matrices) > 1:
        raise UsageError("a table holds one matrix; choose it with --tier, or drop --view")
    return matrices[0]


def expectation_of(grammar: Grammar) -> str:
    """Which E the grammar's column `expected` holds, if that is known."""
    if "expected" not in grammar.rows.column_names:
        return ""
    return grammar.settings.get("expected") or _EXPECTATIONS.get(grammar.model, "")


def is_over_pairs(grammar: Grammar) -> bool:
    """Whether pairs tell all that a bound grammar says."""
    return grammar.has_patterns and max(_patterns(grammar, t).longest for t in grammar.tiers) == 2


def pairs_of(grammar: Grammar, tier: Tier, classes: list[list[str]]) -> Pairs:
    """A tier's matrix, if the grammar `is_over_pairs`, with the segments of `classes` in order."""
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
    return Pairs(
        tier.name,
        [[escape(each) if each in (START, END) else each for each in group] for group in classes],
        edge,
        {name: cells.reshape(shape) for name, cells in values.items()},
        expectation_of(grammar),
        statuses,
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
    factors = grammar.rows_of(tier)["factor"]
    return Patterns(factors, tier.members, tier.features or grammar.features)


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
