"""pt-tier auto: its counts against brute force, what it finds, and what it writes."""

import math
import random
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from helpers import DAI, EXAMPLES, GG, public
from studies.tier_trials import RULES, best, bigram_sample, planted, random_words

import phonotools as pt
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.charts import features_for
from phonotools.phonology.features.named import named_classes
from phonotools.streams import stream
from phonotools.tier_search import finding as tier_finding
from phonotools.tier_search.local_model import LocalModel
from phonotools.tier_search.search import RankedTier, find_avoidances, mark_chosen, search

TURKISH = (EXAMPLES / "turkish.txt").read_text(encoding="utf-8").splitlines()
SIBILANT_WORDS, SIBILANTS = planted("sibilant harmony", 3000, 1)


def lines(path):
    return public(path).read_text(encoding="utf-8").splitlines()


def test_pairs_equal_brute_force():
    words = random_words(200, 0)
    corpus = Corpus.of(words)
    model = LocalModel(corpus, np.isin(corpus.segments, list("aeiou")))
    tier = sorted("aslʃ")
    observed, expected = model.pairs(np.isin(corpus.segments, tier))
    pairs = Counter(p for word in words for p in pairwise(s for s in word.split() if s in tier))
    assert observed == pytest.approx(np.array([[pairs[x, y] for y in tier] for x in tier]))
    sums, contexts = np.zeros((4, 4)), iter(model.contexts)
    columns = [corpus.segments.index(each) + 1 for each in tier]
    for word in words:
        latest = None
        for segment in [*word.split(), None]:
            chances = model.chances[next(contexts), columns]
            if latest:
                sums[tier.index(latest)] += chances
            latest = segment if segment in tier else latest
    assert expected == pytest.approx(sums)


def test_the_local_model_reproduces_the_bigrams():
    corpus = Corpus.of(TURKISH)
    model = LocalModel(corpus, np.isin(corpus.segments, list("aeiouyøɯ")))
    observed, expected = model.pairs(np.ones(len(corpus.segments), bool))
    assert expected == pytest.approx(observed, rel=0.02, abs=0.25)


def test_the_local_model_knows_that_no_three_consonants_stand_together():
    corpus = Corpus.of(random_words(500, 0))
    is_vowel = np.isin(corpus.segments, list("aeiou"))
    model = LocalModel(corpus, is_vowel)
    consonants = np.append(False, ~is_vowel)[model.symbols]
    after_two = model.contexts[np.roll(consonants, 1) & np.roll(consonants, 2)]
    assert model.chances[after_two, 1:] @ is_vowel == pytest.approx(1, abs=0.01)


def test_a_gap_between_classes_shows_where_no_single_pair_would():
    segments, expected = tuple("abcdef"), np.full((6, 6), 3.0)
    observed = expected.copy()
    observed[:3, 3:] = 0
    halves = np.array([[1, 1, 1, 0, 0, 0], [0, 0, 0, 1, 1, 1]], bool)
    (gap,) = find_avoidances(observed, expected, halves, segments)
    assert (str(gap), gap.observed, gap.expected) == ("{a b c} {d e f}", 0, 27)
    assert gap.evidence == pytest.approx(27 - math.log(8 * 8))
    assert find_avoidances(observed, expected, halves[:0], segments) == ()


@pytest.mark.parametrize("rule", RULES)
def test_a_planted_tier_is_recovered_under_noise(rule):
    words, tier = planted(rule, 3000, 2)
    assert best(words)[1] == tier


@pytest.mark.parametrize("size", [100, 1000, 5000])
def test_a_bigram_model_has_no_tier(size):
    assert best(bigram_sample(TURKISH, size, size)) == (None, None)
    assert best(random_words(size, size) * 5) == (None, None)


def test_a_segment_confined_to_the_first_syllable_is_no_tier():
    words = [
        word[:4] + word[4:].translate(str.maketrans("bdɡ", "ptk")) for word in random_words(4000, 3)
    ]
    assert best(words) == (None, None)


def test_two_tiers_are_both_projected():
    words = [
        word.translate(
            str.maketrans("ou", "ei") if word[2] in "aei" else str.maketrans("aei", "oou")
        )
        for word in SIBILANT_WORDS
    ]
    assert pt.tier(words, "auto").column_names == [
        "form",
        "tier:vowels=a e i o u",
        "tier:sibilants=s z ʃ ʒ",
    ]


def test_vowels_come_first_in_turkish_and_shona():
    assert best(public(f"{DAI}/turkish/TurkishLearningData.txt"))[0] == "vowels"
    verbs, features = lines(f"{GG}/shona/verbs/LearningData.txt"), f"{GG}/shona/verbs/Features.txt"
    for part in (verbs, verbs[::4]):
        assert best(part, public(features)) == ("vowels", set("aeiou"))


@pytest.mark.parametrize("step", [1, 2, 4])
def test_quechua_is_learnt_with_no_tier_given(step):
    words = lines(f"{GG}/quechua/words/LearningData.txt")[::step]
    grammar = pt.learn(pt.tier(words, "auto"), theta_max=0.01)
    assert [tier.name for tier in grammar.tiers] == ["stops"]
    if step == 1:
        scored = pt.score(public(f"{GG}/quechua/words/TestingData.txt"), grammar).to_pylist()
        assert all((row["col2"] == "legal") == row["score:filter"] for row in scored)


def test_neither_order_nor_repetition_changes_the_ranking(monkeypatch):
    monkeypatch.setattr(tier_finding, "MAX_WORDS", 1500)
    monkeypatch.setattr(stream, "BATCH_ROWS", 700)
    ranking = pt.rank_tiers(SIBILANT_WORDS)
    assert ranking["tier"][0].as_py() == "sibilants"
    assert pt.rank_tiers(random.Random(0).sample(SIBILANT_WORDS * 3, 9000)).equals(ranking)
    junk = random_words(3000, 5)
    counted = {"form": SIBILANT_WORDS + junk, "count": [0.25] * 3000 + [0] * 3000}
    assert pt.rank_tiers(counted).equals(ranking)


def test_counts_tell_exceptions_from_the_rule_when_every_word_occurs():
    consonants = ["s", "ʃ", "p", "t", "k"]
    syllables = [f"{c} {v}" for c in consonants for v in "ai"]
    words = [f"{a} {b} {c}" for a in syllables for b in syllables for c in syllables]
    counts = [1 if {"s", "ʃ"} <= set(word) else 100 for word in words]
    assert best(words) == (None, None)
    assert best({"form": words, "count": counts}) == ("sibilants", {"s", "ʃ"})


def test_all_rows_and_columns_pass_through(monkeypatch):
    monkeypatch.setattr(stream, "BATCH_ROWS", 700)
    words = {"n": list(range(3002)), "word": ["", *SIBILANT_WORDS, "ʂ a"]}
    found = pt.tier(words, "auto", form="word")
    named = pt.tier(words, "sibilants", form="word")
    assert found.column_names[-1] == "tier:sibilants=s z ʂ ʃ ʒ"
    assert found.rename_columns(named.column_names).equals(named)
    assert pt.tier(found, "auto").equals(found)


def test_each_candidate_is_a_spec_for_its_members():
    ranking = pt.rank_tiers(TURKISH).to_pylist()
    assert [row["rank"] for row in ranking] == list(range(1, len(ranking) + 1))
    assert all(a["evidence"] >= b["evidence"] for a, b in pairwise(ranking))
    inventory = [" ".join(sorted(set(" ".join(TURKISH).split())))]
    for row in ranking[:20]:
        assert pt.tier(inventory, row["tier"]).column(-1)[0].as_py() == row["members"]
        assert row["observed"] < row["expected"] / 2


def test_a_notation_without_features():
    words = [word.replace("t", "T!") for word in TURKISH]
    with pytest.raises(pt.DataError, match="cannot classify T!"):
        pt.tier(words, "auto")
    assert pt.tier(words, "auto", unknown="skip").column_names[1].startswith("tier:vowels=")
    header = "tier:vowels=a e i o u y ø ɯ"
    assert pt.tier(words, "auto", vowels="a e i o u y ø ɯ").column_names == ["form", header]


def test_with_no_tier_the_words_go_on_down_the_pipe(sh):
    result = sh("pt-tier auto | pt-learn --model filter", "p a t a\nt a p a\n")
    assert "pt-tier: none" in result.err
    assert {row["tier"] for row in result.rows} == {"all"}


def test_misuse(sh):
    assert "give auto" in sh("pt-tier vowels --rank", "p a\n", status=2).err
    with pytest.raises(pt.UsageError, match="drop one"):
        pt.rank_tiers(["p a"], features="ipa", vowels="a")
    with pytest.raises(pt.DataError, match="no words"):
        pt.tier({"form": ["p a"], "count": [0]}, "auto")


@pytest.mark.parametrize(
    ("rule", "preference"), [("liquid dissimilation", 1), ("rounding harmony, through a", 0.9)]
)
def test_evidence_is_the_gain_less_the_costs_of_the_search_and_of_the_tier(rule, preference):
    words, tier = planted(rule, 2000, 100)
    corpus = Corpus.of(sorted(set(words)))
    is_vowel = np.isin(corpus.segments, list("aeiou"))
    _, expected = LocalModel(corpus, is_vowel).pairs(np.isin(corpus.segments, list(tier)))
    found = search(corpus, features_for(corpus.segments))[0]
    names = [name for name, _ in named_classes(features_for(corpus.segments))]
    peers = sum(name.count(" ") == found.name.count(" ") for name in names)  # one of four sorts
    gain = sum(each.evidence for each in found.avoided) - math.log(4000 * peers)
    assert set(found.members) == tier
    assert found.evidence / preference == pytest.approx(gain - 0.01 * expected.sum(), abs=0.1)


def test_a_slight_or_overlapping_tier_is_ranked_but_not_chosen():
    ranked = [("vowels", "ai", 1000), ("high", "iu", 900), ("x", "sz", 30), ("y", "lr", 10)]
    marked = mark_chosen([RankedTier(name, tuple(m), score, ()) for name, m, score in ranked])
    assert [each.chosen for each in marked] == [True, False, True, False]
    assert not mark_chosen([RankedTier("liquids", ("l", "r"), 4, ())])[0].chosen


def test_a_mild_dispreference_is_no_gap():
    expected, none = np.full((2, 2), 5000.0), np.zeros((0, 2), bool)
    for ratio, gaps in ((0.4, 1), (0.6, 0)):
        observed = expected * [[1, ratio], [1, 1]]
        assert len(find_avoidances(observed, expected, none, ("a", "b"))) == gaps


def test_a_gap_among_a_thousandth_of_the_pairs_is_none():
    expected = np.array([[1e5, 100], [100, 100]])
    observed = expected * [[1, 1], [1, 0]]
    assert find_avoidances(observed, expected, np.zeros((0, 2), bool), ("a", "b")) == ()


def test_one_segment_is_not_called_by_a_class():
    words = [word for word in random_words(4000, 0) if word.count("l") < 2]
    assert (
        best([f"l a {word}" for word in random_words(900, 1) if "l" not in word] + words)[0]
        == "{l}"
    )


def test_a_tier_with_no_name_is_called_by_its_members():
    words, _ = planted("sibilant harmony", 3000, 1)
    words = [word.translate(str.maketrans("szʃʒ", "θðʂɳ")) for word in words]
    names = pt.rank_tiers(words)["tier"].to_pylist()
    assert any(name.startswith("{") for name in names)
    assert not any(name.startswith("[") for name in names)


def test_stress_tone_and_dots_do_not_change_the_search():
    chance = random.Random(0)

    def marked(word):
        tokens = (s + chance.choice("\u0301\u0300") * (s in "aeiu") for s in word.split())
        return " ".join(f"{chance.choice(['', '', '.', 'ˈ', '˥'])} {each}" for each in tokens)

    words = sorted(set(TURKISH))
    plain, found = (
        pt.rank_tiers(each).to_pylist()[0] for each in (words, list(map(marked, words)))
    )
    assert (found["tier"], found["avoided"]) == ("vowels", plain["avoided"])
    assert "á" in found["members"].split()


def test_a_spellings_umlauts_are_front_vowels_to_the_search(caplog):
    spelling = str.maketrans("eøyɯʃʒɡɾ\u0361", "äöüušžgr ")
    words = [
        " ".join(c for c in word.translate(spelling) if c.isascii() or c in "äöü")
        for word in TURKISH
    ]
    found = pt.rank_tiers(words).to_pylist()[0]
    assert found["tier"] == "vowels" and "{i ä ö ü}" in found["avoided"]
    assert "takes ä ö ü for æ ø y" in caplog.text


def test_two_transcribers_symbols_for_one_sound_are_no_harmony():
    words = random_words(2000, 0)
    words[::2] = [word.translate(str.maketrans("ar", "ɑɹ")) for word in words[::2]]
    assert best(words) == (None, None)
    harmonic = [word.replace("a", "ɑ") for word in TURKISH[::2]] + TURKISH[1::2]
    assert "a o u ɑ ɯ" in pt.rank_tiers(harmonic)["avoided"][0].as_py()
