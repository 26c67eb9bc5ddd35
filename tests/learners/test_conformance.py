"""What every registered model must do."""

import inspect
import math
from collections import Counter
from functools import cache

import pytest
from helpers import EXAMPLES

import phonotools as pt
from phonotools.learners import registry
from phonotools.learners.learning import Model

FORMS = pt.read(EXAMPLES / "turkish.txt")["form"].to_pylist()[::8]
WORDS = FORMS + 2 * FORMS[::3]
PROBES = FORMS + [" ".join(reversed(form.split())) for form in FORMS]

# The others learn from the syllables of whole words, which dots divide.
ON_TIERS = [m for m in registry.MODELS if "syllables" not in Model.of(m, {}).traits.columns]


@pytest.fixture(params=registry.MODELS)
def model(request):
    return request.param


@cache
def learnt(model):
    return pt.learn(WORDS, model)


def scores(grammar):
    return pt.score(PROBES, grammar).column(-1).to_pylist()


def test_its_declaration_is_whole_and_true(model):
    summary, options = registry.declaration(model)
    assert summary
    assert list(options) == list(defaults := Model.of(model, {}).defaults)
    for name, option in options.items():
        uses = registry.all_options()[name]
        assert option.default in (defaults[name], None)
        assert any(each.help for each in uses.values()), f"describe {name} under Options:"
        assert {each.is_switch for each in uses.values()} == {option.is_switch}
        assert name in inspect.signature(pt.learn).parameters


def test_its_grammar_is_self_sufficient(model):
    grammar = learnt(model)
    assert (grammar.model, grammar.training["words"]) == (model, str(len(WORDS)))
    assert len(grammar.rows) and grammar.tiers
    assert set(" ".join(WORDS).split()) <= set(grammar.inventory)


def test_it_scores_and_prefers_its_words_to_their_reversals(model):
    found = scores(learnt(model))
    assert all(map(math.isfinite, found))
    assert sum(found[: len(FORMS)]) >= sum(found[len(FORMS) :])
    assert pt.score(PROBES, learnt(model), explain=True)[f"score:{model}"].to_pylist() == found


@pytest.mark.parametrize("to", ["tsv", "arrow"])
def test_its_grammar_survives_its_file(model, to, tmp_path):
    pt.write_grammar(learnt(model), tmp_path / "g", to)
    again = pt.read_grammar(tmp_path / "g")
    assert again.settings | again.training == learnt(model).settings | learnt(model).training
    assert again.tiers == learnt(model).tiers
    assert scores(again) == scores(learnt(model))


def test_counts_are_repeats(model):
    counts = Counter(WORDS)
    counted = {"form": [*counts, "t t t t"], "count": [*counts.values(), 0]}
    assert pt.learn(counted, model, weight="token").rows.equals(learnt(model).rows)


@pytest.mark.parametrize("model", ON_TIERS)
def test_stress_marks_and_dots_hide_nothing(model):
    marked = ["ˈ " + word.replace(" ", " . ", 1) for word in WORDS]
    grammar = pt.learn(marked, model)
    assert grammar.rows.equals(learnt(model).rows)
    assert pt.score(marked, grammar).column(-1) == pt.score(WORDS, grammar).column(-1)


@pytest.mark.parametrize("model", ON_TIERS)
@pytest.mark.parametrize("spec", ["stress", "cv", "vowels/back,round"])
def test_on_a_tier_that_rewrites_it_scores_raw_words(model, spec, tmp_path):
    marked = ["ˈ " + word for word in WORDS]
    pt.write_grammar(pt.learn(pt.tier(marked, spec), model), tmp_path / "g")
    one, alike = pt.score(["ˈ k a t a", "ˈ t a k a"], tmp_path / "g").column(-1).to_pylist()
    assert one == alike and pt.read_grammar(tmp_path / "g").tiers[0].rewrites


def test_it_says_what_it_rejects_and_which_e_it_shows(model):
    grammar = learnt(model)
    if grammar.is_categorical:
        share = pt.score(WORDS, grammar).column(-1).to_pylist().count(0) / len(WORDS)
        assert float(grammar.training["rejected"]) == pytest.approx(share, abs=1e-4)
    if "expected" in grammar.rows.column_names:
        assert grammar.settings["expected"], "say which E it is"


def test_an_option_that_it_lacks_is_refused_before_any_input_is_read(model):
    with pytest.raises(pt.UsageError, match="does not use --colour"):
        pt.learn("no such file", model, colour="red")
