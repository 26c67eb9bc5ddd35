"""Categorical factor grammars.

A word is illicit if it holds an illicit factor, or else marginal if it holds a marginal one.
A positive grammar also rejects a word with a k-factor that fits no licit or marginal row.
"""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.factors.patterns import Patterns
from phonotools.factors.syntax import END, START, factor_texts
from phonotools.factors.window_costs import WindowCosts, on_tier
from phonotools.factors.windows import MAX_K, RELATIONS, is_factor, symbols_of
from phonotools.grammars.grammar import ILLICIT, LICIT, MARGINAL, MARGINAL_COST, Verdicts
from phonotools.grammars.kinds.patterned import PatternRules
from phonotools.messages import DataError
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats, Ints, to_numpy


class FactorRules(PatternRules):
    columns = ("factor", "status")
    is_categorical = True
    choices = PatternRules.choices | {"relation": RELATIONS, "polarity": ("negative", "positive")}

    @property
    def is_positive(self) -> bool:
        return self.setting("polarity") == "positive"

    def by_marks(self, tier: Tier) -> list[tuple[list[str], pa.Table]]:
        """Allowed factors tile a word between them, so if one sees a mark, all must."""
        groups = super().by_marks(tier)
        if not self.is_positive:
            return groups
        return [(sorted({m for marks, _ in groups for m in marks}), self.grammar.rows_of(tier))]

    def charges(self, tier: Tier, marks: list[str], rows: pa.Table) -> list[WindowCosts]:
        marked = rows.filter(pc.not_equal(rows["status"], LICIT))
        marginal = pc.equal(marked["status"], MARGINAL)
        costs = np.where(to_numpy(marginal), MARGINAL_COST, 1)
        suffixes = pc.if_else(marginal, " (marginal)", "")
        labels = pc.binary_join_element_wise(marked["factor"], suffixes, "")
        charges = self.summed(tier, marks, marked, costs, labels)
        if self.is_positive:
            allowed = rows.filter(pc.not_equal(rows["status"], ILLICIT))
            charges.append(self._unlisted(tier, self.patterns(tier, marks, allowed)))
        return charges

    def judge(self, corpus: Corpus, explain: bool = False) -> Verdicts:
        return Verdicts.of_costs(*self.totals(corpus, explain))

    def _unlisted(self, tier: Tier, allowed: Patterns) -> WindowCosts:
        k, segments = self._factor_length(tier, allowed), allowed.segments
        edges = self.grammar.settings.get("edges", "yes" if allowed.has_edges else "no")
        if edges not in ("yes", "no") or (edges == "no" and allowed.has_edges):
            raise DataError(f"##edges cannot be '{edges}' for these rows; write yes, or delete it")

        def cost(codes: Ints) -> Floats:
            needed = is_factor(symbols_of(codes, len(segments), k), edges == "yes")
            fitting = allowed.totals(codes, np.ones(len(allowed.texts)))
            return np.where(needed & (fitting == 0), 1.0, 0.0)

        def label(codes: Ints) -> pa.Array:
            return on_tier(factor_texts(codes, segments, k), self.grammar.label_of(tier))

        return WindowCosts(k, self.setting("relation"), cost, label)

    def _factor_length(self, tier: Tier, allowed: Patterns) -> int:
        """The one length that allowed factors must have in order to tile a word.

        ##k is a number, or one for each tier, as in `all=2,onset=3`.
        """
        text = self.grammar.settings.get("k", str(allowed.longest))
        found = re.search(rf"(?:^|(?:^|,) *{re.escape(tier.name)}=)([0-9]+)(?:,|$)", text)
        if not found or not 1 <= (k := int(found[1])) <= MAX_K:
            raise DataError(f"##k cannot be '{text}'; mend it")
        whole_word = to_numpy(pc.match_substring_regex(allowed.texts, f"^{START} .*{END}$"))
        if (misfits := (allowed.lengths > k) | (allowed.lengths < k) & ~whole_word).any():
            row = int(misfits.argmax())
            raise DataError(
                f"in a list of allowed factors all must have {k} parts, but '{allowed.texts[row]}' "
                f"has {allowed.lengths[row]}; write whole words as {START} … {END}, or list bans"
            )
        return k
