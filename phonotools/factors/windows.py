"""The k-factors of words, as integers.

A window is k symbols: symbol 0 is the word edge and symbol i + 1 is segment i. A word has a
window that ends at each segment and one that ends at its final edge, padded with edges on the
left. A window's code is its index in a table of shape (segments + 1,) * k.
"""

from collections.abc import Iterator
from itertools import chain, combinations
from math import comb

import numpy as np

from phonotools.messages import DataError, UsageError
from phonotools.phonology.corpus import Corpus
from phonotools.streams.arrays import Floats, Ints, Mask, distinct_sorted
from phonotools.streams.stream import BATCH_ROWS

EDGE = 0
RELATIONS = ("successor", "precedence")
MAX_K = 8
MAX_TABLE_CELLS = 1 << 22
MAX_SUBSEQUENCES = 1 << 22  # in one word
_CHUNK_WINDOWS = 1 << 19


def check_k(k: int) -> None:
    if not 1 <= k <= MAX_K:
        raise UsageError(f"-k must be from 1 to {MAX_K}, not {k}")


def table_size(segments: int, k: int, limit: int = MAX_TABLE_CELLS) -> int:
    """The number of possible windows, which must be within the limit."""
    size: int = (segments + 1) ** k
    if size > limit:
        raise DataError(
            f"factors of {k} over {segments} segments number {size:.2g}, past this model's limit "
            f"of {limit:.2g}; lower -k, or use a smaller tier"
        )
    return size


def symbols_of(codes: Ints, segments: int, k: int) -> Ints:
    """The k symbols of each window, a window to a row."""
    return codes[:, None] // (segments + 1) ** np.arange(k - 1, -1, -1) % (segments + 1)


def codes_of(symbols: Ints, segments: int) -> Ints:
    return np.asarray(symbols @ (segments + 1) ** np.arange(symbols.shape[-1] - 1, -1, -1))


def is_factor(symbols: Ints, edges: bool) -> Mask:
    """Which windows are k-factors: with edges, a word shorter than k is its own factor."""
    segment = symbols != EDGE
    if not edges:
        return np.asarray(segment.all(axis=1))
    possible = (segment[:, :-2] <= segment[:, 1:-1]).all(axis=1)  # padding is on the left only
    return np.asarray(possible & (segment[:, 1:2].all(axis=1) | ~segment[:, -1]))


def successor_windows(corpus: Corpus, k: int) -> tuple[Ints, Ints]:
    """Every window's code, word by word, and the offsets that divide them into words."""
    base = len(corpus.segments) + 1
    dtype = np.int32 if table_size(base - 1, k, 1 << 62) < 1 << 31 else np.int64
    offsets = corpus.offsets + np.arange(len(corpus) + 1)
    symbols = np.full(offsets[-1], EDGE, dtype)
    is_segment = np.ones(len(symbols), bool)
    is_segment[offsets[1:] - 1] = False
    symbols[np.flatnonzero(is_segment)] = corpus.values + 1
    codes = symbols.copy()
    for _ in range(k - 1):
        before = codes[:-1] * base
        before *= is_segment[:-1]  # an edge clears the context
        codes[1:] = before + symbols[1:]
    return codes, offsets


def windows(corpus: Corpus, k: int, relation: str = "successor") -> Iterator[tuple[Ints, Ints]]:
    """Pairs of (word, code) arrays, in chunks. No word is split between chunks."""
    if relation == "successor":
        for first in range(0, max(len(corpus), 1), BATCH_ROWS):
            codes, offsets = successor_windows(corpus.slice(first, BATCH_ROWS), k)
            yield np.repeat(first + np.arange(len(offsets) - 1), np.diff(offsets)), codes
    else:
        yield from _precedence_windows(corpus, k)


def occurrences(corpus: Corpus, k: int) -> Floats:
    """How often each window occurs, as a table of shape (segments + 1,) * k."""
    size = table_size(len(corpus.segments), k)
    codes, offsets = successor_windows(corpus, k)
    counts = np.bincount(codes, np.repeat(corpus.counts, np.diff(offsets)), size)
    return counts.astype(float).reshape((len(corpus.segments) + 1,) * k)


def contained(corpus: Corpus, k: int, relation: str = "successor") -> Iterator[tuple[Ints, Ints]]:
    """Like `windows`, but each word has each of its windows once."""
    for words, codes in windows(corpus, k, relation):
        size = int(codes.max(initial=0)) + 1
        seen = None
        if size * len(corpus) >= 1 << 62:  # renumber, so that pairs fit in one integer
            seen, codes = np.unique(codes, return_inverse=True)
            size = len(seen)
        words, codes = np.divmod(distinct_sorted(words * size + codes), size)
        yield words, codes if seen is None else seen[codes]


def _precedence_windows(corpus: Corpus, k: int) -> Iterator[tuple[Ints, Ints]]:
    """Subsequences of k symbols, and the shorter ones that the initial edge pads out."""
    table_size(len(corpus.segments), k, 1 << 62)
    for length in np.flatnonzero(np.bincount(corpus.lengths))[::-1].tolist():
        count = sum(comb(length + 1, size) for size in range(1, k + 1))
        if count > MAX_SUBSEQUENCES:
            raise DataError(
                f"a word of {length} segments has over {MAX_SUBSEQUENCES:,} subsequences of "
                f"up to {k}; lower -k, or use a smaller tier"
            )
        # Position 0 is the initial edge, and position length + 1 the final one.
        choices = (
            (0,) * (k - size) + chosen
            for size in range(1, k + 1)
            for chosen in combinations(range(1, length + 2), size)
        )
        positions = np.fromiter(chain.from_iterable(choices), np.int16).reshape(count, k)
        all_words = np.flatnonzero(corpus.lengths == length)
        chunks = 1 + count * len(all_words) // _CHUNK_WINDOWS
        for words in np.array_split(all_words, min(chunks, len(all_words))):
            symbols = np.full((len(words), length + 2), EDGE, np.int64)
            symbols[:, 1:-1] = corpus.values[corpus.offsets[words, None] + np.arange(length)] + 1
            codes = np.zeros((len(words), count), np.int64)
            for column in positions.T:
                codes = codes * (len(corpus.segments) + 1) + symbols[:, column]
            yield np.repeat(words, count), codes.ravel()
