"""How often two segments are neighbours on a tier, and how often local context predicts it."""

import numpy as np

from phonotools.factors.windows import EDGE, successor_windows
from phonotools.phonology.corpus import Corpus
from phonotools.streams.arrays import Floats, Ints, Mask, ranges

SHAPE = 3  # a context tells which of so many segments before it are vowels
FAR = 6  # places this far from an edge of the word, or further, are alike
FITTING_ROUNDS = 10


class LocalModel:
    """Each segment's chance, given the one before it, the CV shape there, and its place.

    With the segment before it alone, syllable structure and affixes would pass for tiers.
    """

    def __init__(self, words: Corpus, vowels: Mask) -> None:
        self.size = len(words.segments) + 1
        self.symbols, _ = successor_windows(words, 1)  # each word, then an edge
        before = np.roll(self.symbols, 1)
        # The shape is a number in base 3, with the digits edge, consonant and vowel.
        kinds = np.append(EDGE, 1 + vowels)[before]
        shape = kinds
        for _ in range(SHAPE - 1):
            shape = kinds + 3 * np.roll(shape, 1) * (before != EDGE)
        place = ranges(np.zeros(len(words), np.int64), words.lengths + 1)
        to_end = np.repeat(words.lengths, words.lengths + 1) - place
        factors = (before, shape, np.minimum(place, FAR), np.minimum(to_end, FAR))
        sizes = (self.size, 3**SHAPE, FAR + 1, FAR + 1)
        used, self.contexts = np.unique(np.ravel_multi_index(factors, sizes), return_inverse=True)
        self.weights = np.repeat(_weights(words.counts), words.lengths + 1)
        counts = _crossed(self.contexts, self.symbols, self.weights, len(used), self.size)
        self.chances = _fitted(counts, np.unravel_index(used, sizes))

    def pairs(self, tier: Mask) -> tuple[Floats, Floats]:
        """The observed and expected counts of each pair of neighbours on the tier.

        Wherever x is the tier's latest segment, the chance of y adds to the expectation of x y.
        """
        # On the vowels of "k a t i", the latest at each place is: edge, edge, a, a, i.
        kept = np.append(True, tier)
        size = int(kept.sum())
        places = np.flatnonzero(kept.take(self.symbols))
        on_tier = (np.cumsum(kept) - 1).take(self.symbols.take(places))
        previous = np.roll(on_tier, 1)
        latest = np.repeat(previous, np.diff(places, prepend=-1))
        occasions = _crossed(latest, self.contexts, self.weights, size, len(self.chances))
        expected = occasions[1:] @ self.chances[:, 1:][:, tier]
        observed = _crossed(previous, on_tier, self.weights.take(places), size, size)
        return observed[1:, 1:], expected


def _weights(counts: Floats) -> Floats:
    """A frequent word weighs more, but repeats are no new evidence.

    The weights grow as the log of the counts, and sum to their effective sample size.
    """
    weights = np.logaddexp(0, np.log(counts) - np.log(counts.min()))
    return np.asarray(weights * weights.sum() / (weights @ weights))


def _crossed(rows: Ints, columns: Ints, weights: Floats, height: int, width: int) -> Floats:
    """The summed weights in a table of rows by columns."""
    sums = np.bincount(rows * width + columns, weights, height * width)
    return np.asarray(sums.reshape(height, width), float)


def _fitted(counts: Floats, factors: tuple[Ints, ...]) -> Floats:
    """Each context's chances under a log-linear model, by iterative proportional fitting."""
    totals = counts.sum(axis=1, keepdims=True)
    levels = [np.eye(factor.max() + 1)[factor].T for factor in factors]
    fitted = np.ones_like(counts) * totals
    for _ in range(FITTING_ROUNDS):
        for factor, level in zip(factors[::-1], levels[::-1], strict=True):
            fitted *= (level @ counts / np.maximum(level @ fitted, 1e-300))[factor]
            fitted *= totals / fitted.sum(axis=1, keepdims=True)
    return np.asarray(fitted / totals)
