"""Exception-Filtering over natural classes, against enumeration and on Dai's data."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from helpers import DAI, EXAMPLES, public
from helpers.feature_worlds import (
    SEGMENTS,
    classes_of,
    extension,
    language,
    parts_of,
    random_features,
    random_words,
    table_of,
)

import phonotools as pt
from phonotools.factors.terms import Terms
from phonotools.factors.windows import is_factor
from phonotools.learners.filter.classes import Stage
from phonotools.learners.filter.sieve import Sieve
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.classes import natural_classes

ONE_CLASS_EACH = table_of({s: "".join("0+"[s == t] for t in SEGMENTS) for s in SEGMENTS})
STRINGS = [string for length in range(5) for string in product(SEGMENTS, repeat=length)]


class Enumeration:
    """O and E by listing every string. `#` is either edge."""

    def __init__(self, words, k, expect="uniform", leak=0.0):
        self.words, self.leak = Counter(tuple(word.split()) for word in words), leak
        self.windows = sorted(product("#" + SEGMENTS, repeat=k))
        uses = [Counter(parts_of(("#",) * (k - 1) + string + ("#",), k)) for string in STRINGS]
        self.uses = np.array([[each[window] for window in self.windows] for each in uses])
        given = [(len(string), string[: expect == "initial"]) for string in STRINGS]
        self.rivals = np.array([[one == other for other in set(given)] for one in given])
        self.counts = np.array([self.words[string] for string in STRINGS])

    def cells(self, pattern):
        fitting = set(product(*pattern))
        return np.array([window in fitting for window in self.windows])

    def observed_and_expected(self, pattern, banned):
        earlier, violations = self.uses @ banned, self.uses @ self.cells(pattern)
        alive, weights = self.counts * (earlier == 0), self.leak**earlier
        lost, totals = weights * (1 - self.leak**violations) @ self.rivals, weights @ self.rivals
        return alive @ (violations > 0), alive @ self.rivals @ (lost / np.maximum(totals, 1e-300))


@pytest.mark.parametrize("leak", [0.0, 0.2])
@pytest.mark.parametrize("expect", ["uniform", "initial"])
@pytest.mark.parametrize("k", [2, 3])
def test_o_and_e_equal_brute_force_for_overlapping_classes(k, expect, leak):
    words, features = random_words(k, 300), random_features(k)
    truth, terms = Enumeration(words, k, expect, leak), Terms(SEGMENTS, natural_classes(features))
    sieve = Sieve(Corpus.of(words).merged(), k, leak, expect)
    random = np.random.default_rng(0)
    sieve.ban(random.random(len(sieve.banned)) < 0.1)
    patterns = random.integers(len(terms), size=(120, k))
    patterns = patterns[is_factor(patterns, edges=True)]
    symbols = np.array(["#", *SEGMENTS])
    sets = [[symbols[terms.members[term]] for term in pattern] for pattern in patterns]
    wanted = np.array([truth.observed_and_expected(each, sieve.banned) for each in sets])
    stage = Stage(sieve, terms)
    observed = stage.words.count(patterns)
    assert observed.tolist() == wanted[:, 0].tolist()
    predicted = (patterns[:, :-1] > 0).any(axis=1) | (expect == "uniform")
    expected = stage.expected(patterns, observed)
    assert expected[predicted] == pytest.approx(wanted[predicted, 1])


@pytest.mark.parametrize("expect", ["uniform", "initial"])
@pytest.mark.parametrize("seed", range(4))
def test_bans_the_union_of_all_the_pairs_under_theta(seed, expect):
    words, features = random_words(seed, 60), random_features(seed, distinct=seed > 0)
    truth, schedule = Enumeration(words, 2, expect), [0.1, 0.4, 0.7]
    banned = np.zeros(len(truth.windows), bool)
    for theta in schedule:
        pairs = product(classes_of(features), repeat=2)
        counts = {pair: truth.observed_and_expected(pair, banned) for pair in pairs}
        for pair, (observed, expected) in counts.items():
            if not observed or observed < theta * expected - 1e-9:
                banned = banned | truth.cells(pair)
    grammar = pt.learn(words, classes=True, features=features, schedule=schedule, expect=expect)
    found = np.zeros_like(banned)
    for row in grammar.rows.to_pylist():
        pattern = extension(row["factor"], features)
        assert row["exceptions"] == truth.observed_and_expected(pattern, banned & False)[0]
        found |= truth.cells(pattern)
    assert banned.any() and found.tolist() == banned.tolist()


@pytest.mark.parametrize("options", [{}, {"expect": "initial"}, {"ban_weight": 2}], ids=str)
@pytest.mark.parametrize("edges", [False, True])
@pytest.mark.parametrize("k", [2, 3, 4])
def test_one_class_per_segment_is_the_segmental_learner(k, edges, options):
    words = random_words(k, 20 * k**2, 5)
    options = options | {"k": k, "edges": edges, "schedule": [0.1, 0.5]}
    over_classes = pt.learn(words, classes=True, features=ONE_CLASS_EACH, **options)
    assert language(over_classes) == language(pt.learn(words, **options))


def test_evidence_is_that_of_the_segmental_learner():
    words = ["C V C", "C V V", "V V C", "V V V", "V C V", "C C V"]
    options = {"features": table_of({"syll": "-+"}, "CV"), "schedule": [0.5, 1]}
    (row,) = pt.learn(words, classes=True, **options).rows.to_pylist()
    assert (row["factor"], row["observed"], row["expected"]) == ("[-syll] [-syll]", 1, 2.25)
    assert row["step"] == 0.5


def test_fractional_counts_and_many_sheets_of_words():
    corpus = Corpus.of(random_words(0, 6000, 12), np.arange(6002) % 70 / 4 + 0.25)
    sieve, terms = Sieve(corpus, 2), Terms(SEGMENTS, natural_classes(ONE_CLASS_EACH))
    pairs = np.array(list(product([0, 2, 3, 4, 5], repeat=2)))
    assert Stage(sieve, terms).words.count(pairs).tolist() == sieve.observed().tolist()


def test_turkish_harmony_in_nine_constraints():
    folder = public(f"{DAI}/turkish")
    features = folder / "TurkishFeatures.txt"
    vowels = pt.tier(folder / "TurkishLearningData.txt", "vowels", features=features)
    grammar = pt.learn(vowels, classes=True, features=features, expect="initial", theta_max=0.4)
    assert len(grammar.rows) == 9
    assert "[-back] [+back]" in grammar.rows["factor"].to_pylist()
    labelled = pt.read(folder / "TurkishTestingData-first-test.txt").to_pydict()
    words = [word.replace("W", "ɯ").replace("E", "ø") for word in labelled["form"]]
    scores = pt.score(words, grammar)["score:filter"].to_pylist()
    assert scores == [label == "grammatical" for label in labelled["col2"]]


def test_english_bw_is_still_banned():
    grammar = pt.learn(public(f"{DAI}/english/EnglishLearningData.txt"), classes=True)
    assert pt.score(["B W", "B L"], grammar)["score:filter"].to_pylist() == [0, 1]


@pytest.mark.parametrize(
    "options",
    [{"max_features": 2}, {"classes": True, "k": 1}, {"classes": True, "max_features": 0}],
)
def test_bad_options(options):
    with pytest.raises(pt.UsageError):
        pt.learn(["p a"], **options)


def test_every_word_may_be_an_exception():
    words = ["a b c d", "d c b a"]
    grammar = pt.learn(words, classes=True, features=random_features(1), schedule=[0.9, 0.95, 1])
    assert set(pt.score(words, grammar)["score:filter"].to_pylist()) == {0}


def test_too_large_a_search_is_refused():
    with pytest.raises(pt.DataError, match="too many feature patterns"):
        pt.learn(EXAMPLES / "turkish.txt", classes=True, k=3, max_features=9)
