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
        "id\tposition\tsyllable\tonset\tnucleus\tcoda\tstress\ttone\tweight",
        "007\t1\tR EH1 S\tR\tEH1\tS\t1\t\theavy",
        "007\t2\tK Y UW0\tK\tY UW0\t\t0\t\tlight",
        "blank\t1\t\t\t\t\t\t\t",
        "NA\t1\tHH M\tHH M\t\t\t\t\t",
    ]


@pytest.mark.parametrize(
    ("word", "column", "expected"),
    [
        ("ˌ k a t a ˈ p u l t a", "stress", "2 0 1 0"),
        ("k á t a", "stress", "1 0"),
        ("b a t ˦˥ a n ˧˧", "tone", "˦˥ ˧˧"),
        ("b á t à l á n a", "tone", "H L H 0"),
        ("b á t à l á", "stress", ""),
        (
            "t a t aː t a n t ai t a ɪ̯ t i̯ a t n̩",
            "weight",
            "light heavy heavy heavy heavy light light",
        ),
        ("f a tː o", "weight", "heavy light"),
        ("B AY1 T AH0", "weight", "heavy light"),
    ],
)
def test_the_prosody_of_each_syllable(word, column, expected):
    assert " ".join(pt.syllabify([word], long=True)[column].to_pylist()).strip() == expected


def words_with(initial, final):
    """Twenty words for each of these onsets with each of these codas."""
    middles = [" ".join(each) for each in product("aeiou", "tkmn", "a")]
    return [" ".join(each).strip() for each in product(initial, middles, final)]


def test_the_default_weighs_initial_onsets_against_final_codas():
    tests = ["a t r a", "a s t r a", "a ð̞ r a", "a r j a"]
    open_syllables = words_with(["p r", "b j", "r", "t"], ["", "s"])
    assert divided(tests + open_syllables)[:4] == [
        "a . t r a",
        "a s . t r a",
        "a . ð̞ r a",
        "a . r j a",
    ]
    closed = words_with(["p r", "r", "l", "j"], ["", "t", "k", "r", "s t"])
    assert divided(tests + closed)[:4] == ["a t . r a", "a s t . r a", "a ð̞ . r a", "a r . j a"]


def test_a_cluster_that_is_split_after_a_vowel_is_split_after_a_coda():
    words = words_with(["p r", "r", "l"], ["", "t", "k", "r"])
    assert divided(["a t r a", "a r t r a", *words])[:2] == ["a t . r a", "a r t . r a"]


def test_a_loan_or_two_make_no_onset_in_a_large_lexicon():
    words = [f"t a {' '.join(each)}" for each in product("aeiou", repeat=5)]
    assert divided(["k i r j a", "f j o", *words])[0] == "k i r . j a"


def test_a_language_with_neither_clusters_nor_liquids_at_the_start_splits_them():
    assert divided(["a p l a", *words_with(["t", "k"], ["", "n", "r", "k"])])[0] == "a p . l a"


def test_onsets_that_do_not_rise_must_begin_words():
    tests = ["a m b a", "a s t a", "a r s t a", "a t t a", "a l ɣ̞ a", "a p ʁ a"]
    assert divided(tests + words_with(["m b", "s t", "t t", "t"], ["", "r"]))[:6] == [
        "a . m b a", "a s . t a", "a r . s t a", "a t . t a", "a l . ɣ̞ a", "a . p ʁ a",
    ]  # fmt: skip
    words = words_with(["m b", "p r", "r t", "t"], [""])
    assert divided(["a r t a", *words])[0] == "a r . t a"
    assert divided(["a n t a", "a h r a", *words])[:2] == ["a n . t a", "a h . r a"]
    assert divided(["a m b a", "m b e k i"])[0] == "a m . b a"


def test_an_onset_that_does_not_rise_must_itself_begin_a_word_in_a_thousand():
    words = [f"m t a {' '.join(each)}" for each in product("aeiou", repeat=5)]
    tests = ["a m t a", "a n d a", "n d a", "n d o"]
    assert divided(tests + words)[:2] == ["a . m t a", "a n . d a"]


def test_tl_is_an_onset_only_where_it_begins_words():
    tests, words = ["a t l a", "a d ɫ a", "a k l a"], words_with(["p l", "t", "l"], [""])
    assert divided(tests + words)[:3] == ["a t . l a", "a d . ɫ a", "a . k l a"]
    assert divided(tests + words + words_with(["t l"], [""]))[0] == "a . t l a"


def test_a_glide_does_not_break_up_the_onset_before_it():
    words = words_with(["p r", "b j", "r", "t"], ["", "", "s", "t"])
    assert divided(["a p r a", "a p r j a", *words])[:2] == ["a . p r a", "a . p r j a"]


def test_many_adjacent_vowels_are_pointed_out(caplog):
    caplog.set_level("INFO")
    divided(["m a a", "k a i", "s a a r i"], diphthongs="a a")
    divided(["k a i", *words_with(["t"], [""])])
    assert "adjacent" not in caplog.text
    divided(["m a a", "k a i", "s a a r i"])
    assert "two syllables (a a, a i)" in caplog.text


def test_korean():
    expected = ["h a̠ k̚ . k͈ j o", "sʰ a̠ . ɡ w a̠", "j ʌ ŋ . j a̠ ŋ"]
    assert divided(undotted(expected)) == expected
    lines = public("CUNY-CL/wikipron/data/scrape/tsv/kor_hang_narrow.tsv").read_text("utf-8")
    words = [line.split("\t")[1] for line in lines.splitlines() if "~" not in line]
    expected += ["s ʌ ŋ . m j ʌ ŋ", "m u . ɾ j o"]
    assert divided(undotted(expected) + words)[:5] == expected
    codas = pt.syllabify(words, long=True)["coda"].to_pylist()
    assert sum(" " in coda for coda in codas) <= 0.002 * len(codas)


@pytest.mark.parametrize("onsets", [None, "lexicon", "sonority"])
def test_a_long_consonant_closes_the_syllable_before_it(onsets):
    expected = ["f a tː . o", "a tː . r a", "a r kː . a", "tː r a", "tː r i"]
    assert divided(undotted(expected), onsets=onsets) == expected


def test_like_follows_clusters_and_then_their_manners():
    like = ["a . s t a", "i . s t i", "u s . t u", "a s . k a", "o . s p o", "a p . r a", "a n . a"]
    expected = [
        "o . s t o",
        "o s . k o",
        "o . ʃ k o",
        "o k . l o",
        "o n . o",
        "o . m o",
        "o l . t o",
    ]
    assert divided(undotted(expected), like=like) == expected


def test_like_learns_nuclei():
    like = ["k a i . t a", "m a i", "t a . i", "p a . í s", "k i . a", "p r . v i", "t r . n a"]
    expected = ["t a i . k a", "t a . í . k a", "t i . a", "k r . t a", "t a . u"]
    assert divided(undotted(expected), like=like) == expected


def test_test_items_get_the_lexicons_division(sh, tmp_path):
    lexicon = ["a t r a", *words_with(["r", "l"], ["", "t", "k"])]
    (tmp_path / "lexicon.txt").write_text("\n".join(lexicon))
    script = (
        "pt-syllabify lexicon.txt > divided.tsv; echo 'o p l o' | pt-syllabify --like divided.tsv"
    )
    assert sh(script).rows[0]["syllables"] == "o p . l o" != divided(["o p l o"])[0]


def test_onsets_from_the_lexicon_have_a_floor():
    words = ["n u m b e r", "a t r a", "p e ɾ o", "a ŋ a", "t r a", "t r i", *["m b e k i"] * 3]
    assert divided(words, onsets="lexicon")[:4] == [
        "n u m . b e r",
        "a . t r a",
        "p e . ɾ o",
        "a ŋ . a",
    ]
    assert divided(words, floor=1)[0] == "n u . m b e r"


def test_the_floor_rises_with_the_lexicon():
    others = [f"t a {' '.join(each)}" for each in product("aeiou", repeat=5)]
    words = ["a m b a", "m b a", "m b i"]
    assert divided(words + others[:1900])[0] == "a . m b a"
    assert divided(words + others)[0] == "a m . b a"


def test_the_lexicon_is_read_to_its_end():
    assert divided(["a m b a"] * 40_000 + ["m b a", "m b i"])[0] == "a . m b a"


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
        ({"diphthongs": "a i"}, ["p a . í s", "k à í"]),
        ({}, ["p a . i̯ e", "p i̯ e", "f a u̯ . e", "f a u̯"]),
        ({}, ["b a ʊ̯ . ɐ", "a . p i̯ e"]),
        ({}, ["t a ɪ . m ə", "b i . ɪ ŋ"]),
        ({"vowels": "a e i í", "diphthongs": "a i"}, ["p a . í s", "b a i . l e", "b á i . l e"]),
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


@pytest.mark.parametrize(
    "expected",
    [
        ["b ʊ k # . ɪ t", "t a _ . s t a", "a . t + a", "a # . v # d o"],
        ["t a n ⁵⁵ . a ³¹", "b a t ˦˥ . a n ˧˧", "m a i ˥ . s t a u ˩"],
        ["t a ⁵⁵ . a i ³¹"],
        ["m a ˥ n . t a ˩ . i ˥", "t a ˩ n"],  # the tones stand by their vowels
    ],
)
def test_word_boundaries_and_tones_divide(expected):
    assert divided(undotted(expected)) == expected


def test_a_slip_does_not_undo_a_divided_dictionary():
    assert divided(["k a i . t a"] * 60 + ["a t a"])[-2:] == ["k a i . t a", "a . t a"]


@pytest.mark.parametrize("seed", range(12))
def test_nothing_is_lost_or_reordered(seed):
    choose = random.Random(seed)
    tokens = ["a", "i", "ɪ", "s", "t", "r", "j", "ŋ", "˥", "ˈ", "+", "."][: 12 - seed % 4]
    words = [" ".join(choose.choices(tokens, k=choose.randrange(9))) for _ in range(300)]
    options = {
        "onsets": ["english", "lexicon", "sonority", ["s t"], None][seed % 5],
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
        assert row["nucleus"] or "." in row["form"] or row["position"] == 1


@pytest.mark.parametrize(
    ("options", "error", "advice"),
    [
        ({}, pt.DataError, "cannot classify %.*--vowels"),
        ({"onsets": "sonorty"}, pt.UsageError, "sonority"),
        ({"onsets": "english", "floor": 2}, pt.UsageError, "--floor"),
        ({"diphthongs": "ai,au"}, pt.UsageError, "'a i,a u'"),
        ({"vowels": "a", "features": "ipa", "onsets": "lexicon"}, pt.UsageError, "drop one"),
        ({"like": ["k a . t a"], "onsets": "sonority"}, pt.UsageError, "drop --onsets"),
        ({"like": ["k a t a"]}, pt.DataError, "no word is divided"),
        ({"like": ["K AA1 . T AH0"]}, pt.DataError, "one notation"),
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
    assert divided(words, onsets="lexicon")[:2] == ["a . p l a", "a t . r a"]
    with pytest.raises(pt.DataError, match="%") as raised:
        divided([*words, "a %"])
    assert raised.value.line == 8


def test_an_untied_affricate_that_begins_words_is_one_consonant():
    others = ["d ʒ a m", "d ʒ o b", "ʒ a d", "ʒ i d", "ʒ o d", "t ʃ a d", "t ʃ i d"]
    expected = ["m e . d ʒ a", "e n . d ʒ i n", "k a t . t ʃ a"]
    assert divided(undotted(expected) + others)[:3] == expected
    assert divided(["m e d ʒ a", *others[2:]])[0] == "m e d . ʒ a"
    assert divided(["m e d ʒ a", "d͡ʒ a", "d͡ʒ o", *others])[0] == "m e d . ʒ a"
