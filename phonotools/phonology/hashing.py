"""Telling words apart without keeping them."""

import zlib

import numpy as np

from phonotools.phonology.corpus import MAX_WORD_LENGTH, Corpus
from phonotools.streams.arrays import Ints


def word_hashes(corpus: Corpus) -> Ints:
    """A 64-bit number for each word, which depends on nothing but its segments."""
    # A word's number is the sum of a scrambled number for each (segment, position) in it.
    codes = np.array([zlib.crc32(each.encode()) for each in corpus.segments], np.uint64)
    table = codes[:, None] << np.uint64(32) | np.arange(1, MAX_WORD_LENGTH + 1, dtype=np.uint64)
    for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB):  # SplitMix64's
        table = (table ^ table >> np.uint64(31)) * np.uint64(multiplier)
    sums = np.zeros(len(corpus.values) + 1, np.uint64)
    np.cumsum(table[corpus.values, corpus.positions], out=sums[1:])
    return np.diff(sums[corpus.offsets])
