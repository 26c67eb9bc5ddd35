"""Print Spearman's ρ or the bits of each model on each set: leaderboard.py SET/results.tsv...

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
    headers, ours = {}, {}
    for path in map(Path, paths):
        for row in rows(path):
            if row["metric"] in ("spearman", "bits") and row["model"] != "(ceiling)":
                headers[path.parent.name] = f"{path.parent.name}\n{row['metric']}\nn = {row['n']}"
                ours[row["model"], path.parent.name] = row["value"]
    wanted = {
        (row["model"], name): row[name] for row in recorded for name in headers if row.get(name)
    }
    models = dict.fromkeys(model for model, _ in wanted | ours)
    lines = [[model, *(shown(ours.get((model, name))) for name in headers)] for model in models]
    print(tabulate(lines, ["model", *headers.values()], disable_numparse=True))
    drifted = [
        f"{' on '.join(key)} is {shown(ours.get(key))}, not {wanted.get(key)}"
        for key in wanted | ours
        if key not in ours or key not in wanted or not holds("=", ours[key], wanted[key])
    ]
    if drifted:
        sys.exit("leaderboard.py: " + "; ".join(drifted))


def shown(value):
    return value if value in (None, "NA") else f"{float(value):.3f}".replace("0.", ".")


if __name__ == "__main__":
    main(*sys.argv[1:])
