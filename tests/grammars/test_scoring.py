"""Scoring, and the grammar file."""

import math
import random

import pytest
from helpers import EXAMPLES

import phonotools as pt
from phonotools.factors.window_costs import CACHE_SLOTS
from phonotools.grammars.binding import bind
from phonotools.grammars.scorer import Scorer
from phonotools.phonology.corpus import Corpus

WORDS = ["p a t a", "t i p i", "p i"]


def scores(words, grammar, **options):
    table = pt.score(words, {"g": grammar}, **options)
    return table["score:g"].to_pylist()


@pytest.fixture
def by_hand(tmp_path):
    def write(text):
        (tmp_path / "hand.tsv").write_text(text, encoding="utf-8")
        return tmp_path / "hand.tsv"

    return write


@pytest.fixture
def harmony():
    return pt.learn(pt.tier(WORDS, "vowels"), "filter")


def test_explain_keep_and_cumulative(harmony):
    words = ["p a t i p a", "p a p a"]
    row = pt.score(words, harmony, explain=True).to_pylist()[0]
    assert (row["status:filter"], row["violations:filter"]) == ("illicit", "a i; i a")
    assert scores(words, harmony, cumulative=True) == [-2, 0]
    assert pt.score(words, harmony, keep="licit")["form"].to_pylist() == ["p a p a"]


def test_unknown_segments(harmony):
    words = ["p a", "k a o t a"]
    with pytest.raises(pt.DataError, match="2: the grammar g does not know k o"):
        scores(words, harmony)
    assert scores(words, harmony, unknown="reject") == [1, 0]
    assert scores(words, harmony, unknown="reject", cumulative=True) == [0, -math.inf]
    assert scores(words, harmony, unknown="skip") == [1, 1]


def test_an_onset_grammar_examines_only_the_onset():
    grammar = pt.learn(pt.tier(["S T AA1 NG", "T AA1"], "onset"), "filter")
    assert scores(["S T OY1 FCoda", "T S AA1", "NG AA1"], grammar) == [1, 0, 0]
    with pytest.raises(pt.DataError, match="does not know a t"):
        scores(["t a"], grammar)


@pytest.mark.parametrize("model", ["filter", "attested"])
def test_a_known_segment_that_never_occurred_is_illicit(model, by_hand):
    features = by_hand("\tsyll\thigh\na\t+\t-\ni\t+\t+\nt\t-\t0\n")
    grammar = pt.learn(["t a", "a"], model, features=features, edges=False)
    assert scores(["i", "a"], grammar) == [0, 1]


def test_a_row_without_a_form_has_no_score(harmony):
    assert scores({"form": ["", "p a"], "id": ["1", "2"]}, harmony) == [None, 1]


def test_with_edges_a_short_word_is_its_own_factor():
    grammar = pt.learn(["a", "b a b"], "attested", k=4)
    assert grammar.rows["factor"].to_pylist() == ["⋊ a ⋉", "⋊ b a b", "b a b ⋉"]
    assert scores(["a", "b", "b a", "b a b"], grammar) == [1, 0, 0, 1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("factor\tstatus\n⋊ b n\tillicit\ns f\tmarginal\n", [0, 0.5, 1]),
        ("Factor,Status\ns f,Licit\nf a,licit\n", [0, 1, 0]),
        ("factor\tweight\n[-son, +voice][+nas]\t2,5\na ⋉\t-1\n", [-1.5, 1, -2.5]),
        ("tier\tfactor\tstatus\nvowels\ta i\tillicit\n", [1, 1, 0]),
    ],
)
def test_hand_written_grammars(text, expected, by_hand):
    assert scores(["b n a", "s f a", "a b n i"], by_hand(text)) == expected


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("factor\tstatus\ng a\tbad\n", ":2: the status must be"),
        ("factor\tweight\ng a\tNA\n", ":2: the weight must be"),
        ("factor\tweight\n[+nonsense]\t1\n", "no feature 'nonsense'"),
        ("factor\tweight\na ⋊\t1\n", "must come first"),
        ("factor\tstatus\ng a\tlicit\ng a g\tlicit\n", "all must have 3 parts"),
        ("factor\tstatus\nɡ a\tillicit\n", r"g is U\+0067, not ɡ, U\+0261"),
        ("g a\n", "not a grammar"),
    ],
)
def test_mistakes_in_hand_written_grammars(text, complaint, by_hand):
    with pytest.raises(pt.DataError, match=complaint):
        scores(["g a"], by_hand(text))


def test_weighted_scores_equal_a_direct_sum(by_hand):
    chance = random.Random(0)
    classes = {"a": "a", "t": "t", "[]": "aiut", "[+high]": "iu", "[^+high]": "at"}
    factors = [chance.choices(list(classes), k=chance.randint(1, 3)) for _ in range(20)]
    factors += [["⋊", "[]"], ["⋊", "a", "t"], ["[^+high]", "⋉"], ["⋊", "[]", "⋉"], ["⋉"]]
    weights = [chance.randint(-9, 9) for _ in factors]
    rows = "".join(f"{' '.join(f)}\t{w}\n" for f, w in zip(factors, weights, strict=True))
    words = ["".join(chance.choices("aiut", k=chance.randint(1, 6))) for _ in range(200)]

    def penalty(word):
        return sum(
            weight * all(word[i + j] in classes.get(part, part) for j, part in enumerate(factor))
            for factor, weight in zip(factors, weights, strict=True)
            for i in range(len(word) - len(factor) + 1)
        )

    found = scores([" ".join(word) for word in words], by_hand("factor\tweight\n" + rows))
    assert found == [-penalty(f"⋊{word}⋉") for word in words]


@pytest.mark.parametrize("to", ["tsv", "arrow"])
def test_a_grammar_cut_anywhere_is_refused(to, harmony, tmp_path):
    pt.write_grammar(harmony, tmp_path / "g", to)
    whole = (tmp_path / "g").read_bytes()
    assert pt.read_grammar(tmp_path / "g").rows.equals(harmony.rows)
    for end in range(0, len(whole) - 1, 7):
        (tmp_path / "g").write_bytes(whole[:end])
        with pytest.raises(pt.DataError):
            pt.read_grammar(tmp_path / "g")


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [("##version\t1", "##version\t3", "upgrade"), ("\ta i\t", "\ta e\t", "tier vowels lacks")],
)
def test_edits_that_cannot_be_honoured(old, new, complaint, harmony, tmp_path):
    pt.write_grammar(harmony, path := tmp_path / "g")
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(pt.DataError, match=complaint):
        scores(["p a"], path)


def test_tsv_arrow_and_the_library_give_one_grammar(sh, tmp_path):
    words = EXAMPLES / "turkish.txt"
    sh(f"""pt-tier vowels {words} | pt-learn > tsv
           pt-tier vowels {words} --to arrow | pt-learn --to arrow > arrow""")
    pt.write_grammar(pt.learn(pt.tier(words, "vowels")), tmp_path / "library")
    pt.write_grammar(pt.read_grammar(tmp_path / "arrow"), tmp_path / "converted")
    assert len({(tmp_path / name).read_bytes() for name in ("tsv", "library", "converted")}) == 1


def test_grammars_are_named_by_stem_name_or_model(sh, harmony, tmp_path):
    pt.write_grammar(harmony, tmp_path / "g.tsv")
    pt.write_grammar(pt.learn(WORDS, "attested"), tmp_path / "a.arrow", "arrow")
    result = sh("pt-score g.tsv mine=g.tsv <(cat a.arrow) - -i <(echo p a) < g.tsv")
    assert result.out.split()[:5] == [
        "form",
        *(f"score:{n}" for n in ("g", "mine", "attested", "filter")),
    ]


def test_windows_that_share_a_cache_slot_keep_their_own_costs():
    """Over 63 segments, windows of five that end in the same three symbols share a slot."""
    segments = [f"s{i}" for i in range(63)]
    factors = [f"{first} s0 s1 s2 s3" for first in segments]
    grammar = bind(pt.read_grammar({"factor": factors, "weight": list(range(63))}))
    assert CACHE_SLOTS <= 64**3
    rules = grammar.rules()
    for order in range(63), range(62, -1, -1), [5], [7], [5]:
        verdicts = rules.judge(Corpus.of([factors[i] for i in order]))
        assert verdicts.scores.tolist() == [-i for i in order]


def test_a_hand_written_grammar_takes_in_the_segments_of_later_batches(by_hand):
    scorer = Scorer("g", pt.read_grammar(by_hand("factor\tstatus\n[+nasal] [-voice]\tillicit\n")))
    assert scorer(Corpus.of(["p a"])).scores.tolist() == [1]
    assert scorer(Corpus.of(["m b a", "n t a"])).scores.tolist() == [1, 0]


def test_keep_needs_the_status_under_every_grammar(harmony):
    grammars = {
        "harmony": harmony,
        "no t": pt.read_grammar({"factor": ["t"], "status": ["illicit"]}),
    }
    assert pt.score(["p a p i", "t a", "p a"], grammars, keep="licit")["form"].to_pylist() == [
        "p a"
    ]


def test_a_grammar_displays_as_a_table_of_text():
    html = pt.learn(["<b> a"], "attested")._repr_html_()
    assert "attested grammar of 3 rows" in html
    assert "<table>" in html and "&lt;b&gt; a" in html and "<b>" not in html


def test_a_short_word_list_counts_edits_to_a_new_segment():
    words = {"form": ["m i t", "s i t"], "count": [50, 20]}
    short = pt.learn(words, "neighbours")
    assert pt.score(["b i t", "b m i t", "b a t"], short)[-1].to_pylist() == [2, 1, 0]
    assert pt.score(["b i t"], short, unknown="reject")[-1].to_pylist() == [-float("inf")]
    assert pt.score(["b i t"], pt.learn(words, "neighbours", nearest=2))[-1].to_pylist() == [-1]
    cyrillic, real = "m \u0456 t", pt.learn(EXAMPLES / "turkish.txt", "neighbours")
    for word, grammar in (cyrillic, short), ("M IH T", short), ("θ i t", real):
        with pytest.raises(pt.DataError, match="does not know"):
            pt.score([word], grammar)
