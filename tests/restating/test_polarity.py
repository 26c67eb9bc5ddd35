"""Grammars between positive and negative: each word must keep its status."""

import random
from dataclasses import replace
from itertools import product

import pyarrow as pa
import pytest

import phonotools as pt
from phonotools.restating.linear import to_linear
from phonotools.restating.polarity import to_negative, to_positive

WORDS = [" ".join(each) for size in range(1, 6) for each in product("ait", repeat=size)]


def written(statuses):
    return pt.read_grammar(pa.table({"factor": list(statuses), "status": list(statuses.values())}))


def statuses(grammar):
    return {row["factor"]: row["status"] for row in grammar.rows.to_pylist()}


def assert_conversions_agree(grammar, path):
    expected = pt.score(WORDS, {"g": grammar})["score:g"]
    for convert in (to_negative, to_positive, to_negative, to_positive):
        pt.write_grammar(convert(grammar), path)
        grammar = pt.read_grammar(path)
        assert pt.score(WORDS, {"g": grammar})["score:g"] == expected


def test_paynes_toy():
    allowed, banned = {"C V": "licit", "V C": "licit"}, {"C C": "illicit", "V V": "illicit"}
    assert statuses(to_negative(written(allowed))) == banned
    assert statuses(to_positive(written(banned))) == allowed


@pytest.mark.parametrize("relation", ["successor", "precedence"])
@pytest.mark.parametrize("seed", range(15))
def test_bans_of_mixed_lengths(seed, relation, tmp_path):
    choose = random.Random(seed)
    rows = {"a i t": "illicit"}
    for _ in range(3):
        body = choose.choices(["a", "i", "t", "[-syllabic]"], k=choose.randint(1, 2))
        factor = ["⋊"] * (choose.random() < 0.2) + body + ["⋉"] * (choose.random() < 0.2)
        rows[" ".join(factor)] = choose.choice(["illicit", "marginal"])
    grammar = written(rows)
    grammar = replace(grammar, settings=grammar.settings | {"relation": relation})
    assert_conversions_agree(grammar, tmp_path / "g.tsv")


@pytest.mark.parametrize("edges", [False, True])
@pytest.mark.parametrize(("model", "k"), [("attested", 2), ("attested", 4), ("filter", 3)])
def test_learnt_grammars_on_two_tiers(model, k, edges, tmp_path):
    words = pt.tier(pt.tier(random.Random(k).sample(WORDS, 25), "vowels"), "all")
    assert_conversions_agree(pt.learn(words, model, k=k, edges=edges), tmp_path / "g.tsv")


def test_a_syllable_grammar_converts_through_its_linear_one(tmp_path):
    assert_conversions_agree(pt.learn(["t a", "t i t", "a t t a"], "swg"), tmp_path / "g.tsv")


def test_what_has_no_equivalent_is_refused():
    with pytest.raises(pt.DataError, match="no syllables"):
        to_linear(written({"a a": "illicit"}))
    with pytest.raises(pt.DataError, match="neither allows nor bans"):
        to_positive(pt.learn(WORDS, "ngram"))
    even = pt.learn(pt.syllabify(["a a"], diphthongs="a a"), "swg")  # no window can count to two
    with pytest.raises(pt.DataError, match="no linear grammar"):
        to_linear(even)


def test_each_tier_keeps_its_own_length(tmp_path):
    rows = [("all", "a a", "illicit"), ("all", "i ⋉", "marginal"), ("coda", "t t", "marginal")]
    rows += [("onset", "⋊ t t", "illicit"), ("vowels", "i", "marginal")]
    grammar = pt.read_grammar(pa.table(list(zip(*rows, strict=True)), ["tier", "factor", "status"]))
    assert to_positive(grammar).settings["k"] == "all=2,coda=2,onset=3,vowels=1"
    assert_conversions_agree(grammar, tmp_path / "g.tsv")


def test_a_row_that_sees_a_mark_is_not_restated_as_blind_to_it():
    with pytest.raises(pt.DataError, match="names the mark"):
        to_positive(written({"t .": "illicit", "t a": "illicit"}))
