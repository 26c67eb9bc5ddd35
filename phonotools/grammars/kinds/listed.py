"""What the kinds share whose rows are plain strings of segments, and whose tiers add up."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.factors.syntax import unescape
from phonotools.factors.window_costs import explanations, on_tier
from phonotools.grammars.grammar import Grammar, Rules, Verdicts, rounded
from phonotools.messages import DataError
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.segments import describe_unknown
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats, Ints, to_numpy

# Each word's score on a tier, and (word, label) pairs if explanations were asked for.
TierScores = tuple[Floats, list[tuple[Ints, pa.Array]]]


class TierRows(ABC):
    """The rows of one tier. `strings` are their factors, with their counts."""

    def __init__(self, grammar: Grammar, tier: Tier) -> None:
        self.rows = grammar.rows_of(tier) if "tier" in grammar.rows.column_names else grammar.rows
        strings = Corpus.of(self.rows["factor"]).check_limits()
        strings = strings.substitute([[unescape(token)] for token in strings.segments])
        if stray := set(strings.segments).difference(tier.members):
            raise DataError(
                f"a row has {describe_unknown(stray, tier.members)}, which the tier "
                f"{tier.name} lacks; mend the row"
            )
        if "count" in self.rows.column_names:
            strings = replace(strings, counts=to_numpy(self.rows["count"].fill_null(1)))
        self.strings, self._tier_label = strings.over(tier.members), grammar.label_of(tier)

    def labels(self, rows: Ints, ending: str | pa.Array = "") -> pa.Array:
        """Some of the strings, as an explanation shows them."""
        shown = pc.if_else(self.strings.lengths[rows] == 0, "∅", self.strings.strings.take(rows))
        return on_tier(pc.binary_join_element_wise(shown, ending, ""), self._tier_label)

    @abstractmethod
    def judge(self, corpus: Corpus, explain: bool) -> TierScores:
        """The scores of words on this tier."""


class ListedRules(Rules):
    tier_rows: ClassVar[type[TierRows]]
    decimals: ClassVar[int] = 6

    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        self._tiers = {tier: self.tier_rows(grammar, tier) for tier in grammar.tiers}

    def judge(self, corpus: Corpus, explain: bool = False) -> Verdicts:
        found = [rows.judge(tier.project(corpus), explain) for tier, rows in self._tiers.items()]
        reasons = [reason for _, each in found for reason in each]
        scores = rounded(np.sum([scores for scores, _ in found], axis=0), self.decimals)
        return Verdicts(scores, None, explanations(reasons, len(corpus)) if explain else None)
