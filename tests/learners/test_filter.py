"""The Exception-Filtering learner: Dai's examples and data, and a learner by brute force."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from helpers import DAI, GG, public, reference

import phonotools as pt

TELL = f"{DAI}/turkish/TurkishLearningData.txt"


def rows_by_factor(grammar):
    return {row["factor"]: row for row in grammar.rows.to_pylist()}


def licit(grammar):
    return {factor for factor, row in rows_by_factor(grammar).items() if row["status"] == "licit"}


def factors_of(word, k, edges):
    word = ("⋊", *word, "⋉") if edges else tuple(word)
    if edges and len(word) < k:
        return {" ".join(word)}
    return {" ".join(word[i : i + k]) for i in range(len(word) - k + 1)}


def filter_by_enumeration(words, k, edges, schedule, expect):
    """Dai's §3 in exact fractions, by listing every string. Gives the bans and each last E."""
    alphabet = sorted(set("".join(words)))
    strings = {n: list(product(alphabet, repeat=n)) for n in range(max(k, *map(len, words)) + 1)}
    factors = {string: factors_of(string, k, edges) for each in strings.values() for string in each}
    candidates, banned, last = set().union(*factors.values()), set(), {}
    given = slice(1 if expect == "initial" else 0)
    for theta in schedule:
        observed, expected = Counter(), Counter()
        for word in map(tuple, words):
            if not factors[word] & banned:
                observed.update(factors[word])
                rivals = [
                    string
                    for string in strings[len(word)]
                    if not factors[string] & banned and string[given] == word[given]
                ]
                for factor, count in Counter(f for each in rivals for f in factors[each]).items():
                    expected[factor] += Fraction(count, len(rivals))
        last |= {factor: expected[factor] for factor in candidates - banned}
        limit = Fraction(str(theta))
        banned |= {f for f in candidates if not observed[f] or observed[f] < limit * expected[f]}
    return banned, last


@pytest.mark.parametrize("expect", ["uniform", "initial"])
@pytest.mark.parametrize("edges", [False, True])
@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize("seed", range(3))
def test_equals_brute_force(seed, k, edges, expect):
    chance = random.Random(seed)
    words = ["".join(chance.choices("abc", [5, 3, 1], k=chance.randint(1, 4))) for _ in range(40)]
    schedule = [0.1, 0.5, 0.8, 1]
    spaced = [" ".join(word) for word in words]
    rows = rows_by_factor(pt.learn(spaced, k=k, edges=edges, schedule=schedule, expect=expect))
    banned, expected = filter_by_enumeration(words, k, edges, schedule, expect)
    assert {factor for factor, row in rows.items() if row["status"] == "illicit"} == banned
    found = {factor: row["expected"] for factor, row in rows.items()}
    assert found == pytest.approx({factor: float(e) for factor, e in expected.items()}, abs=1e-5)


def test_toy_language_of_section_3():
    words = ["C V C", "C V V", "V V C", "V V V", "V C V", "C C V"]
    first = rows_by_factor(pt.learn(words, schedule=[0.5]))
    assert [row["observed"] for row in first.values()] == [1, 4, 3, 3]
    assert first["C C"]["expected"] == 2.25
    rows = rows_by_factor(pt.learn(words, schedule=[0.5, 1]))
    assert [row["status"] for row in rows.values()] == ["illicit", "licit", "licit", "licit"]
    assert [(row["observed"], row["expected"]) for row in rows.values()][1:] == [(3, 3)] * 3


def test_theta_max_is_the_last_step_even_off_the_grid():
    assert set(pt.learn(["a b", "b a"], theta_max=0.25).rows["step"].to_pylist()) == {0.001, 0.25}


def test_tiers_are_learnt_apart_and_a_word_must_pass_all():
    words = pt.tier(pt.tier(["s a s a", "ʃ i ʃ i", "s i s i"], "vowels"), "sibilants")
    scores = pt.score(["ʃ a ʃ a", "s a ʃ a", "s a s i"], pt.learn(words, "filter"), explain=True)
    assert scores["violations:filter"].to_pylist() == ["", "sibilants: s ʃ", "vowels: a i"]


@pytest.mark.parametrize(
    ("path", "allowed", "attested"),
    [("english/EnglishLearningData.txt", 24, 47), ("polish/PolsihLearningData.txt", 145, 223)],
)
def test_onsets(path, allowed, attested):
    onsets = public(f"{DAI}/{path}")
    assert len(licit(pt.learn(onsets, "attested", edges=False))) == attested
    pairs = licit(pt.learn(onsets, "filter"))
    assert len(pairs) == allowed
    assert pairs == set(reference(f"{path.split('/')[0]}-allowed.txt").read_text().splitlines())


def test_dw_is_an_exception():
    row = rows_by_factor(pt.learn(public(f"{DAI}/english/EnglishLearningData.txt"), "filter"))[
        "D W"
    ]
    assert (row["status"], row["observed"], round(row["expected"])) == ("illicit", 17, 174)


@pytest.mark.parametrize(
    ("spec", "options", "pairs"),
    [("[+syll,-long]", {"ban_weight": 3}, 14), ("[+syll,-long]", {}, 12), ("vowels", {}, 13)],
)
def test_turkish(spec, options, pairs):
    assert len(licit(pt.learn(pt.tier(public(TELL), spec), theta_max=0.5, **options))) == pairs


def test_turkish_with_length_merged():
    words = pt.tier(pt.read(public(TELL), strip="length"), "vowels")
    assert len(licit(pt.learn(words, theta_max=0.5))) == 15


def test_turkish_harmony_given_the_first_vowel():
    grammar = pt.learn(pt.tier(public(TELL), "vowels"), theta_max=0.5, expect="initial")
    short = {pair.replace(" ", "") for pair in licit(grammar) if ":" not in pair}
    assert " ".join(sorted(short)) == "aa aɯ ee ei ie ii oa ou ua uu ye yy øe øy ɯa ɯɯ"


def test_turkish_labelled_words_need_renaming():
    grammar = pt.learn(pt.tier(public(TELL), "vowels"), "filter")
    with pytest.raises(pt.DataError, match="does not know E W"):
        pt.score(public(f"{DAI}/turkish/TurkishTestingData-first-test.txt"), grammar)


def test_shona():
    folder = public(f"{GG}/shona/verbs")
    words = pt.tier(folder / "LearningData.txt", "vowels", features=folder / "Features.txt")
    pairs = sorted(pair.replace(" ", "") for pair in licit(pt.learn(words, "filter")))
    assert " ".join(pairs) == "aa ai au ea ee eu ia ii iu oa oe oo ua ui uu"


def test_quechua():
    folder = public(f"{GG}/quechua/words")
    words = pt.tier(folder / "LearningData.txt", "[-son,-cont]", features=folder / "Features.txt")
    scored = pt.score(folder / "TestingData.txt", pt.learn(words, theta_max=0.01)).to_pydict()
    assert scored["score:filter"] == [float(label == "legal") for label in scored["col2"]]
