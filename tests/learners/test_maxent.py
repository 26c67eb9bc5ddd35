"""MaxEnt: Hayes & Wilson's published results, brute force, and finite differences."""

import csv
import math
from functools import reduce
from itertools import product

import numpy as np
import pyarrow as pa
import pytest
from helpers import DAI, EXAMPLES, PM, public, reference
from helpers.feature_worlds import table_of
from scipy.stats import beta, spearmanr

import phonotools as pt
from phonotools.factors.terms import Terms
from phonotools.learners.maxent import searching
from phonotools.learners.maxent.accuracy import Search, upper_limit
from phonotools.learners.maxent.joint import Joint, view
from phonotools.learners.maxent.likelihood import Likelihood
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.classes import natural_classes
from phonotools.phonology.features.table import Features
from phonotools.phonology.tiers import Tier

FEATURES = f"{DAI}/english/EnglishFeatures.txt"
HARMONIC = ["t i k i", "k u t u", "k i t i", "t u k u", "t i t", "k u k", "i k t i", "u t k u"] * 20


def scores(words, grammar, **options):
    return np.array(pt.score(words, grammar, **options).column(-1).to_pylist())


def tableau():
    text = public(f"{PM}/scholes/EnglishTableau.txt").read_text()
    return list(csv.reader(text.splitlines(), delimiter="\t"))


def test_the_published_grammar_gives_every_published_penalty():
    rows = tableau()
    assert (len(rows), sum(row[3] == "Scholes" for row in rows)) == (14_424 + 62, 62)
    grammar = reference("hayes-wilson-2008.tsv")
    found = scores([row[0] for row in rows], grammar, features=public(FEATURES))
    np.testing.assert_allclose(-found, [float(row[1]) for row in rows], atol=1e-4)


def test_scholes_from_the_clean_onsets():
    onsets = public(f"{PM}/scholes/onset_training_data.csv")
    grammar = pt.learn(onsets, "maxent", k=3, count=2, features=public(FEATURES))
    judged = [row for row in tableau() if row[3] == "Scholes"]
    found = scores([row[0] for row in judged], grammar)
    assert spearmanr(found, [float(row[4]) for row in judged])[0] >= 0.88


def test_the_published_constraints_get_the_published_weights():
    onsets, path = (
        public(f"{PM}/scholes/onset_training_data.csv"),
        reference("hayes-wilson-2008.tsv"),
    )
    grammar = pt.learn(
        onsets, "maxent", constraints=path, baseline="none", count=2, features=public(FEATURES)
    )
    np.testing.assert_allclose(
        grammar.rows["weight"], pt.read_grammar(path).rows["weight"], atol=0.005
    )


@pytest.mark.parametrize("header", [[], ["factor"]])
def test_commas_in_a_list_of_constraints_do_not_divide_columns(header, tmp_path):
    factors = ["[+high,+back] [+high,-back]", "⋊ t"]
    (tmp_path / "list.txt").write_text("\n".join(header + factors))
    grammar = pt.learn(HARMONIC, "maxent", constraints=tmp_path / "list.txt", baseline="none")
    assert grammar.rows["factor"].to_pylist() == factors


def test_the_published_confidence_limit():
    assert upper_limit(0.0, 10.0) == pytest.approx(0.22, abs=0.005)


def count_fits(members, symbols):
    padded = [0, *symbols, 0]
    return sum(
        all(fits[symbol] for fits, symbol in zip(members, padded[start:], strict=False))
        for start in range(len(members) == 1, len(padded) - len(members) + 1)
    )


@pytest.mark.parametrize("seed", range(8))
def test_the_likelihood_and_its_gradient(seed):
    random = np.random.default_rng(seed)
    alphabet, k = ("a", "i", "k", "t"), 1 + seed % 3
    tiers = [Tier("all", alphabet), Tier("vowels", alphabet[:2])][: 1 + seed % 2]
    words = [tuple(random.choice(alphabet, random.integers(1, 5))) for _ in range(12)]
    counts = random.integers(1, 9, len(words)).astype(float)
    corpus = Corpus.of([" ".join(word) for word in words], counts).over(alphabet)
    model, constraints = Likelihood(corpus, [(tier, k) for tier in tiers]), []
    for at in random.integers(len(tiers), size=7):
        members = random.random((random.integers(1, k + 1), len(tiers[at].members) + 1)) < 0.6
        members[:, 0] = False
        if len(members) > 1 and random.random() < 0.5:
            members[random.choice([0, -1])] = np.arange(members.shape[1]) == 0
        model.add([(at, reduce(np.logical_and.outer, members))])
        constraints.append((tiers[at].members, members))
    weights = 2 * random.random(len(constraints))

    def penalty(word):
        return weights @ [
            count_fits(members, [tier.index(each) + 1 for each in word if each in tier])
            for tier, members in constraints
        ]

    totals = [sum(math.exp(-penalty(w)) for w in product(alphabet, repeat=n)) for n in range(5)]
    value, gradient = model.loss(weights)
    assert value == pytest.approx(counts @ [penalty(w) + math.log(totals[len(w)]) for w in words])
    steps = 1e-5 * np.eye(len(weights))
    slopes = [(model.loss(weights + h)[0] - model.loss(weights - h)[0]) / 2e-5 for h in steps]
    np.testing.assert_allclose(gradient, slopes, atol=1e-5)


@pytest.mark.parametrize("seed", range(18))
def test_the_search_finds_what_trying_everything_finds(seed):
    random = np.random.default_rng(seed)
    length, theta = 1 + seed % 3, (0.1, 0.3, 0.7)[seed // 3 % 3]
    values = random.integers(-1, 2, (5, 3)).astype(np.int8)
    classes = natural_classes(Features(tuple("abcde"), ("f", "g", "h"), values))
    terms = Terms("abcde", classes, complements=True)
    expected = random.exponential(40 / length**2, (6,) * length)
    observed = np.round(expected * random.choice([0, 0.1, 2], expected.shape))
    every = np.array(list(product(range(len(terms)), repeat=length)))
    o, e = observed, expected
    for _ in range(length):
        o, e = (np.tensordot(table, terms.members, (0, 1)) for table in (o, e))
    limits = beta.ppf(0.975, o.ravel() + 0.5, (e - o).ravel() + 0.5)
    inner = every if length == 1 else every[:, 1:-1]
    fit = (limits < theta) & (terms.is_complement[every].sum(axis=1) <= 1)
    fit &= ~terms.members[inner, 0].any(axis=1)
    ranked = sorted(zip(-terms.sizes[every[fit]].prod(axis=1), limits[fit], strict=True))
    search = Search(terms, edges=True)
    for rank in [*ranked, None][:4]:
        best = search.run(observed, expected, theta)
        assert (best and best[:2]) == (rank and pytest.approx(rank))
        if best:
            search.take(best)


def test_tiers_are_fitted_together():
    grammar = pt.learn(pt.tier(pt.tier(HARMONIC, "all"), "vowels"), "maxent")
    assert set(grammar.rows["tier"].to_pylist()) == {"all", "vowels"}
    good, disharmonic, clustered = scores(["t i t i", "t i t u", "t t i i"], grammar)
    assert good > disharmonic + 2 and good > clustered + 2


def test_a_supplied_weight_balances_its_prior():
    grammar = pt.learn(["a"] * 9 + ["b"], "maxent", constraints=["b"], baseline="none", sigma=2.0)
    (row,) = grammar.rows.to_pylist()
    assert (row["observed"], row["expected"]) == (1, 5)
    assert 10 / (1 + math.exp(row["weight"])) - 1 == pytest.approx(row["weight"] / 4, abs=1e-5)


def test_a_constraint_that_the_words_favour_gets_no_negative_weight():
    grammar = pt.learn(["a"] * 90 + ["b"], "maxent", constraints=["a"], baseline="none")
    assert grammar.rows["weight"].to_pylist() == [0]


def test_refitting_a_learnt_grammar_changes_nothing(tmp_path):
    words = pt.tier(pt.tier(HARMONIC, "all"), "vowels")
    learnt = pt.learn(words, "maxent", k=3)
    pt.write_grammar(learnt, tmp_path / "g.tsv")
    refitted = pt.learn(words, "maxent", constraints=tmp_path / "g.tsv", baseline="none")
    probes = [" ".join(word) for word in product("tkiu", repeat=3)]
    np.testing.assert_allclose(scores(probes, refitted), scores(probes, learnt), atol=1e-4)


def test_only_the_bans_of_a_categorical_grammar_are_weighed():
    words = pt.tier(HARMONIC, "vowels")
    grammar = pt.learn(words, "maxent", constraints=pt.learn(words, "filter"), baseline="none")
    assert grammar.rows["factor"].to_pylist() == ["i u", "u i"]


def test_filtering_first_is_learning_without_the_exceptions():
    clean, noisy = (pt.tier(words, "vowels") for words in (HARMONIC, [*HARMONIC, "t i k u"]))
    filtered = pt.learn(noisy, "maxent", filter_theta=0.1).rows
    assert filtered == pt.learn(clean, "maxent").rows != pt.learn(noisy, "maxent").rows


def test_a_short_constraint_comes_before_the_longer_ones_that_hold_it():
    features = table_of({"syll": "+--", "nasal": "--+"}, "atn")
    words = ["t a t", "a t a", "a a t", "t t a"] * 300
    grammar = pt.learn(words, "maxent", features=features, max_constraints=1)
    assert grammar.rows["factor"].to_pylist() == ["[+nasal]"]


def test_edges_can_be_left_out():
    on, off = (pt.learn(["t a", "t a t a"] * 50, "maxent", edges=each) for each in (None, False))
    assert "⋊" in str(on.rows["factor"]) and not set("⋊⋉") & set(str(off.rows["factor"]))


def test_rows_of_weight_0_are_left_out():
    words = pt.tier(EXAMPLES / "turkish.txt", "vowels")
    grammar = pt.learn(words, "maxent", k=3, theta_max=1, max_constraints=60)
    weights = grammar.rows["weight"].to_pylist()
    assert 40 < len(weights) < 60 and min(weights) > 0


def test_abridging_the_tiers_changes_no_expectation():
    words = Corpus.of(HARMONIC).merged()
    tiers = [(Tier("all", words.segments), 3), (Tier("vowels", ("i", "u")), 3)]
    model, random = Likelihood(words, tiers), np.random.default_rng(0)
    model.add([(0, random.random((5, 5)) < 0.2), (1, random.random((3, 3, 3)) < 0.2)])
    model.weights = np.array([1.0, 2.0])
    whole = Joint([view(words.segments, *each) for each in tiers])
    _, wanted = whole.expected(model._penalties(model.weights), words.length_counts())
    for tier in (0, 1):
        np.testing.assert_allclose(model.expected(tier), wanted[tier])


def test_exceptions_are_filtered_on_a_tier_that_rewrites():
    clean = ["t a", "t a k i", "k u t a"] * 300
    filtered = pt.learn(pt.tier([*clean, "t k a"], "cv"), "maxent", filter_theta=0.1)
    assert filtered.rows == pt.learn(pt.tier(clean, "cv"), "maxent").rows


def test_a_cap_keeps_the_first_constraints():
    words = pt.tier(EXAMPLES / "turkish.txt", "vowels")
    capped, full = (pt.learn(words, "maxent", max_constraints=n).rows["factor"] for n in (3, None))
    assert capped.to_pylist() == full.to_pylist()[:3] != full.to_pylist()


def test_a_grammar_with_no_constraints_can_be_read_back(tmp_path):
    pt.write_grammar(pt.learn(["a", "i"], "maxent"), tmp_path / "g.tsv")
    assert scores(["a i"], tmp_path / "g.tsv") == [0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 5}, "-k 1 to 4"),
        ({"k": "all=0"}, "-k 1 to 4"),
        ({"k": "all"}, "one for each tier"),
        ({"k": "vowels=3"}, "tiers are all"),
        ({"baseline": "none"}, "is for --constraints"),
        ({"search": "gain", "theta_max": 0.5}, "stops by itself"),
        ({"search": "gain", "constraints": ["t t"]}, "no search for --search"),
        ({"sigma": 0}, "--sigma"),
        ({"max_constraints": 0}, "1 or more"),
        ({"theta_max": 1}, "--max-constraints"),
        ({"filter_theta": 2}, "--filter-theta"),
        ({"constraints": ["t"], "k": 2}, "no search for -k"),
        ({"constraints": ["x"]}, "lacks"),
        ({"constraints": ["[+wings]"]}, "no feature"),
        ({"constraints": pa.table({"tier": ["vowels"], "factor": ["i"]})}, "no tier vowels"),
    ],
)
def test_mistakes(options, message):
    with pytest.raises(pt.PhonotoolsError, match=message):
        pt.learn(HARMONIC, "maxent", **options)


def test_bundles_are_shortened_when_the_classes_are_too_many(monkeypatch):
    monkeypatch.setattr(searching, "MOST_CLASSES", (40, 40, 40))
    monkeypatch.setattr(searching, "MAX_TERMS", (80, 80, 80))
    words = [f"{c} {v}" for c in "ptkbdmnslr" for v in "aeiou"] * 20
    grammar = pt.learn(words, "maxent")
    assert grammar.settings["max-features"] == "1"
    assert len(grammar.rows)
    assert not any("," in factor for factor in grammar.rows["factor"].to_pylist())
    with pytest.raises(pt.DataError, match="lower --max-features"):
        pt.learn(words, "maxent", max_features=3)
