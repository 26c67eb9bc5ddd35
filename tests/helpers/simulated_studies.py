"""Simulated studies with known truths, to see how often pt-eval's intervals hold them."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

import phonotools as pt

POPULATION = 100_000


class Kind(NamedTuple):
    """`draw(random, n)` gives the columns of n items; `options` go to `evaluate`."""

    draw: object
    options: dict
    rows_per_item: int = 1


def rated(r, shape=lambda scores: scores):
    """Model a correlates r with the ratings, before it is shaped; b is a with some noise."""

    def draw(random, n):
        a, noise, error = random.normal(size=(3, n))
        gold = r * a + np.sqrt(1 - r * r) * error
        return {"gold": gold, "score:a": shape(a), "score:b": shape(0.9 * a + 0.45 * noise)}

    return draw


def categorical(scores):
    return (scores > 0) * 1.0


def labelled(draw, cut=0):
    def with_labels(random, n):
        words = draw(random, n)
        return words | {"gold": np.where(words["gold"] > cut, "good", "bad")}

    return with_labels


def confounded(r):
    """Ratings and scores both follow a nuisance; beyond it they correlate r."""

    def draw(random, n):
        words, nuisance = rated(r)(random, n), random.normal(size=n)
        return {name: column + nuisance for name, column in words.items()} | {"density": nuisance}

    return draw


def trials(random, n):
    """Each item is rated ten times, and its ratings share much of their error."""
    words = {name: np.repeat(column, 10) for name, column in rated(0.5)(random, n).items()}
    words["gold"] += random.normal(size=10 * n)
    return words | {"word": np.repeat(np.arange(n), 10)}


def unjudged(random, n):
    lengths = 1 + random.poisson(4, n)
    cost = random.gamma(lengths, 2.5)
    oddness, noise = random.normal(size=(2, n))
    return {
        "form": np.array([" ".join("a" * length) for length in range(lengths.max() + 1)])[lengths],
        "logp:a": -cost,
        "logp:b": -cost * random.gamma(20, 1.05 / 20, n),
        "score:c": categorical(1.9 - oddness),
        "score:d": categorical(1.7 - oddness + 0.3 * noise),
    }


RATINGS, LABELS = {"gold": "gold"}, {"gold": "gold", "positive": "good"}
KINDS = {
    "noise": Kind(rated(0), RATINGS),
    "gradient": Kind(rated(0.8), RATINGS),
    "skewed": Kind(rated(0.7, lambda scores: -np.exp(-0.7 * scores)), RATINGS),
    "categorical": Kind(rated(0.9, categorical), RATINGS),
    "trials": Kind(trials, RATINGS),
    "control-null": Kind(confounded(0), RATINGS | {"control": "density"}),
    "control": Kind(confounded(0.4), RATINGS | {"control": "density"}),
    "labels": Kind(labelled(rated(0.6, categorical)), LABELS),
    "labels-easy": Kind(labelled(rated(0.995, categorical)), LABELS),
    "threshold-noise": Kind(labelled(rated(0)), LABELS),
    "threshold-rare": Kind(labelled(rated(0), 0.7), LABELS),
    "threshold": Kind(labelled(rated(0.8), 0.5), LABELS),
    "threshold-easy": Kind(labelled(rated(0.995)), LABELS),
    "pairs": Kind(rated(0.95, np.round), RATINGS | {"pairing": "adjacent"}, rows_per_item=2),
    "words": Kind(unjudged, {}),
}


def figures(words, **options):
    return pt.evaluate(words, **options).to_pylist()


def true_figures(name, n, random):
    """Those of a huge study. With a threshold, the mean over thresholds fitted to n items."""
    kind = KINDS[name]
    population = kind.draw(random, POPULATION // (5 if name == "trials" else 1))
    if not name.startswith("threshold"):
        return {(r["model"], r["metric"]): r["value"] for r in figures(population, **kind.options)}
    truth, good = defaultdict(float), population["gold"] == "good"
    for model in "ab":
        cuts = [best_cut(kind.draw(random, n), model) for _ in range(400)]
        hits, alarms = (
            len(scores) - np.searchsorted(np.sort(scores), cuts)
            for scores in (population[f"score:{model}"][rows] for rows in (good, ~good))
        )
        hits, alarms, wanted = hits.mean(), alarms.mean(), good.sum()
        truth[model, "accuracy"] = (hits + (~good).sum() - alarms) / len(good)
        truth[model, "precision"] = hits / (hits + alarms)
        truth[model, "recall"] = truth[model, "accuracy:good"] = hits / wanted
        truth[model, "accuracy:bad"] = 1 - alarms / (~good).sum()
        truth[model, "f1"] = 2 * hits / (hits + alarms + wanted)
    return truth


def best_cut(words, model):
    scores = np.sort(words[f"score:{model}"])
    cuts = np.array([-np.inf, *(scores[1:] + scores[:-1]) / 2, np.inf])
    accepted, good = words[f"score:{model}"] >= cuts[:, None], words["gold"] == "good"
    luck = np.sqrt(np.abs(accepted.sum(axis=1) - good.sum()))
    return cuts[((accepted == good).sum(axis=1) - luck).argmax()]


def coverage(name, n, studies, resamples, **options):
    """The share of studies whose 95% interval holds the truth, by kind of row and metric."""
    kind, random = KINDS[name], np.random.default_rng(0)
    truth = true_figures(name, n, random)
    words = kind.draw(random, n * kind.rows_per_item * studies)
    study = np.repeat(np.arange(studies), len(next(iter(words.values()))) // studies)
    held = defaultdict(list)
    for row in figures(
        words | {"study": study}, group="study", bootstrap=resamples, **kind.options, **options
    ):
        first, *others = (truth[model, row["metric"]] for model in row["model"].split(" - "))
        if row["low"] is not None and row["model"] not in ("b", "d"):
            held[row["kind"], row["metric"]].append(
                row["low"] <= first - sum(others) <= row["high"]
            )
    return {key: float(np.mean(each)) for key, each in held.items()}
