"""Seeded properties of the readers, and their limits."""

import random
import string
import sys

import pyarrow as pa
import pytest

import phonotools as pt

CHARACTERS = string.punctuation + string.digits + "aeptSNʃːʰ⋊⋉˥"


@pytest.mark.parametrize("to", ["tsv", "arrow"])
@pytest.mark.parametrize("seed", range(20))
def test_any_segments_survive_tables_and_grammar_files(tmp_path, seed, to):
    rng = random.Random(seed)
    segments = [*CHARACTERS[seed::20], *("".join(rng.choices(CHARACTERS, k=2)) for _ in range(3))]
    forms = [" ".join(rng.choices(segments, k=rng.randint(1, 4))) for _ in range(25)]
    pt.write_table(pa.table({"form": forms}), tmp_path / "words", to)
    assert pt.read(tmp_path / "words")["form"].to_pylist() == forms

    pt.write_grammar(pt.learn(tmp_path / "words", "attested", edges=False), tmp_path / "g", to)
    grammar = pt.read_grammar(tmp_path / "g")
    seen = sorted({segment for form in forms for segment in form.split()})
    assert list(grammar.inventory) == seen
    pairs = [f"{first} {second}" for first in seen for second in seen]
    attested = [any(f" {pair} " in f" {form} " for form in forms) for pair in pairs]
    assert pt.score(pairs, grammar)[-1].to_pylist() == attested


def damaged(rng, data):
    """Random bytes, or a good file with a few pieces changed, which gets further in."""
    if rng.random() < 0.2:
        return rng.randbytes(rng.randint(0, 200))
    pieces = [b"", b"\t", b"\n", b",", b'"', b" ", b"#", b"[", b"-", b"9", rng.randbytes(1)]
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(data) + 1)
        data = data[:start] + rng.choice(pieces) + data[start + rng.choice([0, 1, 1, 8]) :]
    return data


def as_bytes(write, value, to, path):
    write(value, path, to)
    return path.read_bytes()


def readers(path):
    """A good file of each kind, with what reads and uses one."""
    words = pt.tier(pa.table({"form": ["p a t i", "t i p a"], "count": ["1", "2"]}), "vowels")
    grammar = pt.learn(words)
    for to in ("tsv", "arrow"):
        yield as_bytes(pt.write_table, words, to, path), pt.learn
        yield as_bytes(pt.write_grammar, grammar, to, path), lambda path: pt.score(["p a"], path)
    yield b"factor\tweight\n[+syll] [^+high]\t1\np t\t2\n", lambda path: pt.score(["p a"], path)
    yield b",syll,hi\np,-,0\na,+,-\n", lambda path: pt.tier(["p a"], "vowels", features=path)
    yield b";;; x\nA  AH0\nA(1)  EY1 # y\n", lambda path: pt.read(path, "cmudict", unique=True)
    yield b"Language_ID,Segments\nx,u/w a + a\n", lambda path: pt.read(path, "cldf")


def test_damaged_files_give_a_result_or_a_clean_error(tmp_path):
    rng, path = random.Random(0), tmp_path / "file"
    for good, read in list(readers(path)):
        path.write_bytes(good)
        read(path)
        errors = 0
        for _ in range(40):
            path.write_bytes(damaged(rng, good))
            try:
                read(path)
            except pt.PhonotoolsError:
                errors += 1
        assert errors > 5


MANY = 'awk \'BEGIN { for (i = 0; i < %d; i++) print "s" i, "s" i * 7 %% 199 }\''


@pytest.mark.skipif(sys.platform != "linux", reason="needs ulimit -v")
@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("yes 'p a' | tr '\\n' ' ' | pt-learn", "one entry on each line"),
        ("yes 'p a' | head -5000 | tr '\\n' ' ' | pt-learn", "limit of 256"),
        ("yes a | head -100000 | tr '\\n' '\\t' | pt-read", "20,000 cells"),
        (MANY % 100_000 + " | pt-learn", "2,000 distinct segments"),
        (MANY % 200 + " | pt-learn -k 6", "-k"),
    ],
)
def test_input_past_a_limit_is_refused_in_two_gigabytes(sh, script, message):
    result = sh(f"ulimit -v 2000000; {script}", status=None)
    assert result.status in (1, 2)
    assert message in result.err
    assert not result.out
