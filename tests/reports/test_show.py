"""pt-show: recognising the input, and its tables."""

import random
import shutil
from dataclasses import replace
from itertools import pairwise, product
from xml.etree import ElementTree

import pyarrow as pa
import pytest
from helpers import DAI, EXAMPLES, public
from helpers.samples import AWKWARD, RATED

import phonotools as pt
from phonotools.evaluation.evaluate import evaluate
from phonotools.reports.show import show
from phonotools.reports.text.evaluation import format_evaluation
from phonotools.reports.text.tables import MAX_ROWS
from phonotools.restating.forms import restate


def cells(grammar, view="matrix", **options):
    table = show(grammar, view, **options).table().to_pylist()
    return {(row["first"], key): row[key] for row in table for key in row if key != "first"}


def random_words(seed):
    draw = random.Random(seed)
    weights = [20, 8, 4, 1, 1]
    return [" ".join(draw.choices("patik", weights, k=draw.randint(1, 5))) for _ in range(60)]


@pytest.mark.parametrize("seed", range(8))
def test_exceptions_are_the_banned_pairs_that_occur(seed):
    words = random_words(seed)
    seen = {pair for word in words for pair in pairwise(word.split())}
    grammar = pt.learn(words, theta_max=0.8)
    for pair, status in cells(grammar).items():
        is_licit = pt.score([" ".join(pair)], grammar)["score:filter"][0].as_py() == 1
        banned = "attested but banned" if pair in seen else "unattested"
        assert status == ("licit" if is_licit else banned)


@pytest.mark.parametrize(
    "rows",
    [
        {"factor": ["p t", "k", "a", "a p"], "status": ["illicit"] * 2 + ["marginal"] * 2},
        {"factor": ["p t", "t a", "a a"], "status": ["licit", "marginal", "licit"]},
        {"factor": ["[-son] [-son]", "[+syll] p"], "status": ["illicit", "marginal"]},
    ],
)
def test_the_matrix_of_a_hand_written_grammar_agrees_with_its_scores(rows):
    grammar = pt.read_grammar(pa.table(rows))
    pairs = list(product("ptka", repeat=2))
    scores = pt.score([" ".join(pair) for pair in pairs], {"g": grammar})["score:g"].to_pylist()
    statuses = [{1: "licit", 0.5: "marginal", 0: "banned"}[score] for score in scores]
    assert cells(grammar, segments="p t k a") == dict(zip(pairs, statuses, strict=True))


def test_a_weighted_matrix_sums_to_the_score():
    grammar = pt.learn(random_words(0), "ngram")
    weights = cells(grammar)
    total = sum(weights[pair] for pair in pairwise("⋊pata⋉"))
    assert pt.score(["p a t a"], grammar)["score:ngram"][0].as_py() == pytest.approx(-total)


def test_ratios_are_those_of_the_rows():
    grammar = pt.learn(random_words(1), "filter", edges=True)
    ratios = cells(grammar, "ratio")
    for row in grammar.rows.to_pylist():
        assert ratios[tuple(row["factor"].split())] == row["ratio"]


@pytest.mark.parametrize("order", ["p k b t͡ʃ s z m l j i e y u o", "T D CH S N L W IY1 AA1"])
def test_segments_go_by_sonority(order):
    table = show(pt.learn([" ".join(sorted(order.split()))], edges=False), "matrix").table()
    assert table["first"].to_pylist() == table.column_names[1:] == order.split()


def test_dais_english_matrix():
    found = cells(pt.learn(public(f"{DAI}/english/EnglishLearningData.txt"), "filter"))
    assert [found["P", second] for second in "LWT"] == [
        "licit",
        "attested but banned",
        "unattested",
    ]


def test_each_tier_has_its_matrix():
    grammar = pt.learn(pt.tier(pt.tier(random_words(2), "vowels"), "consonants"))
    assert str(show(grammar)).count("first segment down") == 2
    assert set(cells(grammar, tier="vowels")) == set(product("ai", repeat=2))
    with pytest.raises(pt.UsageError, match="--tier"):
        cells(grammar)


@pytest.mark.parametrize("model", ["attested", "bufia", "ngram", "neighbours", "gross", "swg"])
def test_every_kind_of_grammar_is_shown(model):
    assert model in str(show(pt.learn(["p a", "t a p", "k i"], model))).splitlines()[0]


def test_items_are_averaged_and_sorted():
    table = show(RATED, gold="mean=rating", by="form", group="kind").table()
    assert [tuple(row.values()) for row in table.to_pylist()] == [
        ("p a", "old", 4.5, -1),
        ("k a", "old", 2, -2),
        ("t a", "new", 1, -3.5),
    ]
    assert table.column_names == ["form", "kind", "mean", "m"]


def test_scored_words_are_shown_as_they_stand():
    assert show(RATED).table() == RATED
    assert show(RATED, "inventory").table()["segment"][0].as_py() == "a"


@pytest.mark.parametrize("to", ["tsv", "arrow"])
def test_an_evaluation_is_recognised_in_a_file(to, tmp_path):
    results = evaluate(RATED, "rating", bootstrap=20)
    pt.write_table(results, tmp_path / "results", to)
    assert str(show(tmp_path / "results")) == format_evaluation(results)
    assert len(show(tmp_path / "results", metric="gamma,kendall").table()) == 2


def test_a_long_table_is_cut_for_people_only():
    report = show(["p a"] * (MAX_ROWS + 1), "rows")
    assert "the first 5,000 of 5,001 rows" in str(report)
    assert len(report.table()) == MAX_ROWS + 1


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ("words", {"tier": "vowels"}, "--tier does not apply to words"),
        ("words", {"view": "ratio"}, "choose from inventory, features, rows"),
        ("pairs", {"gold": 2}, "--gold does not apply to a grammar"),
        ("pairs", {"tier": "vowels"}, "no tier 'vowels'; choose from all"),
        ("pairs", {"segments": "p z"}, "no tier has z"),
        ("pairs", {"view": "rows", "features": "ipa"}, "are for a matrix"),
        ("triples", {"view": "matrix"}, "only a grammar over pairs"),
        ("bundles", {"view": "matrix"}, "names no segments"),
        ("rated", {"by": "form"}, "--gold"),
        ("rated", {"gold": "rating", "view": "box"}, "for pictures"),
        ("results", {"metric": "f1"}, "no row has the metric"),
    ],
)
def test_what_cannot_be_done_is_refused(data, options, message):
    inputs = {
        "words": lambda: ["p a"],
        "pairs": lambda: pt.learn(["p a"]),
        "triples": lambda: pt.learn(["p a p"], k=3),
        "bundles": lambda: pa.table({"factor": ["[+son] []"], "weight": [1]}),
        "rated": lambda: RATED,
        "results": lambda: evaluate(RATED, "rating"),
    }
    with pytest.raises(pt.PhonotoolsError, match=message):
        str(show(inputs[data](), **options))


def test_a_markdown_matrix_keeps_its_columns():
    text = show(pt.learn([" ".join(AWKWARD)], "filter"), "matrix").format("markdown")
    rows = [line for line in text.splitlines() if line.startswith("|")]
    bars = {row.replace("\\\\", "").replace("\\|", "").count("|") for row in rows}
    assert (len(rows), bars) == (len(AWKWARD) + 2, {len(AWKWARD) + 2})


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="no TeX")
def test_the_latex_compiles(sh, tmp_path):
    words = [" ".join(AWKWARD), "$ $ _"]
    reports = show(pt.learn(words, edges=True)), show(words), show(pt.learn(words), "ratio")
    body = "\n".join(report.format("latex") for report in reports)
    start = r"\documentclass{article}\usepackage{amssymb}\begin{document}"
    (tmp_path / "page.tex").write_text(f"{start}\n{body}\\end{{document}}\n", "utf-8")
    text = sh("pdflatex -halt-on-error page.tex >&2; pdftotext page.pdf -").out
    assert set("&%\\|$<#{[") <= set(text)


@pytest.mark.parametrize("form", ["linear", "positive", "negative", "features"])
def test_a_restated_grammar_scores_alike(form):
    grammar, words = pt.learn(random_words(3), theta_max=0.5), random_words(4)
    if form == "linear":
        grammar = pt.learn(["p a", "t a k", "k i t a"], "gross")
    scored = pt.score(words, {"old": grammar, "new": restate(grammar, form)})
    assert scored["score:old"] == scored["score:new"]
    assert set(scored["score:old"].to_pylist()) == {0, 1}


def test_the_command(sh, tmp_path):
    grammar = pt.learn(pt.tier(EXAMPLES / "turkish.txt", "vowels"), theta_max=0.3)
    pt.write_grammar(grammar, tmp_path / "g.arrow", "arrow")
    assert sh("pt-show < g.arrow").out == str(show(grammar))
    assert sh("pt-show g.arrow --as features | pt-score - -i <(echo k a t e)").out.endswith("\t0\n")
    assert "cannot write .jpg" in sh("pt-show g.arrow -o g.jpg", status=2).err
    assert "empty" in sh("pt-show -o g.md", status=1).err
    assert not (tmp_path / "g.md").exists()


def test_the_commonest_exceptions_come_first():
    rows = {"factor": ["p t", "t p", "p p", "t t"], "observed": [1, 5, 0, 9]}
    text = str(show(pa.table(rows | {"status": ["illicit"] * 3 + ["licit"]})))
    listed = text.partition("attested but banned: 2 factors")[2].splitlines()[4:]
    assert [line.split() for line in listed] == [["t", "p", "5"], ["p", "t", "1"]]


def test_the_text_matrix_has_the_first_segment_down():
    grammar = pa.table({"factor": ["p a"], "status": ["illicit"]})
    lines = str(show(grammar, segments="p a")).splitlines()[-3:]
    assert [line.split() for line in lines] == [["p", "a"], ["p", "+", "-"], ["a", "+", "+"]]


def test_a_wide_evaluation_has_each_figure_with_its_interval():
    results = evaluate(RATED, "rating", bootstrap=20, metric="pearson")
    row = results.to_pylist()[0]
    assert "{value:.3f} ({low:.3f}, {high:.3f})".format(**row) in str(show(results, "wide"))


def test_a_notebook_shows_tables_in_which_text_stays_text():
    words = ["<b> & a", "a <b>"]
    for data in (words, pt.learn(words), evaluate(RATED, "rating")):
        page = ElementTree.fromstring(f"<div>{show(data)._repr_html_()}</div>")
        assert page.findall("table/tbody/tr/td")
        assert not page.findall(".//b")


@pytest.mark.parametrize(("model", "name"), [("filter", "Dai"), ("maxent", "MaxEnt")])
def test_an_expected_count_says_whose_it_is(model, name):
    grammar = pt.learn(random_words(0), model)
    released = replace(grammar, settings={})  # files of version 1 do not say
    for each in (grammar, released):
        assert str(show(each)).splitlines()[1].startswith(f"expected = {name}")


def test_a_constraint_has_its_members():
    grammar = pt.learn(["p a", "t i", "k a"], "maxent", constraints=["⋊ [+syll]", "[-son] []"])
    text = str(show(grammar))
    assert ("⋊ {a i}" in text, "{k p t} {any}" in text) == (True, True)
    assert "members" not in str(show(grammar, "rows"))


def test_a_tested_constraint_has_its_p_value_and_no_baseline(tmp_path):
    words = pt.tier(EXAMPLES / "turkish.txt", "vowels")
    grammar = pt.learn(words, "maxent", constraints=["{a e} {o ø}"])
    pt.write_grammar(grammar, tmp_path / "g.tsv")
    *_, row, _, baseline = str(show(tmp_path / "g.tsv")).splitlines()
    assert f"{float(grammar.rows['p'][0].as_py()):.3g}" in row.split()
    assert baseline.startswith("over a baseline of 8 rows")


def test_the_feature_table_can_be_edited_and_given_back(sh):
    sh("pt-show --view features > f.tsv", "p a t\nk i\n")
    result = sh("sed 's/^k/q/' f.tsv > g.tsv; pt-tier dorsals --features g.tsv", "p a q\n")
    assert result.out.endswith("\tq\n")


@pytest.mark.parametrize(
    ("name", "start"), [("a.html", b"<!DOCTYPE"), ("a.md.gz", b"\x1f\x8b"), ("a.xlsx", b"PK")]
)
def test_an_ending_chooses_the_format_and_never_lies(name, start, tmp_path):
    show(["p a"]).write(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)
    with pytest.raises(pt.UsageError, match="cannot hold latex"):
        show(["p a"]).write(tmp_path / name, "latex")


def test_repeated_forms_are_the_items_that_pt_eval_counts():
    for options in ({}, {"by": "row"}):
        counted = evaluate(RATED, "rating", **options)["n"][0].as_py()
        assert len(show(RATED, gold="rating", **options).table()) == counted


def test_onsets_and_codas_are_lists_of_what_may_follow():
    text = str(show(pt.learn(["s t a", "t a", "s a"] * 20 + ["s p a"])))
    assert text.count("first segment down") == 1
    onsets = text.partition("tier onset: what may follow")[2].partition("tier coda")[0]
    assert ["s", "⋉", "t", "p"] in [line.split()[:4] for line in onsets.splitlines()]


def test_an_item_whose_rows_differ_in_label_is_shown_as_mixed():
    rows = {"form": ["a", "a", "b", "c"], "ok": ["yes", "no", "yes", "no"], "score:m": [1, 1, 2, 0]}
    table = show(rows, gold="ok", by="form", positive="yes").table()
    assert table["ok"].to_pylist() == ["yes", "(mixed)", "no"]
