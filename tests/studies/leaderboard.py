"""Print Spearman's ρ for each model on each set: leaderboard.py SET/results.tsv...

It fails if maxent or loglinear falls under a floor, or if loglinear is behind the bigram.
"""

import sys
from pathlib import Path

from compare import read
from tabulate import tabulate

FLOORS = {
    "maxent": {"polish": 0.81},
    "loglinear": {"daland": 0.935, "scholes": 0.86, "polish": 0.86},
}


def main(*paths):
    headers, rho = {}, {}
    for path in map(Path, paths):
        for row in read(path.read_text(encoding="utf-8").splitlines()):
            if row["metric"] == "spearman" and row["model"] != "(ceiling)":
                name, value = path.parent.name, row["value"]
                headers[name] = f"{name}\nn = {row['n']}"
                rho.setdefault(row["model"], {})[name] = None if value == "NA" else float(value)
    lines = [[model, *map(values.get, headers)] for model, values in rho.items()]
    print(tabulate(lines, ["Spearman's ρ", *headers.values()], floatfmt=".3f", missingval="NA"))
    for model, floors in (*FLOORS.items(), ("loglinear", rho["ngram"])):
        for name, floor in floors.items():
            if rho[model][name] < floor:
                sys.exit(f"leaderboard.py: {model} is under {floor:.3f} on {name}")


if __name__ == "__main__":
    main(*sys.argv[1:])
