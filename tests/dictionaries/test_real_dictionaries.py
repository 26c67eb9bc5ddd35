"""pt-read on dictionaries as they are published: layouts, punctuation, notations and --clean."""

import json
from itertools import product

import pyarrow as pa
import pytest

import phonotools as pt


@pytest.fixture
def read(tmp_path):
    def read(text, format="dictionary", **options):
        (tmp_path / "in").write_text(text, "utf-8")
        return pt.read(tmp_path / "in", format, **options).to_pydict()

    return read


def forms(words, **options):
    return pt.read(words, **options)["form"].to_pylist()


@pytest.mark.parametrize(
    "text",
    [
        "cat\tk æ t\ndog\td ɑ ɡ\n",
        "cat k æ t\n\ndog  d ɑ ɡ\n",
        "cat\t0.99\t0.12\t1.0\t1.0\tk æ t\ndog\td ɑ ɡ\n",
        "cat 0.99 k æ t\ndog d ɑ ɡ\n",
        "cat 12 k æ t\ndog 3 d ɑ ɡ\n",
        "cat\tk æ t\t12\ndog\td ɑ ɡ\t3\n",
        "cat\t/kæt/\ndog\t[dɑɡ]\n",
        "cat kæt\ndog(2) dɑɡ\n",
        "cat\tk.æ.t\ndog\td.ɑ.ɡ\n",
        "cat\tk\tæ\tt\ndog\td\tɑ\tɡ\n",
        "cat;k æ t\ndog;d ɑ ɡ\n",
        "English words\ncat\tNA\tk æ t\ndog\t2\td ɑ ɡ\n",
        "cat,k æ t\ndog,d ɑ ɡ\n",
        "cat, k æ t\ndog, d ɑ ɡ\n",
        ";;; A comment\nword\tipa\ncat\tk æ t\ndog\td ɑ ɡ\n",
    ],
)
def test_layouts(read, text):
    table = read(text)
    assert (table["spelling"], table["form"]) == (["cat", "dog"], ["k æ t", "d ɑ ɡ"])


@pytest.mark.parametrize(
    "text",
    ["cat k æ t\ndog d ɑ ɡ\n", "cat\t0.9\tk æ t\ndog\td ɑ ɡ\n", "tear\t/tɛɹ/\ncat\t/kæt/\n"],
)
def test_a_dictionary_read_as_a_table_is_refused(read, text):
    with pytest.raises(pt.DataError, match="--from"):
        read(text, "table")


@pytest.mark.parametrize("text", ["cat\tkæt\ndog\tdɑɡ\n", "word\tpron\ntear\t/tir/\n"])
def test_spellings_are_not_split_as_ipa(read, text):
    with pytest.raises(pt.DataError, match=r"in column 2.*--from dictionary"):
        read(text, "table", segment="ipa")
    assert read(text, "table", segment="ipa", form=1)["form"][0] in ("c a t", "t e a r")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cat\tk æ t\t12\ndog\td ɑ ɡ\t3\nTotal\t\t15\n", ":3: 'Total' has a number"),
        ("word\tipa\tfreq\n\t\t(ppm)\ncat\tk æ t\t12\ndog\td ɑ ɡ\t3\n", ":2: .* no spelling"),
        ("cat\t12\ndog\t3\n", "a spelling, a tab and a pronunciation"),
        ("cat\t#REF!\tk æ t\n", ":1: both '#REF!' and 'k æ t'"),
        ("ipa\tword\nkæt\tcat\n", ":1: the column 'ipa' stands before"),
    ],
)
def test_rows_that_are_no_entries_are_refused(read, text, message):
    with pytest.raises(pt.DataError, match=message):
        read(text)


def test_clean_splits_a_table_of_plain_ipa(read):
    assert read("word\tipa\ncats\t/kæts/\n", "table", clean=True)["form"] == ["k æ t s"]
    with pytest.raises(pt.DataError, match="in column 2"):
        read("cat\tkæt\n", "table", clean=True)


def test_commas_between_cells_and_between_variants(read):
    table = read('a,"/ə/, /e/"\nice cream,/aɪs kɹim/\nan,/ən/\n')
    assert table["spelling"] == ["a", "a", "ice cream", "an"]
    assert read("a /ə/,/e/\n")["form"] == ["ə", "e"]


def test_numbers_keep_their_columns(read):
    assert read("cat\tk æ t\t12\ndog\td ɑ ɡ\n", "wikipron")["col3"] == ["12", ""]


def test_delimiters():
    assert forms(["B.AH.T", "K.AE.T"]) == ["B AH T", "K AE T"]
    assert forms(["_k_ˈæ_t", "d_ˈɑ_ɡ"]) == ["k ˈæ t", "d ˈɑ ɡ"]
    assert forms(["sh:a", "a:ny"], delimiter=":") == ["sh a", "a ny"]
    assert forms(["ka.ta", "a.ki"], segment="ipa") == ["k a . t a", "a . k i"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/ˈtɛɹ/, /ˈtɪɹ/", ["ˈ t ɛ ɹ", "ˈ t ɪ ɹ"]),
        ("/ðə, ði/", ["ð ə", "ð i"]),
        ("/ðə/ [ði]", ["ð ə", "ð i"]),
        ("h ɛ h ɛ ~ h i h i", ["h ɛ h ɛ", "h i h i"]),
        ("/bɑ(ɹ)n/", ["b ɑ ɹ n", "b ɑ n"]),
        ("t\u200dʃa\u200dɪ\xadə\u200dl", ["t͡ʃ a͡ɪ ə l"]),
        ("bʊk kɪt", ["b ʊ k # k ɪ t"]),
        ("bʊk_kɪt | pa", ["b ʊ k _ k ɪ t | p a"]),
    ],
)
def test_punctuation_is_understood(read, text, expected):
    assert read(f"word\t{text}\n")["form"] == expected
    assert forms([text], segment="ipa") == expected


def test_variants_in_a_list_are_no_csv(read):
    assert read("/pa/, /ba/\n", "table", segment="ipa") == {"form": ["p a", "b a"]}


def test_clean_mends_segments_that_the_file_has_split():
    assert forms(["t\u200dʃ ɑ ˞", "ˈp a\u200c"], clean=True) == ["t͡ʃ ɑ˞", "ˈ p a"]


@pytest.mark.parametrize("word", ["(en)hɛloʊ(fr)", "pa?", "Kita", "*pa", "pа"])
def test_what_is_not_ipa_is_an_error_unless_cleaned_away(word):
    with pytest.raises(pt.DataError, match=r":2: not IPA: .*--clean"):
        forms(["tita", word], segment="ipa")
    assert forms(["tito", word], segment="ipa", clean=True) == ["t i t o"]


def test_what_is_not_ipa_may_be_renamed_listed_or_already_split(caplog):
    caplog.set_level("INFO")
    assert forms(["pa?N"], segment="ipa", rename="?=ʔ", inventory=["N"]) == ["p a ʔ N"]
    assert forms(["p a ? t"]) == ["p a ? t"]
    assert "neither IPA nor ARPABET: ?" in caplog.text


def test_spaces_between_syllables_are_no_word_boundaries():
    words = [f"{a}a˥ {b}an˧" for a, b in product("ptkmnslw", repeat=2)]
    assert forms(words, segment="ipa", clean=True)[1] == "p a ˥ . t a n ˧"


def test_an_apostrophe_may_mark_stress(caplog):
    assert forms(["ark'ɑːd"], segment="ipa", strip="stress") == ["a r k' ɑː d"]
    assert "--apostrophe stress" in caplog.text
    assert forms(["ark'ɑːd"], segment="ipa", strip="stress", apostrophe="stress") == ["a r k ɑː d"]
    assert forms(["ark'ɑːd", "l'eːɡat"], segment="ipa")[0] == "a r k ˈ ɑː d"
    assert forms(["k'al'", "m'a"], segment="ipa") == ["k' a l'", "m' a"]


@pytest.mark.parametrize(
    ("word", "options", "expected"),
    [
        ("tɔʰp", {"segment": "ipa", "inventory": ["ʰp", "ʰt"]}, "t ɔ ʰp"),
        ("fa1mi2", {"segment": "ipa", "strip": "tone"}, "f a m i"),
        ("f a1 m iao35", {"strip": "tone"}, "f a m iao"),
        ("K AH1", {"strip": "tone"}, "K AH1"),
        ("S 2 l @", {"strip": "tone,stress"}, "S 2 l @"),
        ("k a1 s a", {"strip": "stress"}, "k a s a"),
        ("ka1sa", {"segment": "ipa", "strip": "stress"}, "k a s a"),
        ("s̪ ɯ̟ᵝ k̚ ä ç kʰ", {"strip": "narrow"}, "s ɯ k a ç kʰ"),
        ("kʰ ã tʲ", {"strip": "ʰ,◌̃"}, "k a tʲ"),
        ('"tS_hA:r\\`.t_Sn=', {"notation": "xsampa"}, "ˈ t ʃʰ ɑː ɻ . t͡ʃ n̩"),
        ("'p_<at.'ka", {"notation": "xsampa"}, "ˈ ɓ̥ a t . ˈ k a"),
        ("mat'", {"notation": "xsampa"}, "m a tʲ"),
        ("tS { ts\\ 2:", {"notation": "xsampa"}, "tʃ æ tɕ øː"),
        ("'J2ld-\"h#t~", {"notation": "disc"}, "ˈ t͡ʃ a͡ɪ l d . ˌ h ɑː t ɒ̃ː"),
        ("AH0 B AW1 T", {"notation": "arpabet"}, "ə b ˈ a͡ʊ t"),
        ("MIH2SHHAE1P", {"notation": "arpabet"}, "m ˌ ɪ s h ˈ æ p"),
    ],
)
def test_marks_and_notations(word, options, expected):
    assert forms([word], **options) == [expected]


def test_a_tier_is_not_left_stale():
    with pytest.raises(pt.DataError, match=r"tier:vowels .*before pt-tier"):
        pt.read(pt.tier(["k a j", "k e l i"], "vowels"), rename="j=i")


def test_cldf_follows_its_metadata(tmp_path):
    roles = {"Doculect": "languageReference", "Tokens": "segments"}
    columns = [{"name": name, "propertyUrl": f"terms.rdf#{role}"} for name, role in roles.items()]
    table = {"url": "w.csv", "dc:conformsTo": "terms.rdf#FormTable"}
    metadata = {"tables": [table | {"tableSchema": {"columns": columns}}]}
    (tmp_path / "Wordlist-metadata.json").write_text(json.dumps(metadata))
    (tmp_path / "w.csv").write_text("Doculect,Tokens\ntur,e v _ a + t\nfin,o n\n")
    for path in (tmp_path, tmp_path / "w.csv", tmp_path / "Wordlist-metadata.json"):
        assert forms(path, format="cldf", language="tur") == ["e v _ a t"]
        with pytest.raises(pt.DataError, match="one of tur, fin"):
            pt.read(path, "cldf")


MESSY = """\
gata\tˈ ɡ a . t a
gata\tɡ a d a
ghata\tˈ ɡ a t a
tag\tt a̠ g
taga\t* t a ɡ a
taga\tt a ɡ a ˥
ta ga\tt a ɡ a ˩
ta da\tt a # d a
-ta\t- t a
twa\tt ⁽ʷ ⁾ a - k̚
<unk>\tspn
"""


def test_clean(read, caplog):
    caplog.set_level("INFO")
    kept = ["ˈ ɡ a . t a", "t a ɡ", "t a ɡ a ˥", "t a ɡ a ˩", "tʷ a k"]
    assert read(MESSY, clean=True)["form"] == kept
    assert "kept 5 of 11 rows; --left-out" in caplog.text
    reasons = ["variant", "repeat", "unknown symbol", "phrase", "affix", "no sounds"]
    assert read(MESSY, clean=True, left_out=True)["reason"] == reasons


def test_a_rare_segment_gives_way_to_the_next_variant():
    words = [" ".join(each) for each in product("ptkmns", "aiu", "ptkmns", "aiu", "ptkm")]
    table = pa.table({"form": ["x a", "k a", *words], "spelling": ["ka", "ka", *words]})
    assert forms(table, clean=True) == ["k a", *words]
    assert forms(table, clean=True, min_count=1) == ["x a", *words]
    assert forms(["p a", "p i", "t a", "a a"], min_count=2) == ["p a", "a a"]


def test_clean_keeps_a_contrast_that_a_minimal_pair_shows(read):
    text = "rada\tr a d̪ a\nřada\tr̝ a d̪ a\nda\td a\n"
    assert read(text, clean=True)["form"] == ["r a d a", "r̝ a d a", "d a"]
    assert read(text.replace("ř", "r"), clean=True)["form"] == ["r a d a", "d a"]


def test_clean_keeps_a_contrast_that_the_spelling_shows():
    ends = ["".join(each) for each in product("aiu", "ptkmnlrw")]
    sounds = [f"{'s̺' if i % 2 else 's̻'} {' '.join(end)}" for i, end in enumerate(ends)]
    for letters, firsts in (("zs", {"s̺", "s̻"}), ("ss", {"s"})):
        spellings = [letters[i % 2] + "".join(f"{i:02}") for i in range(len(ends))]
        cleaned = forms(pa.table({"form": sounds, "spelling": spellings}), clean=True)
        assert {form.split()[0] for form in cleaned} == firsts


def test_clean_keeps_a_contrast_that_a_letter_shows_in_a_few_words():
    ends = ["".join(each) for each in product("aiu", "ptkmnlsw", "eo")]
    pairs = [("ř", "r̝̊")] * 4 + [("ř", "r̝")] * 3 + [("r", "r")] * 20 + [("šr", "ʃ r")] * 21
    spellings = [letters + end for (letters, _), end in zip(pairs, ends, strict=True)]
    sounds = [" ".join([first, *end]) for (_, first), end in zip(pairs, ends, strict=True)]
    cleaned = forms(pa.table({"form": sounds, "spelling": spellings}), clean=True)
    assert [form.split()[0] for form in cleaned[:8]] == ["r̝"] * 7 + ["r"]


@pytest.mark.parametrize(
    "words",
    [
        ["l a m̥ p ɪ", "m a n", "a n̥", "ɲ̊ a"],  # where one sonorant shows it, the series stays
        ["l i n a", "k a kˑ i", "l a n aˑ"],
        ["pʰ a", "p aː", "p ã tʲ", "t a̰", "bʱ a̤", "kʼ i", "kʷ u", "sˤ i"],
    ],
)
def test_clean_keeps_contrasts_that_make_no_minimal_pair(words):
    assert forms(words, clean=True) == words


def test_one_pair_of_homophones_among_many_words_is_no_contrast():
    ends = list(product("aiu", "pkmnlswr", "eo"))
    sounds = [" ".join(["t̪" if i % 2 else "t", *end]) for i, end in enumerate(ends)]
    table = pa.table({"form": [*sounds, "t̪ a p e"], "spelling": ["t" * i for i in range(1, 50)]})
    assert {form[:2] for form in forms(table, clean=True)} == {"t "}


def test_clean_takes_off_what_a_neighbour_or_a_pause_explains():
    assert forms(["p l̥ e", "l a", "b i ɾ̥", "ɾ a"], clean=True) == ["p l e", "l a", "b i ɾ", "ɾ a"]


def test_clean_leaves_out_stray_accents_but_not_tones():
    words = [" ".join(each) for each in product("ptkmns", "aiu", "ptkmns", "aiu", "ptk")]
    assert forms([*words, "p á", "t á", "k á", "' t a"], clean=True) == words
    toned = [word.replace("a", "á") for word in words[:20]]
    assert forms(words + toned, clean=True) == words + toned


@pytest.mark.parametrize(("letters", "first"), [("ç", "t͡ʃ"), ("trz", "t")])
def test_clean_ties_a_sequence_that_is_spelt_like_an_affricate(read, letters, first):
    starts = [(letters, "t ʃ", "a"), ("ç", "t͡ʃ", "a"), *((each, each, "a") for each in "pkmn")]
    rows = (f"{a}{v}{end}\t{b} {v} {end}\n" for a, b, v in starts for end in "ptkmnlrwsf")
    assert read("".join(rows), clean=True)["form"][0].split()[0] == first


def test_clean_keeps_umlauts_and_segments_that_the_user_names():
    words = [f"{c} {v}" for c in "ptkmnlrwsf" for v in ("a k", "ä t")]
    assert forms(words, clean=True) == words
    assert forms(["p a n", "t a"], clean=True, rename="n=N") == ["p a N", "t a"]


def test_a_vowel_is_not_rare_for_its_tone():
    assert forms(["p á", "p à", "p í"], min_count=2) == ["p á", "p à"]


def test_clean_does_not_empty_a_lexicon_in_another_notation(caplog):
    words = [" ".join(each) for each in product("SZtk", "Ea", "Nmp")]
    assert forms(words, clean=True) == words
    assert "--notation" in caplog.text
    with pytest.raises(pt.DataError, match="--notation"):
        forms([word.replace(" ", "") for word in words], segment="ipa", clean=True)


def test_map_names_a_segment_as_written_or_as_cleaned():
    assert forms(["ö ɑ̟ ɑ"], clean=True, rename="ö=ø,ɑ=a") == ["ø a a"]
