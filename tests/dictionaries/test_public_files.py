"""Every public file goes through as it is, with options alone."""

import numpy as np
import pytest
from helpers import DAI, GG, PM, public

import phonotools as pt
from phonotools.reports.inventory import take_inventory
from phonotools.streams.columns import find_column, numbers

BUFIA = "pterodactylogan/bufia/data"
WIKIPRON = "CUNY-CL/wikipron/data/scrape/tsv"
CLDF = "lexibank/allenbai/cldf/forms.csv"
CMUDICT = "cmusphinx/cmudict/cmudict.dict"
SPELLINGS = "en-wl/wordlist/alt12dicts/2of4brif.txt"
ENGLISH = f"{DAI}/english/EnglishLearningData.txt"
POLISH = f"{DAI}/polish/PolsihLearningData.txt"
TURKISH = f"{DAI}/turkish/TurkishLearningData.txt"
TELL = f"{PM}/turkish/turkish_training_data.csv"
QUECHUA = f"{GG}/quechua/words/LearningData.txt"


@pytest.mark.parametrize(
    ("words", "features", "size"),
    [
        (ENGLISH, f"{DAI}/english/EnglishFeatures.txt", 31_688),
        (POLISH, f"{DAI}/polish/PolishFeatures.txt", 39_174),
        (TURKISH, f"{DAI}/turkish/TurkishFeatures.txt", 65_825),
        (QUECHUA, f"{GG}/quechua/words/Features.txt", 10_848),
        (f"{GG}/shona/verbs/LearningData.txt", f"{GG}/shona/verbs/Features.txt", 4_688),
        (f"{BUFIA}/english.txt", f"{BUFIA}/english_features.txt", 55),
        (f"{BUFIA}/quechua/quechua.txt", f"{BUFIA}/quechua/quechua_features.txt", 2_420),
        (f"{PM}/scholes/onset_training_data.csv", None, 55),
        (TELL, None, 18_472),
    ],
)
def test_word_lists_with_their_features(words, features, size):
    inventory = take_inventory(public(words), features=features and public(features))
    assert inventory.size["rows"].to_pylist() == [size]
    assert "unclassified" not in inventory.segments["class"].to_pylist()


def test_features_with_bare_carriage_returns():
    assert pt.read_features(public(f"{GG}/chol/Features.txt")).values.shape == (28, 21)


@pytest.mark.parametrize(
    ("path", "options", "gold", "size"),
    [
        (f"{DAI}/english/EnglishJudgment.csv", {"form": "phono_cmu"}, "likert_rating", 96),
        (f"{DAI}/english/EnglishJudgment.csv", {"form": 5}, 3, 96),
        (f"{DAI}/polish/PolishTestingData.txt", {}, 5, 12_879),
        (f"{DAI}/turkish/TurkishTestingData.txt", {}, 2, 36),
        (f"{PM}/albright/albright_hayes_2003.csv", {"form": "Verb_apra"}, 7, 58),
        (f"{PM}/scholes/EnglishTableau.txt", {}, 2, 14_486),
        (f"{PM}/turkish/turkish_responses_phonotactics_paper_scored.csv", {}, "response", 17_280),
    ],
)
def test_ratings(path, options, gold, size):
    table = pt.read(public(path), **options)
    ratings = numbers(table[find_column(table.column_names, gold, "--gold")], "gold")
    assert len(table) == size
    assert np.isfinite(ratings).mean() > 0.9


@pytest.mark.parametrize(
    ("training", "test", "rename", "size"),
    [
        (TURKISH, f"{DAI}/turkish/TurkishTestingData-first-test.txt", "W=ɯ,E=ø", 64),
        (QUECHUA, f"{GG}/quechua/words/TestingData.txt", "", 23_032),
    ],
)
def test_labelled_words(training, test, rename, size):
    grammar = pt.learn(public(training), "attested")
    assert len(pt.score(pt.read(public(test), rename=rename), grammar)) == size


def test_the_english_lexicon():
    lexicon = pt.read(public(CMUDICT), "cmudict", only=public(SPELLINGS), first_variant=True)
    assert len(lexicon) == 42_206


def test_words_with_no_vowel_keep_their_rows():
    vowels = pt.tier(pt.read(public(CMUDICT), "cmudict"), "vowels")[-1].to_pylist()
    assert (len(vowels), vowels.count("")) == (135_166, 8)


@pytest.mark.parametrize("language", ["tur", "yor", "haw"])
def test_wikipron_to_a_vowel_grammar(language):
    path = public(f"{WIKIPRON}/{language}_latn_broad.tsv")
    with pytest.raises(pt.DataError, match="--from"):
        pt.learn(path)
    grammar = pt.learn(pt.tier(pt.read(path, "wikipron"), "vowels"))
    assert {"a", "e", "i", "o", "u"} & set(grammar.tiers[0].members)
    assert not {"k", "l", "m"} & set(grammar.tiers[0].members)


def test_the_rare_segments_of_wikipron_turkish():
    words = pt.read(public(f"{WIKIPRON}/tur_latn_broad.tsv"), "wikipron")
    rare = take_inventory(words).segments["rare"].to_pylist()
    assert (len(rare), sum(rare)) == (158, 58)


def test_cldf_to_a_vowel_grammar():
    words = pt.read(public(CLDF), "cldf", language="Eryuan")
    assert "a" in pt.learn(pt.tier(words, "vowels")).tiers[0].members
