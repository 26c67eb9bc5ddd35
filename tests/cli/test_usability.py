"""Completion, output names, and the slips that a new user makes."""

import pyarrow as pa
import pytest

from phonotools.learners.registry import MODELS

WORDS = "printf 'p a t a\\nt i k i\\n' > w.txt; "
SCORED = "printf 'r\\tscore:g\\n1\\t1\\n2\\t3\\n3\\t2\\n' > s.tsv; "


def completions(sh, line):
    name, words = line.split()[0], line.split(" ")
    variable = f"_{name.upper().replace('-', '_')}_COMPLETE"
    script = f"COMP_WORDS='{line}' COMP_CWORD={len(words) - 1} {variable}=complete_bash {name}"
    return sh(script).out.split()


def test_every_model_completes(sh):
    assert sorted(completions(sh, "pt-learn --model ")) == sorted(MODELS)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("pt-learn --the", ["--theta-max"]),
        ("pt-tier vo", ["vowels"]),
        ("pt-score g.tsv --keep i", ["illicit"]),
        ("pt-learn wor", []),  # so that bash offers files
    ],
)
def test_completion(sh, line, expected):
    assert completions(sh, line) == expected


def test_the_ending_of_the_output_chooses_its_format(sh, tmp_path):
    sh(WORDS + "pt-read w.txt -o w.arrow")
    assert pa.ipc.open_file(tmp_path / "w.arrow").read_all().num_rows == 2
    assert "tabular" in sh(SCORED + "pt-eval --gold r s.tsv -o e.tex; cat e.tex").out


def test_a_table_is_not_written_under_the_name_of_a_picture(sh, tmp_path):
    assert "pt-show -o g.pdf" in sh(WORDS + "pt-learn w.txt -o g.pdf", status=2).err
    assert not (tmp_path / "g.pdf").exists()


@pytest.mark.parametrize(
    "script",
    [
        "pt-learn w.txt -o w.txt",
        "ln -s w.txt link; pt-show -o link < w.txt",
        "pt-syllabify --long w.txt -o ./w.txt",
        "pt-read --clean --left-out w.txt -o w.txt",
        "pt-score g=w.txt -o w.txt",
        "pt-tier vowels --features w.txt -o w.txt",
    ],
)
def test_an_input_is_not_replaced_by_another_kind_of_thing(sh, tmp_path, script):
    assert "would be lost" in sh(WORDS + script, status=2).err
    assert (tmp_path / "w.txt").read_text() == "p a t a\nt i k i\n"


def test_a_filter_may_replace_its_words(sh):
    assert sh(WORDS + "pt-tier vowels w.txt -o w.txt; cat w.txt").rows[1]["tier:vowels"] == "i i"


def test_stdout_may_be_appended_to_but_not_closed(sh):
    result = sh("echo old > log; pt-read -o /dev/stdout >> log; cat log", "p a\n")
    assert result.out == "old\nform\np a\n"
    assert sh("pt-read >&-", "p a\n", status=1).err.startswith("pt-read: <stdout>: ")


def test_words_in_the_wrong_place(sh):
    assert "'w.txt' is not a tier" in sh(WORDS + "pt-tier w.txt", status=2).err
    assert "after -i" in sh("pt-learn w.txt > g.tsv; pt-score g.tsv w.txt", status=1).err


def test_an_inventory_may_be_written_in_place(sh):
    result = sh("pt-read --segment chars --inventory 'sh ny'", "shanya\n")
    assert result.out == "form\nsh a ny a\n"


@pytest.mark.parametrize("twice", ["-o a --output b", "--header --no-header", "--form 1 --form=2"])
def test_an_option_cannot_have_two_values(sh, twice):
    assert "is given twice" in sh(f"pt-read {twice}", status=2).err


def test_an_option_may_be_said_again(sh):
    assert sh("echo 'k a' | pt-read -q -q --form 1 --form 1").out == "form\nk a\n"
