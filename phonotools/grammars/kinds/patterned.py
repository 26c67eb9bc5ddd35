"""What factor and weighted grammars share: a word costs the sum of its windows on the tiers."""

from abc import abstractmethod
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from phonotools.automata.alphabet import Alphabet
from phonotools.automata.automaton import Automaton
from phonotools.automata.from_windows import Cap, charging
from phonotools.factors.window_costs import WindowCosts, explanations
from phonotools.grammars.grammar import Grammar, Rules
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats


class PatternRules(Rules):
    has_patterns = True

    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        self.costs = {tier: self.window_costs(tier) for tier in grammar.tiers}

    @abstractmethod
    def window_costs(self, tier: Tier) -> list[WindowCosts]:
        """What the rows of one tier charge."""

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
            yield from (charging(part, tier, alphabet, cap) for part in parts)
