"""Terms and covers, against plain definitions over sets."""

from itertools import product

import numpy as np
import pytest
from helpers.feature_worlds import table_of

from phonotools.factors.covers import first_to_cover, greedy_cover, maximal_patterns
from phonotools.factors.terms import NO_PARENT, Terms
from phonotools.phonology.features.classes import natural_classes
from phonotools.phonology.features.table import Features


def world(seed, length, **options):
    """Random terms, a random table, and the factors that fit each pattern inside it."""
    random = np.random.default_rng(seed)
    features = Features(tuple("abcde"), tuple("fgh"), random.integers(-1, 2, (5, 3), np.int8))
    terms = Terms(features.segments, natural_classes(features), **options)
    table = random.random((6,) * length) < 0.75
    marked, symbols = set(zip(*table.nonzero(), strict=True)), [*map(np.flatnonzero, terms.members)]
    patterns = product(range(len(terms)), repeat=length)
    factors = {each: set(product(*(symbols[term] for term in each))) for each in patterns}
    return terms, table, marked, {each: fit for each, fit in factors.items() if fit <= marked}


def test_the_example_in_the_source():
    classes = natural_classes(table_of({"son": "--+", "voice": "-++"}, "pbm"))
    terms, table = Terms("pbm", classes), np.pad([[1, 1, 0], [1, 1, 1], [0, 1, 1]], (1, 0)) > 0
    cover = terms.factors(greedy_cover(terms, table, table)).to_pylist()
    assert cover == ["[-son] [-son]", "[+voice] [+voice]"]


@pytest.mark.parametrize("seed", range(4))
def test_terms_are_distinct_and_know_their_parents(seed):
    terms = world(seed, 1, literals=seed < 2, complements=seed >= 2)[0]
    sets = [frozenset(np.flatnonzero(row)) for row in terms.members]
    for own, parents in zip(sets, terms.parents.T, strict=True):
        wider = [each for each in sets if each > own]
        smallest = {each for each in wider if not any(other < each for other in wider)}
        assert {sets[parent] for parent in parents if parent != NO_PARENT} == smallest


@pytest.mark.parametrize("length", [1, 2, 3])
@pytest.mark.parametrize("seed", range(3))
def test_maximal_patterns_and_the_first_to_cover(seed, length):
    terms, table, left, inside = world(seed, length, literals=True)
    patterns = maximal_patterns(terms, table)
    found = list(map(tuple, patterns))
    maximal = [each for each, fit in inside.items() if not any(map(fit.__lt__, inside.values()))]
    assert sorted(found) == maximal
    ranks = [
        (terms.is_literal[each].sum(), terms.feature_counts[each].sum(), -terms.sizes[each].prod())
        for each in patterns
    ]
    assert ranks == sorted(ranks)
    for pattern, kept in zip(found, first_to_cover(terms, patterns, table), strict=True):
        assert kept == bool(inside[pattern] & left)
        left -= inside[pattern]


@pytest.mark.parametrize("length", [2, 3])
@pytest.mark.parametrize("seed", range(3))
def test_the_cover_is_greedy_and_has_nothing_needless(seed, length):
    terms, table, marked, inside = world(seed, length, literals=True)
    patterns, chosen, left = list(map(tuple, maximal_patterns(terms, table))), [], set(marked)
    while left:
        chosen.append(max(patterns, key=lambda each: len(inside[each] & left)))
        left -= inside[chosen[-1]]
    for pattern in chosen[::-1]:
        if set().union(*(inside[each] for each in chosen if each != pattern)) == marked:
            chosen.remove(pattern)
    assert list(map(tuple, greedy_cover(terms, table, table))) == chosen


def test_batches_change_nothing(monkeypatch):
    random = np.random.default_rng(0)
    features = Features(tuple("abcdefgh"), tuple("wxyz"), random.integers(-1, 2, (8, 4), np.int8))
    terms, table = (
        Terms(features.segments, natural_classes(features)),
        random.random((9,) * 3) < 0.8,
    )
    whole = maximal_patterns(terms, table)
    monkeypatch.setattr("phonotools.factors.covers._BATCH", 1)
    assert maximal_patterns(terms, table).tolist() == whole.tolist()
