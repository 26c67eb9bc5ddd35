import math
import random
import re
from collections import Counter
from itertools import combinations, permutations, product

import numpy as np
import pyarrow as pa
import pytest
from helpers import EXAMPLES

import phonotools as pt
from phonotools.automata.alphabet import Alphabet
from phonotools.automata.sampling import Words
from phonotools.phonology.tiers import Tier
from phonotools.stimuli.generation import generate

ALPHABET, VOWELS = "aiknt", "ai"
TIERS = {
    "all": Tier("all", tuple(ALPHABET)),
    "vowels": Tier("vowels", tuple(VOWELS)),
    "{k n}": Tier("{k n}", ("k", "n")),
    "onset": Tier("onset", tuple("knt"), tuple(VOWELS)),
    "coda": Tier("coda", tuple("knt"), tuple(VOWELS)),
}
HARMONY = pt.learn(pt.tier(EXAMPLES / "turkish.txt", "vowels"), theta_max=0.5)


def forms(grammar, **options):
    return generate(grammar, **options)["form"].to_pylist()


def by_hand(column, **rows):
    factors = [factor.replace("_", " ") for factor in rows]
    return pa.table({"factor": factors, column: list(rows.values())})


def random_rows(seed, values):
    """(tier, factor, value) triples on up to three tiers."""
    chance = random.Random(seed)
    rows = {}
    for name in chance.sample(sorted(TIERS), chance.randint(1, 3)):
        for _ in range(chance.randint(1, 3)):
            factor = chance.choices([*TIERS[name].members * 2, "[]"], k=chance.choice([1, 2, 2, 3]))
            edge = chance.choice(["", "", "⋊", "⋉"])
            factor = ["⋊"] * (edge == "⋊") + factor[: 3 - len(edge)] + ["⋉"] * (edge == "⋉")
            rows[name, " ".join(factor)] = chance.choice(values)
    return [(*key, value) for key, value in rows.items()]


def grammar_of(rows, kind="factor", relation="successor"):
    names = ["tier", "factor", "status" if kind == "factor" else "weight"]
    table = pa.table(list(map(list, zip(*rows, strict=True))), names)
    tiers = tuple(TIERS[name] for name in sorted({row[0] for row in rows}))
    return pt.Grammar(kind, table, {"relation": relation}, tiers=tiers, inventory=tuple(ALPHABET))


def occurrences(word, tier, factor, relation="successor"):
    """Written with no help from the library."""
    runs = "".join(" " if each in VOWELS else each for each in word).split(" ")
    kept = {"onset": runs[0], "coda": runs[-1]}.get(tier, word)
    text, parts = ["⋊", *(s for s in kept if s in TIERS[tier].members), "⋉"], factor.split()
    pieces = [text[i : i + len(parts)] for i in range(len(text) - len(parts) + 1)]
    return sum(
        all(a == b or (a == "[]" and b in ALPHABET) for a, b in zip(parts, piece, strict=True))
        for piece in (pieces if relation == "successor" else combinations(text, len(parts)))
    )


def strings(*lengths):
    return [word for length in lengths for word in product(ALPHABET, repeat=length)]


def check_all(grammar, expected, **options):
    """The list is exactly this, a sample of that size is too, and one more is too many."""
    expected = sorted(map(" ".join, expected))
    with pytest.raises(pt.DataError, match=rf"has (only )?{len(expected):,} such"):
        generate(grammar, number=len(expected) + 1, **options)
    if expected:
        assert forms(grammar, **options) == expected
        assert sorted(forms(grammar, number=len(expected), **options)) == expected


@pytest.mark.parametrize("relation", ["successor", "precedence"])
@pytest.mark.parametrize("seed", range(12))
def test_words_and_pairs_are_those_of_brute_force(seed, relation):
    rows = random_rows(seed, ["illicit", "illicit", "marginal"])
    grammar, bans, status = grammar_of(rows, relation=relation), {}, {}
    for word in strings(2, 3, 4):
        found = Counter()
        for tier, factor, value in rows:
            found[value] += occurrences(word, tier, factor, relation)
        bans[word] = found["illicit"]
        status[word] = "illicit" if bans[word] else "marginal" if found["marginal"] else "licit"
    for wanted in ("licit", "marginal", "illicit", "licit,illicit"):
        check_all(
            grammar,
            [w for w in bans if status[w] in wanted.split(",")],
            length="2-4",
            status=wanted,
        )
    for low, high in (0, 0), (1, 1), (2, 3):
        expected = [word for word in bans if low <= bans[word] <= high]
        check_all(grammar, expected, length="2-4", violations=f"{low}-{high}")

    slots, shape = [ALPHABET] * 3, {"length": "2-3"}
    if any(row[0] == "coda" for row in rows):
        slots, shape = ["knt", VOWELS, "knt"], {"template": "C V C"}
    words = [*product(*slots), *(strings(2) if "length" in shape else [])]
    pairs = sorted(
        (" ".join(good), " ".join(bad))
        for good, bad in product(words, repeat=2)
        if status[good] == "licit" and bans[bad] == 1 and len(good) == len(bad)
        if sum(a != b for a, b in zip(good, bad, strict=True)) == 1
    )
    with pytest.raises(pt.DataError, match=rf"has (only )?{len(pairs):,} such pair"):
        generate(grammar, pairs=True, number=len(pairs) + 1, **shape)
    if pairs:
        assert forms(grammar, pairs=True, **shape) == [word for pair in pairs for word in pair]


def chi_square_is_small(seen, shares):
    """Within four standard deviations of its mean."""
    total, freedom = sum(seen.values()), len(shares) - 1
    assert set(seen) <= set(shares)
    value = sum((seen[key] - total * p) ** 2 / (total * p) for key, p in shares.items())
    return value < freedom + 4 * math.sqrt(2 * freedom)


def draws(grammar, segments, length, number, times):
    """Many samples from one automaton, which is quicker than as many calls of `generate`."""
    alphabet = Alphabet([set(segments)] * length, grammar.tiers)
    slots = np.ones((length + 1, len(alphabet.segments) + 1), bool)
    slots[:-1, 0] = slots[-1, 1:] = False
    automaton = alphabet.words().beside(*grammar.rules().automata(alphabet))
    words, chance = Words(automaton, slots), np.random.default_rng(1)
    for _ in range(times):
        yield tuple(
            tuple(alphabet.segments[i - 1] for i in row[:-1]) for row in words.draw(number, chance)
        )


@pytest.mark.parametrize("tier", ["all", "coda"])
def test_weighted_words_are_drawn_without_replacement_by_their_weights(tier):
    rows = [(tier, "k k", 1.0), (tier, "k ⋉", -0.5), ("vowels", "a", 0.4)]
    rates = {
        word: math.exp(-sum(weight * occurrences(word, *row) for *row, weight in rows))
        for word in product("ak", repeat=2)
    }
    total = sum(rates.values())
    shares = {
        (a, b): rates[a] / total * rates[b] / (total - rates[a]) for a, b in permutations(rates, 2)
    }
    seen = Counter(draws(grammar_of(rows, "weighted"), "ak", 2, 2, 2000))
    assert chi_square_is_small(seen, shares)
    assert not chi_square_is_small(seen, dict.fromkeys(shares, 1 / 12))


@pytest.mark.parametrize("seed", range(10))
def test_great_weights_give_the_best_words_first(seed):
    rows = random_rows(seed, [1000.0, 3000.0, -2000.0])
    cost = {" ".join(w): sum(x * occurrences(w, *row) for *row, x in rows) for w in strings(3)}
    drawn = forms(grammar_of(rows, "weighted"), length=3, number=100)
    assert [cost[word] for word in drawn] == sorted(cost.values())[:100]
    check_all(grammar_of(rows, "weighted"), strings(3), length=3)


def test_samples_are_uniform_though_choices_at_each_step_are_not():
    grammar = by_hand("status", a_a="illicit", a_b="illicit", b_a="illicit")
    options = {"length": "2-4", "segments": "a b c", "exclude": ["c c", "b b b"]}
    words = forms(grammar, **options)
    samples = [forms(grammar, number=10, seed=seed, **options) for seed in range(150)]
    assert all(len(set(sample)) == 10 for sample in samples)
    seen = Counter(word for sample in samples for word in sample)
    assert chi_square_is_small(seen, dict.fromkeys(words, 1 / len(words)))


def test_a_large_sample_is_uniform_and_so_is_its_beginning():
    options = {"template": "C V C V C V", "segments": "p t k s z b m n l r a e i o u y ø ɯ"}
    melodies = forms(HARMONY, template="V V V")
    drawn = forms(HARMONY, number=20_000, **options)
    assert len(set(drawn)) == 20_000
    for sample in drawn, drawn[:1000]:
        seen = Counter(" ".join(word.split()[1::2]) for word in sample)
        assert chi_square_is_small(seen, dict.fromkeys(melodies, 1 / len(melodies)))
    assert drawn == forms(HARMONY, number=20_000, seed=0, **options)
    assert drawn[:5] != forms(HARMONY, number=20_000, seed=1, **options)[:5]


def test_uniform_sets_the_weights_aside():
    options = {"length": 12, "segments": "a b", "number": 200}
    grammar = by_hand("weight", a=20)
    assert "".join(forms(grammar, uniform=True, **options)).count("a") == pytest.approx(
        1200, abs=100
    )
    assert "".join(forms(grammar, **options)).count("a") == 12 + 2 * 66 + 3 * 121


@pytest.mark.parametrize(
    ("model", "tiers", "options"),
    [
        ("filter", ["vowels", "onset", "coda"], {"theta_max": 0.5, "edges": True}),
        ("attested", ["all", "vowels"], {"k": 3}),
        ("attested", ["vowels"], {"relation": "precedence"}),
        ("bufia", ["all"], {"max_features": 2}),
        ("bufia", ["vowels"], {"polarity": "positive"}),
    ],
)
def test_learnt_grammars_agree_with_their_scores(model, tiers, options):
    words = EXAMPLES / "turkish.txt"
    for tier in tiers:
        words = pt.tier(words, tier)
    grammar, segments = pt.learn(words, model, **options), ["a", "e", "o", "k", "r", "tʃ"]
    scored = pt.score(
        list(map(" ".join, product(segments, repeat=4))),
        {"g": grammar},
        cumulative=True,
        explain=True,
    ).to_pylist()
    shape = {"length": 4, "segments": segments}
    check_all(grammar, [r["form"].split() for r in scored if r["status:g"] == "licit"], **shape)
    check_all(
        grammar, [r["form"].split() for r in scored if r["score:g"] == -1], violations=1, **shape
    )


@pytest.mark.parametrize("model", ["gross", "swg"])
def test_syllable_grammars_agree_with_their_scores(model):
    # Few margins keep the automaton small. Those that meet one vowel are marginal.
    common = product(["", "S", "T", "R", "S T"], ["AE1", "IH0", "AA1", "IY1", "UW1"], ["", "T"])
    rare = ["T R AE1 NG", "S T R IH0 S T", "R AE1 S . T IH0 NG"]
    grammar = pt.learn([" ".join(each).strip() for each in common] + rare, model)
    segments = ["AE1", "IH0", "S", "T", "R", "NG"]
    words = [" ".join(w) for w in product(segments, repeat=5) if {"AE1", "IH0"}.intersection(w)]
    rows = pt.score(words, {"g": grammar}, cumulative=True, explain=True).to_pylist()
    for status in "licit", "marginal", "illicit":
        expected = [row["form"].split() for row in rows if row["status:g"] == status]
        assert expected or (model, status) == ("gross", "marginal")
        check_all(grammar, expected, length=5, segments=segments, status=status)
    expected = [row["form"].split() for row in rows if row["score:g"] == -2]
    check_all(grammar, expected, length=5, segments=segments, violations=2)
    assert "S T" in forms(grammar, template="C C", status="licit,marginal")


def test_a_template_with_no_slot_for_tones_is_pointed_out(caplog):
    grammar = pt.learn(["m a ˥", "m a ˩", "m a"], "attested")
    assert forms(grammar, template="C V {˥ ˩}") == ["m a ˥", "m a ˩"] and not caplog.text
    assert forms(grammar, template="C V") == ["m a"] and "the slot {˥ ˩}" in caplog.text
    caplog.clear()
    with pytest.raises(pt.DataError, match=r"no such word without a tone; .* slot \{˥ ˩\}"):
        forms(pt.learn(["m a ˥", "m a ˩"], "attested"), template="C V", number=3)
    assert not caplog.text


def test_the_words_of_every_list_are_left_out(sh):
    sh("echo 'm a' > a; echo 'n a' > b; echo 't a' | cat a b - | pt-learn --model attested > g")
    assert sh("pt-gen g --length 2 --exclude a --exclude b").out == "form\nt a\n"


def test_template_slots():
    assert forms(HARMONY, template="[+nasal, +labial] {a e}{r l} [+syll,+high]") == [
        "m a l ɯ", "m a r ɯ", "m e l i", "m e r i",
    ]  # fmt: skip
    arpabet = pt.learn(["V AA", "B IY", "B AA", "V IY"], "attested")
    assert forms(arpabet, template="C V") == ["B AA", "B IY", "V AA", "V IY"]
    assert (
        forms(arpabet, template="{V} V") == forms(arpabet, template="V [+syll]") == ["V AA", "V IY"]
    )
    xsampa = pt.learn(["k { t", "t } k", "k ( t"], "attested", segmented=True)
    assert forms(xsampa, template="(k) { t") == ["k { t"]
    assert forms(xsampa, template="[] ( []") == ["k ( t"]
    told = pt.learn(pt.tier(["k w t w", "k a t a"], "vowels", vowels="w a"), "attested")
    assert forms(told, template="V k V") == ["a k a", "w k w"]


def test_a_hand_written_grammar_takes_its_segments_from_the_user():
    grammar = pa.table({"factor": ["[+nasal] [-voice]", "⋊ [+syll]"], "status": ["illicit"] * 2})
    assert forms(grammar, template="[] C", segments="n t a") == ["n n", "t n", "t t"]
    assert forms(grammar, template="V a", segments="n t a", vowels="t") == ["t a"]


def test_real_words_are_left_out_of_words_and_pairs():
    grammar, shape = by_hand("status", a_b="illicit"), {"length": 2, "segments": "a b c"}
    real = ["a  a", "c c", "a a", "a b", "x y", "a a a"]
    assert forms(grammar, exclude=real, **shape) == ["a c", "b a", "b b", "b c", "c a", "c b"]
    with pytest.raises(pt.DataError, match="8 such words, but only 6 once real"):
        generate(grammar, exclude=real, number=7, **shape)
    shape = {"template": "[] {a b}", "segments": "a b c d e f g h i j k l m n o p q r s t u v w"}
    grammar = by_hand("status", a_b="illicit", b_a="illicit")
    for seed in range(5):  # one real word spoils half the pairs
        drawn = forms(grammar, pairs=True, exclude=["a b"], number=20, seed=seed, **shape)
        assert drawn[1::2] == ["b a"] * 20
        assert len(set(drawn[::2])) == 20


def test_long_words_neither_overflow_nor_vanish():
    with pytest.raises(pt.DataError, match=r"about 1\.00e\+512 such words; draw at most"):
        generate(by_hand("weight", s0=1), length=256, segments=[f"s{i}" for i in range(100)])
    drawn = forms(HARMONY, length=256, number=3)
    assert pt.score(drawn, {"g": HARMONY})["score:g"].to_pylist() == [1, 1, 1]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({}, pt.UsageError, "either --length"),
        ({"length": "5-3"}, pt.UsageError, "a number from 1 to 256"),
        ({"template": "CVC"}, pt.UsageError, "write 'C V C'"),
        ({"template": "(C (C)) V"}, pt.UsageError, "do not nest"),
        ({"template": "(C V"}, pt.UsageError, "in parentheses"),
        ({"template": "(C) (V)", "syllables": 2}, pt.UsageError, "not optional"),
        ({"length": 2, "syllables": 2}, pt.UsageError, "add one"),
        ({"like": ["k a"], "number": 2}, pt.UsageError, "drop -n"),
        ({"length": 2, "segments": "p,t,a"}, pt.UsageError, "put spaces between"),
        ({"template": "[+son"}, pt.UsageError, "not a feature bundle"),
        ({"length": 2, "seed": 1}, pt.UsageError, "add -n"),
        ({"length": 2, "number": 0}, pt.UsageError, "1 or more"),
        ({"length": 2, "status": "good"}, pt.UsageError, "choose from licit"),
        ({"length": 2, "pairs": True, "violations": 1}, pt.UsageError, "give one"),
        ({"length": 2, "number": 1, "uniform": True}, pt.UsageError, "for weighted"),
        ({"length": 2, "features": "ipa"}, pt.UsageError, "--features is for"),
        ({"length": 2, "vowels": "a"}, pt.UsageError, "--vowels is for"),
        ({"template": "g a"}, pt.DataError, "--map g=ɡ"),
        ({"template": "[+nasal,+syll]"}, pt.DataError, "none of .* fits"),
        ({"template": "a e"}, pt.DataError, "0 such words"),
        ({"length": 9}, pt.DataError, "draw at most"),
        ({"length": 2, "exclude": ["a b", "g a"]}, pt.DataError, "--map g=ɡ"),
        ({"length": 2, "exclude": ["K AA", "T AA"]}, pt.DataError, "could never be left out"),
    ],
)
def test_refusals(options, error, message):
    with pytest.raises(error, match=message):
        generate(HARMONY, **options)


def test_grammars_that_cannot_generate():
    with pytest.raises(pt.DataError, match="no automaton"):
        generate(pt.learn(["a b"], "neighbours"), length=2)
    with pytest.raises(pt.UsageError, match="need statuses"):
        generate(by_hand("weight", a=1), length=2, pairs=True)
    with pytest.raises(pt.DataError, match="too large to count"):
        generate(
            by_hand("weight", a_a_a_a_a_a_a_a=1), length=9, number=1, segments=list("abcdefgh")
        )


def test_pairs_in_a_pipeline(sh):
    result = sh(
        f"pt-tier vowels {EXAMPLES}/turkish.txt | pt-learn --theta-max 0.5 > g.tsv\n"
        f"pt-gen g.tsv --template 'C V C V C' --pairs -n 30 --exclude {EXAMPLES}/turkish.txt"
        " | pt-score --cumulative g.tsv"
    )
    expected = [
        (str(n), *each) for n in range(1, 31) for each in [("licit", "0"), ("illicit", "-1")]
    ]
    assert [(row["pair"], row["status"], row["score:g"]) for row in result.rows] == expected


@pytest.mark.parametrize(
    ("template", "syllables", "pattern"),
    [
        ("(C) V (C)", None, "C?VC?"),
        ("(C)V(C)", "1-2", "(C?VC?){1,2}"),
        ("({k t} n) V", "1-2", "([kt]n)?V(([kt]n)?V)?"),
        ("(C) (C) ([+syll])", None, "C?C?V?"),
        ("C V", "1-3", "(CV){1,3}"),
    ],
)
def test_optional_slots_and_syllables_against_a_regular_expression(template, syllables, pattern):
    rows = [("coda", "t ⋉", "illicit"), ("all", "n k", "illicit")]
    pattern = re.compile(pattern.replace("C", "[knt]").replace("V", "[ai]"))
    fitting = [word for word in strings(*range(1, 7)) if pattern.fullmatch("".join(word))]
    licit = [word for word in fitting if not any(occurrences(word, *row[:2]) for row in rows)]
    shape = {"template": template, "syllables": syllables}
    check_all(grammar_of(rows), licit, **shape)
    check_all(grammar_of([("all", "a", 1.0)], "weighted"), fitting, **shape)
    real = list(map(" ".join, licit[::2]))
    assert set(forms(grammar_of(rows), exclude=real, **shape)) == set(map(" ".join, licit[1::2]))


def test_both_words_of_a_pair_fit_a_template_with_optional_slots():
    grammar = grammar_of([("all", "k a", "illicit"), ("coda", "t", "illicit")])
    words = forms(grammar, template="(k) V ({n t})", pairs=True)
    assert {"k i", "k a", "a n", "a t"} <= set(words)
    assert all(re.fullmatch("(k )?[ai]( [nt])?", word) for word in words)
