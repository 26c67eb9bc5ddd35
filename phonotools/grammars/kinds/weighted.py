"""Weighted grammars: a word's score is minus the summed weights of its factors."""

import pyarrow as pa
import pyarrow.compute as pc

from phonotools.factors.window_costs import WindowCosts
from phonotools.factors.windows import RELATIONS
from phonotools.grammars.grammar import Verdicts, rounded
from phonotools.grammars.kinds.patterned import PatternRules
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import to_numpy
from phonotools.streams.columns import texts


class WeightedRules(PatternRules):
    columns = ("factor", "weight")
    choices = PatternRules.choices | {"relation": RELATIONS}

    def charges(self, tier: Tier, marks: list[str], rows: pa.Table) -> list[WindowCosts]:
        labels = pc.binary_join_element_wise(rows["factor"], " (", texts(rows["weight"]), ")", "")
        return self.summed(tier, marks, rows, to_numpy(rows["weight"]), labels)

    def judge(self, corpus: Corpus, explain: bool = False) -> Verdicts:
        totals, reasons = self.totals(corpus, explain)
        # Rounding keeps the order of summation from breaking a tie between words.
        return Verdicts(rounded(-totals, 9), None, reasons)
