"""Categorical factor grammars.

A word is illicit if it holds an illicit factor, or else marginal if it holds a marginal one.
A positive grammar also rejects a word with a k-factor that fits no licit or marginal row.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.factors.patterns import END, START, Patterns, factor_texts, factor_tokens
from phonotools.factors.window_costs import WindowCosts, on_tier
from phonotools.factors.windows import RELATIONS, check_k, is_factor, symbols_of
from phonotools.grammars.grammar import ILLICIT, LICIT, MARGINAL, MARGINAL_COST, Grammar, Verdicts
from phonotools.grammars.kinds.patterned import PatternRules
from phonotools.messages import DataError
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats, Ints, to_numpy


class FactorRules(PatternRules):
    columns = ("factor", "status")
    is_categorical = True

    def window_costs(self, tier: Tier) -> list[WindowCosts]:
        rows, relation = self.grammar.rows_of(tier), _setting(self.grammar, "relation", RELATIONS)
        marked = rows.filter(pc.not_equal(rows["status"], LICIT))
        # A short subsequence lies in many longer ones, so each length is counted by itself.
        groups = factor_tokens(marked["factor"]).lengths * (relation == "precedence")
        charges = []
        for own in (marked.filter(groups == group) for group in sorted(set(groups.tolist()))):
            marginal = pc.equal(own["status"], MARGINAL)
            suffixes = pc.if_else(marginal, " (marginal)", "")
            labels = pc.binary_join_element_wise(own["factor"], suffixes, "")
            costs = np.where(to_numpy(marginal), MARGINAL_COST, 1)
            charges.append(self.summed(tier, own, costs, labels, relation))
        if _setting(self.grammar, "polarity", ("negative", "positive")) == "positive":
            allowed = rows.filter(pc.not_equal(rows["status"], ILLICIT))
            charges.append(_unlisted(allowed, self.grammar, tier, relation))
        return charges

    def judge(self, corpus: Corpus, explain: bool = False) -> Verdicts:
        return Verdicts.of_costs(*self.totals(corpus, explain))


def _unlisted(rows: pa.Table, grammar: Grammar, tier: Tier, relation: str) -> WindowCosts:
    patterns = Patterns(rows["factor"], tier.members, grammar.features)
    k = _factor_length(grammar, patterns)
    edges = _setting(grammar, "edges", ("yes", "no") if patterns.has_edges else ("no", "yes"))

    def cost(codes: Ints) -> Floats:
        needed = is_factor(symbols_of(codes, len(tier.members), k), edges == "yes")
        return np.where(needed & (patterns.totals(codes, np.ones(len(rows))) == 0), 1.0, 0.0)

    def label(codes: Ints) -> pa.Array:
        return on_tier(factor_texts(codes, tier.members, k), grammar.label_of(tier))

    return WindowCosts(k, relation, cost, label)


def _factor_length(grammar: Grammar, patterns: Patterns) -> int:
    """The one length that a positive grammar's factors must have in order to tile a word."""
    try:
        check_k(k := int(grammar.settings.get("k", patterns.longest)))
    except ValueError:
        raise DataError(f"##k cannot be '{grammar.settings['k']}'; mend it") from None
    whole_word = to_numpy(pc.match_substring_regex(patterns.texts, f"^{START} .*{END}$"))
    if (misfits := (patterns.lengths > k) | (patterns.lengths < k) & ~whole_word).any():
        row = int(misfits.argmax())
        raise DataError(
            f"in a list of allowed factors all must have {k} parts, but '{patterns.texts[row]}' "
            f"has {patterns.lengths[row]}; write whole words as {START} … {END}, or list bans"
        )
    return k


def _setting(grammar: Grammar, key: str, choices: tuple[str, ...]) -> str:
    """A setting that scoring depends on; the first choice is the default."""
    if (value := grammar.settings.get(key, choices[0])) not in choices:
        raise DataError(f"##{key} cannot be '{value}'; choose from {', '.join(choices)}")
    return value
