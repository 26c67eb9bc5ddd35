"""pt-syllabify: English, other languages, and what the input already marks."""

import random
from itertools import product

import pyarrow as pa
import pytest
from helpers import public

import phonotools as pt


def divided(words, **options):
    return pt.syllabify(pa.table({"form": words}), **options)["syllables"].to_pylist()


def undotted(texts):
    return [text.replace(" . ", " ") for text in texts]


def test_english():
    expected = [
        "N AH1 M . B ER0",
        "R IH1 NG . ER0",
        "AH0 . L AE1 S . K AH0",  # s closes a stressed lax syllable
        "M IH1 S . F R EY2 M",  # only one consonant moves
        "AH0 . S T R EY1",
        "IY1 . S T ER0",
        "L EH1 . S AH0 N",
        "M EH1 N . Y UW0",
        "R EH1 S . K Y UW0",
        "M IH1 N . S T R AH0 L",
        "IH0 K . S P L EY1 N",
        "B IH0 . T W IY1 N",
        "P AA1 R . T IY0",
        "K EY1 . AA0 S",
    ]
    assert divided(undotted(expected)) == expected


def test_the_english_rules_read_ipa():
    expected = ["ˈ ɹ ɪ ŋ . ɚ", "ə . ˈ l æ s . k ə", "ɪ . s t ɹ eɪ", "ˈ ɹ ɛ s . k j u"]
    assert divided(undotted(expected), onsets="english") == expected


def test_roles_and_a_row_for_each_syllable(sh):
    words = "form\tid\nR EH1 S K Y UW0\t007\n\tblank\nHH M\tNA\n"
    wide = sh("pt-syllabify", words)
    assert [row["roles"] for row in wide.rows] == ["O N C O N N", "", "? ?"]
    assert "no vowel in 1 of 3 words" in wide.err
    assert sh("pt-syllabify --long | cut -f 2-", words).out.splitlines() == [
        "id\tposition\tsyllable\tonset\tnucleus\tcoda",
        "007\t1\tR EH1 S\tR\tEH1\tS",
        "007\t2\tK Y UW0\tK\tY UW0\t",
        "blank\t1\t\t\t\t",
        "NA\t1\tHH M\tHH M\t\t",
    ]


def test_onsets_from_the_lexicon_have_a_floor():
    words = ["n u m b e r", "a t r a", "p e ɾ o", "a ŋ a", "t r a", "t r i", *["m b e k i"] * 3]
    assert divided(words)[:4] == ["n u m . b e r", "a . t r a", "p e . ɾ o", "a ŋ . a"]
    assert divided(words, floor=1)[0] == "n u . m b e r"


def test_the_floor_rises_with_the_lexicon():
    others = [f"t a {' '.join(each)}" for each in product("aeiou", repeat=5)]
    words = ["a m b a", "m b a", "m b i"]
    assert divided(words + others[:1900])[0] == "a . m b a"
    assert divided(words + others)[0] == "a m . b a"


def test_the_lexicon_is_read_to_its_end():
    assert divided(["a t r a"] * 40_000 + ["t r a", "t r i"])[0] == "a . t r a"


def test_onsets_from_a_list_or_from_sonority():
    words = ["a s t r a", "a l j a", "a r t a", "a h a"]
    assert divided(words, onsets=["s t r"]) == ["a . s t r a", "a l . j a", "a r . t a", "a . h a"]
    assert divided(words, onsets=["r", "t"]) == ["a s t . r a", "a l j . a", "a r . t a", "a h . a"]
    assert divided(words, onsets="sonority") == ["a s . t r a", "a . l j a", "a r . t a", "a . h a"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["k a . i . t a", "b ʌ . t n̩", "k ai̯ . t a", "m a ˥ . t a ˩"]),
        ({"diphthongs": "a i,a j"}, ["k a i . a", "k á i", "k i . a", "k a . j a"]),
        ({}, ["b a ʊ̯ . ɐ", "a . p i̯ e"]),
        ({"diphthongs": "a a"}, ["a a . a a . a"]),
        ({"diphthongs": "all"}, ["k a i a . t a"]),
        ({"syllabic": "r l"}, ["v l . k a", "k r . m i l", "v i . t r"]),
        ({"vowels": "# @"}, ["k # . + @"]),
        ({"unknown": "skip"}, ["k a % . t a"]),
    ],
)
def test_nuclei(options, expected):
    assert divided(undotted(expected), **options) == expected


def test_given_boundaries_stand():
    whole = ["k a i . t a", "a t . a", "k a i", "s . t a"]
    assert divided(whole) == whole
    assert divided(["a t . a t a", ". k a i . ."]) == ["a t . a . t a", "k a . i"]
    assert divided(["a ˈ p t a", "s ˈ t a"]) == ["a . ˈ p t a", "s ˈ t a"]
    assert divided(["a ˈ t"]) == ["a ˈ t"]
    assert divided(["a t ˈ a", "a ˈ i"]) == ["a . t ˈ a", "a . ˈ i"]  # the marks are on vowels


@pytest.mark.parametrize("seed", range(12))
def test_nothing_is_lost_or_reordered(seed):
    choose = random.Random(seed)
    tokens = ["a", "i", "ɪ", "s", "t", "r", "j", "ŋ", "˥", "ˈ", "+", "."][: 8 + seed % 5]
    words = [" ".join(choose.choices(tokens, k=choose.randrange(9))) for _ in range(300)]
    options = {
        "onsets": ["english", "lexicon", "sonority", ["s t"]][seed % 4],
        "diphthongs": ["a i,a j,i i", "all", ()][seed % 3],
        "syllabic": "r" * (seed % 2),
    }
    table = pa.table({"form": words})
    for row in pt.syllabify(table, **options).to_pylist():
        form, roles = row["form"].split(), row["roles"].split()
        assert [x for x in row["syllables"].split() if x != "."] == [x for x in form if x != "."]
        assert len(roles) == len(form)
    for row in pt.syllabify(table, long=True, **options).to_pylist():
        sounds = [each for each in row["syllable"].split() if each not in "˥ˈ+"]
        assert f"{row['onset']} {row['nucleus']} {row['coda']}".split() == sounds
        assert not {"a", "i", "ɪ"} & {*row["onset"].split(), *row["coda"].split()}
        assert row["nucleus"] or {".", "ˈ"} & set(row["form"]) or row["position"] == 1


@pytest.mark.parametrize(
    ("options", "error", "advice"),
    [
        ({}, pt.DataError, "cannot classify %.*--vowels"),
        ({"onsets": "sonorty"}, pt.UsageError, "sonority"),
        ({"onsets": "english", "floor": 2}, pt.UsageError, "--floor"),
        ({"diphthongs": "ai,au"}, pt.UsageError, "'a i,a u'"),
        ({"vowels": "a", "features": "ipa"}, pt.UsageError, "drop one"),
        ({"vowels": "a", "onsets": ["tr", "kr"]}, pt.DataError, "spaces between"),
    ],
)
def test_refusals(options, error, advice):
    with pytest.raises(error, match=advice):
        divided(["k a % t r i u"], **options)


def test_all_of_cmudict():
    table = pt.syllabify(pt.read(public("cmusphinx/cmudict/cmudict.dict"), "cmudict"))
    syllables = table["syllables"].to_pylist()
    assert undotted(syllables) == table["form"].to_pylist()
    assert sum("?" in roles for roles in table["roles"].to_pylist()) == 8
    assert not any(". NG" in each for each in syllables)


def test_the_lexicon_is_all_the_batches_and_each_word_counts_once(monkeypatch):
    monkeypatch.setattr("phonotools.streams.stream.BATCH_ROWS", 2)
    words = ["a p l a", "a t r a", "p l a", "t r a", "t r a", "i", "p l i"]
    assert divided(words)[:2] == ["a . p l a", "a t . r a"]
    with pytest.raises(pt.DataError, match="%") as raised:
        divided([*words, "a %"])
    assert raised.value.line == 8
