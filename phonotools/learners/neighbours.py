"""The neighbourhood density baseline: the grammar is the word list itself."""

from phonotools.factors.patterns import escape
from phonotools.grammars.grammar import Grammar, rounded
from phonotools.learners.declaration import Traits
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.learners.shared.rows import stack, tier_rows


@Traits(chooses_rows=False)
def learn(lexicon: Lexicon) -> Grammar:
    """The number of training words one edit away, summed over the tiers."""
    tables = []
    for tier, corpus in lexicon.tiers.items():
        words = corpus.substitute([[escape(segment)] for segment in corpus.segments]).strings
        tables.append(tier_rows(tier, words, count=rounded(corpus.counts)))
    return Grammar("neighbours", stack(tables))
