"""The counting engine against brute-force enumeration."""

import math
from collections import Counter
from itertools import product

import numpy as np
import pytest

from phonotools.automata.automaton import Automaton, contexts
from phonotools.automata.counting import Language
from phonotools.automata.tiers import through
from phonotools.automata.totals import log_totals
from phonotools.phonology.tiers import Tier


def windows_of(word, k):
    padded = (0,) * (k - 1) + tuple(word) + (0,)
    return [padded[i : i + k] for i in range(len(word) + 1)]


def weight_of(word, table):
    return np.prod([table[window] for window in windows_of(word, table.ndim)])


def words_of(length, segments):
    return product(range(1, segments + 1), repeat=length)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("k", [1, 2, 3])
@pytest.mark.parametrize("leak", [0, 0.2])
def test_words_containing_a_factor(seed, k, leak):
    random = np.random.default_rng(seed)
    segments = 2 + seed % 2
    table = np.where(random.random((segments + 1,) * k) < 0.25, leak, 1.0)
    lengths = random.integers(0, 5, 6).astype(float)
    expected = np.zeros(table.shape)
    for length, count in enumerate(lengths):
        weights = {word: weight_of(word, table) for word in words_of(length, segments)}
        total = sum(weights.values())
        for word, weight in weights.items():
            for window, times in Counter(windows_of(word, k)).items():
                expected[window] += weight and count * weight / total * (1 - leak**times)
    found = Language(contexts(segments, k), table).words_containing({0: lengths}, leak)
    np.testing.assert_allclose(found.ravel(), expected.ravel(), atol=1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_occurrences_on_several_tiers(seed):
    random = np.random.default_rng(seed)
    alphabet = "aikt"
    tiers = [
        (Tier("all", tuple(alphabet)), 1 + seed % 3),
        (Tier("vowels", ("a", "i")), 3),
        (Tier("onset", ("k", "t"), ("a", "i")), 2),
    ]
    penalties = [random.normal(size=(len(tier.members) + 1,) * k) for tier, k in tiers]
    lengths = random.integers(1, 5, 5).astype(float)

    def tier_windows(word):
        for tier, k in tiers:
            end = min([word.index(v) for v in tier.vowels if v in word], default=len(word))
            yield windows_of(
                [tier.members.index(s) + 1 for s in word[:end] if s in tier.members], k
            )

    expected = log_partition = 0
    for length, count in enumerate(lengths):
        words = [list(tier_windows(word)) for word in product(alphabet, repeat=length)]
        costs = [
            sum(p[w] for p, ws in zip(penalties, word, strict=True) for w in ws) for word in words
        ]
        weights = np.exp(-np.array(costs))
        log_partition += count * np.log(weights.sum())
        expected += count * (weights @ costs) / weights.sum()
    parts = []
    for (tier, k), table in zip(tiers, penalties, strict=True):
        targets = contexts(len(tier.members), k).targets
        parts.append(through(alphabet, tier, Automaton(targets, table.reshape(targets.shape))))
    joint = Automaton.beside(*parts)
    found_partition, uses = Language(joint, np.exp(-joint.costs)).occurrences(lengths)
    assert found_partition == pytest.approx(log_partition)
    assert (uses * joint.costs).sum() == pytest.approx(expected)
    assert log_totals(parts, len(lengths) - 1) @ lengths == pytest.approx(log_partition)


def test_long_words_over_many_segments_do_not_overflow():
    segments, length = 60, 180  # 60 ** 180 is past the largest float
    lengths = np.eye(length + 1)[length]
    language = Language(contexts(segments, 2), np.ones((segments + 1,) * 2))
    assert language.log_totals(length)[-1] == pytest.approx(length * np.log(segments))
    # Inclusion and exclusion over n occurrences of `a b`, which cannot overlap.
    share = -sum(math.comb(length - n, n) * (-(segments**-2)) ** n for n in range(1, 9))
    assert language.words_containing({0: lengths})[1, 2] == pytest.approx(share, rel=1e-5)
