"""The encoded corpus and its array tricks, against plain Python."""

import random
from itertools import product

import numpy as np
import pyarrow as pa
import pytest

from phonotools.factors.window_costs import CACHE_SLOTS, WindowCosts
from phonotools.messages import DataError
from phonotools.phonology.corpus import Corpus, word_hashes
from phonotools.streams.arrays import count_before


@pytest.mark.parametrize(("seed", "inventory"), [(0, 1), (1, 5), (2, 60), (3, 5000)])
def test_encoding_keeps_every_token(seed, inventory):
    """Thousands of segments collide in the hash table, and long ones do not fit in it."""
    rng = random.Random(seed)
    segments = ["".join(rng.choices("abʃː\0𝼆", k=rng.randint(1, 9))) for _ in range(inventory)]
    words = [rng.choices(segments, k=rng.randint(0, 8)) for _ in range(3000)]
    typed = [rng.choice([" ", "  ", "\xa0"]).join(word) + rng.choice(["", " "]) for word in words]
    corpus = Corpus.of(pa.array(["x", *typed]).slice(1))
    assert [corpus.segments[value] for value in corpus.values] == [s for w in words for s in w]
    assert corpus.lengths.tolist() == list(map(len, words))
    assert corpus.strings.to_pylist() == list(map(" ".join, words))
    some = set(segments[::2])
    kept = corpus.keep_tokens(corpus.tokens_in(some)).strings.to_pylist()
    assert kept == [" ".join(s for s in word if s in some) for word in words]


@pytest.mark.parametrize("size", [0, 1, 63, 64, 65, 1000])
def test_count_before_is_a_cumulative_sum(size):
    mask = np.random.default_rng(size).random(size) < 0.5
    assert count_before(mask, np.arange(size + 1)).tolist() == [0, *np.cumsum(mask)]


def test_windows_that_share_a_cache_slot_keep_their_own_costs():
    costs = WindowCosts(2, "successor", lambda codes: codes / 2, None)
    rng = np.random.default_rng(0)
    for _ in range(5):
        codes = rng.integers(0, 4, 50) * CACHE_SLOTS + rng.integers(0, 4, 50)
        assert costs.of_windows(codes).tolist() == (codes / 2).tolist()


def test_merging_sums_the_counts_and_keeps_the_segments():
    corpus = Corpus.of(["b a", "a", "b  a"], np.array([1, 2, 4.0])).over("cba").merged()
    assert corpus.strings.to_pylist() == ["b a", "a"]
    assert (corpus.counts.tolist(), corpus.segments) == ([5, 2], tuple("cba"))


def test_a_segment_may_become_several_or_none():
    corpus = Corpus.of(["a b c", "", "b", "c a"]).substitute([["x", "y"], [], ["c"]])
    assert corpus.strings.to_pylist() == ["x y c", "", "", "c x y"]


def test_a_hash_depends_on_the_segments_and_their_order_alone():
    words = [" ".join(word) for size in range(5) for word in product("abc", repeat=size)]
    hashes = word_hashes(Corpus.of(words)).tolist()
    assert len(set(hashes)) == len(words)
    assert word_hashes(Corpus.of(["A", *words[::-1]]))[:0:-1].tolist() == hashes


def test_the_limit_on_a_words_length():
    Corpus.of(["a " * 256]).check_limits()
    with pytest.raises(DataError, match="257 segments") as refusal:
        Corpus.of(["a", "a " * 257]).check_limits()
    assert refusal.value.row == 1
