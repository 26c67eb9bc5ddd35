"""Syllable grammars against a parser that tries every way to cut a word."""

import random
from functools import cache
from itertools import product

import pyarrow as pa
import pytest

import phonotools as pt
from phonotools.grammars.binding import bind
from phonotools.restating.linear import to_linear

SCORES = {"licit": 1, "marginal": 0.5}


def scored(words, grammar):
    return pt.score({"form": words}, {"g": grammar})["score:g"].to_pylist()


def random_grammar(seed):
    """Parts over a, i, j, s, t, where j and s may be nuclear too."""
    choose = random.Random(seed)
    margins = ["".join(each) for size in range(3) for each in product("jst", repeat=size)]
    parts = {
        "onset": ["j", "s", *choose.sample(margins, 4)],
        "nucleus": ["a", "i", *choose.sample(["ai", "ja", "aj", "s", "ii"], seed % 3)],
    }
    if seed % 4:
        parts["coda"] = ["t", *choose.sample(margins, 4)]
    else:
        rimes = [nucleus + coda for nucleus in parts["nucleus"] for coda in margins]
        parts["rime"] = ["a", "it", *choose.sample(rimes, 8)]
    parts = {
        name: {each: choose.choice(["licit", "licit", "marginal"]) for each in part}
        for name, part in parts.items()
    }
    rows = [
        {"part": name, "factor": " ".join(each), "status": status}
        for name, part in parts.items()
        for each, status in part.items()
    ]
    return parts, pt.read_grammar(pa.Table.from_pylist(rows))


def best_parse(parts):
    """The score of a string, by trying every way to cut it."""
    names = ["onset", "rime"] if "rime" in parts else ["onset", "nucleus", "coda"]

    @cache
    def best(rest, step):
        if step == len(names):
            return best(rest, 0) if rest else 1
        fitting = (each for each in parts[names[step]].items() if rest.startswith(each[0]))
        scores = (min(SCORES[status], best(rest[len(x) :], step + 1)) for x, status in fitting)
        return max(scores, default=0)

    return lambda word: max(best(word, 0), SCORES.get(parts["onset"].get(word), 0))


STRINGS = ["".join(each) for size in range(1, 6) for each in product("aijst", repeat=size)]


@pytest.mark.parametrize("seed", range(12))
def test_scores_automaton_and_linear_grammar_agree_with_brute_force(seed):
    parts, grammar = random_grammar(seed)
    choose = random.Random(seed)
    strings = STRINGS + ["".join(choose.choices(STRINGS[:155], k=4)) for _ in range(500)]
    words, expected = list(map(" ".join, strings)), list(map(best_parse(parts), strings))
    table = pt.score(words, {"g": grammar}, explain=True)
    counts = pt.score(words, {"g": grammar}, cumulative=True)["score:g"].to_pylist()
    assert table["score:g"].to_pylist() == expected
    for score, count, text in zip(expected, counts, table["violations:g"].to_pylist(), strict=True):
        blamed = text.split("; ") if text else []
        assert sum("marginal" not in each for each in blamed) == -count
        assert bool(blamed) == (score < 1)
    vowels = set(bind(grammar).rules().vowels)
    four = {w: x for w, x in zip(words, expected, strict=True) if len(w) == 7 and vowels & set(w)}
    for status, score in {**SCORES, "illicit": 0}.items():
        if wanted := sorted(word for word in four if four[word] == score):
            drawn = pt.generate(grammar, length=4, segments="a i j s t", status=status)
            assert drawn["form"].to_pylist() == wanted
    if seed % 3 < 2:  # two complex nuclei can chain, as in a j a j a, beyond any window
        assert scored(words, to_linear(grammar)) == expected


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        (("margin", "t", "licit"), "choose from onset"),
        (("onset", "[]", "licit"), "spell it out"),
        (("onset", "t", "marginal"), "two statuses"),
        (("rime", "a", "licit"), "either codas or rimes"),
    ],
)
def test_rows_that_cannot_be_meant(row, complaint):
    rows = [("onset", "t", "licit"), ("nucleus", "a", "licit"), ("coda", "", "licit"), row]
    table = pa.table(list(zip(*rows, strict=True)), ["part", "factor", "status"])
    with pytest.raises(pt.DataError, match=complaint):
        scored(["t a"], pt.read_grammar(table))


@pytest.mark.parametrize("onset", ["s t", "s"])
def test_of_two_equal_parses_the_one_with_the_longer_onset_is_blamed(onset):
    rows = [("onset", "t", "licit"), ("nucleus", "a", "licit"), ("coda", "", "licit")]
    rows += [("onset", "", "licit"), ("onset", onset, "marginal"), ("coda", "s", "marginal")]
    table = pa.table(list(zip(*rows, strict=True)), ["part", "factor", "status"])
    verdict = pt.score([f"t a {onset} a"], {"g": pt.read_grammar(table)}, explain=True)
    assert verdict["violations:g"].to_pylist() == [f"onset {onset} (marginal)"]


def test_a_coda_that_could_be_an_onset_at_the_same_cost_is_not_blamed():
    rows = [("onset", "", "licit"), ("nucleus", "a", "licit"), ("coda", "", "licit")]
    rows += [("coda", "s", "licit"), ("onset", "t", "marginal"), ("coda", "s t", "marginal")]
    table = pa.table(list(zip(*rows, strict=True)), ["part", "factor", "status"])
    verdict = pt.score(["a s t a"], {"g": pt.read_grammar(table)}, explain=True)
    assert verdict["violations:g"].to_pylist() == ["onset t (marginal)"]
