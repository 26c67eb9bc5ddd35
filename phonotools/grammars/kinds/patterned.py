"""What factor and weighted grammars share: a word costs the sum of its windows on the tiers."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import partial
from itertools import compress

import numpy as np
import pyarrow as pa

from phonotools.automata.alphabet import Alphabet, Cap
from phonotools.automata.automaton import Automaton
from phonotools.factors.patterns import Patterns
from phonotools.factors.syntax import factor_tokens, listed
from phonotools.factors.window_costs import WindowCosts, explanations, on_tier
from phonotools.grammars.grammar import Grammar, Rules
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats, flat, row_numbers


class PatternRules(Rules):
    """A row that names a stress mark or a dot is sought on a copy of its tier that shows it.

    So `ŋ .` sees the dot, and `n p` still sees through it.
    """

    has_patterns = True

    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar)
        self.costs: dict[Tier, list[WindowCosts]] = {tier: [] for tier in grammar.tiers}
        for tier in grammar.tiers:
            for marks, rows in self.by_marks(tier):
                self.costs[tier.showing(marks)] = self.charges(tier, marks, rows)

    @abstractmethod
    def charges(self, tier: Tier, marks: list[str], rows: pa.Table) -> list[WindowCosts]:
        """What some rows charge, on a tier that shows these marks."""

    def by_marks(self, tier: Tier) -> list[tuple[list[str], pa.Table]]:
        """A tier's rows, by what they name beyond its members, which can only be marks."""
        rows = self.grammar.rows_of(tier)
        tokens = factor_tokens(rows["factor"], tier.members)
        marks = sorted({s for token in tokens.segments for s in listed(token)} - {*tier.members})
        if not marks:
            return [([], rows)]
        naming = (tokens.tokens_in(t for t in tokens.segments if m in listed(t)) for m in marks)
        names = np.column_stack([tokens.words_with(each) for each in naming])
        groups = row_numbers(names)
        return [
            ([*compress(marks, names[groups == group][0])], rows.filter(groups == group))
            for group in range(groups.max() + 1)
        ]

    def patterns(self, tier: Tier, marks: list[str], rows: pa.Table) -> Patterns:
        features = tier.features or self.grammar.features
        return Patterns(rows["factor"], tier.showing(marks).members, features, marks)

    def summed(
        self, tier: Tier, marks: list[str], rows: pa.Table, costs: Floats, labels: pa.Array
    ) -> list[WindowCosts]:
        """Charge each row's cost wherever it fits."""
        labels = on_tier(flat(labels), self.grammar.label_of(tier))
        relation, groups = self.setting("relation"), np.zeros(len(rows), int)
        if relation == "precedence":  # a short subsequence lies in many longer ones
            groups = factor_tokens(rows["factor"], tier.members).lengths
        charges = []
        for own in (groups == group for group in np.flatnonzero(np.bincount(groups))):
            patterns = self.patterns(tier, marks, rows.filter(own))
            cost = partial(patterns.totals, values=costs[own])
            label = partial(patterns.labels, labels=labels.filter(own))
            charges.append(WindowCosts(patterns.longest, relation, cost, label))
        return charges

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
