"""The worked examples of the models print what the page shows."""

import shutil

import pytest
from helpers import EXAMPLES, shell
from helpers.pages import MANUAL, examples

PROMPTS = ("$ ", "> ")


def cells(text, number=float):
    return [number(each) if each.lstrip("-")[:1].isdigit() else each for each in text.split()]


def roughly(number):
    """A fit's last digits depend on the CPU."""
    return pytest.approx(float(number), rel=0.01)


def test_the_worked_examples(tmp_path):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    blocks = examples(MANUAL / "phonotools-models.7.rst")
    assert blocks
    for lines in map(str.splitlines, blocks):
        script = "\n".join(line[2:] for line in lines if line.startswith(PROMPTS))
        shown = "\n".join(line for line in lines if not line.startswith(PROMPTS))
        assert cells(shell(script, tmp_path).out) == cells(shown, roughly), script
