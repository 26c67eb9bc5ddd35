"""An ordinary file gives the same result as a clean one; an ambiguous one, a message."""

import codecs
import csv
import gzip
import math
import re

import pyarrow as pa
import pytest

import phonotools as pt
from phonotools.phonology.features.table import Bundle
from phonotools.phonology.words import as_stream, as_words, map_words, row_counts
from phonotools.streams.columns import numbers

CLEAN = "form\trating\nʃ a p\t5\nb l i k\t2\n"
ROWS = {"form": ["ʃ a p", "b l i k"], "rating": ["5", "2"]}


@pytest.fixture
def file(tmp_path):
    def file(content, name="in.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return file


def words(path, form=None, **dialect):
    stream = as_words(as_stream(path, form, **dialect), form)
    return map_words(stream, lambda table, _: table).collect().table.to_pydict()


def arrow_bytes(table, tmp_path):
    pt.write_table(pa.table(table), tmp_path / "out", "arrow")
    return (tmp_path / "out").read_bytes()


SAME_AS_CLEAN = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "bare cr": CLEAN.replace("\n", "\r"),
    "bom": "\ufeff" + CLEAN,
    "no final newline": CLEAN.rstrip(),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n \n"),
    "separator-only rows": CLEAN.replace("\n", "\n\t\n"),
    "trailing tabs": CLEAN.replace("\n", "\t\t\n"),
    "one trailing tab": CLEAN.replace("5\n", "5\t\n"),
    "doubled and outer spaces": CLEAN.replace("ʃ a p", "  ʃ  a p "),
    "non-breaking spaces": CLEAN.replace(" ", "\xa0"),
    "invisible marks": CLEAN.replace("ʃ", "\u200eʃ\u200b"),
    "utf-16 le": codecs.BOM_UTF16_LE + CLEAN.replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16 be": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "commas": CLEAN.replace("\t", ","),
    "semicolons": CLEAN.replace("\t", ";") + ";\n",
    "csv quoting": '"form","rating"\n"ʃ a p",5\nb l i k,"2"\n',
    "quoted tsv": '"form"\t"rating"\n"ʃ a p"\t5\n"b l i k"\t2\n',
    "capital header": CLEAN.replace("form", "Form"),
    "spaced header": CLEAN.replace("form", " form "),
    "title": "Experiment 1, all items\n\n" + CLEAN,
    "title in a csv": "Experiment 1,\n" + CLEAN.replace("\t", ","),
}


@pytest.mark.parametrize("shape", SAME_AS_CLEAN)
def test_ordinary_files_read_as_the_clean_one(file, shape):
    assert words(file(SAME_AS_CLEAN[shape])) == ROWS


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ('"ʃ a p"\n"b l i k"\n', ROWS["form"]),
        ('"form"\n"ʃ a p"\n"b l i k"\n', ROWS["form"]),
        ('"form"\t"n"\n"1"\t"ʃ a p"\t5\n"2"\t"b l i k"\t2\n', ROWS["form"]),
        ("My nonce words\nform\nʃ a p\nb l i k\n", ROWS["form"]),
        ("word\tipa\nshap\tʃ a p\nblick\tb l i k\n", ROWS["form"]),
        ("ʃ a p\tword\nb l i k\tnonword\nʃ a\tword\n", [*ROWS["form"], "ʃ a"]),
        ("K\nCH\nS\n", ["K", "CH", "S"]),
        ("form\n, a\nb ,\n", [", a", "b ,"]),
        ("k a m\t?\nk e l\t5\nk e m\t3\n", ["k a m", "k e l", "k e m"]),
        ("k a m\tunsure\nk e l\t5\nk e m\t3\n", ["k a m", "k e l", "k e m"]),
        ("e\tunsure\nk e l\t5\nk e m\t3\n", ["e", "k e l", "k e m"]),
        ("m a 1 m a 3\nm a 2\n", ["m a 1 m a 3", "m a 2"]),
        ("form\tn\n1\tʃ a p\t5\n2\tb l i k\t2\n", ROWS["form"]),
        ("id\tform\n1\tʃ a p\t\n2\tb l i k\t\n", ROWS["form"]),
        ('"form" "n"\n"1" "ʃ a p" 5\n"2" "b l i k" 2\n', ROWS["form"]),
        ('form\tn\n"\\" p a"\t1\n"r\\"\t2\n""" t"\t3\n', ['" p a', "r\\", '" t']),
        ('form\tnote\np a\t"two\nlines"\nt a\tx\n', ["p a", "t a"]),
        ('p a\t"\n\nt a\t"\nk a\tx\n', ["p a", "t a", "k a"]),
        ("# a\nk # t\n", ["# a", "k # t"]),
        ("tʰ s S\na\u0303\n", ["tʰ s S", "ã"]),
    ],
)
def test_which_rows_are_words(file, text, forms):
    assert words(file(text))["form"] == forms


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("p a\nt é\n".encode("cp1252"), ":2: .*--encoding"),
        (CLEAN.encode("utf-16-le"), "--encoding"),
        ("stimulus\trating\nb l i k\t5\n", "--form"),
        ("nonce\nb l i k\nb n i k\n", ":1: 'nonce' .*--form.*--header.*--no-header"),
        ("id\tpron\na1\tb l i k\na2\tb n i k\n", ":1: 'pron' .*--header"),
        ('"x"\n"b l i k"\n"x a"\n', ":1: 'x' .*--header"),
        ('"","x"\n"1","b l i k"\n"2","b n i k"\n', "--form"),
        ("1\tb l i k\n2\tb n i k\n", "column 2.*--form"),
        ("kitap\nevler\nokul\n", "pt-read --segment"),
        ("k\ta\tt\nt\ta\tk\n", "each cell seems to hold one segment"),
        ("k,a\nt,a\n", "each cell seems to hold one segment"),
        ("k a t 12\nt a k 3\n", "'12' seems to be a count.*--segmented"),
        ("  12 k a t\n   3 t a k\n", "'12' seems to be a count"),
        ("UR\tgloss\nk a t\tcat\nt a k\tdog\n", ":1: 'UR' .*--header"),
        ("pat\nkip\ntak\n", "pt-read --segment"),
        ("Alana\ta l a n a\nAloha\ta l o h a\n", "--from.*--form 2"),
        (CLEAN + "p a\n", ":4: .*1 cell"),
        (CLEAN + "p a\t1\tx\n", ":4: .*3 cells"),
        (CLEAN + CLEAN, ":4: the header stands here again"),
        ("ipa\tn\np a\t1\nipa\tn\n", ":3: the header stands here again"),
        (CLEAN + "Total\t7\n", ":4: 'Total' is no word"),
        ('form,n\n"p a,1\nt a,2\n', ":2: bad CSV quoting"),
        (b"PK\x03\x04\x14\x00\x06\x00", "binary"),
        (b"p a\n\x01\x02\n", ":2: .* is no word"),
        ("factor\tstatus\np a\tillicit\n", "a grammar, not words"),
        (CLEAN + "##error: it failed\n", ":4: .*failed part way"),
    ],
)
def test_bad_or_ambiguous_files_get_one_line(file, content, message):
    with pytest.raises(pt.DataError, match=message) as caught:
        words(file(content))
    assert "\n" not in str(caught.value)


def test_options_settle_what_is_ambiguous(file):
    assert words(file("t é\n".encode("cp1252")), encoding="cp1252") == {"form": ["t é"]}
    assert words(file("stimulus\trating\nb l i k\t5\n"), "stimulus")["form"] == ["b l i k"]
    assert words(file("nonce\nb l i k\n"), 1, header=True)["form"] == ["b l i k"]
    assert words(file("nonce\nb l i k\n"), header=False)["form"] == ["nonce", "b l i k"]
    assert words(file("alpha\nbeta\n"), segmented=True) == {"form": ["alpha", "beta"]}
    assert words(file("m a 1\nm a 3\n"), segmented=True) == {"form": ["m a 1", "m a 3"]}
    assert words(file("k\ta\nt\ta\n"), 1)["form"] == ["k", "t"]
    assert words(file("p , a\nt , a\n"), sep="tab") == {"form": ["p , a", "t , a"]}
    assert words(file(CLEAN.replace("\t", "|")), sep="|") == ROWS


def test_a_header_may_leave_a_column_unnamed(file):
    table = words(file("ortho,n,phones,\nblick,5,b l i k,SON\nbnick,2,b n i k,3\n"), 3)
    assert (table["form"], table["col4"]) == (["b l i k", "b n i k"], ["SON", "3"])


def test_any_choice_but_the_plain_one_is_reported(file, caplog):
    caplog.set_level("INFO")
    words(file(CLEAN))
    assert not caplog.text
    words(file("Some title\nipa;n\np a;1\nnull;2\n"))
    for report in ("separated by ';'", "1 title row", "column 'ipa'", "'null' is read as a word"):
        assert report in caplog.text


def test_unsplit_words_are_not_taken_for_titles_or_headers(file):
    assert pt.read(file("gaga\nbɝd\n"), segment="ipa")["form"].to_pylist() == ["g a g a", "b ɝ d"]
    assert len(pt.read(file("apple\nword\nform\ntotal\n"), segment="chars")) == 4
    with pytest.raises(pt.DataError, match="--header"):
        pt.read(file("stimulus\nblick\n"), segment="chars")


def test_gzip(file):
    packed = gzip.compress(CLEAN.encode())
    assert words(file(packed, "in.tsv.gz")) == ROWS
    with pytest.raises(pt.DataError, match="whole copy"):
        words(file(packed[:-9], "in.tsv.gz"))


def test_text_stays_text_in_tsv_and_arrow(file, tmp_path):
    rows = {"form": ['" p a', "null", '" t a', "NA", "nan"], "col2": ["1", "2", "3", "007", "NA"]}
    text = "".join(f"{form}\t{cell}\n" for form, cell in zip(*rows.values(), strict=True))
    assert words(file(text)) == rows
    assert words(file(arrow_bytes(rows, tmp_path))) == rows


def test_arrow_that_is_cut_or_joined_is_refused(file, tmp_path):
    whole = arrow_bytes(ROWS, tmp_path)
    for broken in (whole[:-8], whole[:-20], whole[:30], whole + whole):
        with pytest.raises(pt.DataError, match="Arrow stream"):
            words(file(broken))


def test_the_locale_does_not_matter(sh):
    ascii_only = "LC_ALL=C PYTHONUTF8=0 PYTHONCOERCECLOCALE=0"
    renamed = sh(f"{ascii_only} PYTHONIOENCODING=cp1252 pt-read --map ʃ=ɕ", CLEAN)
    assert renamed.bytes == CLEAN.replace("ʃ", "ɕ").encode()


def test_words_may_be_lists_of_segments():
    assert pt.read([["p", "a"], ["tʃ", "i"]])["form"].to_pylist() == ["p a", "tʃ i"]


def test_numbers_may_be_missing_or_have_decimal_commas():
    values = numbers(pa.array(["5,5", " 2.5", "−1", "NA", "na", ""]), "rating").tolist()
    assert values[:3] == [5.5, 2.5, -1]
    assert all(map(math.isnan, values[3:]))


def test_counts_may_be_fractional(file):
    grammar = pt.learn(file("form;count\np a;0,5\nt a;2\n"), "attested")
    assert grammar.training["words"] == "2.5"


@pytest.mark.parametrize("count", ["-1", "many", "NA", "inf", "1,200", "1.200"])
def test_a_bad_count_is_an_error_with_its_line(file, count):
    with pytest.raises(pt.DataError, match=f":3: .*{count}"):
        pt.learn(file(f"form\tcount\np a\t1\nt a\t{count}\n"), "attested")


@pytest.mark.parametrize(
    ("counts", "decimal", "expected"),
    [
        ("4.521 2.301 3", "point", [4.521, 2.301, 3]),
        ("4.521 1.002.301 1.003,5", "comma", [4521, 1002301, 1003.5]),
        ("4,521 3", "point", [4521, 3]),
        ("4.521 2.301 3", None, [4.521, 2.301, 3]),
        ("4.521 0.301 3", None, [4.521, 0.301, 3]),
        ("4.521 2301 3", None, [4.521, 2301, 3]),
    ],
)
def test_thousands_are_settled_by_another_cell_or_an_option(file, counts, decimal, expected):
    path = file("form\tcount\n" + "".join(f"p a\t{count}\n" for count in counts.split()))
    assert row_counts(pt.read(path, decimal=decimal), 1).tolist() == expected


@pytest.mark.parametrize("counts", ["4.521 2.301 850", "4.521 2.301 1", "4.500 2.301 3"])
def test_counts_that_may_be_thousands_are_refused(counts):
    with pytest.raises(pt.DataError, match="--decimal"):
        numbers(pa.array(counts.split()), "count", counts=True)


def scores(grammar, forms):
    return pt.score(forms, grammar)[-1].to_pylist()


def test_composed_and_decomposed_are_one_segment():
    assert scores(pt.learn(["p ã"], "attested"), ["p a\u0303", "a\u0303 p"]) == [1, 0]


@pytest.mark.parametrize(("seen", "typed"), [("ɡ", "g"), ("aː", "a:"), ("kʼ", "k'"), ("t͡ʃ", "ʧ")])
def test_a_look_alike_is_named_with_its_code_points(seen, typed):
    with pytest.raises(pt.DataError) as caught:
        scores(pt.learn([f"{seen} a"], "attested"), [f"{typed} a"])
    for part in (f"U+{ord(seen[-1]):04X}", f"U+{ord(typed[-1]):04X}", "pt-read --map"):
        assert part in str(caught.value)


def test_a_score_column_is_untouched():
    table = pt.score(pa.table({"form": ["p a"], "score": ["mine"]}), pt.learn(["p a"], "attested"))
    assert (table["score"].to_pylist(), table[-1].to_pylist()) == (["mine"], [1])


def tier(forms, spec, **options):
    return pt.tier(forms, spec, **options)[-1].to_pylist()


def test_the_notation_is_decided_for_the_file(caplog):
    caplog.set_level("INFO")
    assert tier(["W IY1 K"], "vowels") == ["IY1"]
    assert "read as ARPABET" in caplog.text
    for forms in (["t W k a z"], ["ni a", "dzi a"], ["zh a", "ny a"]):
        with pytest.raises(pt.DataError, match="--vowels"):
            tier(forms, "vowels")
    assert tier(["y a ny"], "vowels", vowels="a") == ["a"]


def test_tones_are_neither_vowels_nor_consonants():
    word = ["m a ˧˥ t i ⁵⁵ ˦ˀ˥"]
    assert (tier(word, "vowels"), tier(word, "consonants")) == (["a i"], ["m t"])


def test_onsets_are_usable_whatever_follows_the_vowel():
    assert tier(["B L IY1 G IH0 FCoda"], "onset") == ["B L"]


def test_braces_may_be_vowels():
    grammar = pt.learn(pt.tier(["k { t }"], "vowels", vowels="{ }"), "attested")
    assert scores(grammar, ["{ k }", "} k {"]) == [1, 0]


FEATURES = "\tsyllabic\tvoice\np\t-\t-\nɯ\t+\t0\n"
FEATURE_SHAPES = {
    "plain": FEATURES,
    "commas": FEATURES.replace("\t", ","),
    "bare cr": FEATURES.replace("\n", "\r"),
    "utf-16": FEATURES.encode("utf-16"),
    "named corner": "segment" + FEATURES,
    "no corner": FEATURES[1:],
    "title": "Our features\n" + FEATURES,
    "segments in columns": ",p,ɯ\nsyllabic,-,+\nvoice,-,0\n",
    "minus signs": FEATURES.replace("-", "−"),
    "empty for 0": FEATURES.replace("0", ""),
    "signed numbers": FEATURES.replace("-", "-1").replace("+", "1"),
    "syll": FEATURES.replace("syllabic", "syll"),
    "syl": FEATURES.replace("syllabic", "syl"),
    "spare rows": FEATURES + "b\t-\t+\n#\t0\t0\n",
}


@pytest.mark.parametrize("shape", FEATURE_SHAPES)
def test_feature_tables(file, shape):
    features = pt.read_features(file(FEATURE_SHAPES[shape]))
    assert features.over(["p", "ɯ"]).values.tolist() == [[-1, -1], [1, 0]]
    assert tier(["p ɯ p"], "vowels", features=features) == ["ɯ"]


def test_segments_with_equal_rows_stay_distinct(file, caplog):
    features = pt.read_features(file(FEATURES + "t\t-\t-\n"))
    assert features.members(Bundle.parse("[-voice]")) == ("p", "t")
    assert "p = t" in caplog.text


def test_every_segment_that_the_table_lacks_is_listed(file):
    with pytest.raises(pt.DataError, match="k m t"):
        tier(["p ɯ t", "k ɯ m"], "vowels", features=file(FEATURES))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FEATURES + "t\t-\n", ":4: this row has 1 values"),
        (FEATURES + "t\t-\t?\n", ":4: '?' is no feature value"),
        (FEATURES.replace("-", "0").replace("+", "1"), "'1' is no feature value"),
        (FEATURES + "p\t+\t+\n", "p stands twice"),
        ("p\t-\t-\na\t+\t+\n", "add a row that names them"),
    ],
)
def test_bad_feature_tables(file, text, message):
    with pytest.raises(pt.DataError, match=re.escape(message)):
        pt.read_features(file(text))


@pytest.mark.parametrize("dialect", [{}, {"delimiter": ";"}, {"delimiter": "\t", "quoting": 1}])
@pytest.mark.parametrize("title", [[], [["My grammar"], []]])
def test_a_grammar_survives_a_spreadsheet(tmp_path, dialect, title):
    path = tmp_path / "g"
    pt.write_grammar(pt.learn(["p a t a", "t a p a"], "attested"), path)
    rows = title + [line.split("\t") for line in path.read_text().splitlines()]
    with path.open("w", newline="") as file:
        csv.writer(file, **dialect).writerows(row + [""] * (7 - len(row)) for row in rows)
    assert scores(path, ["p a p a", "p t a"]) == [1, 0]


def test_the_keys_of_a_grammar_may_outgrow_a_block(tmp_path, monkeypatch):
    grammar = pt.learn(["p a t a", "t a p a"], "bufia")
    pt.write_grammar(grammar, tmp_path / "g.tsv")
    monkeypatch.setattr("phonotools.streams.sources.BLOCK_BYTES", 100)
    assert pt.read_grammar(tmp_path / "g.tsv").rows["factor"] == grammar.rows["factor"]


def test_a_comma_in_a_csv_cell_needs_quotes(file):
    with pytest.raises(pt.DataError, match=r":3: .*put quotes around"):
        pt.read(file("form,gloss\np a,hand\nt a,arm, leg\n"))
