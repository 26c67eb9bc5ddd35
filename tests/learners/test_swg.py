"""Payne's learner and gross status: her slides' figures, and scoring against brute force."""

import random
from itertools import product

import numpy as np
import pyarrow as pa
import pytest
from helpers import DAI, PM, public

import phonotools as pt
from phonotools.evaluation.evaluate import evaluate
from phonotools.learners.swg.subdivision import is_tolerated
from phonotools.reports.syllables import describe_syllable_grammar


def rows_of(grammar, part="onset"):
    return {row["factor"]: row for row in grammar.rows.to_pylist() if row["part"] == part}


def scored(words, grammar, column="score", **options):
    table = pt.score(pa.table({"form": words}), {"g": grammar}, explain=True, **options)
    return table[f"{column}:g"].to_pylist()


def lexicon(free, rare=()):
    return [f"{onset} {v}" for onset in free for v in "aeiou"] + [f"{each} a" for each in rare]


@pytest.fixture(scope="module")
def english():
    words = pt.read(
        public("cmusphinx/cmudict/cmudict.dict"),
        "cmudict",
        first_variant=True,
        only=public("en-wl/wordlist/alt12dicts/2of4brif.txt"),
    )
    return words, pt.learn(pt.syllabify(words), "swg"), pt.learn(words, "gross")


def test_the_tolerance_principle():
    assert [m for m in range(16) if is_tolerated(m, 15)] == list(range(10, 16))
    assert all(is_tolerated(1, n) for n in (1, 2, 3)) and not is_tolerated(1, 4)


def test_the_worked_example():
    """Slide 61: N = 12 and M = 3, so position 2 is split on voice."""
    grammar = pt.learn(lexicon(["s p", "s t", "s k"], ["z b", "z d", "z ɡ"]), "swg")
    assert grammar.tree["onset:2"].startswith("3/12 2:-voice")
    rows = rows_of(grammar)
    assert [rows["s p"][name] for name in ("status", "M", "N", "class_M")] == ["licit", 5, 5, 3]
    assert rows["z b"]["status"] == "marginal"
    assert "split 2 on -voice" in describe_syllable_grammar(grammar)


def test_classes_license_more_than_segments_do():
    words = lexicon(["p l", "p r", "b l", "b r", "k l", "k r"], ["ɡ l"])
    tests = ["p l a", "ɡ l a", "ɡ r a"]
    assert scored(tests, pt.learn(words, "swg", segmental=True)) == [1, 0.5, 0]
    assert scored(tests, pt.learn(words, "swg")) == [1, 1, 0]
    assert scored(tests, pt.learn(words, "swg", generalize=True)) == [1, 1, 1]


def test_a_licit_class_takes_in_what_fits_it_from_other_branches(tmp_path):
    """x goes down the branch [+f], and fails there; the other branch is [+g], which x fits."""
    values = dict.fromkeys("bcdfghjklm", "+\t0") | {"x": "+\t+", "p": "-\t+"}
    values |= dict.fromkeys("rs", "0\t+")
    lines = "".join(f"{segment}\t{row}\n" for segment, row in values.items())
    (tmp_path / "f.tsv").write_text("\tf\tg\n" + lines)
    rows = rows_of(pt.learn(lexicon("bcdfprs", "ghjklmx"), "swg", features=tmp_path / "f.tsv"))
    assert [rows["x"][name] for name in ("status", "M", "class")] == ["licit", 1, "[+g]"]


def test_counts_are_summed_and_unseen_vowels_are_banned(tmp_path):
    (tmp_path / "f.tsv").write_text("\tsyllabic\nt\t-\na\t+\ni\t+\n")
    words = pa.table({"form": ["t a", "t a t a", "a"], "count": [3, 2, 1]})
    for model in ("gross", "swg"):
        grammar = pt.learn(pt.syllabify(words), model, features=tmp_path / "f.tsv")
        assert {each: row["observed"] for each, row in rows_of(grammar).items()} == {"": 1, "t": 7}
        assert rows_of(grammar, "nucleus")["i"]["status"] == "illicit"


def test_segments_with_equal_features_answer_for_themselves(tmp_path):
    (tmp_path / "f.tsv").write_text("\tvoice\np\t-\nt\t-\nb\t+\nd\t+\n")
    grammar = pt.learn(lexicon(["p"], ["t", "b", "d"]), "swg", features=tmp_path / "f.tsv")
    assert scored(["p a", "t a", "b a"], grammar) == [1, 0.5, 0.5]


def test_stray_vowels_do_not_raise_the_threshold():
    words = [" ".join(each) for each in product("ptkmn", "aeiou", "ptkmn", "aeiou")]
    grammar = pt.learn(
        [*words, *(f"t {vowel}" for vowel in "yøœɨɯ"), "f ɤ l"], "swg", segmental=True
    )
    rows = rows_of(grammar)
    assert [rows["p"][name] for name in ("status", "M", "N")] == ["licit", 5, 5]
    assert scored(["p ø", "f a", "t a l"], grammar) == [1, 0.5, 1]
    assert scored(["t a l"], pt.learn([*words, "f ɤ l"], "swg", parts="coda")) == [0.5]


def test_italian_onsets():
    words = pt.read(public("CUNY-CL/wikipron/data/scrape/tsv/ita_latn_broad.tsv"), "wikipron")
    rows = rows_of(pt.learn(words, "swg"))
    assert {(rows[each]["status"], rows[each]["N"]) for each in "pkmlr"} == {("licit", 7)}


def test_stress_and_tone_make_no_new_nucleus():
    grammar = pt.learn(["t á", "t à", "ˈ k a ˥", "t i"], "swg")
    assert set(rows_of(grammar, "nucleus")) == {"a", "i"}
    assert scored(["k à t i ˥"], grammar) == [1]
    listed = pt.learn(["t á", "t a", "t a1"], "gross", vowels="a á")
    assert set(rows_of(listed, "nucleus")) == {"a", "á"}


def test_nuclei_carry_down_the_pipe(sh):
    learn = "pt-syllabify --vowels 'A @' --diphthongs 'A j' --syllabic r | pt-learn --model swg"
    rows = sh(learn, "v r X\nk A j\n# @ k A\n").rows
    assert [row["factor"] for row in rows if row["part"] == "nucleus"] == ["@", "A", "r", "A j"]


def test_a_column_of_syllables_is_followed_and_checked():
    def onsets(**columns):
        return set(rows_of(pt.learn(pa.table({"form": ["a p t a"], **columns}), "gross")))

    assert onsets() == onsets(syllables=[2]) == {"", "t"}
    assert onsets(syllables=["a . p t a"]) == {"", "p t"}
    assert onsets(syllables=["a . p t a"], roles=["N C O N"]) == {"", "p t"}  # edited by hand
    assert onsets(syllables=["a . p t a"], roles=["agent"]) == {"", "p t"}
    for columns in ({"syllables": ["a . t p a"]}, {"syllables": ["a p . t a"], "roles": ["N"]}):
        with pytest.raises(pt.DataError, match="mend the row"):
            onsets(**columns)


def test_codas_and_onsets_combine_freely():
    grammar = pt.learn(["a d m a", "a b n a"], "swg")
    assert scored(["a d n a", "a b . m a", "a . b m a", "m", "d"], grammar) == [1, 1, 0, 1, 0]
    assert scored(["b n a m", "a d b n a"], grammar, "violations") == [
        "onset b n; coda m",
        "coda d b",
    ]
    gross = pt.learn(["m a d", "n i b"], "gross")
    assert scored(["n a d", "n a b", "a d"], gross, "violations") == ["", "rime a b", "empty onset"]


@pytest.mark.parametrize("model", ["swg", "gross"])
@pytest.mark.parametrize("seed", range(4))
def test_training_words_are_at_least_marginal(model, seed, tmp_path):
    choose = random.Random(seed)
    tokens = ["a", "á", "e", "i", "o", "u", "s", "t", "r", "j", "[", "˥", "."]
    words = [" ".join(choose.choices(tokens, k=6)) + " a" for _ in range(150)]
    options = {"diphthongs": "a i,e j", "syllabic": "r"} if seed % 2 else {}
    table = pt.syllabify(words, vowels="a e i o u", **options)
    pt.write_grammar(pt.learn(table, model), tmp_path / "g.tsv")
    assert min(scored(words, tmp_path / "g.tsv")) >= 0.5
    assert min(scored(table["syllables"], tmp_path / "g.tsv")) >= 0.5


def test_refusals():
    with pytest.raises(pt.DataError, match="no word has a vowel"):
        pt.learn(["S T", "K"], "swg")
    with pytest.raises(pt.DataError, match="contradicts"):
        pt.learn(pt.syllabify(["t a"]), "gross", vowels="t")
    with pytest.raises(pt.UsageError, match="--parts"):
        pt.learn(["t a"], "swg", parts="rime")
    with pytest.raises(pt.UsageError, match="--generalize"):
        pt.learn(["t a"], "swg", segmental=True, generalize=True)


def test_english_onsets(english):
    words, swg, gross = english
    rows = rows_of(swg)
    assert rows["S"]["N"] == 15
    partners = [rows[f"S {each}"]["M"] for each in ("P", "T", "L", "K", "N", "W", "M", "F", "V")]
    published = [15, 14, 14, 13, 13, 13, 10, 2, 1]  # slide 58, from another lexicon
    assert np.abs(np.subtract(partners, published)).max() <= 1
    licit = ["S P", "S T", "S K", "S IH1 NG", "JH AH1 M P"]
    assert scored([*licit, "S F", "SH R", "SH M", "B N"], swg) == [1] * 5 + [0.5] * 3 + [0]
    assert scored(["S F IY1 D"], swg, "violations") == ["onset S F (marginal)"]
    assert scored(licit[3:], pt.learn(words, "swg", parts="onset,coda")) == [1, 0.5]
    assert scored(licit[3:], pt.learn(words, "swg", parts="coda", segmental=True)) == [0.5, 0.5]
    features = public(f"{DAI}/english/EnglishFeatures.txt")
    assert scored(["S P", "S F"], pt.learn(words, "swg", features=features)) == [1, 0.5]
    for grammar in (swg, gross):
        rejected = pt.score(words, grammar, keep="illicit")["form"].to_pylist()
        assert set(rejected) <= {"HH M"}


def test_scholes(english):
    _, swg, gross = english
    table = pt.score(public(f"{PM}/scholes/EnglishTableau.txt"), {"swg": swg, "gross": gross})
    table = table.filter(pa.compute.equal(table["col4"], "Scholes"))
    ours = {(row["model"], row["metric"]): row["value"] for row in evaluate(table, 5).to_pylist()}
    for metric, published in {
        "pearson": 0.86,
        "spearman": 0.78,
        "gamma": 0.89,
        "kendall": 0.66,
    }.items():
        assert ours["swg", metric] > max(published, ours["gross", metric])
