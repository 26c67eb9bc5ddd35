"""Python has all that the commands have."""

import inspect
import pickle
from importlib import import_module

import pyarrow as pa
import pytest
import typer
from helpers import COMMANDS

import phonotools as pt

# A command's functions, where they are not the one of its own name.
FUNCTIONS = {
    "eval": ["evaluate"],
    "gen": ["generate"],
    "learn": ["learn", "stability", "sweep"],
    "show": ["show", "restate"],
    "tier": ["tier", "rank_tiers"],
}
KEYWORDS = {"from": "format", "map": "rename", "stability": "resamples", "as": "form"}
KEYWORDS |= {"no_zscore": "zscore", "class": "classes"}
# These say where the data come from or go to, how they are laid out, or which function to call.
SHELL_ONLY = {"input", "output", "to", "quiet", "version", "install_completion", "show_completion"}
SHELL_ONLY |= {"font", "wide", "rank", "sweep"}
PYTHON_ONLY = {"name"}  # of a sweep, which the command takes from its folder
ARGUMENTS = {"words", "data", "grammar", "grammars", "spec"}


def options_of(name):
    command = typer.main.get_command(import_module(f"phonotools.cli.{name}").main.app)
    flags = {max(each.opts, key=len): each for each in command.params if each.opts[0][0] == "-"}
    keywords = {flag.lstrip("-").replace("-", "_"): each for flag, each in flags.items()}
    return {KEYWORDS.get(key, key): each for key, each in keywords.items() if key not in SHELL_ONLY}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_and_its_functions_have_the_same_options(name):
    options, parameters = options_of(name), {}
    for function in reversed(FUNCTIONS.get(name, [name])):
        parameters |= inspect.signature(getattr(pt, function)).parameters
    assert set(options) - set(parameters) == set()
    assert set(parameters) - set(options) - ARGUMENTS - PYTHON_ONLY == set()
    for key, option in options.items():
        # None leaves the default to the function.
        if option.default is not None and key != "zscore":
            assert option.default == parameters[key].default, key


READING = {"sep": "|", "header": False, "encoding": "cp1252", "segmented": True}


def test_the_options_of_reading_reach_the_file(tmp_path):
    path = tmp_path / "words"
    path.write_bytes("word|1|1\nélan|3|2\nform|2|3\n".encode("cp1252"))
    forms = ["word", "élan", "form"]
    grammar = pt.learn(path, "attested", **READING)
    assert list(grammar.inventory) == sorted(forms)
    assert pt.read(path, **READING)["form"].to_pylist() == forms
    assert pt.tier(words=path, spec="all", **READING)["tier:all"].to_pylist() == forms
    assert pt.score(path, grammar, **READING)[-1].to_pylist() == [1, 1, 1]
    assert pt.evaluate(path, 2, score=3, **READING)["n"][0].as_py() == 3
    assert "élan" in str(pt.show(path, "rows", **READING))
    free = pa.table({"factor": ["élan élan"], "status": ["illicit"]})
    nonce = pt.generate(free, length=1, segments="élan a", exclude=path, **READING)
    assert nonce["form"].to_pylist() == ["a"]


def test_only_segmented_applies_to_words_in_memory():
    assert len(pt.tier(["alpha", "beta"], "all", segmented=True)) == 2
    with pytest.raises(pt.UsageError, match="how to read a file"):
        pt.tier(["p a"], "all", sep=",")


def test_functions_can_be_sent_to_other_processes():
    assert pickle.loads(pickle.dumps(pt.learn)) is pt.learn


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pt.read(["k a"], map={"a": "e"}), "^read.. has no option map; write rename="),
        (lambda: pt.match({}, "a", "b", n=1), "write number="),
        (lambda: pt.tier(["k a"]), "^tier..: missing .* 'spec'"),
        (lambda: pt.tier("vowels", ["k a"]), r"call tier\(words, spec"),
        (lambda: pt.score(pt.learn(["k a"], "attested"), ["k a"]), r"call score\(words, grammars"),
    ],
)
def test_a_wrong_call_is_told_in_the_users_terms(call, message):
    with pytest.raises(TypeError, match=message):
        call()
