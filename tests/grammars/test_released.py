"""Grammars of version 0.1.0 open whole, and score as they did.

That version wrote the files in released/, from the manual's example words and a few made-up ones.
It also wrote scores.jsonl: a grammar, a word, its score and its violations. Never renew them.
"""

import json
from pathlib import Path

import pytest

import phonotools as pt

RELEASED = Path(__file__).parent / "released"
GRAMMARS = sorted([*RELEASED.glob("*.tsv"), *RELEASED.glob("*.arrow")])
LEARNT = [path for path in GRAMMARS if not path.name.startswith("hand-")]
SCORES = list(map(json.loads, (RELEASED / "scores.jsonl").read_text("utf-8").splitlines()))


def verdicts(name, grammar):
    forms = [form for owner, form, *_ in SCORES if owner == name]
    table = pt.score({"form": forms}, {"g": grammar}, explain=True)
    return [[name, row["form"], row["score:g"], row["violations:g"]] for row in table.to_pylist()]


@pytest.mark.parametrize("path", GRAMMARS, ids=lambda path: path.name)
def test_scores_are_as_they_were(path):
    expected = [row for row in SCORES if row[0] == path.stem]
    assert len({score for _, _, score, _ in expected}) > 1
    assert verdicts(path.stem, path) == expected


@pytest.mark.parametrize("path", LEARNT, ids=lambda path: path.name)
def test_no_line_is_lost_on_the_way_through(path, tmp_path):
    pt.write_grammar(pt.read_grammar(path), copy := tmp_path / "copy.tsv")
    original = path.with_suffix(".tsv")
    if '"' in original.read_text("utf-8"):  # cells may be quoted, so compare what they hold
        assert pt.read_grammar(copy).rows.equals(pt.read_grammar(original).rows)
        assert verdicts(path.stem, copy) == verdicts(path.stem, original)
    else:
        assert copy.read_text("utf-8") == original.read_text("utf-8")
