"""Patterns with variables, against plain tests of each pair or triple."""

from itertools import combinations, product

import pyarrow as pa
import pytest

import phonotools as pt

SEGMENTS = "eiout"
BACK = {"e": -1, "i": -1, "o": 1, "u": 1, "t": 0}
HIGH = {"e": -1, "i": 1, "o": -1, "u": 1, "t": 0}
WORDS = [" ".join(each) for size in range(1, 5) for each in product(SEGMENTS, repeat=size)]
PATTERNS = {
    "[αback] [αback]": lambda a, b: BACK[a] * BACK[b] == 1,
    "[αback] [-αback]": lambda a, b: BACK[a] * BACK[b] == -1,
    "[αback, βhigh] [αback, -βhigh]": lambda a, b: BACK[a] * BACK[b] == -HIGH[a] * HIGH[b] == 1,
    "[+high,αback] t [αhigh]": lambda a, b, c: HIGH[a] == 1 and b == "t" and BACK[a] == HIGH[c],
    "[α] [α]": lambda a, b: a == b,
    "[+high,α] [-α]": lambda a, b: HIGH[a] == 1 and a != b,
    "[α] {e t} [α]": lambda a, b, c: a == c and b in "et",
}


def written(factor, column, value, relation, folder):
    features = {"+back": "o u", "-back": "e i", "+high": "i u", "-high": "e o"}
    lines = [f"##feature:{key}\t{members}" for key, members in features.items()]
    lines += ["##features\te i o u t", f"##relation\t{relation}", f"factor\t{column}"]
    (folder / "g.tsv").write_text("\n".join([*lines, f"{factor}\t{value}"]), "utf-8")
    return folder / "g.tsv"


def count(factor, word, relation):
    fits, word = PATTERNS[factor], word.split()
    k = fits.__code__.co_argcount
    adjacent = (word[i : i + k] for i in range(len(word) - k + 1))
    return sum(
        fits(*each) for each in (adjacent if relation == "successor" else combinations(word, k))
    )


def scores(grammar):
    return pt.score(pa.table({"form": WORDS}), {"g": grammar})["score:g"].to_pylist()


@pytest.mark.parametrize("relation", ["successor", "precedence"])
@pytest.mark.parametrize("factor", PATTERNS)
def test_scores_automata_and_restatements(factor, relation, tmp_path):
    counts = [count(factor, word, relation) for word in WORDS]
    assert scores(written(factor, "weight", 1, relation, tmp_path)) == [-n for n in counts]
    bans = written(factor, "status", "illicit", relation, tmp_path)
    licit = sorted(word for word, n in zip(WORDS, counts, strict=True) if not n)
    assert pt.generate(bans, length="1-4")["form"].to_pylist() == licit
    for form in "positive", "negative", "features":
        pt.write_grammar(pt.restate(bans, form), tmp_path / "restated.tsv")
        assert scores(tmp_path / "restated.tsv") == [n == 0 for n in counts]
