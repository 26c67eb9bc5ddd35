"""The n-gram and neighbourhood baselines against their definitions."""

import math
import random
from collections import Counter
from functools import cache, partial
from itertools import combinations, pairwise, product
from statistics import fmean

import pytest

import phonotools as pt

# Two of these would be syntax in a factor, were they not escaped.
ALPHABET = ("a", "[", "⋉")
PROBES = [word for length in range(1, 5) for word in product(ALPHABET, repeat=length)]


def lexicon(seed):
    draw = random.Random(seed)
    return [ALPHABET, *(tuple(draw.choices(ALPHABET, k=draw.randint(1, 5))) for _ in range(30))]


def scored(words, tmp_path, model, **options):
    pt.write_grammar(pt.learn([" ".join(w) for w in words], model, **options), tmp_path / "g.tsv")
    return pt.score([" ".join(word) for word in PROBES], tmp_path / "g.tsv", explain=True)


@pytest.mark.parametrize("k", [1, 2, 3, 4])
@pytest.mark.parametrize("edges", [True, False])
def test_ngram_is_the_smoothed_log_probability(k, edges, tmp_path):
    def grams(word):
        word = ("#",) * (k - 1) + word + ("#",) if edges else word
        return [word[i : i + k] for i in range(len(word) - k + 1)]

    words, symbols = lexicon(k), len(ALPHABET) + edges
    seen = Counter(gram for word in words for gram in grams(word))
    contexts = Counter(gram[:-1] for gram in seen.elements())
    wanted = [
        sum(math.log((seen[g] + 0.5) / (contexts[g[:-1]] + 0.5 * symbols)) for g in grams(word))
        for word in PROBES
    ]
    found = scored(words, tmp_path, "ngram", k=k, edges=edges, smoothing=0.5)["score:g"]
    assert found.to_pylist() == pytest.approx(wanted, abs=1e-7)


def one_edit_from(word):
    cuts = [(word[:i], word[i:]) for i in range(len(word) + 1)]
    middles = [(), *((segment,) for segment in ALPHABET)]
    edits = {a + middle + b[skip:] for a, b in cuts for middle in middles for skip in (0, 1)}
    return edits - {word}


@pytest.mark.parametrize("seed", range(5))
def test_neighbours_are_the_words_one_edit_away(seed, tmp_path):
    words = lexicon(seed)
    rows = scored(words, tmp_path, "neighbours").to_pylist()
    for probe, row in zip(PROBES, rows, strict=True):
        near = [" ".join(word) for word in words if word in one_edit_from(probe)]
        assert row["score:g"] == len(near)
        assert sorted(filter(None, row["violations:g"].split("; "))) == sorted(set(near))


def test_an_empty_tier_is_a_neighbour_of_one_segment():
    grammar = pt.learn(pt.tier(["a t", "t a", "s t a"], "onset"), "neighbours")
    assert pt.score(["s a", "a"], grammar)["score:neighbours"].to_pylist() == [3, 1]


def test_smoothing_must_be_positive():
    with pytest.raises(pt.UsageError, match="--smoothing"):
        pt.learn(["a"], "ngram", smoothing=0)


@pytest.mark.parametrize(
    ("relation", "pairs"), [("successor", pairwise), ("precedence", partial(combinations, r=2))]
)
def test_attested_counts_the_words_that_hold_each_factor(relation, pairs):
    words = [word for word in product("abc", repeat=4) if word[0] != "c"] + 3 * [
        ("a", "b", "a", "b")
    ]
    rows = pt.learn(list(map(" ".join, words)), "attested", edges=False, relation=relation).rows
    found = dict(zip(rows["factor"].to_pylist(), rows["observed"].to_pylist(), strict=True))
    assert found == Counter(" ".join(pair) for word in words for pair in set(pairs(word)))


@pytest.mark.parametrize("model", ["attested", "filter"])
def test_a_known_segment_that_never_occurred_is_illicit(model):
    grammar = pt.learn(pt.tier(["s a", "a t"], "onset"), model, edges=False)
    assert pt.score(["s a", "t a"], grammar)[f"score:{model}"].to_pylist() == [1, 0]


def test_neighbours_are_words_unless_tokens_are_asked_for():
    words = {"form": ["m i t", "s i t", "b a b"], "count": [50, 20, 1]}
    grammars = {
        "t": pt.learn(words, "neighbours"),
        "n": pt.learn(words, "neighbours", weight="token"),
    }
    assert pt.score(["b i t"], grammars).to_pylist()[0] == {
        "form": "b i t",
        "score:t": 2,
        "score:n": 70,
    }


@cache
def edit_distance(a, b):
    if not a or not b:
        return len(a) + len(b)
    changed = edit_distance(a[1:], b[1:]) + (a[0] != b[0])
    return min(changed, 1 + edit_distance(a[1:], b), 1 + edit_distance(a, b[1:]))


@pytest.mark.parametrize("nearest", [1, 20, 31])
def test_nearest_is_minus_the_mean_edit_distance(nearest, tmp_path, monkeypatch):
    monkeypatch.setattr("phonotools.grammars.kinds.distance.MAX_PAIRS", 1000)
    words = lexicon(nearest)
    rows = scored(words, tmp_path, "neighbours", nearest=nearest).to_pylist()
    for probe, row in zip(PROBES, rows, strict=True):
        others = sorted((edit_distance(probe, word), word) for word in words if word != probe)
        assert row["score:g"] == pytest.approx(-fmean(d for d, _ in others[:nearest]), abs=1e-6)
        assert f"{' '.join(others[0][1])} ({others[0][0]})" in row["violations:g"].split("; ")


@pytest.mark.parametrize(
    ("k", "weight", "wanted"),
    [(1, "type", 1.583333), (1, "log", 1.763112), (2, "type", 0.833333), (2, "log", 0.867452)],
)
def test_positional_by_vitevitch_and_luce(k, weight, wanted):
    words = {"form": ["k a t", "t a k", "k a", "t i k a"], "count": [10, 100, 1000, 5]}
    grammar = pt.learn(words, "positional", k=k, weight=weight)
    assert pt.score(["k a t"], grammar)["score:positional"][0].as_py() == pytest.approx(
        wanted, abs=1e-6
    )


@pytest.mark.parametrize("k", [1, 2])
@pytest.mark.parametrize("smoothing", [0, 0.5])
def test_positional_is_the_sum_of_shares_by_position(k, smoothing, tmp_path):
    words = [word[:3] for word in lexicon(k)]  # so that some probes are longer than any

    def share(factor, at):
        rivals = [word[at : at + k] for word in words if len(word) >= at + k]
        return len(rivals) and (rivals.count(factor) + smoothing) / (len(rivals) + smoothing * 3**k)

    wanted = [sum(share(w[i : i + k], i) for i in range(len(w) - k + 1)) for w in PROBES]
    found = scored(words, tmp_path, "positional", k=k, smoothing=smoothing)["score:g"]
    assert found.to_pylist() == pytest.approx(wanted, abs=1e-9)


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("positional", {"weight": "log"}, "count 0.5"),
        ("positional", {}, "give -k 1"),
        ("positional", {"k": 3}, "-k 1 or 2"),
        ("neighbours", {"nearest": 3}, "has 2 words"),
        ("neighbours", {"nearest": 0}, "1 or more"),
    ],
)
def test_refusals(model, options, message):
    with pytest.raises(pt.PhonotoolsError, match=message):
        pt.learn({"form": ["a", "b"], "count": [2, 0.5]}, model, **options)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a\t0\t1", "whole number"),
        ("a\t1\t", "needs a probability"),
        ("a\t1\t1\na\t1\t1", "twice"),
        ("a\t1\t1\na a\t1\t1", "all pairs"),
    ],
)
def test_an_edited_positional_grammar_means_what_it_says(rows, message, tmp_path):
    header = "##version\t1\n##model\tpositional\n##kind\tpositional\nfactor\tposition\tprobability"
    (tmp_path / "g.tsv").write_text(f"{header}\n{rows}\n##end\n")
    with pytest.raises(pt.DataError, match=message):
        pt.score(["a"], tmp_path / "g.tsv")
