"""Print Spearman's ρ for each model on each set: leaderboard.py SET/results.tsv...

It fails if a figure, better or worse, does not round to the one in leaderboard.tsv.
"""

import sys
from pathlib import Path

from compare import holds, read
from tabulate import tabulate


def rows(path):
    return read(path.read_text(encoding="utf-8").splitlines())


def main(*paths):
    recorded = rows(Path(__file__).with_suffix(".tsv"))
    headers, rho = {}, {}
    for path in map(Path, paths):
        for row in rows(path):
            if row["metric"] == "spearman" and row["model"] != "(ceiling)":
                headers[path.parent.name] = f"{path.parent.name}\nn = {row['n']}"
                rho[row["model"], path.parent.name] = row["value"]
    wanted = {(row["model"], name): row[name] for row in recorded for name in headers if row[name]}
    models = dict.fromkeys(model for model, _ in wanted | rho)
    lines = [[model, *(shown(rho.get((model, name))) for name in headers)] for model in models]
    print(tabulate(lines, ["Spearman's ρ", *headers.values()], disable_numparse=True))
    drifted = [
        f"{' on '.join(key)} is {shown(rho.get(key)) or 'missing'}, not {wanted.get(key, 'absent')}"
        for key in wanted | rho
        if key not in rho or key not in wanted or not holds("=", rho[key], wanted[key])
    ]
    if drifted:
        sys.exit("leaderboard.py: " + "; ".join(drifted))


def shown(value):
    return value if value in (None, "NA") else f"{float(value):.3f}".replace("0.", ".")


if __name__ == "__main__":
    main(*sys.argv[1:])
