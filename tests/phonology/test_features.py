"""Feature tables: their names, their bundles and their natural classes."""

from itertools import product

import numpy as np
import pytest

import phonotools as pt
from phonotools.phonology.features.charts import feature_table, features_for
from phonotools.phonology.features.classes import natural_classes
from phonotools.phonology.features.named import class_members, class_name
from phonotools.phonology.features.table import Bundle, Features
from phonotools.phonology.segments import describe_unknown


def table(names):
    return Features(("a",), tuple(names.split()), np.zeros((1, len(names.split())), np.int8))


@pytest.mark.parametrize(
    ("names", "wanted", "found"),
    [("low long", "lo", 0), ("long lo", "low", 1), ("back Round", "rou", 1), ("ab a", "a", 1)],
)
def test_a_feature_is_found_by_name_then_abbreviation_then_prefix(names, wanted, found):
    assert table(names).index(wanted) == found


def test_an_ambiguous_prefix_is_an_error():
    with pytest.raises(pt.DataError, match=r"several features .* consonantal continuant$"):
        table("consonantal continuant nasal").index("con")


@pytest.mark.parametrize("most", [1, 2, None])
def test_natural_classes_are_all_that_bundles_pick_out_under_the_shortest(most):
    values = np.random.default_rng(0).integers(-1, 2, (9, 4)).astype(np.int8)
    features = Features(tuple("abcdefghi"), tuple("wxyz"), values)
    shortest = {}
    for signs in sorted(product((1, -1, 0), repeat=4), key=np.count_nonzero):
        bundle = Bundle(tuple(pair for pair in zip(signs, "wxyz", strict=True) if pair[0]))
        if features.members(bundle) and len(bundle.values) <= (most or 4):
            shortest.setdefault(features.members(bundle), len(bundle.values))
    classes = natural_classes(features, most)
    assert {features.members(each): len(each.values) for each in classes.bundles} == shortest
    assert classes.members.tolist() == [features.mask(each).tolist() for each in classes.bundles]


def test_an_unknown_segment_is_told_from_its_look_alike():
    assert (
        describe_unknown(["g", "x"], "ɡa") == "g x (g is U+0067, not ɡ, U+0261: pt-read --map g=ɡ)"
    )


IPA = "p tˤ k kʷ mʲ n̩ ŋ ʔ t͡s t͡ɕ f s ʃ ħ h l ɫ r ɹ ɻ w̃ j ð̞ i y e ɛ a aː ã ɯ u"
ARPABET = "P T K CH F TH S SH HH M NG L R W Y IY1 ER0 AA1"


@pytest.mark.parametrize(
    ("name", "in_ipa", "in_arpabet"),
    [
        ("liquids", "l ɫ r ɹ ɻ", "L R"),
        ("glides", "w̃ j ð̞", "W Y"),
        ("nasals", "mʲ n̩ ŋ", "M NG"),
        ("laterals", "l ɫ", "L"),
        ("labials", "p mʲ f w̃", "P F M W"),
        ("dorsals", "k kʷ ŋ w̃ j", "K NG"),
        ("coronals", "tˤ n̩ t͡s t͡ɕ s ʃ l ɫ r ɹ ɻ ð̞", "T CH TH S SH L R"),
        ("affricates", "t͡s t͡ɕ", "CH"),
        ("sibilants", "t͡s t͡ɕ s ʃ", "CH S SH"),
        ("coronal fricatives", "s ʃ", "TH S SH"),
        ("oral back vowels", "a aː ɯ u", "ER0 AA1"),
        ("[+front,+syll]", "i y e ɛ", "IY1"),
    ],
)
def test_named_classes(name, in_ipa, in_arpabet):
    for inventory, members in ((IPA, in_ipa), (ARPABET, in_arpabet)):
        assert " ".join(class_members(name, features_for(inventory.split()))) == members


def test_a_class_gets_its_shortest_name_or_none():
    chart = features_for(["p", "t", "b", "d", "s", "z", "m", "l", "i", "e", "a", "o", "u"])
    names = [class_name(each, chart) for each in ("sz", "bd", "eo", "u", "pl")]
    assert names == ["sibilants", "voiced stops", "mid vowels", "high back vowels", None]


def test_the_chart_survives_a_trip_through_a_file(tmp_path, caplog):
    segments = [*IPA.split(), "d̥", "t", "˧˥", "#"]
    pt.write_table(feature_table([*segments, "."]), tmp_path / "f.tsv")
    read, chart = pt.read_features(tmp_path / "f.tsv"), features_for(segments)
    assert (read.segments, read.names) == (chart.segments, chart.names)
    assert read.values.tolist() == chart.values.tolist() and not caplog.text


def features_in(text, tmp_path):
    (tmp_path / "f.csv").write_text(text, "utf-8")
    return pt.read_features(tmp_path / "f.csv")


@pytest.mark.parametrize(
    "text",
    [
        "seg,syll,notes,voice\np,-,rare,-\na,+,,+\n",
        "seg,syll,voice,notes\np,-,-\na,+,+,as in father\n",
        ",p,a\nsyll,-,+\nexample,pin,father\nvoice,-,+\n",
        "ID,Language,Phoneme,syll,voice\n7,x,p,-,-\n7,x,a,+,+\n8,y,p,-,-\n",
        "syll,example,sound,voice\n-,spin,p,-\n+,father,a,+\n",
        "syll,,voice\n-,p,-\n+,a,+\n",
        "syll,voice,\n-,-,p\n+,+,a\n",
    ],
)
def test_notes_are_no_features_and_columns_come_in_any_order(text, tmp_path):
    read = features_in(text, tmp_path)
    assert (read.segments, read.names) == (("p", "a"), ("syll", "voice"))
    assert read.values.tolist() == [[-1, -1], [1, 1]]


def test_a_contour_has_the_values_of_its_nucleus_or_release(tmp_path):
    text = 'segment,syllabic,high,sonorant\nai,+,"-,+",+\ni̯a,"-,+","+,-",+\nmb,-,0,"+,-"\n'
    assert features_in(text, tmp_path).values.tolist() == [[1, -1, 1], [1, -1, 1], [-1, 0, -1]]


def test_a_table_of_all_languages_gives_only_the_rows_of_this_one(tmp_path):
    others = "".join(f"x{i},{'+-'[i % 2]},-\n" for i in range(3000))
    table = features_in(f"ipa,syl,hi\np,-,-\nt,-,-\na,+,-\ni,+,+\n{others}", tmp_path)
    words = pt.tier(["p a t a", "t i p i"], "vowels", features=table)
    assert words.column_names[-1] == "tier:vowels=a i"
    assert features_for("pta", table).twins() == []


def test_a_feature_table_may_be_a_workbook(tmp_path):
    pt.write_table(feature_table(["p", "a"]), tmp_path / "f.xlsx")
    assert (
        pt.read_features(tmp_path / "f.xlsx").values.tolist() == features_for("pa").values.tolist()
    )
