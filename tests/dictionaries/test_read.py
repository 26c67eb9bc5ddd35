"""pt-read: dictionary formats, splitting, renaming, and choosing rows."""

import random
import unicodedata

import ipatok
import pytest

import phonotools as pt
from phonotools.dictionaries.reading import read_words
from phonotools.dictionaries.segmenting import split
from phonotools.messages import DataError, UsageError

CLDF = """ID,Language_ID,Form,Segments
1,Aa,kua,k u/w a ⁵⁵
2,Bb,tama,t a + m a
3,Bb,"pa, pe",p ʔ/ a
"""


@pytest.fixture
def read(tmp_path):
    def read(text, *arguments, **options):
        (tmp_path / "in").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_words(tmp_path / "in", *arguments, **options).collect().table.to_pydict()

    return read


def forms(words, **options):
    return read_words(words, **options).collect().table["form"].to_pylist()


def test_cmudict_current_release(read):
    text = "aalto AA1 L T OW2 # name, finnish\nread R EH1 D\nread(2) R IY1 D\n"
    assert read(text, "cmudict") == {
        "form": ["AA1 L T OW2", "R EH1 D", "R IY1 D"],
        "spelling": ["aalto", "read", "read"],
    }


def test_cmudict_old_release(read):
    text = ';;; SEE ALSO\r\n#HASH  HH AE1 SH\r\n"QUOTE  K W OW1 T\r\n'
    text += ";SEMI(1)  S EH1 M IY0\r\nDÉJÀ  D EY1"
    table = read(text.encode("latin-1"), "cmudict", encoding="latin-1")
    assert table["spelling"] == ["#HASH", '"QUOTE', ";SEMI", "DÉJÀ"]
    assert table["form"] == ["HH AE1 SH", "K W OW1 T", "S EH1 M IY0", "D EY1"]


def test_wikipron_has_the_spelling_first_and_no_header(read):
    table = read("word\tw ɝ d\nform\tf ɔ ɹ m\n", "wikipron")
    assert table == {"form": ["w ɝ d", "f ɔ ɹ m"], "spelling": ["word", "form"]}


def test_cldf(read, caplog):
    caplog.set_level("INFO")
    assert read(CLDF, "cldf", language="Aa")["form"] == ["k w a ⁵⁵"]
    table = read(CLDF, "cldf", language="Bb")
    assert (table["form"], table["Form"]) == (["t a m a", "p a"], ["tama", "pa, pe"])
    assert "u/w" in caplog.text
    assert "boundary +" in caplog.text


def test_cldf_languages_are_read_without_the_spaces_around_them(read):
    text = "ID,Language_ID,Segments\n1,tur,e v\n2, tur ,a t\n3,fin,o n\n"
    assert read(text, "cldf", language="tur")["form"] == ["e v", "a t"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a AH0\nthe\n", {"format": "cmudict"}, ":2: 'the' is not a spelling followed by"),
        (";;; no words\n", {"format": "cmudict"}, "empty"),
        ("a b\n", {"format": "wikipron"}, "a spelling, a tab"),
        (CLDF, {"format": "cldf"}, "--language with one of Aa, Bb"),
        (CLDF, {"format": "cldf", "language": "Cc"}, "no 'Cc'"),
        ("sa\nshaxa\n", {"inventory": ["sh", "s", "a"]}, ":2: the inventory lacks x"),
        ("p a\n", {"only": ["pa"]}, "--spelling"),
        ("kitap\nevler\n", {}, "pt-read --segment"),
    ],
)
def test_bad_data(read, text, options, message):
    with pytest.raises(DataError, match=message):
        read(text, **options)


@pytest.mark.parametrize(
    "options",
    [
        {"format": "celex"},
        {"segment": "words"},
        {"strip": "colour"},
        {"rename": "a"},
        {"rename": "a=b,a=c"},
        {"language": "Aa"},
        {"spelling": 1},
        {"format": "cmudict", "form": 2},
    ],
)
def test_bad_or_idle_options(read, options):
    with pytest.raises(UsageError):
        read("p a\n", **options)


@pytest.mark.parametrize(
    "expected",
    [
        *("a d͡ʒ a", "g a g a", "b ɝ d", "m a ˧˥", "t a: k", "k' a", "ˈ t a k . ˌ t a", "' t a"),
        *("m a ˦ˀ˥ m a ⁵⁵", "ⁿd a ᵐb a", "ʰt ã́ ꜜ k͡pʷ", "ç i", "m a 55 m a ˨˩ˀ"),
    ],
)
def test_splitting_ipa(expected):
    word, expected = expected.replace(" ", ""), unicodedata.normalize("NFC", expected)
    for written in (word, f"/{word}/", f"[{word}]", expected):
        assert forms([written], segment="ipa") == [expected]


def test_splitting_plain_ipa_agrees_with_ipatok():
    rng = random.Random(1)
    segments = "p tʰ t͡ʃʼ kʷ ɡ͡b ç n̩ r̝̊ lː a ã é iː u̯ ə˞ ɯ"
    words = ["".join(rng.choices(segments.split(), k=6)) for _ in range(200)]
    expected = [" ".join(ipatok.tokenise(word, tones=True, unknown=True)) for word in words]
    assert split(words, "ipa") == [unicodedata.normalize("NFC", word) for word in expected]


@pytest.mark.parametrize("method", ["ipa", "chars"])
def test_splitting_loses_no_character(method):
    rng = random.Random(2)
    characters = [chr(c) for c in (*range(33, 127), *range(0x250, 0x370), *range(0x2070, 0x2080))]
    words = ["".join(rng.choices(characters, k=rng.randint(1, 9))) for _ in range(3000)]
    for word, segments in zip(words, split(words, method), strict=True):
        assert unicodedata.normalize("NFD", segments.replace(" ", "")) == unicodedata.normalize(
            "NFD", word
        )


def test_letters_and_longest_match(tmp_path):
    (tmp_path / "inventory").write_text("s a\nsh\n")
    assert forms(["shasa"], inventory=tmp_path / "inventory") == ["sh a s a"]
    assert forms(["sha", "ɔ̃s\u030c"], segment="chars") == ["s h a", "ɔ̃ š"]
    assert forms(["tʃʰaɪt"], segment="ipa", inventory=["tʃ", "aɪ"]) == ["tʃʰ aɪ t"]


@pytest.mark.parametrize(
    ("word", "options", "expected"),
    [
        ("t W k E EH", {"rename": "W=ɯ,E=ø"}, "t ɯ k ø EH"),
        ("a b ts ʔ", {"rename": "a=b, b=a,ts=t s,ʔ="}, "b a t s"),
        ("= , a", {"rename": "==x,,=y"}, "x y a"),
        ("a\u0303", {"rename": {"ã": "an"}}, "an"),
        ("AH0 K EY1 ˈ ˌa 'e k' 2", {"strip": "stress"}, "AH K EY a e k' 2"),
        ("aː a: tː", {"strip": ["length"]}, "a a t"),
        ("á ɔ̃̀ ˦ˀ˥ a⁵⁵ ŋ̄ š", {"strip": "tone"}, "a ɔ̃ a ŋ š"),
        ("a . b + c", {"strip": "boundaries"}, "a b c"),
        ("a: a e:", {"strip": "length", "rename": "a=ɑ,e:=ei"}, "ɑ ɑ ei"),
        ("ˈ á: g . S", {}, "ˈ á: g . S"),
    ],
)
def test_renaming_and_stripping(word, options, expected):
    assert forms([word], **options) == [expected]


def test_a_renaming_that_never_applies_is_reported(caplog):
    forms(["t a:"], rename=":=ː")
    assert "--map found no segment :" in caplog.text


def test_other_columns_pass_through_in_place(read):
    table = read('id\tform\tnote\n007\tt W\t" W\n', rename="W=ɯ")
    assert list(table.items()) == [("id", ["007"]), ("form", ["t ɯ"]), ("note", ['" W'])]


def test_a_lexicon_of_types(read):
    text = "READ  R EH1 D\nREAD(1)  R IY1 D\nRED  R EH2 D\nREED  R IY1 D\nZED  Z EH1 D\n"
    options = {"only": ["read", "red", "reed"], "first_variant": True, "strip": "stress"}
    assert read(text, "cmudict", **options)["spelling"] == ["READ", "RED", "REED"]
    assert read(text, "cmudict", **options, unique=True)["spelling"] == ["READ", "REED"]


def test_unique_works_across_batches():
    rng = random.Random(3)
    words = [" ".join(rng.choices("ptkaiu", k=6)) for _ in range(70_000)]
    assert forms(words, unique=True) == list(dict.fromkeys(words))


def test_unique_sets_counts_aside(read):
    table = read("form\tcount\np a\t5\np a\t2\n", unique=True)
    assert table == {"form": ["p a"], "count.orig": ["5"]}


def test_a_spelling_is_listed_however_its_accents_are_stored(read):
    assert read("e\u0301\te\nx\tk s\n", "wikipron", only=["é"])["form"] == ["e"]


def test_map_renames_several_segments_in_a_row(read):
    words = "t s a t\ns a a a t . s\na t s ʰ\n"
    renamed = read(words, rename="t s=ts,t s ʰ=tsʰ,a a=aː,aː=x,t=d")["form"]
    assert renamed == ["ts a d", "s aː a d . s", "a tsʰ"]


def test_a_division_into_syllables_follows_the_rewriting():
    words = pt.syllabify(["ˈ p a i t a", "t a ˈ k a"], diphthongs="a i")
    stripped = pt.read(pt.read(words, strip="stress"), rename="k=ɡ")
    assert stripped["syllables"].to_pylist() == ["p a i . t a", "t a . ɡ a"]
    assert "a i" in pt.learn(stripped, "gross").rows["factor"].to_pylist()
    assert pt.read(words, strip="boundaries")["syllables"] == words["syllables"]
