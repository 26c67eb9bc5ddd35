"""The Bottom-Up Factor Inference Algorithm (Chandlee et al. 2019; Rawski 2021; Payne 2024).

Its search from general to specific patterns ends at the maximal patterns in the table of unattested
factors (or, for a positive grammar, attested ones). Those are found here directly.
"""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from phonotools.factors import covers
from phonotools.factors.terms import Terms, check_max_features, default_max_features
from phonotools.factors.windows import EDGE, table_size, windows
from phonotools.grammars.grammar import ILLICIT, LICIT, Grammar
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.learners.shared.rows import stack, tier_rows, unseen_segments
from phonotools.messages import note, plural
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.classes import natural_classes
from phonotools.streams.arrays import Ints, Mask


def learn(
    lexicon: Lexicon,
    *,
    k: int = 2,
    edges: bool = True,
    relation: Literal["successor", "precedence"] = "successor",
    polarity: Literal["negative", "positive"] = "negative",
    max_features: int | None = None,
    prune: bool = True,
) -> Grammar:
    """BUFIA: the most general feature patterns that no word has, or that only words have.

    Options:
        polarity: List what is banned, or what is allowed.
        prune: Keep a pattern only if it fits a factor that no more general one does.
    """
    check_max_features(max_features)
    features = lexicon.features(lexicon.segments) if lexicon.segments else None
    on_tier = {tier: lexicon.features_on(tier) for tier in lexicon.tiers}
    max_features = max_features or default_max_features(list(on_tier.values()), k)
    tables, spelt_out = [], 0
    search, status = (_banned, ILLICIT) if polarity == "negative" else (_allowed, LICIT)
    for tier, corpus in lexicon.tiers.items():
        classes = natural_classes(on_tier[tier], max_features)
        terms = Terms(tier.members, classes, literals=polarity == "positive")
        seen = _attested(corpus.over(tier.members), k, relation)
        for patterns in search(terms, seen, edges, relation, prune):
            factors = terms.factors(patterns)
            tables.append(tier_rows(tier, factors, status=status, fits=terms.fitting(patterns)))
            spelt_out += int(terms.is_literal[patterns].any(axis=1).sum())
        if polarity == "positive" and not edges and k > 1:  # else they could be a short word
            tables.append(unseen_segments(tier, corpus))
    if spelt_out:
        note(f"{plural(spelt_out, 'pattern')} must name segments, which no bundle singles out")
    return Grammar("factor", stack(tables), {"max-features": str(max_features or "all")}, features)


def _attested(corpus: Corpus, k: int, relation: str) -> list[Mask]:
    """The tables of the windows that occur, for each length up to k."""
    table = np.zeros(table_size(len(corpus.segments), k), bool)
    for _, codes in windows(corpus, k, relation):
        table[codes] = True
    table = table.reshape((len(corpus.segments) + 1,) * k)
    return [np.asarray(table.any(axis=tuple(range(k - j)))) for j in range(1, k + 1)]


def _banned(
    terms: Terms, seen: list[Mask], edges: bool, relation: str, prune: bool
) -> Iterator[Ints]:
    """The negative grammar, length by length."""
    covered = np.zeros((), bool)
    for length, table in enumerate(seen, 1):
        unseen = ~table & covers.spellable(len(table), length, edges)
        patterns = covers.maximal_patterns(terms, unseen)
        if length > 1:  # what holds a shorter ban is subsumed by it
            occurs = terms.meeting(seen[length - 2])
            for position in covers.deletable(length, relation):
                patterns = patterns[occurs[tuple(np.delete(patterns, position, axis=1).T)]]
        if prune:
            covered = np.broadcast_to(covers.containing(covered, relation), table.shape).copy()
            patterns = patterns[covers.first_to_cover(terms, patterns, unseen & ~covered)]
            for pattern in patterns if length < len(seen) else ():
                covered[terms.cells(pattern)] = True
        yield patterns


def _allowed(
    terms: Terms, seen: list[Mask], edges: bool, relation: str, prune: bool
) -> Iterator[Ints]:
    """The positive grammar: patterns of exactly k terms, and whole words that are shorter.

    A pattern names segments only to allow an attested factor that no other does, so that the
    training words are accepted however few features a bundle may have.
    """
    k = len(seen)
    for length in range(min(2, k) if edges else k, k + 1):
        inside = seen[length - 1] & covers.spellable(len(seen[0]), length, edges)
        if length < k:
            inside[EDGE + 1 :] = inside[..., EDGE + 1 :] = False
        patterns = covers.maximal_patterns(terms, inside)
        kept = covers.first_to_cover(terms, patterns, inside)
        yield patterns[kept if prune else kept | ~terms.is_literal[patterns].any(axis=1)]
