"""How often pt-tier auto is right: tier_trials.py DATA. The tests use its generators too."""

import logging
import random
import sys
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

from tabulate import tabulate

import phonotools as pt

GG = "gouskova/inductive_projection_learner/data"
TELL = "hutengdai/exception-filtering-phonotactic-learner/data/turkish/TurkishLearningData.txt"
# name: (words, features, tier, sizes)
LEXICONS = {
    "Turkish": (TELL, None, "vowels", (16000, 2000, 500)),
    "Shona": (
        f"{GG}/shona/verbs/LearningData.txt",
        f"{GG}/shona/verbs/Features.txt",
        "vowels",
        (2344, 1172, 500),
    ),
    "Quechua": (f"{GG}/quechua/words/LearningData.txt", None, "stops", (5424, 2712, 1000, 500)),
}
# name: (two series of counterparts, whether neighbours agree, segments that block)
RULES = {
    "sibilant harmony": ("s z", "ʃ ʒ", True, ""),
    "voicing harmony": ("p t k", "b d ɡ", True, ""),
    "height harmony, blocked by a": ("e o", "i u", True, "a"),
    "rounding harmony, through a": ("e i", "o u", True, ""),
    "liquid dissimilation": ("l", "r", False, ""),
}
TRIALS = 10


def random_words(size, seed):
    """Words of two to four syllables, whose segments are independent."""
    chance = random.Random(seed)
    consonants = list("ptkbdɡmnlrsʃzʒfjw")
    weights = [chance.uniform(0.4, 2) for _ in consonants]

    def syllable():
        onset, coda = chance.choices(consonants, weights, k=2)
        return [onset, chance.choice("aeiou"), coda][: 2 + (chance.random() < 0.15)]

    lengths = chance.choices((2, 3, 4), k=size)
    return [" ".join(each for _ in range(length) for each in syllable()) for length in lengths]


def planted(rule, size, seed, noise=0.05):
    """Random words made to obey a rule, but for a share `noise`; and the rule's tier."""
    first, second, agree, blockers = RULES[rule]
    series, chance = (first.split(), second.split()), random.Random(seed)
    places = {each: (side, i) for side in (0, 1) for i, each in enumerate(series[side])}

    def obeying(word):
        side = None
        for segment in word.split():
            if segment in places:
                own, index = places[segment]
                side = own if side is None else side if agree else 1 - side
                yield series[side][index]
            else:
                side = None if segment in blockers.split() else side
                yield segment

    words = random_words(size, seed)
    words = [word if chance.random() < noise else " ".join(obeying(word)) for word in words]
    return words, {*places, *blockers.split()}


def bigram_sample(words, size, seed):
    """Words drawn from the bigram model of these words."""
    after, chance = defaultdict(list), random.Random(seed)
    for word in words:
        for first, second in pairwise([None, *word.split(), None]):
            after[first].append(second)

    def segments():
        segment = None
        while segment := chance.choice(after[segment]):
            yield segment

    return [" ".join(segments()) for _ in range(size)]


def best(words, features=None):
    """The name and members of the first candidate."""
    rows = pt.rank_tiers(words, features=features).to_pylist()
    return (rows[0]["tier"], set(rows[0]["members"].split())) if rows else (None, None)


def trials(data):
    """A row for each case and size: how many trials were right."""
    seeds = range(100, 100 + TRIALS)
    for name, (path, table, tier, sizes) in LEXICONS.items():
        words, features = pt.read(data / path)["form"].to_pylist(), table and data / table
        for size in sizes:
            samples = (random.Random(seed).sample(words, size) for seed in seeds)
            yield f"{name}: {tier}", size, sum(best(each, features)[0] == tier for each in samples)
        for size in (1000, 10000):
            samples = (bigram_sample(words, size, seed) for seed in seeds)
            yield f"{name} bigrams: none", size, sum(not best(s, features)[0] for s in samples)
    for rule in RULES:
        for size in (5000, 2000, 1000):
            cases = (planted(rule, size, seed) for seed in seeds)
            yield rule, size, sum(best(words)[1] == tier for words, tier in cases)


if __name__ == "__main__":
    logging.disable()
    print(tabulate(trials(Path(sys.argv[1])), ["case", "words", f"right of {TRIALS}"]))
