"""Print pt-eval's figures beside other people's: pt-eval ... | compare.py TABLE.

The figures are the rows of figures/*.tsv for that table. `source` is `published`, or `reference`
for a value computed from the same files by an independent program. `check` is `=` where ours must
round to it, `>=` or `<=` where ours must reach it, and empty where the two are only
shown together.
"""

import csv
import sys
from pathlib import Path

from tabulate import tabulate


def read(file):
    return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def holds(check, ours, theirs):
    if ours == "NA" or theirs == "NA":
        return ours == theirs or not check
    slack = 0.5001 * 10 ** -len(theirs.partition(".")[2])
    gap = float(ours) - float(theirs)
    checks = {"=": abs(gap) <= slack, ">=": gap >= -slack, "<=": gap <= slack, "": True}
    return checks[check]


def main(table):
    ours = {(row["model"], row["metric"]): row for row in reversed(read(sys.stdin))}
    figures = {}
    for path in sorted(Path(__file__).with_name("figures").glob("*.tsv")):
        for row in read(path.read_text(encoding="utf-8").splitlines()):
            if row["table"] == table:
                figures.setdefault((row["model"], row["metric"]), []).append(row)
    if not figures:
        sys.exit(f"compare.py: there are no figures for {table}")
    lines, failed = [], False
    for key, others in figures.items():
        value = ours[key]["value"]
        agrees = all(holds(row["check"], value, row["value"]) for row in others)
        theirs = {row["source"]: row["value"] for row in others}
        shown = value if value == "NA" else f"{float(value):.3f}"
        columns = theirs.get("published"), theirs.get("reference"), None if agrees else "DIFFERS"
        lines.append([*key, ours[key]["n"], shown, *(cell or "" for cell in columns)])
        failed |= not agrees
    headers = ["model", "metric", "n", "ours", "published", "reference", ""]
    print(f"\n{table}\n{tabulate(lines, headers, disable_numparse=True)}\n")
    sys.exit(failed)


if __name__ == "__main__":
    main(*sys.argv[1:])
