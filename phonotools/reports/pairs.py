"""A factor grammar as a matrix of first against second segment (Dai 2025, Tables 8 and 12)."""

from dataclasses import dataclass

import numpy as np

from phonotools.grammars import categorical, weighted
from phonotools.grammars.grammar import ILLICIT, Grammar
from phonotools.grammars.patterns import END, START, Patterns
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats, to_numpy


@dataclass(frozen=True)
class Pairs:
    """Matrices over symbols: 0 is the word edge, and i + 1 is the tier's member i."""

    firsts: list[str]
    seconds: list[str]
    has_edges: bool
    costs: Floats  # violations (a fraction if only marginal), or the summed weight
    evidence: dict[str, Floats]  # observed, expected and ratio; NaN where no row gives one


def pairs_of(grammar: Grammar, tier: Tier) -> Pairs | None:
    """The matrix for one tier of a bound grammar, or None if pairs do not tell all."""
    if grammar.kind not in ("factor", "weighted"):
        return None
    rows = grammar.rows_of(tier)
    patterns = Patterns(rows["factor"], tier.members, grammar.features)
    if patterns.longest > 2:
        return None
    size = len(tier.members) + 1
    codes = np.arange(size**2)
    if grammar.is_categorical:
        parts = categorical.violations(grammar, tier)
    else:
        parts = [weighted.penalties(grammar, tier)]
    costs = sum((part.of_windows(codes % size**part.k) for part in parts), np.zeros(len(codes)))
    if grammar.is_categorical:  # a banned segment rules out the pairs that it begins, too
        alone = (patterns.lengths == 1) & (to_numpy(rows["status"]) == ILLICIT)
        costs += patterns.totals(codes // size, alone.astype(float))
    own_row = np.flatnonzero((patterns.lengths == 2) & patterns.is_exact)
    evidence = {}
    for name in {"observed", "expected", "ratio"}.intersection(rows.column_names):
        evidence[name] = np.full((size, size), np.nan)
        first, second = patterns.members.argmax(axis=1)[patterns.grid(own_row, 2)].T
        evidence[name][first, second] = to_numpy(rows[name])[own_row]
    labels = [START, *tier.members], [END, *tier.members]
    return Pairs(*labels, patterns.has_edges, costs.reshape(size, size), evidence)
