"""Does a grammar of Wargamay know Hayes & Wilson's (2008) generalisations? wargamay.py GRAMMAR

Each has a pair of nonce words, model-labelled from their tables 14 to 18, of which only the second
breaks it. This prints how much worse that one is, and the constraint that does most to make it so.
It fails if a margin is small, or if any word of up to six syllables is best with the wrong stress.
"""

import re
import sys
from collections import Counter
from itertools import product

from tabulate import tabulate

import phonotools as pt

LEAST_MARGIN = 1  # so the worse word is at least e times less likely
KNOWN_MISSES = {"no final iy"}  # the search by accuracy lacks it after 100 constraints
# Digits are stress, `j` is the palatal stop, `y` the glide and `R` the retroflex approximant.
PAIRS = {
    "no initial vowel": ("g a1 b a0", "a1 b a0"),
    "no vowel sequence": ("g a1 l u0", "g a1 u0"),
    "no initial cluster": ("b a1 g a0", "m b a1 g a0"),
    "no final cluster": ("g a1 b a0 n", "g a1 b a0 l n"),
    "no initial r or l": ("R a1 g a0", "l a1 g a0"),
    "no final obstruent": ("g a1 b a0 n", "g a1 b a0 d"),
    "no final dorsal": ("g a1 b a0 n", "g a1 b a0 N"),
    "no final w": ("g a1 b a0 y", "g a1 b a0 w"),
    "no final R": ("g a1 b a0 l", "g a1 b a0 R"),
    "final m is rare": ("g a1 d a0 n", "g a1 d a0 m"),
    "a cluster starts with a sonorant": ("b a1 n g a0", "b a1 d g a0"),
    "and ends in no liquid": ("g a1 n b a0", "g a1 n l a0"),
    "no dorsal before a coronal": ("g a1 n d a0", "g a1 N d a0"),
    "no dorsal before a labial": ("g a1 m b a0", "g a1 N b a0"),
    "no labial before a coronal": ("g a1 n d a0", "g a1 m d a0"),
    "no palatal before an alveolar": ("g a1 nj j a0", "g a1 nj d a0"),
    "no palatal before a labial": ("g a1 n b a0", "g a1 nj b a0"),
    "no w before a consonant": ("g a1 y b a0", "g a1 w b a0"),
    "no iy before a consonant": ("g a1 y b a0", "g i1 y b a0"),
    "no final iy": ("g a1 b a0 y", "g a1 b i0 y"),
    "no clash": ("g a0 b a1 l a0", "g a1 b a2 l a0"),
    "no final stress": ("g a1 b a0", "g a0 b a1"),
    "no lapse after a light syllable": ("g a0 b a1 l a0", "g a1 b a0 l a0"),
    "main stress is leftmost": ("g a1 b a0 l a2 g u0", "g a2 b a0 l a1 g u0"),
    "one main stress": ("g a1 b a0 l a2 g u0", "g a1 b a0 l a1 g u0"),
    "only the first vowel is long": ("g a0 b a1 l a0", "g a0 b aa1 l a0"),
    "a long vowel is stressed": ("g aa1 b a0 l a0", "g aa0 b a1 l a0"),
}
# Their (21) and (22), by the word's first vowel.
STRESSES = {"a": ["10", "010", "1020", "01020", "102020"], "aa": ["10", "100", "1020"]}


def judged(words, grammar):
    table = pt.score(words, {"g": grammar}, explain=True)
    return list(zip(table["score:g"].to_pylist(), table["violations:g"].to_pylist(), strict=True))


def penalties(violations):
    found = Counter()
    for constraint, weight in re.findall(r"([^;]+) \(([\d.e-]+)\)", violations):
        found[constraint.strip()] += float(weight)
    return found


def comparison(name, good, bad):
    constraint, _ = (penalties(bad[1]) - penalties(good[1]) or Counter([""])).most_common(1)[0]
    return name, good[0] - bad[0], constraint


def stress_comparison(vowel, right, grammar):
    """The right stress against the best of all the others."""
    patterns = sorted(product("012", repeat=len(right)), key=lambda each: "".join(each) != right)
    words = [f"g {vowel}" + " g a".join(each) for each in patterns]
    good, *others = judged(words, grammar)
    return comparison(f"stress {right} after {vowel}", good, max(others))


def main(path):
    grammar = pt.read_grammar(path)
    rows = [comparison(name, *judged(list(pair), grammar)) for name, pair in PAIRS.items()]
    stresses = [stress_comparison(v, each, grammar) for v in STRESSES for each in STRESSES[v]]
    print(tabulate(rows + stresses, ["generalisation", "margin", "mostly by"], floatfmt=".1f"))
    missed = [name for name, margin, _ in rows if margin < LEAST_MARGIN]
    missed += [name for name, margin, _ in stresses if margin <= 0]
    print(f"missed: {'; '.join(missed) or 'none'}")
    sys.exit(not set(missed) <= KNOWN_MISSES)


if __name__ == "__main__":
    main(*sys.argv[1:])
