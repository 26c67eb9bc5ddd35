"""Every public file of judgements, as it is, through pt-score and pt-eval."""

from functools import cache

import pytest
from helpers import DAI, GG, PM, public
from helpers.evaluations import results

import phonotools as pt

POLISH = f"{DAI}/polish/PolsihLearningData.txt", f"{DAI}/polish/PolishTestingData.txt"
ENGLISH = f"{DAI}/english/EnglishLearningData.txt"


@cache
def grammars(path):
    return {
        "filter": pt.learn(public(path), model="filter"),
        "attested": pt.learn(public(path), model="attested", edges=False),
    }


def test_the_polish_gap_lies_inside_its_interval():
    scored = pt.score(public(POLISH[1]), grammars(POLISH[0]))
    found = results(scored, 5, bootstrap=4000, metric="spearman")
    assert found["filter", "spearman"]["value"] == pytest.approx(0.790, abs=5e-4)
    gap = found["filter - attested", "spearman"]
    assert (gap["low"], gap["high"]) == pytest.approx((-0.05, 0.22), abs=0.02)


def test_cross_validation_picks_the_polish_threshold():
    sweep = {str(t): pt.learn(public(POLISH[0]), theta_max=t) for t in (0.01, 0.1, 0.2, 0.5)}
    found = results(pt.score(public(POLISH[1]), sweep), 5, by="form", select="spearman")
    assert found["0.1", "wins"]["value"] == pytest.approx(0.97, abs=0.04)
    assert found["(selected)", "spearman"]["value"] == pytest.approx(0.774, abs=0.02)


def test_dalands_onsets():
    onsets = pt.tier(public(f"{DAI}/english/EnglishJudgment.csv"), "onset", form="phono_cmu")
    scored = pt.score(onsets, grammars(ENGLISH), on="tier:onset")
    found = results(scored, "likert_rating", by="tier:onset", bootstrap=4000)
    assert found["filter", "spearman"]["value"] == pytest.approx(0.834, abs=5e-4)
    gap = found["filter - attested", "spearman"]
    assert (gap["n"], gap["low"], gap["high"]) == pytest.approx((48, -0.12, 0.10), abs=0.02)


def test_dais_regression_and_zimmers_pairs():
    vowels = pt.tier(public(f"{DAI}/turkish/TurkishLearningData.txt"), "[+syll,-long]")
    grammar = pt.learn(vowels, theta_max=0.5, ban_weight=3)
    scored = pt.score(public(f"{DAI}/turkish/TurkishTestingData.txt"), grammar)
    deviance = results(scored, 2, by="row", regression=True)["filter", "deviance"]["value"]
    assert deviance == pytest.approx(2.264, abs=5e-4)  # Dai 2025, section 7.3.2
    choice = results(scored, 2, pair=4, pairing="halves")["filter", "choice"]
    assert (choice["n"], choice["value"]) == (18, 15 / 18)


def test_hayes_and_wilsons_figures_for_scholes():
    tableau = public(f"{PM}/scholes/EnglishTableau.txt")
    scored = pt.score(tableau, grammars(ENGLISH), unknown="reject")
    found = results(scored, 5, where="4=Scholes", penalty="hw=2", temperature=7.4)
    assert found["hw", "spearman"]["value"] == pytest.approx(0.889, abs=5e-4)
    assert found["hw", "pearson"]["value"] == pytest.approx(0.946, abs=5e-4)


def test_turkish_ratings_by_subject():
    grammar = pt.learn(public(f"{PM}/turkish/turkish_training_data.csv"), model="ngram")
    responses = public(f"{PM}/turkish/turkish_responses_phonotactics_paper_scored.csv")
    scored = pt.score(responses, grammar, unknown="reject")
    found = results(scored, "response", subject="ID", score=["ngram", "bi_prob_smoothed"])
    assert found["bi_prob_smoothed", "pearson"]["value"] == pytest.approx(0.431, abs=5e-4)
    assert found["ngram", "spearman"]["n"] == 576


def test_trials_are_averaged_into_items_by_default():
    responses = public(f"{PM}/turkish/turkish_responses_phonotactics_paper_scored.csv")
    for by, figures in (((), (576, 0.426)), ("row", (17_280, 0.229))):
        found = results(responses, "response", score="bi_prob_smoothed", by=by, metric="pearson")
        (row,) = found.values()
        assert (row["n"], row["value"]) == pytest.approx(figures, abs=5e-4)


def test_albright_and_hayes():
    verbs = public(f"{PM}/albright/albright_hayes_2003.csv")
    scored = pt.score(verbs, grammars(ENGLISH), form="Verb_apra", unknown="skip")
    assert results(scored, 7)["filter", "spearman"]["n"] == 58


def test_quechuas_three_labels():
    folder = f"{GG}/quechua/words"
    features = public(f"{folder}/Features.txt")
    stops = pt.tier(public(f"{folder}/LearningData.txt"), "[-son,-cont]", features=features)
    scored = pt.score(public(f"{folder}/TestingData.txt"), pt.learn(stops, theta_max=0.01))
    found = results(scored, 2, positive="legal")
    assert found["filter", "accuracy"]["value"] == 1
    assert found["filter", "accuracy:illegal-aspirate"]["n"] == 1971
