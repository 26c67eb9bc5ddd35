"""The neighbourhood baselines: the grammar is the word list itself."""

from phonotools.factors.syntax import escape
from phonotools.grammars.grammar import Grammar, rounded
from phonotools.learners.declaration import Traits
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.learners.shared.rows import stack, tier_rows
from phonotools.messages import DataError, UsageError, plural


@Traits(chooses_rows=False, weight="type")
def learn(lexicon: Lexicon, *, nearest: int | None = None) -> Grammar:
    """The number of training words one edit away, summed over the tiers.

    Options:
        nearest: Score minus the mean edit distance to the N nearest words; 20 gives PLD20.
    """
    if nearest is not None and nearest < 1:
        raise UsageError(f"--nearest must be 1 or more, not {nearest}; try 20")
    tables = []
    for tier, corpus in lexicon.tiers.items():
        if nearest and nearest > corpus.counts.sum():
            raise DataError(f"the list has {plural(corpus.counts.sum(), 'word')}; lower --nearest")
        words = corpus.substitute([[escape(segment)] for segment in corpus.segments]).strings
        tables.append(tier_rows(tier, words, count=rounded(corpus.counts)))
    return Grammar("distance" if nearest else "neighbours", stack(tables))
