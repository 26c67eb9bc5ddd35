"""Choose a variant on all sets but one, and test it on that one: held_out.py SET/variants.tsv...

The choice maximises the mean of Fisher's z. Sets with the same ratings, such as daland and
daland-words, count as one and are left out together.
"""

import sys
from pathlib import Path

import numpy as np
from compare import read
from tabulate import tabulate

DEFAULT = "prior=features sigma=2 k=3 counts=sqrt shortness=1 vowels=relative"


def main(*paths):
    sets = [Path(path).parent.name for path in paths]
    tables = [read(Path(path).read_text(encoding="utf-8").splitlines()) for path in paths]
    rho = np.array([[float(row["spearman"]) for row in table] for table in tables])
    sources = np.array([name.partition("-")[0] for name in sets])
    z = {source: np.arctanh(rho[sources == source]).mean(axis=0) for source in sources}

    def merit(without=None):
        return np.mean([z[source] for source in z if source != without], axis=0)

    names = [row["variant"] for row in tables[0]]
    best, default = merit().argmax(), names.index(DEFAULT)
    lines = []
    for name, source, row in zip(sets, sources, rho, strict=True):
        chosen = merit(without=source).argmax()
        lines.append([name, row[chosen], row[best], row[default], names[chosen]])
    headers = ["set", "held out", "best on all", "default", "the choice without this set"]
    print(f"{len(names)} variants\n{tabulate(lines, headers, floatfmt='.3f')}")
    for title, at in (("best on all", best), ("default", default)):
        rank = 1 + (merit() > merit()[at]).sum()
        print(f"{title}: {names[at]}; mean z {merit()[at]:.3f}, rank {rank}")


if __name__ == "__main__":
    main(*sys.argv[1:])
