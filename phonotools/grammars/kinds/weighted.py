"""Weighted grammars: a word's score is minus the summed weights of its factors."""

import numpy as np
import pyarrow.compute as pc

from phonotools.factors.patterns import Patterns
from phonotools.factors.window_costs import WindowCosts, explanations, on_tier
from phonotools.grammars.grammar import Grammar, Judge, Verdicts, rounded
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import flat, to_numpy
from phonotools.streams.columns import texts


def penalties(grammar: Grammar, tier: Tier) -> WindowCosts:
    """The summed weight of each window on one tier."""
    rows = grammar.rows_of(tier)
    patterns = Patterns(rows["factor"], tier.members, grammar.features)
    weights = to_numpy(rows["weight"])
    labels = pc.binary_join_element_wise(flat(rows["factor"]), " (", texts(rows["weight"]), ")", "")
    labels = on_tier(labels, tier.name if len(grammar.tiers) > 1 else None)
    return WindowCosts(
        patterns.longest,
        "successor",
        lambda codes: patterns.totals(codes, weights),
        lambda codes: patterns.labels(codes, labels),
    )


def judge(grammar: Grammar) -> Judge:
    costs = [(tier, penalties(grammar, tier)) for tier in grammar.tiers]

    def verdicts(corpus: Corpus, explain: bool) -> Verdicts:
        total, reasons = np.zeros(len(corpus)), []
        for tier, cost in costs:
            projected = tier.project(corpus)
            total += cost.of_words(projected)
            reasons += cost.reasons(projected) if explain else []
        # Rounding keeps the order of summation from breaking a tie between words.
        scores = rounded(-total, 9)
        return Verdicts(scores, None, explanations(reasons, len(corpus)) if explain else None)

    return verdicts
