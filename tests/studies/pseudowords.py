"""How well pt-gen --like matches words: pseudowords.py LEXICON MATCHES.

The judges are n-gram models, which had no part in the choice. A gap is in standard deviations of
the words' scores.
"""

import sys

import numpy as np
import pyarrow as pa

import phonotools as pt


def main(lexicon, matches):
    table = pt.read(matches)
    made, words = (table[name].to_pylist() for name in ("form", "like"))
    pairs = [(a.split(), b.split()) for a, b in zip(made, words, strict=True) if a]
    figures = {
        "matched": len(pairs) / len(words),
        "kept": np.mean([np.mean(np.equal(*pair)) for pair in pairs]),
    }
    for k in 2, 3:
        judge = {"judge": pt.learn(lexicon, "ngram", k=k)}
        scored = (pt.score(pa.table({"form": each}), judge) for each in (made, words))
        ours, theirs = (np.array(each["score:judge"].to_pylist(), float) for each in scored)
        figures[f"gap-{k}gram"] = abs(np.nanmean(ours - theirs)) / theirs.std()
    print("model", "metric", "value", "n", sep="\t")
    for metric, value in figures.items():
        print("loglinear", metric, value, len(words), sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
