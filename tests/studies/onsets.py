"""Print Dai's table of onsets (2025, Tables 9 and 13): onsets.py TRAINING ONSET RATING < SCORED."""

import csv
import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

from tabulate import tabulate


def main(training, onset_column, rating_column):
    frequency = Counter(map(str.strip, Path(training).read_text(encoding="utf-8").splitlines()))
    ratings, licit = defaultdict(list), {}
    for row in csv.DictReader(sys.stdin, delimiter="\t", quoting=csv.QUOTE_NONE):
        ratings[row[onset_column]].append(float(row[rating_column]))
        licit[row[onset_column]] = row["score:filter"] == "1"
    rows = [
        [
            onset,
            frequency[onset],
            mean(ratings[onset]),
            "licit" if licit[onset] else "illicit",
            "detected exception" if frequency[onset] and not licit[onset] else "",
        ]
        for onset in sorted(ratings, key=lambda onset: -mean(ratings[onset]))
    ]
    print(tabulate(rows, ["onset", "frequency", "rating", "verdict", ""], floatfmt=".2f"))


if __name__ == "__main__":
    main(*sys.argv[1:])
