"""Print how often each default interval holds the truth, and fail if one falls well short."""

import logging
import sys

from helpers.simulated_studies import KINDS, coverage
from tabulate import tabulate

STUDIES, RESAMPLES = 500, 500
# From so many studies, a coverage has a standard error of 0.01.
SIZES, LEAST = (20, 60), 0.9


def main():
    logging.disable()
    rows, failed = [], False
    for kind in KINDS:
        for n in SIZES:
            found = coverage(kind, n, STUDIES, RESAMPLES)
            failed |= min(found.values()) < LEAST
            for row in ("model", "difference"):
                cells = [f"{name} {share:.2f}" for (of, name), share in found.items() if of == row]
                rows.append([kind, n, row, ", ".join(cells)])
    print(tabulate(rows, ["study", "items", "row", "coverage"]))
    sys.exit(failed)


if __name__ == "__main__":
    main()
