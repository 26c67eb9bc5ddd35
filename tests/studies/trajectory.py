"""Do learners start conservative? trajectory.py LEXICON SCHOLES CURVE

Each seed orders the lexicon at random, and a learner hears more and more of it. The fit to
Scholes's judgements goes to the file CURVE, which pt-show draws; a summary is printed.
"""

import logging
import sys
from collections import Counter, defaultdict
from statistics import mean

import numpy as np
import pyarrow as pa
from tabulate import tabulate

import phonotools as pt

SIZES = (100, 200, 500, 1000, 2000, 5000, 10_000, 20_000)
SEEDS = 10
MODELS = ("swg", "gross")


def onsets(grammar, status):
    rows = grammar.rows.to_pylist()
    return {r["factor"] for r in rows if (r["part"], r["status"]) == ("onset", status)} - {""}


def main(lexicon_path, judged_path, curve_path):
    logging.disable()
    lexicon, judged = pt.read(lexicon_path), pt.read(judged_path).select(["form", "col5"])
    final = onsets(pt.learn(lexicon, "swg"), "licit")
    sizes = (*SIZES, len(lexicon))
    curve, licit = [], defaultdict(list)
    for seed in range(SEEDS):
        order = np.random.default_rng(seed).permutation(len(lexicon))
        for size in sizes:
            grammars = {model: pt.learn(lexicon.take(order[:size]), model) for model in MODELS}
            licit[size].append(onsets(grammars["swg"], "licit"))
            fits = pt.evaluate(pt.score(judged, grammars, unknown="reject"), "col5")
            rows = fits.select(["model", "metric", "value", "n"]).to_pylist()
            for model, grammar in grammars.items():
                for status in ("licit", "marginal"):
                    count = len(onsets(grammar, status))
                    rows.append({"model": model, "metric": f"{status}_onsets", "value": count})
            curve += [{"size": size, "seed": seed, "n": size} | row for row in rows]
    columns = ["size", "seed", "model", "metric", "value", "n"]
    pt.write_table(pa.Table.from_pylist(curve).select(columns), curve_path)

    def average(*key):
        return mean(r["value"] for r in curve if (r["size"], r["model"], r["metric"]) == key)

    summary, known = [], set()
    for size in sizes:
        votes = Counter(onset for each in licit[size] for onset in each)
        usual = {onset for onset, count in votes.items() if count > SEEDS / 2}
        summary.append(
            [
                size,
                average(size, "swg", "licit_onsets"),
                average(size, "swg", "marginal_onsets"),
                mean(len(each - final) for each in licit[size]),
                *(average(size, model, "spearman") for model in MODELS),
                ", ".join(sorted(usual - known, key=lambda onset: (len(onset.split()), onset))),
            ]
        )
        known |= usual
    headers = ["words", "licit", "marginal", "licit too soon", "ρ swg", "ρ gross", "newly licit"]
    print(f"\ntrajectory: means of {SEEDS} samples; newly licit in most of them")
    formats = ["", ".1f", ".1f", ".1f", ".3f", ".3f"]
    print(tabulate(summary, headers, floatfmt=formats, maxcolwidths=[None] * 6 + [45]))


if __name__ == "__main__":
    main(*sys.argv[1:])
