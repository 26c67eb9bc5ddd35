"""pt-sketch: what it says of languages whose facts are known, and that its pipelines are true."""

import random
import re
import shutil
from xml.etree import ElementTree

import pytest
from helpers import EXAMPLES, shell

import phonotools as pt


def invented(size=1500, seed=0):
    """CV(n) syllables, backness harmony, stress on the penult; ɾ and the cluster s t are medial."""
    draw, words = random.Random(seed), []
    for _ in range(size):
        vowels, length, syllables = draw.choice(["iey", "ɯau"]), draw.randint(2, 4), []
        for place in range(length):
            onset = draw.choice([*"ptkmsl", *(["ɾ", "s t"] if place else [])])
            coda = " n" * (place == length - 1 and draw.random() < 0.5)
            syllables.append("ˈ " * (place == length - 2) + f"{onset} {draw.choice(vowels)}{coda}")
        words.append(" ".join(syllables))
    return words


@pytest.fixture(scope="module")
def sketch():
    return pt.sketch(invented())


def text_of(sketch, title):
    """A section as one line."""
    text = sketch.format("markdown").partition(f"## {title}")[2].partition("```")[0]
    return " ".join(text.replace("\\", "").split())


@pytest.mark.parametrize(
    ("title", "statement"),
    [
        ("Inventory", "There are symbols for 8 consonants."),
        ("Inventory", "| nasal | m | n | |"),
        ("Inventory", "| close | i y | | ɯ u |"),
        ("Syllables", "97% fit CV(C);"),
        ("Onsets", "Words begin with one consonant (100%)."),
        ("Onsets", "rare or absent in initial onsets: n (0), ɾ (0)."),
        ("Codas", "| n | 7"),
        ("Medial clusters", "| s t |"),
        ("Stress", "main stress falls on the penult in 100%."),
        ("Long-distance restrictions: vowels", "agree in [back] with the one before."),
        ("Long-distance restrictions: vowels", "100% of such pairs agree"),
        ("Local bans", "*[+syllabic] [+syllabic]"),
    ],
)
def test_it_says_what_is_so(sketch, title, statement):
    assert statement in text_of(sketch, title)


def test_it_opens_with_its_gist(sketch):
    assert sketch.opening[0] == (
        "In brief: the transcription has symbols for 8 consonants and 6 vowels; 97% of syllables "
        "fit CV(C); stress is mostly on the penult; the vowels tend to agree in [back]."
    )


def test_independent_segments_have_no_restriction_at_a_distance():
    draw = random.Random(0)
    syllables = [f"{draw.choice('ptkms')} {draw.choice('aaaeiiou')}" for _ in range(6000)]
    words = [" ".join(syllables[at : at + 4]) for at in range(0, 6000, 4)]
    assert "No clear restriction" in text_of(pt.sketch(words), "Long-distance restrictions")


def drawn(vowels_of, finals=("",), size=1200):
    """Words of three CV syllables, whose vowels `vowels_of` draws."""
    draw = random.Random(0)
    syllables = ([f"{draw.choice('ptkbdɡmnsl')} {v}" for v in vowels_of(draw)] for _ in range(size))
    return [" ".join([*each, draw.choice(finals)]).strip() for each in syllables]


def test_neutral_vowels_are_left_out_of_a_harmony():
    words = drawn(lambda draw: draw.choices(draw.choice(["aouie", "æøyie"]), k=3))
    text = text_of(pt.sketch(words), "Long")
    assert re.findall(r"\*\[.*?\] \[.*?\]", text) == ["*[+back] [-back]", "*[-back] [+back]"]
    assert set(re.search("too rare to tell: (.*?)\\.", text)[1].split()) == {"i", "e"}


def test_two_transcribers_make_no_harmony():
    words = drawn(lambda draw: draw.choices(draw.choice([["a", "ɑː", "i"], "æei"]), k=3))
    assert "agree" not in str(pt.sketch(words))


def test_final_devoicing_geminates_and_rare_clusters():
    words = drawn(lambda draw: draw.choices("aiu", k=3), finals="ptkmnsl")
    clusters = [f"{onset} {word[2:]}" for onset in ("s t", "t r") for word in words[:40]]
    doubled = [f"a t t {word[2:]}" for word in words[:30]]
    made = pt.sketch([*words, *clusters, *doubled, "s t r a t"])
    assert re.search(r"final codas: voiced \w+ \(0\)", text_of(made, "Codas"))
    assert re.search("Geminates.*: t t \\(30\\)", text_of(made, "Medial"))
    assert "| s t r | 1 | marginal |" in text_of(made, "Onsets")


def test_a_nasal_that_bears_a_tone_is_a_syllable():
    words = ["b à ŋ̀ b á", "ŋ́ l ā", "k ó k ò"]
    assert "Of 7 syllables, 100% fit (C)V;" in text_of(pt.sketch(words), "Syllables")


def test_a_pipeline_writes_its_sections_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f"w{number}\t{form}\t{number + 1}" for number, form in enumerate(invented(400))]
    (tmp_path / "it's.tsv").write_text("\n".join(["spelling\tform\tcount", *rows]), "utf-8")
    made = pt.sketch("it's.tsv")
    printed = re.findall(r"```sh\n(.*?)\n```", made.format("markdown"), re.S)
    assert len(printed) == len(made.sections) == 8
    # The other sections' pipelines differ from these only in a --part or a tier.
    chosen = [
        at for at, each in enumerate(made.sections) if each.title[:3] in ("Med", "Str", "Lon")
    ]
    start = made.sections[0].pipeline.partition(" | pt-count")[0]
    shell(f"{start} > start.tsv", tmp_path)  # most begin alike, and that much is run only once
    for at in chosen:
        pt.write_table(made.sections[at].table, "table.tsv")
        lines = shell(printed[at].replace(start, "cat start.tsv"), tmp_path).out.splitlines()
        table = [line for line in lines if not line.startswith("##")]
        assert table == (tmp_path / "table.tsv").read_text("utf-8").splitlines()


def test_examples_are_words_of_the_dictionary_with_their_spellings():
    entries = pt.read(EXAMPLES / "english.dict", "cmudict", strip="stress").to_pylist()
    text = pt.sketch(EXAMPLES / "english.dict", "cmudict").format("markdown")
    cited = set(re.findall(r"([a-z]+) /([A-Z ]+)/", text))
    assert len(cited) > 20
    assert cited <= {(row["spelling"], row["form"]) for row in entries}


@pytest.mark.parametrize("words", [["a"], ["p a"], ["p a ˥", "t a ˩ k i ˥"], ["s t", "a i"]])
def test_a_few_words_are_said_to_be_too_few(words):
    assert "too few words" in str(pt.sketch(words))


@pytest.mark.parametrize(
    ("words", "options", "message"),
    [
        (["p t"], {}, "no word has a vowel"),
        (["p a"], {"vowels": "a", "features": "ipa"}, "drop one"),
    ],
)
def test_what_cannot_be_described_is_refused(words, options, message):
    with pytest.raises(pt.PhonotoolsError, match=message):
        pt.sketch(words, **options)


def test_a_notation_of_ones_own():
    words = [word.replace("ɾ", "RR").replace("ɯ", "W").replace("ˈ ", "") for word in invented()]
    text = text_of(pt.sketch(words, vowels="i e y W a u"), "Onsets")
    assert "initial onsets: n (0), RR (0)." in text


def test_the_umlauts_of_a_spelling_are_front_vowels():
    spelling = str.maketrans({"e": "ä", "y": "ö", "ɯ": "o", "ɾ": "r", "ˈ": None})
    text = text_of(pt.sketch([word.translate(spelling) for word in invented(600)]), "Long")
    assert "agree in [back]" in text


def marked_up():
    return pt.sketch({"form": ["p a t a"], "spelling": ["<script>&$%_|\\"]})


def test_the_page_needs_no_other_file_and_keeps_text_as_text(tmp_path):
    marked_up().write(tmp_path / "page.html")
    page = ElementTree.parse(tmp_path / "page.html")
    assert not any({"src", "href"} & set(each.attrib) for each in page.iter())
    assert page.find(".//script") is None
    assert "<script>&$%_|\\" in "".join(page.getroot().itertext())


@pytest.mark.skipif(not shutil.which("lualatex"), reason="no TeX")
def test_the_latex_compiles(sh, tmp_path):
    marked_up().write(tmp_path / "sketch.tex")
    assert "Output written" in sh("lualatex -halt-on-error sketch.tex").out


def test_sibilant_harmony_is_named():
    draw, words = random.Random(0), []
    for _ in range(2000):
        consonants = draw.choices([*draw.choice(["sz", "ʃʒ"]), *"ptkmnl"], k=4)
        words.append(" ".join(f"{each} {draw.choice('aiu')}" for each in consonants))
    assert "agree in [anterior]" in pt.sketch(words).opening[0]


def test_the_halves_of_a_diphthong_are_at_no_distance():
    draw, nuclei = random.Random(0), ["a", "i", "u", "ɛ", "o u", "e i", "ɵ y"]
    syllables = [f"{onset} {nucleus}" for onset in "ptkmsl" for nucleus in nuclei]
    sketch = pt.sketch([" . ".join(draw.choices(syllables, k=3)) for _ in range(1500)])
    assert "No clear restriction" in text_of(sketch, "Long-distance restrictions")


def test_a_spelling_is_not_charted_as_ipa():
    words = [word.replace("ˈ ", "").replace("ɯ", "o").replace("y", "y a") for word in invented(200)]
    text = text_of(pt.sketch(words, vowels="a e i o u"), "Inventory")
    assert "As they are written: k, l, m, n, p, s, t, y, ɾ." in text
    assert "|" not in text
    assert "Non-syllabic" not in text
