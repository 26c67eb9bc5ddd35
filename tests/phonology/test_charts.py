"""The built-in IPA and ARPABET features, against the classes of Hayes (2009), chapter 4."""

import random
import unicodedata

import pytest

import phonotools as pt
from phonotools.phonology.features import arpabet, ipa
from phonotools.phonology.features.articulation import articulation
from phonotools.phonology.features.charts import features_for
from phonotools.phonology.features.letters import LETTERS, parse_values

ARPABET_VOWELS = "AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW"
ARPABET_CONSONANTS = "B CH D DH F G HH JH K L M N NG P R S SH T TH V W Y Z ZH"
ARPABET_EXTRAS = "AX AXR IX UX EL EM EN ENG DX NX Q WH HV"
COMMON = "p b t d k g q ʔ ts tʃ dʒ f v θ s z ʃ ʒ x h m n ŋ l r ɾ j w i y ɪ e ɛ ə a ɑ o ɯ u"


def features(segment):
    return ipa.features_of(unicodedata.normalize("NFC", segment))


def members(chart, values, segments):
    wanted = parse_values(values).items()
    return " ".join(s for s in segments.split() if wanted <= chart.features_of(s).items())


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ("+strident +coronal", "ts tʃ dʒ s z ʃ ʒ"),
        ("-sonorant -continuant", "p b t d k g q ʔ ts tʃ dʒ"),
        ("-continuant +delayed_release", "ts tʃ dʒ"),
        ("+consonantal +approximant", "l r ɾ"),
        ("-syllabic -consonantal", "h j w"),
        ("+nasal", "m n ŋ"),
        ("+labial", "p b f v m w y o u"),
        ("+coronal -anterior", "tʃ dʒ ʃ ʒ"),
        ("+syllabic +high", "i y ɪ ɯ u"),
        ("+syllabic +back", "ə a ɑ o ɯ u"),
        ("+central", "ə a"),
        ("-atr", "ɪ ɛ ə a ɑ"),
        ("+dental", "θ"),
        ("+labiodental", "f v"),
        ("+syllabic -tense", "ɪ ɛ ə"),
    ],
)
def test_ipa_natural_classes(values, expected):
    assert members(ipa, values, COMMON) == expected


@pytest.mark.parametrize(
    ("segments", "values"),
    [
        ("aː a: aa ãː áá", "+syllabic -consonantal +long -diphthong"),
        ("ã ɔ̃́ õu", "+syllabic -consonantal +nasal"),
        ("ˈa 'a ˌa", "+syllabic +stress"),
        ("á a˥ a⁵⁵ ɛ́ꜜ", "+syllabic +tone_high"),
        ("ai a͡ɪ aɪ̯ i̯a aj ɔu", "+syllabic -consonantal +diphthong"),
        ("ɚ ɝ ɿ", "+syllabic -consonantal +coronal"),
        ("n̩ ɫ̩ ɹ̩ m̩̀", "+syllabic +consonantal"),
        ("i̯ u̯ æ̯", "-syllabic -consonantal"),
        ("tt tː ttʃ t͡ʃː tʃtʃ", "-syllabic -continuant +long"),
        ("k' kʼ ʧ' ɓ", "+glottalized -continuant"),
        ("mb nd ŋg ⁿd ndʒ ŋmgb", "+nasal -sonorant -continuant"),
        ("kp k͡p ɡ͡b ŋm", "+labial +dorsal -continuant"),
        ("pf tɬ kx ʈʂ tɕʰ", "-continuant +delayed_release"),
        ("tˤ mʲ ɫ sˠ ɕ ħ", "-dorsal"),
        ("kʷ tʷ", "+round -labial"),
        ("ɯ̟ᵝ ɨᵝː əʶː a1 a55 ˤɛ u͍", "+syllabic -consonantal"),
        ("tˢ tˢʰ", "-continuant +delayed_release +strident"),
        ("ɰᵝ m̃ t̠͡ɹ̠ ɺ̢ ᶢǃʱ kˣ p͡t d͡ʙ", "-syllabic"),
        ("ç", "+continuant -voice +dorsal"),
    ],
)
def test_ipa_diacritics_and_sequences(segments, values):
    for segment in segments.split():
        assert parse_values(values).items() <= features(segment).items(), segment


@pytest.mark.parametrize("same", ["g ɡ", "ʧ tʃ t͡ʃ t͜ʃ", "a: aː aa", "k' kʼ k’", "mb ᵐb m͡b"])
def test_ways_to_write_one_sound_agree(same):
    first, *others = map(features, same.split())
    assert first
    assert all(other == first for other in others)


def test_common_phonemes_have_distinct_rows():
    modified = "tʰ tʼ tʲ tʷ tˤ t̪ tː ts tʃ tɕ ʈʂ kʲ kp nd n̥ n̩ r̝ bʱ ã aː á à ā â ǎ ˈa ˌa ai au ae oi"
    segments = [*LETTERS, *modified.split()]
    assert len({frozenset(features(s).items()) for s in segments}) == len(segments)


@pytest.mark.parametrize(
    "token", ["˧˥", "⁵⁵", "˦ˀ˥", "˧˩̤", "55", "#", "ˈ", "'", ".", "+", "‿", "\u0303"]
)
def test_tones_and_boundaries_are_neither_vowel_nor_consonant(token):
    assert "syllabic" not in features(token)


def test_spellings_are_not_guessed_at():
    spellings = "zh sh ch th ph ny ng nj ni si dzi cs sz st A W N š ć ñ ş ẹ @ ː ˀ"
    assert [s for s in ["", *spellings.split()] if features(s) is not None] == []


def test_any_string_is_classified_in_full_or_not_at_all():
    rng = random.Random(0)
    characters = [*LETTERS, *"ːʰʲʷ'ˈⁿ˥.\u0361\u0303\u0301\u0329\u032f\u031e" * 5]
    rows = [features("".join(rng.choices(characters, k=rng.randint(1, 5)))) for _ in range(3000)]
    sounds = [row for row in rows if row and "syllabic" in row]
    assert len(sounds) > 500
    for row in sounds:
        assert {"long"} <= row.keys() <= set(ipa.NAMES)
        assert set(row.values()) <= {1, -1}


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ("+syllabic -consonantal", ARPABET_VOWELS),
        ("-syllabic -long", ARPABET_CONSONANTS),
        ("+strident +coronal", "CH JH S SH Z ZH"),
        ("-sonorant -continuant", "B CH D G JH K P T"),
        ("-syllabic +approximant", "L R W Y"),
        ("+dorsal", "G K NG"),
        ("-dorsal", ""),
    ],
)
def test_arpabet_natural_classes(values, expected):
    assert members(arpabet, values, f"{ARPABET_VOWELS} {ARPABET_CONSONANTS}") == expected


def test_arpabet_phones_have_distinct_rows():
    phones = f"{ARPABET_VOWELS} {ARPABET_CONSONANTS} {ARPABET_EXTRAS}".split()
    phones += [vowel + digit for vowel in ARPABET_VOWELS.split() for digit in "012"]
    rows = {frozenset(arpabet.features_of(phone).items()) for phone in phones}
    assert len(rows) == len(phones)
    assert {name for row in rows for name, _ in row} == set(arpabet.NAMES)


@pytest.mark.parametrize("token", ["FCoda", "K1", "AA3", "aa", "E"])
def test_other_tokens_are_not_arpabet(token):
    assert arpabet.features_of(token) is None


@pytest.mark.parametrize("notation", ["ipa", "arpabet"])
def test_the_usual_abbreviations_name_features(notation):
    usual = "syll son cont cons voi nas strid lab cor dors ant high low back round long lat approx"
    table = features_for([], notation)
    for prefix in usual.split():
        assert table.names[table.index(prefix)].startswith(prefix)
    assert [table.names[table.index(each)] for each in ("lab", "cg", "sg", "ATR")] == [
        "labial", "glottalized", "spread_glottis", "atr" if notation == "ipa" else "tense"
    ]  # fmt: skip


@pytest.mark.parametrize("pair", ["d̥ t", "ie iɛ", "g ɡ", "e e̞", "t t̚", "aː aˑ", "˥ ⁵", "# +"])
def test_distinct_segments_stay_distinct(pair):
    table = features_for([*pair.split(), "m", "o"])
    assert len(table.segments) == 4 and table.twins() == []


@pytest.mark.parametrize(
    ("segments", "cell"),
    [
        ("t͡ʃʰ dʒ CH", ("affricate", "postalveolar")),
        ("w W", ("approximant", "labial-velar")),
        ("ᵐb pʲ P", ("plosive", "bilabial")),
        ("kʷ kʲ G", ("plosive", "velar")),
        ("t͡ɕ", ("affricate", "alveolo-palatal")),
        ("ɹ R", ("approximant", "alveolar")),
        ("ɫ l̩ L", ("lateral", "alveolar")),
        ("h HH", ("fricative", "glottal")),
        ("øː ẽ", ("close-mid", "front")),
        ("a ä", ("open", "central")),
        ("aɪ̯ AY1", ("diphthong", "central")),
        ("˥ # zh", None),
    ],
)
def test_a_segments_place_in_the_chart(segments, cell):
    for each in segments.split():
        assert articulation(each, "arpabet" if each.isupper() else "ipa") == cell, each


def test_every_letter_and_phone_has_a_place_in_the_chart():
    assert all(map(articulation, LETTERS))
    phones = f"{ARPABET_VOWELS} {ARPABET_CONSONANTS} {ARPABET_EXTRAS}".split()
    assert all(articulation(each, "arpabet") for each in phones)


@pytest.mark.parametrize(
    ("spec", "members"),
    [
        ("[+cons,-nasal]", "P L Z"),
        ("[-syll,-lab]", "L Z"),
        ("[-nasal]", "AE1 P L Z"),
        ("voiced consonants", "M L Z"),
        ("[+voice]", "Z"),  # as Hayes & Wilson's grammar needs
    ],
)
def test_a_sound_that_lacks_a_privative_feature_has_its_minus(spec, members):
    assert pt.tier(["M AE1 P . L Z +"], spec).column(-1).to_pylist() == [members]


def test_the_minus_of_a_privative_feature_survives_a_grammars_file(tmp_path):
    (tmp_path / "c").write_text("factor\n[+cons,-nasal] [+nasal]\n")
    grammar = pt.learn(["S AE1 M", "M AE1 S T"] * 9, model="maxent", constraints=tmp_path / "c")
    pt.write_grammar(grammar, tmp_path / "g")
    before, after = (pt.score(["S M AE1"], each).column(-1) for each in (grammar, tmp_path / "g"))
    assert before.to_pylist() == pytest.approx(after.to_pylist())
