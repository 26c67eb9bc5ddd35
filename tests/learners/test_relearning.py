from collections import Counter
from itertools import product

import numpy as np
import pyarrow as pa
import pytest
from helpers import EXAMPLES

import phonotools as pt
from phonotools.learners.declaration import Traits
from phonotools.learners.learning import Model
from phonotools.learners.relearning import resampled
from phonotools.learners.shared.plain import plain_words
from phonotools.learners.sweep_folder import SweepFolder

TURKISH = pt.tier(EXAMPLES / "turkish.txt", "vowels")


def stabilities(grammar):
    return {row["factor"]: row["stability"] for row in grammar.rows.to_pylist()}


@pytest.mark.parametrize(
    ("model", "options", "thetas"),
    [
        ("filter", {}, "0.001 0.01 0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9 1"),
        ("filter", {"theta_max": 0.15, "edges": True}, "0.001 0.01 0.1 0.15"),
        ("filter", {"schedule": [1e-5, 0.5]}, "0.00001 0.5"),
        ("maxent", {"theta_max": 0.1}, "0.001 0.01 0.1"),
    ],
)
def test_each_grammar_is_that_of_a_separate_run(tmp_path, model, options, thetas):
    grammars = pt.sweep(TURKISH, model, **options)
    assert list(grammars) == [f"{model}-theta-{theta}" for theta in thetas.split()]
    for theta, grammar in zip(thetas.split(), grammars.values(), strict=True):
        alone = pt.learn(TURKISH, model, **options | {"theta_max": float(theta)})
        pt.write_grammar(grammar, tmp_path / "swept")
        pt.write_grammar(alone, tmp_path / "alone")
        assert (tmp_path / "swept").read_bytes() == (tmp_path / "alone").read_bytes()


def test_maxent_is_swept_only_as_far_as_it_can_go():
    assert list(pt.sweep(["a i", "i a"], "maxent"))[-1] == "maxent-theta-0.9"
    assert list(pt.sweep(["a i", "i a"], "maxent", max_constraints=1))[-1] == "maxent-theta-1"


def test_a_sweep_replaces_the_one_before_and_gives_a_model_per_theta(sh, tmp_path):
    SweepFolder(tmp_path / "v").write(pt.sweep(TURKISH, name="v"))
    (tmp_path / "v/curve.png").write_text("kept")
    pt.write_table(TURKISH, tmp_path / "words.tsv")
    sh("pt-learn --sweep v --schedule 0.1,0.25 < words.tsv")
    scored = pt.score(["k a"], sorted((tmp_path / "v").glob("*.tsv")))
    assert scored.column_names == ["form", "score:v-theta-0.1", "score:v-theta-0.25"]
    assert len(list((tmp_path / "v").iterdir())) == 3


def test_a_folder_with_other_tables_is_left_alone(tmp_path):
    (tmp_path / "words.tsv").write_text("form\n")
    with pytest.raises(pt.DataError, match=r"words\.tsv, which could pass"):
        SweepFolder(tmp_path)
    with pytest.raises(pt.DataError, match="not a folder"):
        SweepFolder(tmp_path / "words.tsv")


def test_stability_is_the_bootstrap_probability_of_a_row():
    words = ["a a", "a b", "b b a", "b b"]
    options = {"theta_max": 0.7}
    grammar = pt.stability(words, resamples=300, **options)
    own = {(row["factor"], row["status"]) for row in grammar.rows.to_pylist()}
    exact = Counter()
    for drawn, ways in Counter(tuple(sorted(each)) for each in product(words, repeat=4)).items():
        status = {factor: "illicit" for factor, _ in own}
        if {"a", "b"} <= set("".join(drawn)):
            rows = pt.learn(list(drawn), **options).rows.to_pylist()
            status = {row["factor"]: row["status"] for row in rows}
        else:
            status[drawn[0]] = "licit"
        exact.update({factor: ways / 256 for factor, _ in own & set(status.items())})
    assert 0.1 < min(exact.values()) < 0.9
    assert stabilities(grammar) == pytest.approx(dict(exact), abs=0.09)


def test_stability_changes_nothing_else_and_follows_the_seed():
    first, again, other = (
        pt.stability(TURKISH, theta_max=0.5, resamples=8, seed=seed) for seed in (1, 1, 2)
    )
    assert stabilities(first) == stabilities(again) != stabilities(other)
    assert first.rows.drop_columns("stability") == pt.learn(TURKISH, theta_max=0.5).rows


def test_tiers_that_are_fitted_together_are_drawn_together():
    words = pt.tier(pt.tier(EXAMPLES / "turkish.txt", "vowels"), "all")
    lexicon = Model.of("maxent", {}).read(words)
    drawn = resampled(lexicon, np.random.default_rng(0))
    (vowels, on_vowels), (_, whole) = drawn.tiers.items()
    assert plain_words(whole) == plain_words(drawn.columns["form"])
    assert plain_words(on_vowels) == plain_words(vowels.project(whole))
    assert whole.counts.sum() == len(words) > 1.3 * len(whole)


def test_a_function_of_ones_own_can_be_swept_and_resampled():
    def rare(words, theta_max=0.1):
        return {word: "illicit" for word in words if words[word] < theta_max * words.total()}

    grammars = pt.sweep(["a", "a", "a", "b"], rare, theta_max=0.3, resamples=1)
    assert [len(each.rows) for each in grammars.values()] == [0, 0, 0, 0, 1]
    grammar = pt.stability(["a", "a", "a", "b"], rare, theta_max=0.3, resamples=150)
    assert "stability" in grammars["rare-theta-0.3"].rows.column_names
    assert stabilities(grammar)["b"] == pytest.approx(27 / 64, abs=0.1)


def test_a_weight_of_0_does_not_bear_a_row_out():
    grammar = pt.stability(["a b"], lambda words: {"a": 1, "b": 0}, resamples=2)
    assert stabilities(grammar) == {"a": 1, "b": 0}


def test_a_file_that_an_option_names_is_read_once():
    reads = []

    @Traits(readers={"bans": lambda name: reads.append(name) or {"a": "illicit"}})
    def listed(words, bans):
        return bans

    assert stabilities(pt.stability(["a b"], listed, bans="pipe", resamples=3)) == {"a": 1}
    assert reads == ["pipe"]


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (lambda: pt.sweep(TURKISH, "attested"), "no θ to sweep"),
        (lambda: pt.sweep(TURKISH, seed=1), "--seed is for --stability"),
        (lambda: pt.stability("no such file", weight="log"), "takes --weight type or token"),
        (lambda: pt.stability(TURKISH, "ngram"), "chooses no bans"),
        (lambda: pt.stability(TURKISH, "filter", resamples=0), "must be from 1"),
        (
            lambda: pt.stability(pa.table({"form": ["a b"], "count": [0.5]}), "filter"),
            "whole numbers",
        ),
    ],
)
def test_refusals(run, message):
    with pytest.raises(ValueError, match=message):
        run()
