"""The default model, on lexicons whose true grammar is known."""

from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from helpers import public
from scipy.stats import nbinom

import phonotools as pt
from phonotools.learners.gaps import chance, harmony

CONSONANTS, VOWELS = list("ptkbdsmnlr"), list("aeiou")


def rows(words, **options):
    grammar = pt.learn(words, "gaps", **options)
    return {(row["tier"], row["factor"]): row for row in grammar.rows.to_pylist()}


def bans(words, tier=None, **options):
    found = rows(words, **options).items()
    return {key[1] for key, row in found if row["status"] == "illicit" and tier in (None, key[0])}


def scores(words, grammar):
    return pt.score(words, grammar, unknown="skip").column(-1).to_numpy()


def chains(segments, weight, size, lengths=(2, 6), seed=0):
    """Words in which b follows a in proportion to weight(a, b); a word starts after `#`."""
    rng = np.random.default_rng(seed)
    table = np.array([[weight(a, b) for b in segments] for a in [*segments, "#"]], float)
    table = (table / table.sum(axis=1, keepdims=True)).cumsum(axis=1)
    codes = [np.full(size, -1)]
    for _ in range(lengths[1]):
        codes.append((rng.random((size, 1)) > table[codes[-1], :-1]).sum(axis=1))
    cuts = rng.integers(*lengths, size, endpoint=True)
    words = zip(np.array(segments)[np.array(codes[1:]).T], cuts, strict=True)
    return [" ".join(word[:cut]) for word, cut in words]


def syllabic(size, rates=None, consonants=CONSONANTS):
    """CVCVCV words. `rates` makes some pairs or segments rarer."""

    def weight(a, b):
        rate = (rates or {}).get(f"{a} {b}", 1) * (rates or {}).get(b, 1)
        return rate * ((a in consonants) == (b in VOWELS))

    return chains(consonants + VOWELS, weight, size, (6, 6))


def vowel_tier(weight, size=3000, vowels="ieyøɯauo"):
    words = chains(list(vowels), weight, size)
    return pt.tier(["t " + word.replace(" ", " k ") for word in words], "vowels")


@pytest.mark.parametrize("size", [30, 300, 5000])
@pytest.mark.parametrize("skew", [0, 1, 3])
def test_nothing_is_banned_among_independent_segments(size, skew):
    for seed in range(3):
        ranks = np.random.default_rng(seed).permutation(15) + 1.0
        rate = dict(zip(CONSONANTS + VOWELS, ranks**-skew, strict=True))
        words = chains(list(rate), lambda a, b, rate=rate: rate[b], size, (1, 6), seed)
        assert not bans(words)
        assert not bans(words, k=3)
        assert not bans(vowel_tier(lambda a, b, rate=rate: rate[b], size, VOWELS))


def test_a_syllable_canon_is_found_and_nothing_else():
    expected = {f"{a} {b}" for kind in (CONSONANTS, VOWELS) for a, b in product(kind, repeat=2)}
    expected |= {f"⋊ {each}" for each in VOWELS} | {f"{each} ⋉" for each in CONSONANTS}
    assert bans(syllabic(1000), "all") == expected


def test_a_gap_that_chance_explains_is_marginal_and_one_that_it_does_not_is_illicit():
    words = syllabic(1500, {"t i": 0, "ʒ": 0.003}, [*CONSONANTS, "ʒ"])
    found = rows(words)
    missing = [row for v in VOWELS if not (row := found["all", f"ʒ {v}"])["observed"]]
    assert {row["status"] for row in missing} == {"marginal"}
    assert found["all", "t i"]["status"] == "illicit"


def test_a_lone_gap_stands_out_from_a_scale_of_rates():
    found = rows(syllabic(6000, {"t i": 0, "p e": 0.2, "k u": 0.5}))
    assert found["all", "t i"]["reason"] == "gap"


def test_a_ban_survives_its_exceptions_but_a_preference_is_no_ban():
    found = rows(syllabic(6000, {"t i": 0.06, "k u": 0.5}))
    assert found["all", "t i"]["observed"] > 10
    assert found["all", "t i"]["reason"] == "exceptional"
    assert found["all", "k u"]["status"] == "licit"
    # With rates in between, the rarest is only the end of a scale.
    assert "t i" not in bans(syllabic(6000, {"t i": 0.06, "p e": 0.2, "k u": 0.5}))


def test_a_factor_is_licit_from_ten_occurrences():
    for count, status in (9, "marginal"), (10, "licit"):
        assert rows([*syllabic(500), *["t a ʒ a"] * count])["all", "ʒ a"]["status"] == status


def test_what_is_fine_inside_a_word_may_not_begin_or_end_it():
    rng = np.random.default_rng(0)
    slots = [CONSONANTS, VOWELS, CONSONANTS, CONSONANTS, VOWELS, CONSONANTS]
    words = [" ".join(word) for word in zip(*(rng.choice(s, 2000) for s in slots), strict=True)]
    probes = ["t a l b a t", "l b a t", "t a l b"]
    assert scores(probes, pt.learn(words, "gaps")).tolist() == [1, 0, 0]
    spelt = [[word.replace("a", "@@").upper() for word in each] for each in (words, probes)]
    assert scores(spelt[1], pt.learn(spelt[0], "gaps", vowels="@@ E I O U")).tolist() == [1, 0, 0]
    with pytest.raises(pt.DataError, match="no word has any of the --vowels"):
        pt.learn(words, "gaps", vowels="A")


def test_a_language_may_have_no_codas():
    grammar = pt.learn([f"ˈ {word} . t a" for word in syllabic(300, consonants=["p"])])
    assert scores(["p a t a", "p a t a t"], grammar).tolist() == [1, 0]


def test_a_list_of_onsets_has_no_margins():
    assert [tier.name for tier in pt.learn(["s t", "p l", "t"], "gaps").tiers] == ["all"]


def test_the_vowels_of_a_spelling_are_not_guessed():
    words = ["y a ch a", "m a y o", "sh a y a"]
    assert len(pt.learn(words).tiers) == 1
    assert pt.learn(words, vowels="a o").tiers[1].vowels == ("a", "o")
    assert len(pt.learn([*syllabic(500), "ch a"]).tiers) == 3


def is_back(vowel):
    return vowel in "ɯauo"


def test_harmony_is_found_despite_many_exceptions():
    words = vowel_tier(lambda a, b: 1 if a == "#" or is_back(a) == is_back(b) else 0.15)
    pairs = product("ieyøɯauo", repeat=2)
    assert bans(words) == {f"{a} {b}" for a, b in pairs if is_back(a) != is_back(b)}


def test_neutral_vowels_stay_free():
    def clash(a, b):
        return bool({a, b} & set("auo") and {a, b} & set("yø"))

    words = vowel_tier(lambda a, b: 0.12 if clash(a, b) else 1, 8000, "ieyøauo")
    assert bans(words) == {f"{a} {b}" for a, b in product("ieyøauo", repeat=2) if clash(a, b)}


@pytest.mark.parametrize(
    "weight",
    [
        lambda a, b: 1 if is_back(a) == is_back(b) else 0.4,  # a tendency to agree
        lambda a, b: 1 if is_back(a) != is_back(b) else 0.2,  # a tendency to differ
        lambda a, b: 0.2 if a + b in ("iu", "uo") else 1 + (a == b),  # two rare pairs
    ],
)
def test_a_tendency_on_a_tier_is_no_harmony(weight):
    assert not bans(vowel_tier(weight))


def test_where_a_vowel_all_but_decides_the_next_any_pair_under_chance_is_avoided():
    follows = dict.fromkeys("ie", "ie") | dict.fromkeys("yø", "ye")
    follows |= dict.fromkeys("ɯa", "ɯa") | dict.fromkeys("uo", "ua")

    def weight(a, b):
        loans = 0.3 if b in "aei" else 0.02 if b in "oø" else 0.05
        return (b in "oø") + 0.3 if a == "#" else 1 if b in follows[a] else loans

    allowed = {f"{a} {b}" for a in follows for b in follows} - bans(vowel_tier(weight, 8000))
    assert allowed == {f"{a} {b}" for a in follows for b in follows[a]}


def test_harmony_is_blind_to_tone():
    vowels = ["e", "é", "y", "a", "á", "o", "ó", "ý"]

    def clash(a, b):
        return (a in "aáoó") != (b in "aáoó")

    def weight(a, b):
        return (0.002 if b == "ý" else 1) * (0.15 if a != "#" and clash(a, b) else 1)

    expected = {f"{a} {b}" for a, b in product(vowels, repeat=2) if clash(a, b)}
    assert bans(vowel_tier(weight, vowels=vowels)) == expected


def test_vowels_that_are_merely_rare_after_others_are_no_harmony():
    def weight(a, b):
        return 1 + 2 * (b in "yø") if a == "#" else (0.15 if b in "yø" else 1) * (1 + 2 * (a == b))

    assert not bans(vowel_tier(weight))


def test_geminates_do_not_pass_for_consonant_harmony():
    words = chains([*CONSONANTS, "a"], lambda a, b: 1 if "a" in (a, b) or a == b else 0.02, 3000)
    assert not bans(pt.tier(words, "consonants"))
    assert not bans(pt.tier(words, "{p t k}"))


def test_consonants_that_agree_at_a_distance_are_a_harmony():
    def weight(a, b):
        return 1 if a == "#" or (a in "sz") == (b in "sz") else 0.15

    sibilants = chains(["s", "z", "ʃ", "ʒ"], weight, 2000)
    words = [word.replace(" ", " a t a ") + " a p k m n l" for word in sibilants]
    assert len(bans(pt.tier(words, "sibilants"))) == 8


def test_a_vowel_that_only_begins_words_is_banned_after_others():
    rare = {"u": 0.004}  # so that `u o` is too seldom expected to be a gap by itself
    words = vowel_tier(lambda a, b: rare.get(b, b != "o" or a == "#"), vowels="aiuo")
    assert bans(words) == {"a o", "i o", "u o", "o o"}


def test_edges_are_off_on_a_tier_that_skips_segments():
    words = pt.tier([f"{word} t a" for word in syllabic(500)], "vowels")
    assert not bans(words)
    assert bans(words, edges=True) == {f"{vowel} ⋉" for vowel in "eiou"}
    assert not any("⋉" in ban for ban in bans(syllabic(500), edges=False))


def test_a_longer_factor_is_banned_only_for_what_its_pairs_do_not_explain():
    words = [word for word in syllabic(4000) if "a t i" not in word]
    assert {ban for ban in bans(words, "all", k=3) if len(ban.split()) == 3} == {"a t i"}
    assert {row["status"] for row in rows(words, k=1).values()} == {"licit"}


@pytest.mark.parametrize("edges", [True, False])
def test_the_evidence_is_a_plain_count_against_independence(edges):
    words = syllabic(200, {"t i": 0.1})
    framed = (f"⋊ {word} ⋉" if edges else word for word in words)
    pairs = Counter(pair for word in framed for pair in pairwise(word.split()))
    firsts, seconds = (Counter(pair[i] for pair in pairs.elements()) for i in (0, 1))
    found = rows(words, edges=edges)
    for a, b in product(firsts, seconds):
        if (a, b) != ("⋊", "⋉"):
            row, expected = found["all", f"{a} {b}"], firsts[a] * seconds[b] / pairs.total()
            evidence = row["observed"], row["expected"], row["ratio"]
            assert evidence == pytest.approx((pairs[a, b], expected, pairs[a, b] / expected), 1e-4)


def test_the_spread_of_true_ratios_is_recovered():
    means = np.random.default_rng(0).uniform(1, 50, 3000)
    for shape in 0.1, 1, 8:
        counts = nbinom.rvs(shape, shape / (shape + means), random_state=0).astype(float)
        assert chance._fit_shape(counts, means) == pytest.approx(shape, rel=0.2)


def test_a_small_lexicon_is_unsure_and_not_harsh():
    words = pt.read(public("CUNY-CL/wikipron/data/scrape/tsv/kor_hang_narrow.tsv"), "wikipron")[
        "form"
    ]
    words = np.random.default_rng(0).permutation(words.to_pylist()).tolist()
    found = scores(words[-3000:], pt.learn(words[:300], "gaps"))
    assert (found > 0).mean() > 0.96
    assert (found == 0.5).mean() > 0.5


def test_english_words_and_nonwords():
    words = pt.read(public("cmusphinx/cmudict/cmudict.dict"), "cmudict")
    real, bad = ["Y IH1 R", "DH IH1 S", "B L IH1 K"], ["L B IH1 K", "K T L", "NG AE1 T"]
    found = scores(real + bad, pt.learn(words, "gaps"))
    assert found[:3].all() and not found[3:].any()


@pytest.mark.parametrize(("repeats", "is_harmony"), [(120, True), (80, False)])
def test_a_cut_that_bans_a_common_vowel_after_itself_has_hit_a_neutral_one(repeats, is_harmony):
    """As in Hungarian, whose i is a little under chance after nearly every vowel."""
    observed = np.array([[300, 10, 80], [10, 300, 80], [80, 80, repeats]], float)
    assert bool(harmony._system(observed, np.full((3, 3), 100.0), cut=1)) == is_harmony
