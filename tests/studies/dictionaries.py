"""Put each dictionary of 1,000 rows or more through the defaults: dictionaries.py FOLDER FORMAT.

Each is cleaned, syllabified, and learnt on its vowels. `kept` is the share of its words that
survive, of its distinct spellings or pronunciations, whichever are fewer.
"""

import logging
import statistics
import sys
from pathlib import Path

import phonotools as pt

MIN_ROWS = 1000


def main(folder, format="wikipron"):
    logging.disable()
    shares, failures = [], 0
    print("file", "words", "kept", "error", sep="\t")
    for path in sorted(Path(folder).iterdir()):
        rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()]
        if len(rows) < MIN_ROWS:
            continue
        words = min(len({row[0] for row in rows}), len({row[-1] for row in rows}))
        lexicon, error = [], ""
        try:
            lexicon = pt.read(path, format, clean=True)
            pt.syllabify(lexicon)
            pt.learn(pt.tier(lexicon, "vowels"))
        except pt.PhonotoolsError as caught:
            error, failures = str(caught), failures + 1
        shares.append(len(lexicon) / words)
        print(path.name, words, f"{shares[-1]:.3f}", error, sep="\t", flush=True)
    summary = f"median {statistics.median(shares):.3f}, least {min(shares):.3f}"
    print(f"{len(shares)} files, {failures} failed; kept: {summary}", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
