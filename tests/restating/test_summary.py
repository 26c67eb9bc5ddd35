"""A summary states the rule, and lists what escapes it."""

from itertools import product

import pyarrow as pa
import pytest

import phonotools as pt

FRONT, BACK = "iey", "ɯao"


def harmony(licit=(), exceptions=10.0, of_licit=10.0):
    """Pairs of vowels that disagree in backness are illicit, but for the `licit` ones."""
    rows = []
    for first, second in product(FRONT + BACK, repeat=2):
        row = {"factor": f"{first} {second}", "status": "licit", "expected": 100.0}
        if row["factor"] in licit:
            rows.append(row | {"observed": of_licit, "expected": of_licit})
        elif (first in FRONT) == (second in FRONT):
            rows.append(row | {"observed": 200 - exceptions})
        else:
            rows.append(row | {"observed": exceptions, "status": "illicit"})
    return pa.Table.from_pylist(rows)


def test_a_harmony_is_two_constraints_with_the_sums_of_their_counts():
    rows = pt.restate(harmony(licit=["a i"]), "summary").rows
    assert rows.select(["factor", "observed", "expected", "except"]).to_pylist() == [
        {"factor": "[-back] [+back]", "observed": 90, "expected": 900, "except": ""},
        {"factor": "[+back] [-back]", "observed": 90, "expected": 810, "except": "a i"},
    ]


def test_it_does_not_overstate_much():
    summary = pt.restate(harmony(licit=["a i", "o i", "ɯ i"], of_licit=100.0), "summary")
    assert pt.score(["a i", "a e"], {"g": summary})["score:g"].to_pylist() == [1, 0]


def test_a_ban_that_the_counts_do_not_bear_out_is_not_stated():
    assert not pt.restate(harmony(exceptions=70.0), "summary").rows


def test_it_needs_counts_of_occurrences():
    with pytest.raises(pt.DataError, match="--model gaps"):
        pt.restate(pt.learn(["p a"], "filter"), "summary")
