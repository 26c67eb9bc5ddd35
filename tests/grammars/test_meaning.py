"""A grammar means what it says, or is refused."""

import pytest

import phonotools as pt
from phonotools.grammars.scoring import add_scores
from phonotools.streams.stream import BATCH_ROWS


@pytest.fixture
def score(tmp_path):
    """Scores by a grammar that is typed with → for a tab; both have / between their lines."""

    def scores(text, words, **options):
        path = tmp_path / "g.tsv"
        path.write_text(text.replace("→", "\t").replace(" / ", "\n") + "\n", encoding="utf-8")
        return pt.score({"form": words.split(" / ")}, path, **options)["score:g"].to_pylist()

    return scores


def ban(*factors):
    return " / ".join(["factor→status", *(f"{factor}→illicit" for factor in factors)])


def version_of(grammar, path):
    pt.write_grammar(grammar, path)
    return path.read_text("utf-8").split()[1]


@pytest.mark.parametrize(
    ("grammar", "words", "expected"),
    [
        (ban("{p b} n"), "b n i k / p n a / k n a", [0, 0, 1]),
        (ban("⋊ {p b}{n l} [+syll]"), "b l i / a b l i / b l", [0, 1, 1]),
        (ban("{IH0 IH1} NG"), "S IH1 NG / S AE1 NG", [0, 1]),
        ("tier→factor→weight / {s ʃ}→[+ant] {ʃ}→2", "s a t a ʃ / s a", [-2, 0]),
        ("part→factor→status / onset→{p b} r→licit / nucleus→{a i}→licit / coda→→licit",
         "p r a / b r i / r a", [1, 1, 0]),
        ("tier→factor→status / Vowels→a i→illicit", "a t i / i t a", [0, 1]),
        ("tier→factor→status / onset=a w→k t→illicit", "k t w / k w t a", [0, 1]),
        (ban('"[-son,+voice] ⋉"'), "k a b / k a p", [0, 1]),  # as a spreadsheet quotes it
        # Real segments mean themselves.
        (ban("V V"), "V V AA1 / AA1 IY0", [0, 1]),
        (ban("{ t }"), "k { t } / k a t", [0, 1]),
        (ban("{: t_}"), "k {: t_} / k : t_", [0, 1]),
        (ban("{{ a} t"), "k { t / k a t / k i t", [0, 0, 1]),
        (ban("# n"), "k # n / n a", [0, 1]),
        (ban(r"\V k", r"\ts a"), "t s a k", [1]),
        ("##version→1 / factor→status / {: t_}→illicit / ##end", "k t_ @", [1]),
        # So does a sound that these words happen to lack.
        (ban("ŋ t͡ʃ", "[+syll,+nasal,+long]", "[+diphthong] [+spread]", "iː"), "k a t i", [1]),
        (ban("[+syll,αnasal] [+syll,-αnasal]", "[-cont,+delayed]"), "k a t i", [1]),
        (ban("a k"), "k á k i", [1]),
        ("##inventory→k a ts t s / " + ban("ts"), "t s a", [1]),
        ("##author→me / factor→status→note / a k→illicit→see above", "a k", [0]),
        ("##relation→precedence / factor→weight / s ʃ→2 / ʃ→1", "s a ʃ / s s ʃ", [-3, -5]),
        ("##notation→arpabet / " + ban("[+syll] [+syll]"), "AA IY / V AA", [0, 1]),
        # Marks hide nothing, and a row that names one sees it.
        (ban("n p"), "a n ˈ p a / ˈ a n . p a / a n . t a", [0, 0, 1]),
        (ban("n p"), "a n ˈp a / a n ˈt a", [0, 1]),
        (ban("n ˈp"), "a n ˈp a / a n p a", [0, 1]),
        (ban("[+nasal] [] [+syll]"), "a n ˈ p a / a n . a", [0, 1]),
        (ban("ŋ .", "n p"), "a ŋ . k a / a n . p a / a ŋ . ˈ k a / a . ŋ a", [0, 0, 0, 1]),
        (ban("[] . [+syll]", "ˈ ŋ"), "a t . ˈ a / a . t a / ˈ ŋ a / a ˈ . t a", [0, 1, 0, 1]),
        (ban("ˈ [] [] [] []"), "ˈ a ˈ t a / ˈ t a t a", [1, 0]),
        ("factor→status / t a→licit / a .→licit / . t→licit", "t a . ˈ t a / t a t a", [1, 0]),
        ("part→factor→status / onset→t→licit / nucleus→a→licit / coda→→licit",
         "ˈ t a ˥ + t a / t a t . a", [1, 0]),
        # Tiers that rewrite.
        ("tier→factor→status / stress→1 1→illicit", "ˈ t a ˈ t a / ˈ t a t a", [0, 1]),
        ("tier→factor→status / stress→[-stress] ⋉→illicit", "B AA1 T AH0 / AH0 B AA1", [0, 1]),
        ("tier→factor→status / cv→C C C→illicit / all→a a→marginal", "s t r a / t a a", [0, 0.5]),
        ("tier→factor→status / tone→H L→illicit / tone→M M→illicit", "b á b à / b à b á", [0, 1]),
        ("tier→factor→status / vowels/back→+back -back→illicit", "k u t i / k i t u", [0, 1]),
    ],
)  # fmt: skip
def test_what_rows_mean(grammar, words, expected, score):
    assert score(grammar, words) == expected


@pytest.mark.parametrize(
    ("grammar", "words", "complaint"),
    [
        (ban("# ŋ"), "ŋ a", "write ⋊ and ⋉"),
        (ban("a $"), "k { t a", "write ⋊ and ⋉"),
        (ban("bn"), "b n i k", "spaces"),
        (ban("ts a"), "t s a", "several segments"),
        (ban("s ... ʃ"), "s a ʃ", "##relation precedence"),
        (ban("*b n"), "b n i k", "which no word has"),
        (ban("⋊ŋ"), "ŋ a", "which no word has"),
        (ban("{ p b } n"), "b n i k", "which no word has"),
        (ban("{p, b} n"), "b n i k", "which no word has"),
        (ban("{p ⋉}"), "p a", "only segments"),
        (ban("IH NG"), "S IH1 NG / S IH0 T", "write {IH0 IH1}"),
        (ban("IH1 NG"), "S IH NG", "write {IH}"),
        (ban("ɪ ŋ"), "S IH1 NG", "ARPABET chart lacks"),
        (ban("V V"), "k a i", r"write \[\+syllabic\]"),
        (ban("C C"), "S T AA1", r"write \[-syllabic\]"),
        (ban("[+high,+low]"), "k a i", "no segments"),
        (ban("[+syll,-voice]"), "K AE1", "no segments"),
        ("tier→factor→status / vowels→[-syll] a→illicit", "k a", "no segments"),
        ("tier→factor→status / vowels→k a→illicit", "k a", "tier vowels lacks"),
        ("tier→factor→status / tone→H L→illicit", "b a ˥ b a ˩", "tier tone lacks"),
        ("tier→factor→status / stress→a 1→illicit", "ˈ b a", "tier stress lacks"),
        (ban("[+nasal] [-son]") + " / n t→licit", "a n t", "no exception"),
        (ban("[αback] []"), "a i", "only once"),
        (ban("[α] [αback]"), "a i", "two letters"),
        (ban("[-α] [-α]"), "a i", "drop one minus"),
        (ban("[^αback] [αback]"), "a i", "complement"),
        ("##relaton→precedence / " + ban("a"), "a", "write ##relation"),
        ("##Relation→precedence / " + ban("a"), "a", "write ##relation"),
        ("##relation precedence / " + ban("a"), "a", "write ##relation"),
        ("##order→precedence / " + ban("a"), "a", "write ##relation"),
        ("##relation→precedes / " + ban("a"), "a", "choose from successor"),
        ("##tier→vowels / " + ban("a"), "a", "column called tier"),
        ("##vowels→a i / " + ban("a"), "a", "would be ignored"),
        ("##features→mine.tsv / " + ban("a"), "a", "give --features"),
        ("##vowels:onset→a / " + ban("a"), "a", "belongs to no tier"),
        ("##tier:onset→t / " + ban("t"), "t a", "add ##vowels:onset"),
        ("##polarity→positive / factor→weight / a→1", "a", "choose from negative"),
        ("##edges→no / factor→status / ⋊ a→licit", "a", "##edges cannot"),
        ("##version→1 / ##relation→precedence / factor→weight / a→1 / ##end", "a", "version 2"),
        ("tier→factor→status / vowel harmony→a i→illicit", "a t i", "is no tier"),
        ("tier→factor→status / →a i→illicit", "a t i", "is no tier"),
        ("teir→factor→status / vowels→a i→illicit", "a t i", "call it tier"),
        ("projection→factor→status / vowels→a i→illicit", "a t i", "call it tier"),
        ("factor→status→context / ŋ→illicit→_a", "a ŋ", "into the factor"),
        ("factor→status→relation / s ʃ→illicit→precedence", "s a ʃ", "as ##relation"),
        ("part→factor→weight / onset→t→1", "t a", "ignore the column part"),
    ],
)
def test_what_cannot_be_meant(grammar, words, complaint, score):
    with pytest.raises(pt.DataError, match=complaint):
        score(grammar, words)


@pytest.mark.parametrize(
    ("keys", "row"),
    [
        ("", "V V→illicit"),
        ("", "[+high,+low]→illicit"),
        ("", "a k→licit"),
        ("##inventory→a k i / ##feature:+f→a k i / ", "[-f]→illicit"),
    ],
)  # fmt: skip
def test_an_idle_row_of_version_1_scores_as_it_did_with_a_warning(keys, row, score, caplog):
    grammar = f"{keys}{ban('a k')} / {row} / ##end"
    assert score(f"##version→1 / {grammar}", "a k / k a i") == [0, 1]
    assert any(record.levelname == "WARNING" for record in caplog.records)
    with pytest.raises(pt.DataError):
        score(f"##version→2 / {grammar}", "a k / k a i")


@pytest.mark.parametrize("options", [{}, {"on": "form"}])
def test_a_row_is_judged_by_all_the_words_and_not_by_the_first_batch(options, score):
    early = "t s a / " * (2 * BATCH_ROWS)
    expected = [1] * 2 * BATCH_ROWS + [0, 0]
    assert score(ban("ts a", "V"), early + "ts a / V", **options) == expected
    with pytest.raises(pt.DataError, match="names 'V'"):
        score(ban("ts a", "V"), early + "ts a", **options)


def test_a_boundary_between_words_is_not_taken_for_an_edge_in_silence(score, caplog):
    assert score(ban("ŋ #"), "a ŋ / a ŋ # k a") == [1, 0]
    assert "write ⋊ or ⋉" in caplog.text


def test_a_ban_on_a_dot_is_warned_of_if_the_words_have_none(score, caplog):
    assert score(ban("ŋ .", "ʒ"), "a ŋ k a") == [1]
    assert caplog.messages[-1].startswith("g: rows name ., which no word has; pt-syllabify")


def test_a_grammar_of_stress_warns_of_words_that_mark_none(score, caplog):
    assert score("tier→factor→status / stress→1 1→illicit", "ˈ t a t a") == [1]
    assert "marks stress" not in caplog.text
    assert score("tier→factor→status / stress→1 1→illicit", "t a t a") == [1]
    assert "no word marks stress" in caplog.text


def test_marks_are_no_strangers_to_a_learnt_grammar():
    grammar = pt.learn(["a n t a", "p a"], "attested")
    words = ["ˈ a n . t a", "a n ˈ p a"]
    assert pt.score(words, grammar)["score:attested"].to_pylist() == [1, 0]
    with pytest.raises(pt.DataError, match="does not know k;"):
        pt.score(["ˈ k a"], grammar)


def test_a_column_of_statuses_does_not_make_weights_categorical(score):
    grammar = "##kind→weighted / factor→weight→status / a→2→whatever"
    assert score(grammar, "a / i") == [-2, 0]
    with pytest.raises(pt.UsageError, match="--keep needs statuses"):
        score(grammar, "a / i", keep="illicit")


@pytest.mark.parametrize(
    ("factor", "version"),
    [("a t", "1"), ("{: t_}", "1"), ("{a t} t", "2"), ("[α] [α]", "2"), ("t .", "2")],
)
def test_the_version_is_raised_only_for_what_version_1_lacked(factor, version, tmp_path):
    pt.write_grammar(pt.learn(["a t {: t_}"], "attested", edges=False), path := tmp_path / "g.tsv")
    text = path.read_text("utf-8").replace("positive", "negative")
    path.write_text(text.replace("##end", f"all\t{factor}\tillicit\t0\n##end"), "utf-8")
    assert version_of(pt.read_grammar(path), tmp_path / "copy.tsv") == version


def test_a_new_kind_is_version_2(tmp_path):
    assert version_of(pt.learn(["a t"], "positional"), tmp_path / "g.tsv") == "2"


@pytest.mark.parametrize(
    ("tier", "words", "new", "expected"),
    [
        ("stress", ["ˈ t a t a", "ˈ k a"], ["ˈ k a t a", "k a ˈ t a"], [1, 0]),
        ("stress", ["B AA1 T AH0", "T AA1"], ["T AA1 B AH0", "B AH0 T AA1"], [1, 0]),
        ("tone", ["b á b à", "d à"], ["d á d à", "b à b á"], [1, 0]),
        ("cv", ["t a k i", "k a"], ["k i t i t a", "t k a"], [1, 0]),
        ("vowels/back", ["k u t o", "k i t e"], ["t o k u k o", "t u k e"], [1, 0]),
    ],
)
def test_a_grammar_on_a_tier_that_rewrites_scores_raw_words(tier, words, new, expected, tmp_path):
    path = tmp_path / "g.tsv"
    assert version_of(pt.learn(pt.tier(words, tier), "attested"), path) == "2"
    assert pt.score(new, path)["score:g"].to_pylist() == expected
    assert pt.score(pt.tier(new, tier), path, on=2)["score:g"].to_pylist() == expected
    for form in "negative", "features":
        pt.write_grammar(pt.restate(path, form), copy := tmp_path / "copy.tsv")
        assert pt.score(new, copy)["score:copy"].to_pylist() == expected


def test_a_new_contour_of_known_tones_is_an_unknown_symbol():
    grammar = pt.learn(pt.tier(["m a ˥ m a ˩"], "tone"), "attested", edges=False)
    words = ["m a ˥ m a ˩", "m a ˥ ˩"]
    with pytest.raises(pt.DataError, match="does not know ˥˩"):
        add_scores(words, grammar).collect()
    assert pt.score(words, grammar, unknown="reject")["score:attested"].to_pylist() == [1, 0]
    words = ["m a ˥ m a ˥ ˩ m a ˩", "m a ˩ m a ˥ ˩ m a ˥"]
    assert pt.score(words, grammar, unknown="skip")["score:attested"].to_pylist() == [1, 0]


def test_words_are_generated_through_a_tier_that_rewrites_each_segment():
    grammar = pt.learn(pt.tier(["B AA1 T AH0"], "stress"), "attested")
    assert pt.generate(grammar, length=2)["form"].to_pylist() == ["AA1 AH0"]
    grammar = pt.learn(pt.tier(["t a", "k a"], "cv"), "attested")
    assert pt.generate(grammar, length="1-3")["form"].to_pylist() == ["k a", "t a"]
    with pytest.raises(pt.DataError, match="cannot be counted or drawn"):
        pt.generate(pt.learn(pt.tier(["ˈ t a t a"], "stress"), "attested"), length=2)
