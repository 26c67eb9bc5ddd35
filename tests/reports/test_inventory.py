"""pt-show's report on a word list."""

import pyarrow as pa
import pytest

from phonotools.learners.learning import learn
from phonotools.messages import DataError
from phonotools.reports.inventory import take_inventory
from phonotools.streams.stream import BATCH_ROWS

WORDS = ["g a", "g a", "g a ˥", "ɡ a $"]


def test_each_segment_is_counted_and_classified():
    inventory = take_inventory(WORDS)
    rows = inventory.segments.select(["segment", "tokens", "class", "rare", "looks_like"])
    assert [tuple(row.values()) for row in rows.to_pylist()] == [
        ("a", 4, "vowel", False, ""),
        ("g", 3, "consonant", False, "ɡ"),
        ("$", 1, "unclassified", True, ""),
        ("ɡ", 1, "consonant", True, "g"),
        ("˥", 1, "neither", True, ""),
    ]
    size = inventory.size.to_pylist()[0]
    assert (size["words"], size["distinct"], size["mean_length"]) == (4, 3, 2.5)


def test_counts_weight_the_rows():
    table = pa.table({"form": ["p a p", "a"], "count": ["2", "0,5"]})
    assert take_inventory(table).segments["tokens"].to_pylist() == [4, 2.5]


def test_segments_that_a_grammar_lacks():
    text = take_inventory(["ɡ a"], grammar=learn(["g a"])).format()
    assert "U+0261" in text.partition("Unknown to the grammar: 1 segment")[2]
    assert "Look-alikes" in text


@pytest.mark.parametrize("style", ["markdown", "latex"])
def test_segments_stay_text(style):
    text = take_inventory(WORDS).format(style)
    assert text.count("$") == text.count(r"\$") > 0


def test_no_words():
    with pytest.raises(DataError, match="no words"):
        take_inventory([])


def test_rare_means_seen_at_most_twice():
    assert take_inventory(["a a a p p t"]).segments["rare"].to_pylist() == [False, True, True]


def test_every_batch_is_counted():
    inventory = take_inventory(["p a t a"] + ["p a"] * BATCH_ROWS + ["i"])
    size = inventory.size.to_pylist()[0]
    assert (size["rows"], size["distinct"], size["longest"]) == (BATCH_ROWS + 2, 3, 4)
    assert inventory.segments["tokens"][0].as_py() == BATCH_ROWS + 2
