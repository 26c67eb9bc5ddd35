"""Small random languages with feature tables, and brute force over them."""

import random
from itertools import combinations, product

import numpy as np

import phonotools as pt
from phonotools.phonology.features.table import Bundle, Features

SEGMENTS = "abcd"


def table_of(columns, segments=SEGMENTS):
    """Features from strings like {"high": "++-0"}."""
    values = [["-0+".index(sign) - 1 for sign in column] for column in columns.values()]
    return Features(tuple(segments), tuple(columns), np.array(values, np.int8).T)


def random_features(seed, distinct=True):
    """Overlapping three-valued classes; if `distinct`, each segment is a class too."""
    chance = random.Random(seed)
    columns = {name: "".join(chance.choices("+-0", [2, 2, 1], k=4)) for name in "fg"}
    return table_of(columns | ({"h": "++--", "i": "+-+-"} if distinct else {}))


def random_words(seed, count, longest=4):
    chance = random.Random(seed)
    lengths = [chance.randint(1, longest) for _ in range(count)]
    words = [" ".join(chance.choices(SEGMENTS, [6, 4, 2, 1], k=length)) for length in lengths]
    return [*words, "a b", "c d"]


def all_words(longest=5, segments=SEGMENTS):
    return [" ".join(w) for n in range(1, longest + 1) for w in product(segments, repeat=n)]


def language(grammar, longest=5, segments=SEGMENTS, **options):
    """The scores of all the short words."""
    return pt.score(all_words(longest, segments), {"g": grammar}, **options)["score:g"].to_pylist()


def extension(factor, features):
    """A pattern as the set of symbols at each position."""
    return tuple(
        frozenset(features.members(Bundle.parse(term)) if term[0] == "[" else [term])
        for term in factor.split()
    )


def classes_of(features, max_features=None):
    """The extension of every bundle of one or more values."""
    values = [(sign, name) for name in features.names for sign in (1, -1)]
    sizes = range(1, (max_features or len(features.names)) + 1)
    bundles = (Bundle(chosen) for size in sizes for chosen in combinations(values, size))
    return {frozenset(features.members(bundle)) for bundle in bundles} - {frozenset()}


def parts_of(sequence, length, relation="successor"):
    """The substrings or subsequences of one length."""
    if relation == "precedence":
        return list(combinations(sequence, length))
    return [tuple(sequence[i : i + length]) for i in range(len(sequence) - length + 1)]
