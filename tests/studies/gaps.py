"""The default model against what is known of real languages: gaps.py DATA.

It fails if a figure is under its floor. The harmonies below are model-written, from the textbook
description of each language.
"""

import logging
import random
import sys
from collections import Counter
from itertools import product
from pathlib import Path
from statistics import mean

from tabulate import tabulate

import phonotools as pt

DATA = Path(sys.argv[1])
DAI = DATA / "hutengdai/exception-filtering-phonotactic-learner/data"
GG = DATA / "gouskova/inductive_projection_learner/data"
WIKIPRON = DATA / "CUNY-CL/wikipron/data/scrape/tsv"
SIZES = (200, 500, 2000, 10_000, None)
LANGUAGES = {
    "Italian": "ita_latn_broad",
    "Georgian": "kat_geor_broad",
    "Polish": "pol_latn_broad",
    "Korean": "kor_hang_narrow",
}


def wikipron(name, **options):
    return pt.read(WIKIPRON / f"{name}.tsv", "wikipron", unique=True, **options)


def accepted(words, grammar):
    scores = pt.score(words, grammar, unknown="skip").column(-1).to_pylist()
    return [score > 0 for score in scores]


def f_score(verdicts, truths):
    hits = sum(verdict and truth for verdict, truth in zip(verdicts, truths, strict=True))
    return 2 * hits / (sum(verdicts) + sum(truths))


def harmony(words, letters, is_harmonic, **options):
    """F over all the pairs of these vowels."""
    pairs = list(product(letters, repeat=2))
    grammar = pt.learn(pt.tier(words, "vowels", **options))
    verdicts = accepted([" ".join(pair) for pair in pairs], grammar)
    return f_score(verdicts, [is_harmonic(*pair) for pair in pairs])


def turkish(a, b):
    rounding = (a in "oøuy") == (b in "uy") if b in "iɯuy" else b in "ae"
    return rounding and (a in "aɯou") == (b in "aɯou")


def finnish(a, b):
    return not ({a, b} & set("aou") and {a, b} & set("äöy"))


def shona(a, b):
    return b in {"a": "aiu", "e": "aeu", "i": "aiu", "o": "aeo", "u": "aiu"}[a]


def quechua():
    words = pt.tier(GG / "quechua/words/LearningData.txt", "stops")
    test = pt.read(GG / "quechua/words/TestingData.txt")
    legal = [label == "legal" for label in test["col2"].to_pylist()]
    return f_score(accepted(test, pt.learn(words)), legal)


def harmonies():
    """Each case's name, F and floor."""
    tell = DAI / "turkish/TurkishLearningData.txt"
    yield "Turkish (TELL)", harmony(tell, "aeiouyøɯ", turkish), 0.96
    spelt = DATA / "connormayer/uci_phonotactic_calculator/data/finnish.csv"
    yield "Finnish", harmony(spelt, "aeiouyäö", finnish, vowels="a e i o u y ä ö"), 0.95
    verbs = GG / "shona/verbs/LearningData.txt"
    yield "Shona", harmony(verbs, "aeiou", shona, vowels="a e i o u"), 1
    yield "Quechua (stops)", quechua(), 1
    short = wikipron("haw_latn_broad", strip="length")
    yield "Hawaiian (no harmony)", harmony(short, "aeiou", lambda a, b: True), 0.96


def english(**options):
    options |= {"only": DATA / "en-wl/wordlist/alt12dicts/2of4brif.txt", "first_variant": True}
    return pt.read(DATA / "cmusphinx/cmudict/cmudict.dict", "cmudict", strip="stress", **options)


def rho(words, judged, gold):
    scored = pt.score(judged, pt.learn(words))
    return pt.evaluate(scored, gold, by="form", metric="spearman")["value"][0].as_py()


def ratings():
    """Each case's name, ρ and floor."""
    onsets = DAI / "english/EnglishLearningData.txt"
    codas = ",".join(f"{each}Coda={each}" for each in "DFGP")
    path = DAI / "english/EnglishJudgment.csv"
    daland = pt.read(path, form="phono_cmu", strip="stress", rename=codas)
    their_onsets = pt.read(pt.tier(daland, "onset"), form="tier:onset")
    yield "Daland's onsets", rho(onsets, their_onsets, "likert_rating"), 0.90
    tableau = (DATA / "aryarksub/phonotactic_metrics/scholes/EnglishTableau.txt").read_text("utf-8")
    cells = [line.split("\t") for line in tableau.splitlines() if "Scholes" in line]
    scholes = {"form": [row[0] for row in cells], "rating": [row[4] for row in cells]}
    yield "Scholes's onsets", rho(onsets, scholes, "rating"), 0.81
    polish = DAI / "polish/PolsihLearningData.txt", DAI / "polish/PolishTestingData.txt"
    yield "Polish onsets", rho(*polish, 5), 0.77
    yield "Daland's whole words", rho(english(), daland, "likert_rating"), 0.83


def lexicons():
    yield "English", english(unique=True)
    yield from ((language, wikipron(name)) for language, name in LANGUAGES.items())


def curve(table):
    """For each size: the share of unseen words accepted, and of their scrambles rejected."""
    words = [form.split() for form in table["form"].to_pylist()]
    tokens = Counter(segment for word in words for segment in word)
    words = [word for word in words if min(map(tokens.get, word), default=0) >= 20]
    rng = random.Random(0)
    rng.shuffle(words)
    unseen, training = words[: len(words) // 10], words[len(words) // 10 :]
    scrambles = [rng.sample(word, len(word)) for word in unseen if len(word) >= 4]
    unseen, training, scrambles = ([" ".join(w) for w in x] for x in (unseen, training, scrambles))
    for size in SIZES:
        grammar = pt.learn(training[:size])
        yield mean(accepted(unseen, grammar)), 1 - mean(accepted(scrambles, grammar))


def main():
    logging.getLogger("phonotools").setLevel(logging.ERROR)
    cases = []
    for study, figure in (harmonies, "F"), (ratings, "ρ"):
        cases += (found := list(study()))
        print(tabulate(found, [study.__name__, figure, "floor"], floatfmt=".3f"), end="\n\n")
    curves = {language: list(curve(table)) for language, table in lexicons()}
    rows = [[name, *(f"{a:.3f} / {b:.2f}" for a, b in each)] for name, each in curves.items()]
    print(tabulate(rows, ["accepted / scrambles rejected", *(size or "all" for size in SIZES)]))
    for name, points in curves.items():
        cases.append((f"{name} words", points[-1][0], 0.97))
        cases.append((f"{name} words, at the worst size", min(points)[0], 0.95))
    cases.append(("scrambles", mean(points[-1][1] for points in curves.values()), 0.75))
    if failed := [f"{name} {value:.3f} < {floor}" for name, value, floor in cases if value < floor]:
        sys.exit(f"gaps.py: {'; '.join(failed)}")


if __name__ == "__main__":
    main()
