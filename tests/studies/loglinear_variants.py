"""Spearman's ρ for each variant of loglinear on one set of the leaderboard; see held_out.py.

A variant is a way to fit, and a way to add in the tier of vowels.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np
from compare import read
from scipy.stats import spearmanr

from phonotools.factors.windows import successor_windows, symbols_of
from phonotools.learners.learning import Model
from phonotools.learners.loglinear.prior import similarity
from phonotools.learners.loglinear.trigrams import Trigrams
from phonotools.messages import DataError
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.classes import natural_classes
from phonotools.phonology.tiers import Tier


def by_inverse_size(features, most):
    members = natural_classes(features, most).members.astype(float)
    members = members[members.sum(axis=1) > 1]
    shared = members.T @ (members / members.sum(axis=1, keepdims=True))
    return np.pad(shared / (shared.diagonal().mean() or 1), (1, 0)) + np.eye(len(shared) + 1)


PRIORS = {
    "segments": lambda features: 2 * np.eye(len(features.segments) + 1),
    "features": similarity,
    "small-classes": lambda features: by_inverse_size(features, 1),
    "two-features": lambda features: by_inverse_size(features, 2),
    "backoff": lambda features: by_inverse_size(features, 1) + 1,
}
COUNTS = {"log": lambda counts: np.log2(1 + counts), "sqrt": np.sqrt, "raw": lambda counts: counts}
# The weights of ln P(the vowels) and of Σ ln P(vowel).
VOWELS = {"none": (0, 0), "half": (0.5, 0), "full": (1, 0), "relative": (1, -1)}


class Fit(NamedTuple):
    prior: str
    sigma: float
    k: int
    counts: str
    shortness: int  # a word counts by its length to minus this power


FITS = [Fit(*each) for each in product(PRIORS, (0.5, 1, 2), (2, 3), COUNTS, (0, 1))]


def is_vowel(features):
    try:
        return features.values[:, features.index("syllabic")] > 0
    except DataError:  # a table for onsets
        return np.zeros(len(features.segments), bool)


def weighed(corpus, fit):
    votes, windows = COUNTS[fit.counts](corpus.counts), corpus.lengths + 1.0
    tilted = votes / windows**fit.shortness
    return replace(corpus, counts=tilted * (votes @ windows) / (tilted @ windows))


def log_probabilities(words, probes, features, fit):
    """ln P of each probe, and Σ ln P of its symbols."""
    features = features.over(words.segments)
    kind = ~is_vowel(features)
    model = Trigrams.of([kind == each for each in np.unique(kind)])
    costs = model.fit(words, PRIORS[fit.prior](features), fit.sigma, fit.k)
    pair, after, across, before = model.split(model.normalised(costs))
    codes, offsets = successor_windows(probes, 3)
    a, b, c = symbols_of(codes, len(words.segments), 3).T
    kind = model.kind
    cost = pair[b, c] + after[kind[a], b, c] + across[kind[b], a, c] + before[kind[c], a, b]
    return np.add.reduceat([-cost, np.log(model.frequencies(costs, words))[c]], offsets[:-1], 1)


def variants(words, probes, features):
    """The settings of each variant, and its scores."""
    tier = Tier("vowels", tuple(np.array(features.segments)[is_vowel(features)].tolist()))
    are_words = bool(set(tier.members).intersection(words.used_segments()))
    for fit in FITS:
        votes = weighed(words, fit)
        whole, on_vowels = log_probabilities(votes, probes, features, fit)[0], np.zeros((2, 1))
        if are_words:
            strings = tier.project(votes).merged()
            on_vowels = log_probabilities(strings, tier.project(probes), features, fit)
        for name, weights in VOWELS.items():
            yield fit._asdict() | {"vowels": name}, whole + weights @ on_vowels


def mean_ratings(rows, gold, subject):
    """Each form's mean rating, or its mean z-score within subjects."""
    rows = [row for row in rows if row["form"]]
    given, ratings = defaultdict(list), defaultdict(list)
    for row in rows:
        given[row.get(subject)].append(float(row[gold]))
    scales = {who: (fmean(all_), stdev(all_)) if subject else (0, 1) for who, all_ in given.items()}
    for row in rows:
        centre, spread = scales[row.get(subject)]
        if spread:
            ratings[row["form"]].append((float(row[gold]) - centre) / spread)
    return {form: round(fmean(each), 9) for form, each in ratings.items()}


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    for option in ("--gold", "--subject", "--features"):
        parser.add_argument(option)
    options = parser.parse_args()
    judged = read((options.folder / "judged.tsv").read_text(encoding="utf-8").splitlines())
    ratings = mean_ratings(judged, options.gold, options.subject)
    lexicon = Model.of("loglinear", {}).read(
        options.folder / "words.tsv", features=options.features
    )
    ((tier, words),) = lexicon.tiers.items()
    words, probes = words.over(tier.members), Corpus.of(list(ratings)).over(tier.members)
    print("variant\tspearman")
    for settings, scores in variants(words, probes, lexicon.features(tier.members)):
        name = " ".join(f"{key}={value}" for key, value in settings.items())
        print(name, spearmanr(scores.round(7), [*ratings.values()])[0], sep="\t")


if __name__ == "__main__":
    main()
