"""The log-linear model: its probabilities, its optimum, and what it is meant to generalise."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from helpers import EXAMPLES

import phonotools as pt
from phonotools.automata.automaton import contexts
from phonotools.automata.counting import Language
from phonotools.learners.loglinear.prior import similarity
from phonotools.learners.loglinear.trigrams import Trigrams
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.charts import features_for

WORDS = ["t a", "t a k", "a k t i", "k i t", "i", "t a t a", "k a t", "t a"]


def scores(words, grammar):
    return pt.score(words, grammar).column(-1).to_pylist()


@pytest.mark.parametrize("k", [2, 3])
def test_the_probabilities_of_all_strings_add_up_to_one(k):
    grammar = pt.learn(pt.tier(WORDS, "{t k a}"), "loglinear", k=k)
    [costs] = grammar.rules().costs[grammar.tiers[0]]
    weights = np.exp(-costs.of_windows(np.arange(4**costs.k)))
    totals = np.exp(Language(contexts(3, costs.k), weights).log_totals(200))
    assert costs.k == k and totals.sum() == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize("seed", range(2))
def test_the_fit_is_the_optimum_of_the_stated_model(k, seed):
    random = np.random.default_rng(seed)
    corpus, kind = Corpus.of(WORDS, 1 + 20 * random.random(len(WORDS))), np.array([0, 1, 1, 2, 2])
    spread = random.normal(size=(5, 5))
    covariance, model = np.eye(5) + spread @ spread.T / 5, Trigrams(kind)
    precision = np.linalg.inv(1.5**2 * np.kron(covariance, covariance))

    def loss(costs):
        pair, after, across, before = model.split(costs)
        total = sum(table.ravel() @ precision @ table.ravel() / 2 for table in costs)
        for word, count in zip(WORDS, corpus.counts, strict=True):
            symbols = [0, 0, *(1 + corpus.segments.index(each) for each in word.split()), 0]
            for a, b, c in zip(symbols, symbols[1:], symbols[2:], strict=False):
                cost = pair[b] + after[kind[a], b] + across[kind[b], a] + before[kind, a, b]
                total += count * (cost[c] + np.log(np.exp(-cost).sum()))
        return total

    costs = model.fit(corpus, covariance, 1.5, k)
    assert costs[1:].any() == (k == 3)
    for step in 1e-5 * random.normal(size=(5, *costs.shape)):
        step[1:] *= k == 3
        assert (loss(costs + step) - loss(costs - step)) / 2e-5 == pytest.approx(0, abs=0.05)


def test_an_unseen_cluster_is_judged_by_its_features():
    onsets = ["p l", "b l", "k l", "p r", "b r", "k r", "ɡ r", "p", "b", "k", "ɡ", "l", "r", "m"]
    like_the_others, flat, reversed_ = scores(["ɡ l", "ɡ b", "l ɡ"], pt.learn(onsets, "loglinear"))
    assert like_the_others > max(flat, reversed_) + 1


def test_vowels_agree_across_a_cluster():
    words = [f"t {v} s t {v}" for v in "iu"] + [f"{v} t s {v} {c}" for v, c in product("iu", "st")]
    grammar = pt.learn(words, "loglinear")
    same, different = scores(["s i s t i", "s u s t i"], grammar)
    assert [tier.name for tier in grammar.tiers] == ["all", "vowels"] and same > different + 1


def test_naming_the_vowel_tier_changes_nothing():
    words = EXAMPLES / "turkish.txt"
    named = pt.tier(pt.tier(words, "all"), "vowels")
    assert pt.learn(named, "loglinear").rows == pt.learn(words, "loglinear").rows


def test_the_score_is_the_stated_sum():
    """Built here from the definition: σ = 2, dampened counts, and the vowels' relative term."""
    words = Counter(tuple(word.split()) for word in WORDS + 7 * ["k a t"])
    windows = {word: len(word) + 1 for word in words}
    mean = np.average([*windows.values()], weights=np.sqrt([*words.values()]))
    votes = np.array([words[word] ** 0.5 * mean / windows[word] for word in words])
    probes = ["k i t a", "t t", "a i a k"]

    def fitted(segments, kind):
        kept = [" ".join(each for each in word if each in segments) for word in words]
        corpus, model = Corpus.of(kept, votes), Trigrams(np.array(kind))
        costs = model.fit(corpus, similarity(features_for(segments, "ipa").over(segments)), 2, 3)
        pair, after, across, before = model.split(costs)

        def log_p(a, b):
            cost = pair[b] + after[kind[a], b] + across[kind[b], a] + before[kind, a, b]
            return -cost - np.log(np.exp(-cost).sum())

        for probe in probes:
            path = [0, 0, *(1 + segments.index(s) for s in probe.split() if s in segments), 0]
            chain = sum(log_p(a, b)[c] for a, b, c in zip(path, path[1:], path[2:], strict=False))
            yield chain, np.log(model.frequencies(costs, corpus))[path[2:]].sum()

    whole, vowels = fitted(list("aikt"), [0, 1, 1, 2, 2]), fitted(list("ai"), [0, 1, 1])
    wanted = [w + v - alone for (w, _), (v, alone) in zip(whole, vowels, strict=True)]
    grammar = pt.learn([" ".join(word) for word in words.elements()], "loglinear")
    assert scores(probes, grammar) == pytest.approx(wanted, abs=0.005)


def test_other_lengths_are_refused():
    with pytest.raises(pt.UsageError, match="-k 2 or 3"):
        pt.learn(WORDS, "loglinear", k=4)


def test_shared_classes_weigh_as_much_as_identity():
    segments = list("aikpt")
    covariance = similarity(features_for(segments, "ipa").over(segments))
    assert covariance.diagonal()[1:].mean() == pytest.approx(2)
    assert covariance[0].tolist() == [1, 0, 0, 0, 0, 0]


@pytest.mark.parametrize("sigma", [0.001, 1000])
def test_the_fit_settles_at_either_end_of_sigma(sigma):
    words = pt.read(EXAMPLES / "turkish.txt")[:60]
    weights = pt.learn(words, "loglinear", sigma=sigma).rows["weight"].to_numpy()
    assert np.abs(weights).max() < 100
