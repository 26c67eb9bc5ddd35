"""phonotools-extending(7), followed to the letter, and the user's own function as a model."""

import re
import shutil
from collections import Counter

import pytest
from docutils import nodes
from helpers import CHECKOUT, shell
from helpers.pages import MANUAL, examples, section

import phonotools as pt

PAGE = MANUAL / "phonotools-extending.7.rst"
WORDS = ["k a t", "t a k a", "k a t"]


def scores(words, grammar):
    return pt.score(words, grammar).column(-1).to_pylist()


def test_the_map_of_the_source_is_true():
    package = CHECKOUT / "phonotools"
    rooms = {each.name for each in package.iterdir() if each.name[0] not in "_."} - {"py.typed"}
    terms = section(PAGE, "The source").findall(nodes.term)
    assert {term.astext() for term in terms} == rooms
    for path in re.findall(r"``([\w/]+(?:\.py|/))``", PAGE.read_text("utf-8")):
        folders = (CHECKOUT, package, *package.iterdir())
        assert "common" in path or any((each / path).exists() for each in folders), path


def test_the_model_in_a_notebook():
    (code,) = examples(PAGE, "A model in a notebook")
    assert "assert" in code
    exec(code, {})


def test_a_new_model_is_one_file_and_one_line(tmp_path):
    module, line, commands = examples(PAGE, "A new model")
    for folder in ("phonotools", "bin"):
        shutil.copytree(CHECKOUT / folder, tmp_path / folder)
    (tmp_path / "phonotools/learners/common.py").write_text(module, "utf-8")
    registry = tmp_path / "phonotools/learners/registry.py"
    source = registry.read_text("utf-8")
    registry.write_text(
        source.replace("MODELS = [\n", "MODELS = [\n" + "    " + line.lstrip()), "utf-8"
    )
    in_python = "python -c 'import phonotools; help(phonotools.learn)' | grep least:"
    shown = shell(f"export PATH=$PWD/bin:$PATH PYTHONPATH=$PWD\n{commands}{in_python}", tmp_path)
    assert "least: How often a licit pair must occur. [common: 3]" in shown.out


def test_a_function_gets_each_tier_as_counted_tuples_and_its_options():
    calls = []

    def own(words, least=1, *, most=9):
        calls.append((words, least, most))
        return {}

    grammar = pt.learn(pt.tier(pt.tier(WORDS, "vowels"), "all"), own, least=2)
    assert calls == [
        (Counter({("a",): 2, ("a", "a"): 1}), 2, 9),
        (Counter({("k", "a", "t"): 2, ("t", "a", "k", "a"): 1}), 2, 9),
    ]
    assert len(list(calls[0][0].elements())) == 3
    assert (grammar.model, grammar.settings["least"], scores(["t k"], grammar)) == ("own", "2", [1])


@pytest.mark.parametrize(
    ("factors", "wanted"),
    [
        ({("⋊", "a"): "illicit", "[-syll] [-syll]": "marginal"}, [1, 0, 0.5]),
        ({("k", "a"): "licit", ("a", "t"): "marginal"}, [1, 0.5, 0]),
        ({"{k a} t": "illicit"}, [1, 0, 0]),
        ({("a",): 1, ("t", "⋉"): 2.5}, [-1, -3.5, -2.5]),
    ],
)
def test_what_a_function_returns_is_read_as_a_grammar(factors, wanted, tmp_path):
    pt.write_grammar(pt.learn(WORDS, lambda words: factors), tmp_path / "g.tsv")
    assert scores(["k a", "a t", "k t"], tmp_path / "g.tsv") == wanted


def test_a_segment_in_a_tuple_means_itself():
    grammar = pt.learn(["[] a", "a ⋉ a"], lambda words: {("[]",): 1, ("⋉",): 2})
    assert scores(["a", "[]", "⋉"], grammar) == [0, -1, -2]


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (lambda words: {("k", "a")}, {}, "must return a dict"),
        (lambda words: {"k a": "bad"}, {}, "a status"),
        (lambda words: {"k a": True}, {}, "a status"),
        (lambda words: {"k a": 1, "a t": "licit"}, {}, "a status"),
        (lambda words: {"k a": float("inf")}, {}, "finite"),
        (lambda words: {"ka": 1}, {}, "ka"),
        (lambda lexicon: {}, {}, "must return a Grammar"),
        (lambda words: {}, {"k": 2}, "does not use -k"),
        (lambda words, least: {}, {}, "needs --least"),
    ],
)
def test_a_function_that_is_wrong_is_told_so(function, options, message):
    with pytest.raises(pt.PhonotoolsError, match=message):
        pt.learn(WORDS, function, **options)
