"""Learners in plain Python: tuples of segments in, and a dict of factors out."""

from collections import Counter
from collections.abc import Callable, Mapping
from math import isfinite
from numbers import Real
from typing import Any

import pyarrow as pa

from phonotools.factors.syntax import END, START, escape, needs_features
from phonotools.grammars.binding import bind
from phonotools.grammars.grammar import ILLICIT, LICIT, STATUS_SCORES, Grammar, polarity_of
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.learners.shared.rows import stack, tier_rows
from phonotools.messages import UsageError, note
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.tiers import Tier

Word = tuple[str, ...]


def plain_words(corpus: Corpus) -> Counter[Word]:
    """How often each word occurs. Whole counts are ints, so that `elements()` works."""
    words: Counter[Word] = Counter()
    for text, count in zip(corpus.strings.to_pylist(), corpus.counts.tolist(), strict=True):
        words[tuple(text.split())] += int(count) if count.is_integer() else count
    return words


def learn_plainly(
    learner: Callable[..., Any], lexicon: Lexicon, options: Mapping[str, Any]
) -> Grammar:
    """Run a learner on each tier, and read what it returns as a hand-written grammar is read."""
    found = {tier: learner(plain_words(words), **options) for tier, words in lexicon.tiers.items()}
    if not all(isinstance(each, Mapping) for each in found.values()):
        raise UsageError("a learner must return a dict, such as {('b', 'n'): 'illicit'}")
    values = [value for each in found.values() for value in each.values()]
    if all(isinstance(value, str) and value in STATUS_SCORES for value in values):
        kind, column, dtype = "factor", "status", pa.string()
        settings = {"polarity": (polarity := polarity_of(values))}
        if LICIT in values:
            note(f"a factor that is not listed is {ILLICIT if polarity == 'positive' else LICIT}")
    elif all(isinstance(v, Real) and not isinstance(v, bool) and isfinite(v) for v in values):
        kind, column, dtype, settings = "weighted", "weight", pa.float64(), {}
    else:
        raise UsageError(
            "a learner must give every factor a status (licit, marginal or illicit), "
            "or else every factor a finite weight"
        )
    rows = stack(
        tier_rows(
            tier,
            [_text(factor, tier) for factor in verdicts],
            **{column: pa.array(verdicts.values(), dtype)},
        )
        for tier, verdicts in found.items()
    )
    has_bundles = needs_features(rows["factor"]) and lexicon.segments
    features = lexicon.features(lexicon.segments) if has_bundles else None
    return bind(Grammar(kind, rows, settings, features, tuple(lexicon.tiers), lexicon.inventory))


def _text(factor: str | Word, tier: Tier) -> str:
    """A string is written as in a grammar already; a tuple holds segments and edges."""
    if isinstance(factor, str):
        return factor
    edges = {START, END}.difference(tier.members)
    return " ".join(each if each in edges else escape(each) for each in factor)
