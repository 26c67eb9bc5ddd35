"""A grammar restated over features judges every word as before."""

import random
from itertools import product

import pytest
from helpers import EXAMPLES
from helpers.feature_worlds import SEGMENTS, language, random_features, random_words

import phonotools as pt
from phonotools.grammars.file import read_grammar, write_grammar
from phonotools.restating.features import to_features

LEARNERS = [
    ("filter", {"theta_max": 0.4}),
    ("attested", {}),
    ("attested", {"relation": "precedence"}),
]


def factors(grammar):
    return grammar.rows["factor"].to_pylist()


@pytest.mark.parametrize(("model", "options"), LEARNERS, ids=str)
@pytest.mark.parametrize("edges", [False, True])
@pytest.mark.parametrize("k", [1, 2, 3, 4])
def test_learnt_grammars_keep_their_language(k, edges, model, options):
    for seed in range(2):
        grammar = pt.learn(random_words(seed, 4 * k**2), model, k=k, edges=edges, **options)
        restated = to_features(grammar, random_features(seed, distinct=seed > 0))
        assert language(restated) == language(grammar)


@pytest.mark.parametrize("relation", ["successor", "precedence"])
@pytest.mark.parametrize("seed", range(12))
def test_hand_written_grammars_keep_all_three_statuses(tmp_path, seed, relation):
    chance, features = random.Random(seed), random_features(seed)
    inner = [*SEGMENTS, "[+h]", "[^+i]"]
    lines = [f"##relation\t{relation}", "factor\tstatus"]
    for _ in range(6):
        middle = chance.choices(inner, k=chance.randint(0, 2))
        parts = [chance.choice([*inner, "⋊"]), *middle, chance.choice([*inner, "⋉"])]
        lines.append(f"{' '.join(parts)}\t{chance.choice(['illicit', 'marginal'])}")
    (path := tmp_path / "g.tsv").write_text("\n".join(lines), encoding="utf-8")
    restated = to_features(read_grammar(path), features)
    assert language(restated) == language(path, features=features)


def test_harmony_is_two_constraints_besides_the_empty_word():
    words = [" ".join(word) for vowels in ("ie", "uo") for word in product(vowels, repeat=2)]
    restated = to_features(pt.learn(words, "attested"))
    assert (len(restated.rows), restated.rows["fits"].to_pylist()) == (3, [4, 4, 1])
    assert factors(restated)[2] == "⋊ ⋉"


def test_a_gap_of_two_is_not_restated_as_many_of_three():
    words = ["p a", "a p a", "p a p", "a p", "p a p a", "a"]
    assert {"a a", "p p"} < set(factors(to_features(pt.learn(words, "attested", k=3))))


def test_tiers_survive_the_file(tmp_path):
    words = pt.tier(pt.tier(EXAMPLES / "turkish.txt", "vowels"), "sibilants")
    grammar = pt.learn(words, theta_max=0.3)
    write_grammar(to_features(grammar), tmp_path / "restated.tsv")
    scores = pt.score(words, [grammar, tmp_path / "restated.tsv"])
    assert scores["score:restated"].equals(scores["score:filter"])
    assert set(scores["score:filter"].to_pylist()) == {0, 1}


def test_a_grammar_that_bans_nothing(tmp_path):
    grammar = pt.learn(["a a i i a"], "attested", edges=False)
    write_grammar(to_features(grammar), tmp_path / "empty.tsv")
    assert set(language(tmp_path / "empty.tsv", 3, "ai")) == {1}


def test_refusals():
    with pytest.raises(pt.DataError, match="weighted grammar cannot"):
        to_features(read_grammar({"factor": ["p a"], "weight": [1]}))
    with pytest.raises(pt.DataError, match="lacks"):
        to_features(pt.learn(["a b", "b x"]), random_features(0))


def test_the_table_that_a_grammar_was_learnt_with_is_the_default(tmp_path):
    (tmp_path / "f.tsv").write_text("\tbright\ni\t+\ne\t+\nu\t-\no\t-\n")
    words = [f"{a} {b}" for group in ("ie", "uo") for a in group for b in group]
    write_grammar(pt.learn(words, "filter", features=tmp_path / "f.tsv"), tmp_path / "g.tsv")
    factors = to_features(read_grammar(tmp_path / "g.tsv")).rows["factor"].to_pylist()
    assert sorted(factors) == ["[+bright] [-bright]", "[-bright] [+bright]"]


def test_a_constraint_has_the_summed_counts_of_the_rows_that_it_replaces():
    rows = {"factor": ["i u", "e u", "u i", "u u"], "status": [*["illicit"] * 2, *["licit"] * 2]}
    grammar = read_grammar(rows | {"observed": [1, 2, 40, 50], "expected": [10, 20, 30, 30]})
    [row] = to_features(grammar).rows.to_pylist()
    assert row["factor"].endswith("] u")
    assert [row[name] for name in ("fits", "observed", "expected", "ratio")] == [2, 3, 30, 0.1]
