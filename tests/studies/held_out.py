"""Choose a variant on all sets but one, and test it on that one: held_out.py SET/variants.tsv...

The choice maximises the mean of Fisher's z. Sets with the same ratings, such as daland and
daland-words, count as one and are left out together.
"""

import sys
from pathlib import Path

import numpy as np
from compare import read
from tabulate import tabulate


def main(*paths):
    sets = [Path(path).parent.name for path in paths]
    tables = [read(Path(path).read_text(encoding="utf-8").splitlines()) for path in paths]
    rho = np.array([[float(row["spearman"]) for row in table] for table in tables])
    sources = np.array([name.partition("-")[0] for name in sets])
    z = {source: np.arctanh(rho[sources == source]).mean(axis=0) for source in sources}
    basic = np.array([row["basic"] == "1" for row in tables[0]])
    for title, among in (("basic", basic), ("all", np.ones_like(basic))):

        def best(without=None, among=among):
            merit = np.mean([z[source] for source in z if source != without], axis=0)
            return np.where(among, merit, -np.inf).argmax()

        lines = [
            [name, row[best(source)], row[best()], tables[0][best(source)]["variant"]]
            for name, source, row in zip(sets, sources, rho, strict=True)
        ]
        headers = ["set", "held out", "chosen on all", "the choice without this set"]
        print(f"\n{title}: {among.sum()} variants\n{tabulate(lines, headers, floatfmt='.3f')}")
        print("chosen on all:", tables[0][best()]["variant"])


if __name__ == "__main__":
    main(*sys.argv[1:])
