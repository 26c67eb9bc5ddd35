"""Weighted grammars: a word's score is minus the summed weights of its factors."""

import pyarrow.compute as pc

from phonotools.factors.patterns import Patterns
from phonotools.factors.window_costs import WindowCosts, on_tier
from phonotools.grammars.grammar import Grammar, Verdicts, rounded
from phonotools.grammars.kinds.patterned import PatternRules
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import flat, to_numpy
from phonotools.streams.columns import texts


class WeightedRules(PatternRules):
    columns = ("factor", "weight")

    def window_costs(self, tier: Tier) -> list[WindowCosts]:
        return [penalties(self.grammar, tier)]

    def judge(self, corpus: Corpus, explain: bool = False) -> Verdicts:
        totals, reasons = self.totals(corpus, explain)
        # Rounding keeps the order of summation from breaking a tie between words.
        return Verdicts(rounded(-totals, 9), None, reasons)


def penalties(grammar: Grammar, tier: Tier) -> WindowCosts:
    """The summed weight of each window on one tier."""
    rows = grammar.rows_of(tier)
    patterns = Patterns(rows["factor"], tier.members, grammar.features)
    weights = to_numpy(rows["weight"])
    labels = pc.binary_join_element_wise(flat(rows["factor"]), " (", texts(rows["weight"]), ")", "")
    labels = on_tier(labels, grammar.label_of(tier))
    return WindowCosts.of(patterns, "successor", weights, labels)
