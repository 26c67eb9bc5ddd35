"""BUFIA's guarantees (Chandlee et al. 2019; Payne 2024), and string extension by precedence."""

from collections import Counter
from itertools import permutations, product

import pytest
from helpers import EXAMPLES, public
from helpers.feature_worlds import (
    SEGMENTS,
    all_words,
    classes_of,
    extension,
    language,
    parts_of,
    random_features,
    random_words,
    table_of,
)

import phonotools as pt

RELATIONS = ["successor", "precedence"]
POLARITIES = ["negative", "positive"]
SETTINGS = [
    {"k": k, "edges": edges, "relation": relation}
    for k, edges, relation in product([1, 2, 3, 4], [True, False], RELATIONS)
]


def patterns_of(grammar):
    return [extension(factor, grammar.features) for factor in grammar.rows["factor"].to_pylist()]


def subsumes(general, specific, relation):
    parts = parts_of(specific, len(general), relation)
    return any(all(map(frozenset.issuperset, general, part)) for part in parts)


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_both_polarities_define_the_language_of_attested(settings):
    # Without edges a word shorter than k has no k-factor to reject, but a shorter ban can fit it.
    long_enough = 0 if settings["edges"] else len(all_words(settings["k"] - 1))
    for seed in range(2):
        words, features = random_words(seed, 3 * settings["k"] ** 2), random_features(seed)
        wanted = language(pt.learn(words, "attested", **settings))
        for polarity in POLARITIES:
            options = settings | {"polarity": polarity, "prune": bool(seed), "max_features": 9}
            found = language(pt.learn(words, "bufia", features=features, **options))
            first = long_enough if polarity == "negative" else 0
            assert found[first:] == wanted[first:]


@pytest.mark.parametrize("edges", [False, True])
@pytest.mark.parametrize("polarity", POLARITIES)
def test_a_known_segment_that_never_occurs_is_rejected(polarity, edges):
    options = {"features": random_features(0), "polarity": polarity, "edges": edges}
    grammar = pt.learn(["a", "a b c"], "bufia", **options)
    assert pt.score(["a", "d"], grammar)["score:bufia"].to_pylist() == [1, 0]


@pytest.mark.parametrize("polarity", POLARITIES)
@pytest.mark.parametrize("settings", SETTINGS[4:12], ids=str)
def test_training_words_pass_and_no_pattern_subsumes_another(settings, polarity):
    for seed, max_features in enumerate([1, 2]):
        words, features = random_words(seed, 8), random_features(seed, distinct=False)
        options = settings | {"polarity": polarity, "max_features": max_features}
        pruned, whole = (
            pt.learn(words, "bufia", features=features, prune=prune, **options)
            for prune in (True, False)
        )
        assert set(pt.score(words, pruned)["score:bufia"].to_pylist()) == {1}
        assert language(pruned, 4) == language(whole, 4)
        assert set(patterns_of(pruned)) <= set(patterns_of(whole))
        for one, other in permutations(patterns_of(whole), 2):
            comparable = polarity == "negative" or len(one) == len(other)
            assert not (comparable and subsumes(one, other, settings["relation"]))


@pytest.mark.parametrize("relation", RELATIONS)
@pytest.mark.parametrize("max_features", [1, 2])
@pytest.mark.parametrize("seed", range(2))
def test_unpruned_grammar_is_all_the_most_general_gaps(seed, max_features, relation):
    words, features = random_words(seed, 12), random_features(seed)
    classes = classes_of(features, max_features) | {frozenset(SEGMENTS)}
    gaps = []
    for length in (1, 2, 3):
        seen = {part for word in words for part in parts_of(word.split(), length, relation)}
        gaps += [p for p in product(classes, repeat=length) if seen.isdisjoint(product(*p))]
    options = {"k": 3, "edges": False, "relation": relation, "max_features": max_features}
    found = patterns_of(pt.learn(words, "bufia", features=features, prune=False, **options))
    assert found and set(found) <= set(gaps)
    for gap in gaps:
        wider = [pattern for pattern in found if subsumes(pattern, gap, relation)]
        assert wider and (gap not in found or wider == [gap])


@pytest.mark.parametrize("polarity", POLARITIES)
def test_each_pruned_pattern_covers_something_new(polarity):
    words, features = random_words(3, 25), random_features(3)
    grammar = pt.learn(words, "bufia", features=features, k=3, edges=False, polarity=polarity)
    left = set(product(SEGMENTS, repeat=3))
    for pattern in patterns_of(grammar):
        covered = {f for f in left if set(parts_of(f, len(pattern))) & set(product(*pattern))}
        assert covered
        left -= covered


@pytest.mark.parametrize(
    ("polarity", "factors"),
    [
        ("negative", {"[+ant] [-ant]", "[-ant] [+ant]"}),
        ("positive", {"[+ant] [+ant]", "[-ant] [-ant]"}),
    ],
)
def test_samala_sibilant_harmony_of_paynes_section_7(polarity, factors):
    features = table_of({"ant": "++--", "voi": "-+-+"}, "szʃʒ")
    words = all_words(3, "sz") + all_words(3, "ʃʒ")
    options = {"relation": "precedence", "edges": False, "polarity": polarity}
    grammar = pt.learn(words, "bufia", features=features, **options)
    assert set(grammar.rows["factor"].to_pylist()) == factors
    assert pt.score(["s z z s", "s z z ʃ"], grammar)["score:bufia"].to_pylist() == [1, 0]


@pytest.mark.parametrize("k", [1, 2, 3])
def test_attested_subsequences_equal_brute_force(k):
    words = random_words(k, 10, 6)
    grammar = pt.learn(words, "attested", k=k, edges=False, relation="precedence")
    seen = Counter(p for word in words for p in set(parts_of(word.split(), k, "precedence")))
    rows = grammar.rows.to_pylist()
    assert {tuple(row["factor"].split()): row["observed"] for row in rows} == seen
    wanted = [seen.keys() >= set(parts_of(w.split(), k, "precedence")) for w in all_words()]
    assert language(grammar) == wanted


def test_with_edges_a_short_word_must_be_a_subsequence_of_one_seen():
    grammar = pt.learn(["a b c"], "attested", k=3, relation="precedence")
    assert pt.score(["a c", "c a"], grammar)["score:attested"].to_pylist() == [1, 0]


@pytest.mark.parametrize("polarity", ["negative", "positive"])
def test_built_in_charts_through_the_grammar_file(polarity, tmp_path):
    for words in (pt.read(EXAMPLES / "turkish.txt"), ["S T AA1 P", "T AE1 P S", "AH0 B AW1 T"]):
        pt.write_grammar(pt.learn(words, "bufia", polarity=polarity), tmp_path / "g.tsv")
        assert set(pt.score(words, tmp_path / "g.tsv")["score:g"].to_pylist()) == {1}


def test_quechua_roots_are_all_accepted():
    folder = public("pterodactylogan/bufia/data/quechua")
    roots, features = folder / "quechua.txt", folder / "quechua_features.txt"
    grammar = pt.learn(roots, "bufia", features=features, k=3, max_features=2)
    assert set(pt.score(roots, grammar)["score:bufia"].to_pylist()) == {1}
    assert pt.score(["a a", "p t a"], grammar)["score:bufia"].to_pylist() == [0, 0]


@pytest.mark.parametrize(
    "options", [{"max_features": 0}, {"polarity": "both"}, {"relation": "next"}, {"theta_max": 1}]
)
def test_bad_options(options):
    with pytest.raises(pt.UsageError):
        pt.learn(["p a"], "bufia", **options)


def test_too_large_a_search_is_refused():
    with pytest.raises(pt.DataError, match="lower -k"):
        pt.learn(EXAMPLES / "turkish.txt", "bufia", k=4, max_features=9)
