"""Feature tables: their names, their bundles and their natural classes."""

from itertools import product

import numpy as np
import pytest

import phonotools as pt
from phonotools.phonology.features.classes import natural_classes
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
