"""The n-gram and neighbourhood baselines against their definitions."""

import math
import random
from collections import Counter
from functools import partial
from itertools import combinations, pairwise, product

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
