"""MaxEnt's search by gain: planted constraints, chance, and trying everything."""

from itertools import count, product
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import EXAMPLES

import phonotools as pt
from phonotools.factors.terms import Terms
from phonotools.learners.learning import Model
from phonotools.learners.maxent.accuracy import Forecast
from phonotools.learners.maxent.gain import DISCOUNT, Pool, gain, readable_terms
from phonotools.messages import progress_bar
from phonotools.phonology.features.classes import natural_classes
from phonotools.phonology.features.table import Features

SEGMENTS = list("ptkbdmnaiu")


def independent(seed, count=2000):
    random = np.random.default_rng(seed)
    chances = random.dirichlet([2] * len(SEGMENTS))
    return [" ".join(random.choice(SEGMENTS, n, p=chances)) for n in random.integers(2, 7, count)]


def by_gain(words, **options):
    return pt.learn(words, "maxent", search="gain", **options)


def test_gain_is_the_poisson_log_likelihood_ratio():
    found = gain(np.array([0, 2, 5, 9, 0.0]), np.array([3, 8, 5, 4, 0.0]))
    assert found == pytest.approx([3, 6 + 2 * np.log(2 / 8), 0, 0, 0], abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_among_independent_segments_it_finds_only_how_common_they_are(seed):
    factors = by_gain(independent(seed), k=3).rows["factor"].to_pylist()
    assert factors and all(len(set(each.split()) - {"[]"}) == 1 for each in factors)


def test_a_planted_constraint_is_found_in_its_simplest_form():
    banned = [f"{nasal} {stop}" for nasal in "mn" for stop in "ptk"]
    words = [word for word in independent(0, 4000) if not any(each in word for each in banned)]
    (row,) = [row for row in by_gain(words).rows.to_pylist() if " " in row["factor"]]
    assert (row["factor"], row["observed"]) == ("[+nasal] [-voice]", 0)
    assert row["weight"] > 3 and row["example"] in banned
    assert row["gain"] == pytest.approx(row["expected"])


@pytest.mark.parametrize("length", [1, 2, 3])
def test_climbing_finds_what_trying_everything_finds(length):
    random = np.random.default_rng(length)
    features = Features(tuple("abcde"), tuple("fgh"), random.integers(-1, 2, (5, 3), np.int8))
    terms = Terms(features.segments, natural_classes(features))
    expected = random.exponential(400, (6,) * length)
    observed = np.round(expected * random.choice([0, 0.5, 2], expected.shape))
    every = np.array([*product(range(1, len(terms)), repeat=length)])
    gains = gain(*(terms.sums(table)[tuple(every.T)] for table in (observed, expected)))
    merits = gains * DISCOUNT ** terms.feature_counts.clip(min=1)[every].sum(axis=1)
    best = Pool(0, terms, observed, edges=False).climb(expected)[0]
    assert best.pattern.tolist() == every[merits.argmax()].tolist()


def test_turkish_has_readable_constraints_and_harmony():
    words = pt.tier(pt.tier(EXAMPLES / "turkish.txt", "all"), "vowels")
    grammar = by_gain(words, k="vowels=3, all=2")
    rows = grammar.rows.to_pylist()
    assert grammar.settings["k"] == "all=2,vowels=3"
    assert grammar.rows == by_gain(words, k={"tier:vowels": 3}).rows
    for row in rows:
        terms = row["factor"].split()
        assert row["weight"] > 0 and len(terms) <= {"all": 2, "vowels": 3}[row["tier"]]
        assert all("^" not in term and term.count(",") < 3 for term in terms)
    harmonic, mixed = pt.score(["k a r a k e l e", "k a r e k a l e"], grammar)[-1].to_pylist()
    assert harmonic > mixed + 1


def test_rounding_error_chooses_no_constraint(monkeypatch):
    """Another CPU adds in another order. Here three gaps are exactly as good as each other."""
    syllables = ["p i", "p u", "t a", "t u", "k a", "k i"]
    words, exact = list(map(" ".join, product(syllables, repeat=4))), Pool._by_symbol
    table = Features(tuple("ptkaiu"), ("syllabic",), np.array([[-1]] * 3 + [[1]] * 3, np.int8))
    wanted, random = by_gain(words, features=table).rows["factor"], np.random.default_rng(0)

    def noisy(*arguments):
        sums = exact(*arguments)
        return sums * (1 + np.finfo(sums.dtype).eps * random.integers(-4, 5, sums.shape))

    monkeypatch.setattr(Pool, "_by_symbol", noisy)
    assert all(by_gain(words, features=table).rows["factor"] == wanted for _ in range(3))


def test_a_bundle_does_not_say_what_minor_kind_a_segment_is_not():
    words = ["ɾ a l a", "r a d", "f a p", "m a l"]
    terms = readable_terms(Model.of("maxent", {}).read(words).features([*"ɾrldfpm"]), 3)
    texts = " ".join(terms.factors(np.arange(1, len(terms))[:, None]).to_pylist())
    assert "-nasal" in texts and not any(f"-{n}" in texts for n in ("tap", "trill", "labiodental"))


def test_a_long_search_by_accuracy_says_how_long_it_may_take(monkeypatch, caplog):
    clock = SimpleNamespace(monotonic=count(0, 15).__next__)
    monkeypatch.setattr("phonotools.learners.maxent.accuracy.time", clock)
    forecast = Forecast()
    with caplog.at_level("INFO", "phonotools"):
        for constraints, thetas in enumerate([[0.1, 0.2, 0.3]] * 3 + [[0.2, 0.3]] * 2):
            forecast.update(constraints, thetas)
    assert [each.partition(" s more")[0] for each in caplog.messages] == [
        "1 constraint in 30 s, at θ = 0.1 of 0.3; expect 45",
        "4 constraints in 75 s, at θ = 0.2 of 0.3; expect 90",
    ]


def test_a_cap_is_kept_and_edges_can_be_left_out():
    words = EXAMPLES / "turkish.txt"
    assert len(by_gain(words, max_constraints=7).rows) == 7
    assert not set("⋊⋉") & set("".join(by_gain(words, edges=False).rows["factor"].to_pylist()))


def test_huge_counts_do_not_make_the_search_endless():
    words = independent(0, 3000)
    assert len(by_gain({"form": words, "count": [10**9] * len(words)}, k=3).rows) < 200


@pytest.mark.parametrize("search", ["gain", "accuracy"])
def test_progress_is_shown_as_constraints_are_added(search):
    shown = []
    token = progress_bar.set(lambda steps, label: (shown.append(label) or each for each in steps))
    pt.learn(EXAMPLES / "turkish.txt", "maxent", search=search, max_constraints=5)
    progress_bar.reset(token)
    assert shown.count("adding constraints") >= 5
