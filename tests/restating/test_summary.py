"""A summary states the rule, and lists what escapes it."""

from itertools import product

import pyarrow as pa
import pytest

import phonotools as pt

FRONT, BACK = "iey", "ɯao"


def harmony(licit=(), exceptions=1.0):
    """Pairs of vowels that disagree in backness are illicit, but for the `licit` ones."""
    pairs = list(product(FRONT + BACK, repeat=2))
    banned = [(a in FRONT) != (b in FRONT) and f"{a} {b}" not in licit for a, b in pairs]
    return pa.table(
        {
            "factor": list(map(" ".join, pairs)),
            "status": ["illicit" if each else "licit" for each in banned],
            "observed": [exceptions if each else 100.0 for each in banned],
            "expected": [100.0] * len(pairs),
        }
    )


def test_a_harmony_is_two_constraints_with_the_sums_of_their_counts():
    rows = pt.restate(harmony(licit=["a i"]), "summary").rows
    assert rows.select(["factor", "observed", "expected", "except"]).to_pylist() == [
        {"factor": "[-back] [+back]", "observed": 9, "expected": 900, "except": ""},
        {"factor": "[+back] [-back]", "observed": 108, "expected": 900, "except": "a i"},
    ]


def test_it_does_not_overstate_much():
    summary = pt.restate(harmony(licit=["a i", "o i", "ɯ i"]), "summary")
    assert pt.score(["a i", "a e"], {"g": summary})["score:g"].to_pylist() == [1, 0]


def test_a_ban_that_the_counts_do_not_bear_out_is_not_stated():
    assert not pt.restate(harmony(exceptions=70.0), "summary").rows


def test_it_needs_counts_of_occurrences():
    with pytest.raises(pt.DataError, match="--model gaps"):
        pt.restate(pt.learn(["p a"], "filter"), "summary")
