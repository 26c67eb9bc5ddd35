"""pt-eval with no --gold: bits, and the share of words accepted."""

import math

import pytest
from helpers.evaluations import results, table, values

from phonotools.messages import DataError, UsageError

LN2 = math.log(2)
WORDS = table(form=["k a", "ˈ t a . k a", "k a", "a"], c_="1 0.5 1 0", w_="-1 -2 -1 -3") | {
    "logp:w": [-2 * LN2, -10 * LN2, -2 * LN2, -4 * LN2]
}


def test_each_row_counts_and_each_model_gets_the_metrics_that_fit_it():
    expected = {("c", "accepted"): 3 / 4, ("c", "marginal"): 1 / 4, ("w", "bits"): 18 / 9}
    assert values(WORDS, None) == pytest.approx(expected)
    assert values(WORDS, None, by="form")["w", "bits"] == pytest.approx(16 / 7)
    assert values(WORDS, None, threshold=1, score="c")["c", "accepted"] == 1 / 2
    assert values(WORDS, None, threshold=-1.5)["w", "accepted"] == 1 / 2


def test_counts_are_repeats(caplog):
    caplog.set_level("INFO")
    counted = WORDS | {"count": [2, 1, 0, 1]}
    assert values(counted, None) == pytest.approx(values(WORDS, None))
    assert "as often as the column count says" in caplog.text
    named = WORDS | {"freq": [3, 1, 1, 1]}
    assert values(named, None, count="freq")["c", "marginal"] == pytest.approx(1 / 6)
    assert values(named, None, count="freq", weight="type") == values(WORDS, None)
    with pytest.raises(UsageError, match="no --gold"):
        values(named, "freq", weight="log")


def test_the_words_may_be_in_any_column():
    renamed = {"said" if name == "form" else name: cells for name, cells in WORDS.items()}
    assert values(renamed, None, form="said") == values(WORDS, None)


def test_models_are_compared_where_both_have_the_metric():
    words = WORDS | {"logp:half": [each / 2 for each in WORDS["logp:w"]]}
    found = results(words, None, bootstrap=400)
    assert [key for key in found if " - " in key[0]] == [("w - half", "bits")]
    gap = found["w - half", "bits"]
    assert 0 < gap["low"] < gap["value"] == pytest.approx(1)
    assert list(values(words, None, score="half")) == [("half", "bits")]


def test_bits_are_per_segment_of_what_was_scored():
    words = WORDS | {"logp:tier": [-LN2, -5 * LN2, -LN2, -LN2], "length:tier": [1, 2, 1, 1]}
    found = results(words, None, bootstrap=400)
    assert found["tier", "bits"]["value"] == pytest.approx(8 / 5)
    assert found["w", "bits"]["value"] == pytest.approx(18 / 9)
    assert found["w - tier", "bits"]["value"] is None
    assert values({"logp:a": [-LN2], "length:a": [2]}, None)["a", "bits"] == pytest.approx(0.5)


def test_an_impossible_word_is_not_dropped():
    row = results(WORDS | {"logp:w": [-1, -math.inf, -1, -1]}, None)["w", "bits"]
    assert (row["value"], row["note"]) == (None, "infinite, as the probability is 0 for 1 word")


def test_a_weighted_grammar_that_nothing_violates_rejects_nothing(caplog):
    assert ("w", "accepted") not in values(WORDS | {"score:w": [0] * 4}, None)
    assert not caplog.text
    values(table(form="a b", w_="0 0"), None)
    assert "--threshold 0" in caplog.text


def test_gradient_scores_alone_cannot_be_measured(caplog):
    with pytest.raises(UsageError, match=r"--gold.*--logp"):
        results(table(form="a b", w_="-1 -2"), None)
    values(table(form="a b", w_="-1 -2", c_="1 0"), None)
    assert "left out w" in caplog.text
    with pytest.raises(DataError, match="no column is called form"):
        results({"logp:w": [-1, -2]}, None)


@pytest.mark.parametrize(
    "options",
    [{"positive": "y"}, {"select": "bits"}, {"metric": "pearson"}, {"threshold": "in-sample"}],
    ids=str,
)
def test_options_that_need_judgements(options):
    with pytest.raises(UsageError):
        results(WORDS, None, **options)
