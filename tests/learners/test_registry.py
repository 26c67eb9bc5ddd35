"""From a model's source to its options."""

import pytest

import phonotools as pt
from phonotools.learners.declaration import Option, read_declaration
from phonotools.learners.registry import option_help

SOURCE = '''
import not_installed

RATE = 0.5
Side = Literal["left", "right"]

def learn(lexicon, *, k: int | str | None = None, rate: float = RATE, side: Side = "left",
          steps: Sequence[float] | None = None, fast=False, worked_out: float = RATE / 2):
    """One line,
    in two.

    Note: this is no option.

    Options:
        rate (ρ): How fast: a number
            or so.
        side: Which end.
        steps: Over [+high] vowels. [1,2]
    """
'''
SUMMARY, OPTIONS = read_declaration(SOURCE)


def test_a_declaration_is_read_without_running_it():
    assert SUMMARY == "One line, in two."
    assert [(each.default, each.metavar, each.help) for each in OPTIONS.values()] == [
        (None, "N", ""),
        (0.5, "ρ", "How fast: a number or so."),
        ("left", "left|right", "Which end."),
        (None, "X,X,…", "Over [+high] vowels."),
        (False, "TEXT", ""),
        (None, "X", ""),
    ]
    assert [name for name, each in OPTIONS.items() if each.is_switch] == ["fast"]
    assert [each.shown_default for each in OPTIONS.values()] == [
        "",
        "0.5",
        "left",
        "1,2",
        "off",
        "",
    ]


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [("k", "3", 3), ("k", "all=3", "all=3"), ("rate", "1e-2", 0.01), ("steps", "1, 2", [1, 2])],
)
def test_text_is_read_by_type(name, text, value):
    assert OPTIONS[name].value(text) == value


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": "2.5"}, "-k takes a whole number"),
        ({"k": 2.5}, "-k takes a whole number"),
        ({"edges": "no"}, "edges takes True or False"),
        ({"search": "gain"}, "drop it, or give --model maxent"),
        ({"k": "0"}, "-k must be from 1"),
        ({"schedule": "a,b"}, "--schedule takes numbers"),
        ({"expect": "evenly"}, "choose from uniform, initial"),
    ],
)
def test_a_wrong_value_is_refused(options, message):
    with pytest.raises(pt.UsageError, match=message):
        pt.learn(["a b"], "filter", **options)


def test_help_gives_each_meaning_and_each_default():
    uses = {
        "a": Option("k", 2),
        "b": Option("k", 3, help="Length."),
        "c": Option("k", None, help="How deep."),
        "d": Option("k", 2),
    }
    assert option_help(uses) == "Length. [a, d: 2; b: 3] How deep. [c]"


def test_help_loads_no_model_and_no_heavy_library(sh):
    result = sh("PYTHONPROFILEIMPORTTIME=1 pt-learn --help")
    assert "loglinear: 3" in " ".join(result.out.split()) and "registry" in result.err
    assert not any(name in result.err for name in ("numpy", "pyarrow", "scipy", "ngram"))


@pytest.mark.parametrize(
    ("options", "model"),
    [
        ({}, "ngram"),
        ({"k": 2, "edges": True}, "ngram"),
        ({"theta_max": 0.5}, "filter"),
        ({"schedule": [0.5]}, "filter"),
        ({"ban_weight": 3}, "filter"),
        ({"expect": "uniform"}, "filter"),
        ({"classes": True}, "filter"),
    ],
)
def test_an_option_of_dais_selects_his_learner(options, model, monkeypatch):
    monkeypatch.setattr("phonotools.learners.registry.DEFAULT", "ngram")
    assert pt.learn(["k a t", "t a k"], **options).model == model
    assert {each.model for each in pt.sweep(["k a t"], theta_max=0.01).values()} == {"filter"}
