"""Marks, and the tiers that rewrite: stress, tone, cv and chosen features."""

import random

import pytest

import phonotools as pt
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.marks import marks_among
from phonotools.phonology.prosody import written_prosody
from phonotools.phonology.tiers import Tier, TierSpec


def tier(words, spec, **options):
    return " / ".join(pt.tier(words.split(" / "), spec, **options).column(-1).to_pylist())


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("all", "a n p a ˥ # a"),
        ("[]", "a n p a ˥ # a"),
        ("consonants", "n p"),
        ("{n . ˈ}", "ˈ n ."),
        ("cv", "V C C V V"),
    ],
)
def test_stress_marks_and_dots_are_on_no_tier_that_does_not_list_them(spec, expected):
    assert tier("ˈ a n . ˌ p a ˥ # a", spec) == expected


def test_marks_are_no_consonants_and_need_no_features(tmp_path):
    (tmp_path / "f").write_text("\tsyll\na\t+\nn\t-\n")
    for options in ({"vowels": "a"}, {"features": tmp_path / "f"}):
        assert tier("ˈ n a . n a + n", "consonants", **options) == "n n n"
    assert tier("B AH1 . T ER0", "all") == "B AH1 T ER0"


def test_a_stress_mark_on_a_consonant_hides_no_cluster(tmp_path):
    assert tier("a n ˈp a / ˌt ˈa", "all") == "a n p a / t a"
    assert tier("ˈs a ʃ", "{s ʃ}") == "s ʃ"
    assert "ˈp" not in pt.learn(["a n ˈp a"], model="attested").inventory
    (tmp_path / "g").write_text("factor\tstatus\nn p\tillicit\n")
    assert pt.score(["a n ˈp a", "a ˈp a"], tmp_path / "g")["score:g"].to_pylist() == [0, 1]


def test_a_dot_on_a_segment_hides_no_cluster(tmp_path, caplog):
    caplog.set_level("INFO", "phonotools")
    assert tier("a n. p a / a n .ˈp a. t a", "all") == "a n p a / a n p a t a"
    assert "the dot in .ˈp a. n. divides syllables" in caplog.text
    assert pt.syllabify(["a s t. r a"])["syllables"].to_pylist() == ["a s t . r a"]
    (tmp_path / "g").write_text("factor\tstatus\nn p\tillicit\n")
    assert pt.score(["a n. p a", "a n. t a"], tmp_path / "g")["score:g"].to_pylist() == [0, 1]


def test_a_dot_that_writes_a_retroflex_stays():
    grammar = pt.learn(["t. a n. a", "t a n a"], "attested")
    assert grammar.inventory == ("a", "n", "n.", "t", "t.")
    assert pt.score(["t a n. a"], grammar)["score:attested"].to_pylist() == [1]


def test_a_grammar_that_names_a_stressed_consonant_sees_it(tmp_path):
    (tmp_path / "g").write_text("factor\tstatus\nn ˈp\tillicit\n")
    assert pt.score(["a n ˈp a", "a n p a"], tmp_path / "g")["score:g"].to_pylist() == [0, 1]


def test_pt_tier_and_pt_syllabify_join_the_same_vowels():
    words, options = ["p a í s", "k á i s", "k à í", "b i é n"], {"diphthongs": "a i,i e"}
    divided = pt.syllabify(words, **options)["syllables"].to_pylist()
    tones = pt.tier(words, "tone", **options).column(-1).to_pylist()
    assert [each.count(".") for each in divided] == [each.count(" ") for each in tones]


def test_in_other_notations_punctuation_is_segments():
    assert tier("@ . N { ˈ", "all") == "@ . N {"
    assert tier("_ 1 n # t s k", "cv", vowels="1 #") == "C V C V C C C"
    assert tier("h a ' a", "consonants", vowels="a") == "h '"
    assert marks_among("pt.", vowels=["."]) == {}


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("ˌ k a t a ˈ s t r o f a / p a", "2 0 1 0 / 0"),
        ("k ˌ a t a s t r ˈ o f / k ˌa t ˈa / ˈk a t a / ' k a t a", "2 0 1 / 2 1 / 1 0 / 1 0"),
        ("K AE1 T AH0 L AO2 G", "1 0 2"),
        ("k à t a l ó ɡ / k a1 s a0 / k a s a 1", "2 0 1 / 1 0 / 0 1"),
        ("k á ˈ s a", "0 1"),
        ("ˈ t a ɪ m ɚ / ˈ t a ɪ̯ m ɚ / ˈ t a͡ɪ m ɚ / ˈ ɡ o ʊ ɪ ŋ", "1 0 / 1 0 / 1 0 / 1 0"),
        ("ˈ m i o / p a ˈ ɪ s / ˈ b ʌ t n̩ / ˈ p ɝ ɪ k", "1 0 / 0 1 / 1 0 / 1 0"),
        ("ˈ k a u . z a / ˈ m a u / ˈ m i . o / ˈ d i o", "1 0 / 1 / 1 0 / 1"),
        ("ˈ p ã ʊ̃ / ˈ m ã ɪ̃", "1 / 1"),
        ("ˈ p s t / a", " / 0"),
    ],
)
def test_stress(words, expected):
    assert tier(words, "stress") == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("b a t ˦˥ a n ˧˧ / m a ⁵⁵ m a", "˦˥ ˧˧ / ⁵⁵ 0"),
        ("ɔ̀ k ɔ́ l a / k ǎ l ɛ̂ m ā / ń̩ l á", "L H 0 / LH HL M / H H"),
        ("f a1 m i2 / m a n3", "1 2 / 3"),
        ("m a 55 n a 3 / k a˥˩", "55 3 / ˥˩"),
        ("k á ɪ̯̀ / k áà / k áá / ² b a n a", "HL / HL / H / ² 0"),
        ("ˈ m a ˥ ˩ / m a \u0301", "˥˩ / H"),
        ("x a u ˨˩˦ a i ˥ / ŋ ɨ ə j ˨˩", "˨˩˦ ˥ / ˨˩"),
        ("² r e a / ² b a n a", "² 0 / ² 0"),
        ("h a o3 m a / x a˨ u˩ / k a ú", "3 0 / ˨ ˩ / 0 H"),
        ("h a o3 m a", "3 0"),
        ("m a ⁵ ⁵ m a ⁵ / m a ² ¹ ⁴", "⁵⁵ ⁵ / ²¹⁴"),
        ("ń l á / ŋ̀ k ɔ́ / k a ŕ t a", "H H / L H / H 0"),
    ],
)
def test_tone(words, expected):
    assert tier(words, "tone") == expected


def test_diphthongs_come_from_the_option_or_from_the_syllables():
    assert tier("k á i t o / p a í s", "stress", diphthongs="a i") == "1 0 / 0 1"
    assert tier("b i é n / k u í d a", "stress", diphthongs="i e,u i") == "1 / 1 0"
    assert tier("k à í / k á ì", "tone", diphthongs="a i") == "LH / HL"
    assert tier("ˈ k u o i", "stress", diphthongs="all") == "1"
    divided = {"form": ["ˈ k a i t o", "ˈ m a i"], "syllables": ["ˈ k a i . t o", "ˈ m a i"]}
    assert pt.tier(divided, "stress")["tier:stress"].to_pylist() == ["1 0", "1"]
    with pytest.raises(pt.UsageError, match="stress and tone"):
        tier("k a", "vowels", diphthongs="all")


def test_prosody_in_another_notation():
    assert tier('" k { t @ % l Q g', "stress", vowels="{ @ Q") == "1 0 2"
    assert tier("\" k 1 - ' t 2 / ' k { - t 1", "stress", vowels="{ 1 2") == "2 1 / 1 0"  # DISC
    assert tier("m a_H 4 2 / t a _L _H / k a_F", "tone", vowels="a 2") == "H 0 / LH / HL"
    assert tier("zh ōng g uó š", "tone", vowels="ong uo") == "M H"


def test_words_without_stress_are_warned_of(caplog):
    assert tier("k a t a", "stress") == "0 0"
    assert "no word marks stress" in caplog.text


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("ˈ k a t a", "stress"),
        ("K AE1 T", "stress"),
        ("k á s a / p a p é l / d e", "stress"),
        ("k a1 s a0", "stress"),
        ("k á s á / p à p é l", "tone"),
        ("k á s a / p a p e l / m a m a", "tone"),
        ("m a1 m a3", "tone"),
        ("ˈ k á s a", "stress tone"),
        ("k a š a", ""),
    ],
)
def test_accents_and_digits_are_stresses_if_a_word_has_one(words, expected):
    assert written_prosody(Corpus.of(words.split(" / "))) == set(expected.split())


def test_a_tier_reduced_to_chosen_features(tmp_path):
    assert tier("k y t ɯ l a", "vowels/back,round") == "-back,+round +back,-round +back,-round"
    assert tier("s a ʒ", "{s ʒ}/ant") == "+ant -ant"
    (tmp_path / "f").write_text("\tsyll\thigh\nA\t+\t-\nI\t+\t+\nP\t-\t0\n")
    words = pt.tier(["P A I"], "vowels/high", features=tmp_path / "f")
    assert words["tier:vowels/high=A=-high I=+high"].to_pylist() == ["-high +high"]


@pytest.mark.parametrize("spec", ["stress", "tone", "cv", "vowels/high,back", "coda"])
@pytest.mark.parametrize("inventory", ["p t a i ɪ ˈ . ˥", "p t a á ì u", "p a á ɪ", "p a a1 i2"])
def test_a_header_and_a_grammars_keys_project_as_pt_tier_did(spec, inventory):
    chance = random.Random(0)
    words = [" ".join(chance.choices(inventory.split(), k=6)) for _ in range(200)]
    table, corpus = pt.tier(words, spec), Corpus.of(words)
    defined, _ = TierSpec.of_header(table.column_names[-1]).resolve(corpus.segments)
    (stored,) = Tier.from_keys(defined.keys())
    assert stored == defined
    projected = stored.rewrite(corpus) if stored.rewrites else stored.project(corpus)
    assert projected.strings.to_pylist() == table.column(-1).to_pylist()
    if stored.rewrites and stored.symbols:
        one_by_one = corpus.substitute([stored.symbols.get(s, "").split() for s in corpus.segments])
        assert one_by_one.strings.to_pylist() == table.column(-1).to_pylist()
    if stored.rewrites:
        assert stored.features.segments == stored.members and not stored.features.twins()


def test_a_spelling_is_not_taken_for_ipa():
    with pytest.raises(pt.DataError, match="--map ä=æ,ö=ø"):
        tier("p ö y t ä", "[+front]")
    assert tier("p ö y t ä", "vowels") == "ö y ä"
    assert tier("p ö y t ä", "[+front]", features="ipa") == "y"
    assert tier("ɕ i t ä", "[+front,+syll]") == "i"


@pytest.mark.parametrize(
    ("spec", "words", "expected"),
    [
        ("tone", "ŋ ˩˧ . s ɐ p ˨ / s ɐ p ˨ . ŋ ˩˧ / h m ˨", "˩˧ ˨ / ˨ ˩˧ / ˨"),
        ("tone", "s ɐ p ˨ ŋ ˩˧ s ɐ p ˨ / ŋ a ˧ ʔ ˥", "˨ ˩˧ ˨ / ˧˥"),
        ("tone", "ǹ . l á / ŋ⁵ . s a²", "L H / ⁵ ²"),
        ("stress", "ˈ t a . p a i / ˈ k a u", "1 0 / 1"),
        ("stress", "ˈ t a . p a i / ˈ k a u / ˈ t a p a . t a i", "1 0 / 1 0 / 1 0 0 0"),
        ("stress", "k ˈæ t / n a ˈɪ v", "1 / 0 1"),
    ],
)
def test_a_tier_has_the_syllables_of_pt_syllabify(spec, words, expected):
    assert pt.tier(words.split(" / "), spec).column_names == ["form", f"tier:{spec}"]
    assert tier(words, spec) == expected
    by_syllable = pt.syllabify(words.split(" / "), long=True)[spec].to_pylist()
    assert by_syllable == expected.replace("/", "").split()


def test_a_grammar_has_the_diphthongs_that_its_column_had():
    def scores(words, tests):
        grammar = pt.learn(pt.tier(words, "stress"), model="attested", edges=True)
        return pt.score(tests, grammar).column(-1).to_pylist()

    assert scores(["ˈ t o . k u a"], ["ˈ k o u t a", "ˈ k o u"]) == [1, 0]
    assert scores(["ˈ t o k a", "ˈ k a u"], ["ˈ k o u t a", "ˈ k o u"]) == [0, 1]
    divided = ["ˈ k a i . t a", "ˈ k o u . a", "ˈ t e . o"]
    words = {"form": [each.replace(" .", "") for each in divided], "syllables": divided}
    assert scores(words, [*words["form"], "ˈ k a i", "ˈ k o u", "ˈ k u a"]) == [1, 1, 1, 0, 0, 1]
    with pytest.raises(pt.DataError, match="where the form gives"):
        pt.learn({"form": ["ˈ k a i"], "tier:stress": ["0"]})


def test_a_stress_mark_on_a_vowel_hides_nothing_unless_the_grammar_names_it(tmp_path):
    for ban, expected in ("k æ", [0, 0]), ("k ˈæ", [0, 1]):
        (tmp_path / "g").write_text(f"factor\tstatus\n{ban}\tillicit\n")
        assert pt.score(["k ˈæ t", "k æ t"], tmp_path / "g")["score:g"].to_pylist() == expected
