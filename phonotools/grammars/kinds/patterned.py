"""What factor and weighted grammars share: a word costs the sum of its windows on the tiers."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from phonotools.automata.alphabet import Alphabet, Cap
from phonotools.automata.automaton import Automaton
from phonotools.factors.patterns import Patterns
from phonotools.factors.window_costs import WindowCosts, explanations, on_tier
from phonotools.grammars.grammar import Grammar, Rules
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats, flat


class PatternRules(Rules):
    has_patterns = True

    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        self.costs = {tier: self.window_costs(tier) for tier in grammar.tiers}

    @abstractmethod
    def window_costs(self, tier: Tier) -> list[WindowCosts]:
        """What the rows of one tier charge."""

    def summed(
        self, tier: Tier, rows: pa.Table, costs: Floats, labels: pa.Array, relation: str
    ) -> WindowCosts:
        """Charge each row's cost wherever it fits."""
        patterns = Patterns(rows["factor"], tier.members, self.grammar.features)
        named = on_tier(flat(labels), self.grammar.label_of(tier))
        cost, label = partial(patterns.totals, values=costs), partial(patterns.labels, labels=named)
        return WindowCosts(patterns.longest, relation, cost, label)

    def totals(self, corpus: Corpus, explain: bool) -> tuple[Floats, pa.Array | None]:
        """Each word's cost and, if asked for, the rows that charged it."""
        totals, reasons = np.zeros(len(corpus)), []
        for tier, parts in self.costs.items():
            projected = tier.project(corpus)
            for part in parts:
                totals += part.of_words(projected)
                reasons += part.reasons(projected) if explain else []
        return totals, explanations(reasons, len(corpus)) if explain else None

    def automata(self, alphabet: Alphabet, cap: Cap = np.asarray) -> Iterator[Automaton]:
        for tier, parts in self.costs.items():
            yield from (alphabet.charging(part, tier, cap) for part in parts)
