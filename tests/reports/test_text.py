"""Tables for people keep the users' text."""

import shutil
import subprocess

import pyarrow as pa
import pytest
from wcwidth import wcswidth

from phonotools.reports.text.tables import format_table

AWKWARD = ["[+son] a", "* b", "_ & % \\ | $ < > # { } ~ ^", "\" ' ` -- ?`", "01"]


@pytest.mark.parametrize("style", ["text", "markdown", "latex"])
def test_text_is_not_read_as_numbers(style):
    text = format_table(pa.table({"subject": ["01", "1e5", "2.50"]}), style)
    assert {"01", "1e5", "2.50"} <= set(text.split())


def test_numbers_are_rounded_but_not_to_nothing():
    table = pa.table({"p": [0.83449, 2e-13, None, -0.0], "n": [1, 20, None, 3]})
    rows = [line.split() for line in format_table(table).splitlines()[2:]]
    assert rows == [["0.834", "1"], ["2.0e-13", "20"], ["NA", "NA"], ["0.000", "3"]]


def test_combining_marks_take_no_room():
    table = pa.table({"form": ["t͡ʃ ɛ̃ n̩", "p a"], "n": [1, 2]})
    assert len({wcswidth(line) for line in format_table(table).splitlines()}) == 1


def test_markdown_escapes_its_markup():
    table = pa.table({"a|b": ["| \\ <b> *a* _a_ $ &lt; [x] theta_max"]})
    header, _, row = format_table(table, "markdown").splitlines()
    assert r"a\|b" in header
    assert row == r"| \| \\ \<b\> \*a\* \_a\_ \$ \&lt; \[x\] theta_max |"


@pytest.mark.parametrize("style", ["text", "markdown", "latex"])
def test_a_table_without_rows_keeps_its_header(style):
    assert "form" in format_table(pa.table({"form": pa.array([], pa.string())}), style)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles_without_packages(tmp_path):
    body = format_table(pa.table({"a_b": AWKWARD}), "latex")
    source = tmp_path / "table.tex"
    source.write_text(rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", source.name]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert done.returncode == 0, done.stdout
