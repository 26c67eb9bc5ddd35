"""What every command promises, whatever it does."""

import os
import pty
import re
import subprocess
import sys

import pytest
from helpers import CHECKOUT, COMMANDS, EXAMPLES, shell

import phonotools as pt
from phonotools.learners.registry import MODELS

FILTERS = ["pt-read", "pt-syllabify", "pt-tier vowels", "pt-score g.tsv"]
READERS = [*FILTERS, "pt-learn", "pt-eval --gold rating --score guess", "pt-show"]
WORDS = "form\trating\tguess\np a\t1\t2\nt a k a\t3\t4\nk i\t2\t1\n"


@pytest.fixture(scope="module")
def turkish():
    return pt.learn(EXAMPLES / "turkish.txt")


@pytest.fixture(autouse=True)
def grammar(tmp_path, turkish):
    pt.write_grammar(turkish, tmp_path / "g.tsv")


def assert_one_line(result, command, text):
    assert re.fullmatch(f"{command.split()[0]}: .*{text}.*; .*\n", result.err), result.err
    assert not result.out


@pytest.mark.parametrize("name", COMMANDS)
def test_help_points_to_the_manual(sh, name):
    assert f"man pt-{name}" in sh(f"pt-{name} -h").out


def test_version_and_bad_usage(sh):
    assert sh("pt-gen --version").out == f"phonotools {pt.__version__}\n"
    assert_one_line(sh("pt-score --nonsense", status=2), "pt-score", "--nonsense")


def test_help_puts_the_most_useful_options_first(sh):
    headings = "Options:|Options of the other models:|Input:|Output:|Help:"
    found = re.findall(
        f"^(?:  )?({headings}|-k|--weight|--sigma|--sep|-o|-h)", sh("pt-learn -h").out, re.M
    )
    assert " ".join(found) == (
        "Options: -k --weight Options of the other models: --sigma Input: --sep Output: -o Help: -h"
    )


def test_help_loads_no_heavy_library(sh):
    imports = "; ".join(f"import phonotools.cli.{name}" for name in COMMANDS)
    loaded = sh(f"PYTHONPATH={CHECKOUT} python -c '{imports}; import sys; print(*sys.modules)'")
    assert "typer" in loaded.out.split()
    assert not {"numpy", "pyarrow", "scipy", "matplotlib"} & set(loaded.out.split())


@pytest.mark.parametrize("command", READERS)
def test_bad_input_is_one_line_and_leaves_the_output_file_alone(sh, tmp_path, command):
    (tmp_path / "out").write_text("before")
    assert_one_line(sh(command, "", status=1), command, "<stdin>: .*empty")
    assert_one_line(sh(f"{command} -o out", WORDS + "p a\n", status=1), command, "<stdin>:5: ")
    assert (tmp_path / "out").read_text() == "before"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["g.tsv", "out"]


@pytest.mark.parametrize("command", FILTERS)
def test_a_filter_only_adds_columns_in_either_format(sh, tmp_path, command):
    result = sh(f"{command} -q", WORDS)
    assert not result.err
    assert [line.split("\t")[:3] for line in result.out.splitlines()] == [
        line.split("\t") for line in WORDS.splitlines()
    ]
    (tmp_path / "words").write_text(WORDS)
    pt.write_table(pt.read(tmp_path / "words"), tmp_path / "in", "arrow")
    sh(f"cat in | {command} --to arrow > out")
    pt.write_table(pt.read(tmp_path / "out"), tmp_path / "out.tsv")
    assert (tmp_path / "out.tsv").read_text() == result.out


@pytest.mark.parametrize("to", ["tsv", "arrow"])
def test_a_late_failure_upstream_is_no_result_downstream(sh, to):
    words = "p a t a\n" * 300_000 + "p a ?\n"
    result = sh(f"set +o pipefail; pt-tier vowels --to {to} | pt-learn", words, status=1)
    assert not result.out
    assert "pt-tier: <stdin>:300001: " in result.err
    assert "pt-learn: <stdin>" in result.err


@pytest.mark.parametrize("command", FILTERS)
def test_a_closed_pipe_is_quiet(sh, command):
    result = sh(f"set +o pipefail; yes 'p a t a' | head -900000 | {command} -q | head -1")
    assert (result.out[:4], result.err) == ("form", "")


@pytest.mark.parametrize(
    ("script", "status", "text"),
    [
        ("pt-learn --theta-max 0", 2, "θ must be above 0"),
        ("pt-learn --theta-max 1.5", 2, "at most 1"),
        ("pt-learn --theta-max nan", 2, "at most 1"),
        ("pt-learn --model attested --theta-max 0.1", 2, "does not use --theta-max"),
        ("pt-learn absent.txt", 1, "absent.txt"),
        ("pt-score <(head -30 g.tsv)", 1, "cut short"),
        ("pt-score <(sed 1s/[0-9]/99/ g.tsv)", 1, "version 99"),
        ("pt-learn g.tsv", 1, "a grammar, not words"),
    ],
)
def test_mistakes_are_named(sh, script, status, text):
    assert_one_line(sh(script, WORDS, status), script, text)


def test_a_command_that_waits_on_a_terminal_says_so():
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"p a\n\x04")
    command = [sys.executable, CHECKOUT / "bin/pt-read"]
    result = subprocess.run(command, stdin=terminal, capture_output=True, text=True, timeout=20)
    os.close(keyboard), os.close(terminal)
    assert "reading from the terminal" in result.stderr
    assert result.stdout == "form\np a\n"


def test_the_same_input_gives_the_same_bytes(tmp_path):
    (tmp_path / "words").write_text(
        "\n".join((EXAMPLES / "turkish.txt").read_text().split("\n")[::8])
    )
    python = f"import phonotools as pt\nfor model in {list(MODELS)}:\n"
    python += "    pt.write_grammar(pt.learn('words', model), '-')"
    first, second = (
        shell(f"PYTHONHASHSEED={seed} PYTHONPATH={CHECKOUT} python", tmp_path, python)
        for seed in (1, 2)
    )
    assert first.out.count("##end") == len(MODELS)
    assert first.bytes == second.bytes
