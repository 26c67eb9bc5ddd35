"""Feature patterns as boxes in a table of factors.

A table has an axis of symbols for each position. A pattern is a row of terms, and the factors
that fit it form a box. Both BUFIA and the cover step choose among the largest boxes in a table.
"""

from functools import reduce

import numpy as np
import pyarrow as pa

from phonotools.factors.terms import NONE, Bits, Terms, pack, unions, unpack
from phonotools.factors.windows import EDGE
from phonotools.messages import DataError
from phonotools.streams.arrays import Ints, Mask, distinct, ranges

MAX_CELLS = 1 << 25  # in any one array
MAX_WORK = 1 << 33  # operations on 64 bits, in one pass over the patterns
_CHUNK = 1 << 19


def check_size(size: float, limit: float = MAX_CELLS) -> None:
    if size > limit:
        raise DataError(
            "there are too many feature patterns to search; lower -k or --max-features, "
            "or use a smaller tier"
        )


def spellable(symbols: int, length: int, edges: bool = True) -> Mask:
    """The table of the factors that a pattern can name: an edge stands only first or last."""
    table = np.ones((symbols,) * length, bool)
    for axis in range(1, length - 1) if edges else range(length):
        np.moveaxis(table, axis, 0)[EDGE] = False
    return table


def deletable(length: int, relation: str) -> range:
    """The positions whose deletion from a factor leaves a shorter factor of the same word."""
    return range(0, length, 1 if relation == "precedence" else max(length - 1, 1))


def containing(shorter: Mask, relation: str) -> Mask:
    """The table of the factors, longer by one, that contain a marked factor."""
    positions = deletable(shorter.ndim + 1, relation)
    return reduce(np.logical_or, (np.expand_dims(shorter, axis) for axis in positions))


def maximal_boxes(terms: Terms, inside: Mask) -> Ints:
    """The patterns that only marked factors fit, and that no other such pattern includes.

    The most general come first: by fewest literal segments, then fewest features, then most
    factors, then the order of the terms.
    """
    check_size(len(terms) ** inside.ndim, 1 << 62)
    codes = _maximal(terms, ~inside[None])
    boxes = np.stack(np.unravel_index(codes, (len(terms),) * inside.ndim), axis=1)
    keys = -terms.fitting(boxes), terms.features[boxes].sum(1), terms.is_literal[boxes].sum(1)
    return boxes[np.lexsort(keys)]


def _maximal(terms: Terms, blocked: Mask) -> Ints:
    """For a stack of tables, the sorted codes of (table, term, term…) for each maximal free box.

    Fixing the first term flattens a table by one axis. A box that is maximal in the flat table is
    maximal in the whole, unless the flat table of one of the term's parents has it too.
    """
    if blocked.ndim == 2:
        return _maximal_terms(terms, blocked)
    count, symbols, *rest = blocked.shape
    bits = pack(blocked.reshape(count, symbols, -1)).swapaxes(0, 1)
    check_size(len(terms) * bits[0].size)
    flats, ids = _distinct_rows(unions(terms.lists, bits).reshape(-1, bits.shape[-1]))
    ids = ids.reshape(len(terms), count)
    check_size(flats.size * 8)
    inner = _maximal(terms, unpack(flats, symbols ** len(rest)).reshape(-1, *rest))
    span = len(terms) ** len(rest)
    starts = np.searchsorted(inner, np.arange(len(flats) + 1) * span)
    sizes = np.diff(starts)[ids]
    for parents in terms.parents.T:  # a term that frees nothing more than its parent is useless
        children = np.flatnonzero(parents != NONE)
        sizes[children] *= ids[children] != ids[parents[children]]
    check_size(sizes.sum())
    table, term = np.nonzero(sizes.T)
    sizes = sizes[term, table]
    boxes = inner[ranges(starts[ids[term, table]], sizes)] % span
    table, term = np.repeat(table, sizes), np.repeat(term, sizes)
    maximal, open_ = np.ones(len(boxes), bool), np.arange(len(boxes))
    for parents in terms.parents.T:
        open_ = open_[maximal[open_] & (parents[term[open_]] != NONE)]
        wider = ids[parents[term[open_]], table[open_]].astype(np.int64) * span + boxes[open_]
        maximal[open_] = inner.take(np.searchsorted(inner, wider), mode="clip") != wider
    return np.asarray(((table * len(terms) + term) * span + boxes)[maximal])


def _maximal_terms(terms: Terms, blocked: Mask) -> Ints:
    """`_maximal` for tables of one axis, 64 of them to an operation."""
    check_size(len(blocked) * len(terms), MAX_WORK // 4)
    found, step = [], 64 * (1 + _CHUNK // len(terms))
    for first in range(0, len(blocked), step):
        rows = blocked[first : first + step]
        free = ~unions(terms.lists, pack(rows.T)) & pack(np.ones(len(rows), bool))
        best = free & ~unions(terms.parents, free)
        term, word = np.nonzero(best)
        place, bit = np.divmod(np.flatnonzero(unpack(best[term, word])), 64)
        found.append(np.sort((first + word[place] * 64 + bit) * len(terms) + term[place]))
        check_size(sum(map(len, found)))
    return np.concatenate(found)


def _distinct_rows(rows: Bits) -> tuple[Bits, Ints]:
    kind = pa.binary(rows[0].nbytes)
    found, places = distinct(pa.Array.from_buffers(kind, len(rows), [None, pa.py_buffer(rows)]))
    bits = np.frombuffer(found.buffers()[1], np.uint64, len(found) * rows.shape[1])
    return bits.reshape(len(found), -1), places


class _Targets:
    """The marked factors of a table that no chosen pattern fits yet, as bits."""

    def __init__(self, terms: Terms, table: Mask, patterns: int) -> None:
        self.terms = terms
        words = np.count_nonzero(table) / 64
        check_size(words * len(terms))
        check_size(words * patterns, MAX_WORK)
        self._index(np.argwhere(table))

    def _index(self, factors: Ints) -> None:
        self._factors, self.left = factors, len(factors)
        self._fits = [self.terms.holding(column) for column in factors.T]
        self._open = pack(np.ones(len(factors), bool))
        self.batch = 1 + min(_CHUNK // 8 // (1 + len(self._open)), 4096)  # fits the cache

    def fitting(self, patterns: Ints) -> Bits:
        """The open targets that fit each pattern."""
        bits = self._open
        for fits, column in zip(self._fits, patterns.T, strict=True):
            bits = fits[column] & bits
        return bits

    def gains(self, patterns: Ints) -> Ints:
        batches = np.array_split(patterns, 1 + len(patterns) // self.batch)
        return np.concatenate([np.bitwise_count(self.fitting(b)).sum(1, int) for b in batches])

    def close(self, bits: Bits) -> None:
        self._open = self._open & ~bits
        self.left = int(np.bitwise_count(self._open).sum())
        if self.left < len(self._factors) // 2:
            self._index(self._factors[unpack(self._open, len(self._factors))])


def first_to_cover(terms: Terms, patterns: Ints, table: Mask) -> Mask:
    """Which patterns fit a marked factor that no earlier one fits."""
    targets, kept, first = _Targets(terms, table, len(patterns)), np.zeros(len(patterns), bool), 0
    while first < len(patterns) and targets.left:
        bits = targets.fitting(patterns[first : first + targets.batch])
        useful = np.flatnonzero(bits.any(axis=1))
        if len(useful):
            so_far = np.bitwise_or.accumulate(bits[useful])
            kept[first + useful] = np.append(True, (so_far[1:] != so_far[:-1]).any(axis=1))
            targets.close(so_far[-1])
        first += len(bits)
    return kept


def greedy_cover(terms: Terms, inside: Mask, table: Mask) -> Ints:
    """Few patterns that lie `inside`, and together fit every factor that `table` marks.

    Take the one that fits most of what is left, the more general on a tie; at the end drop those
    that the others have made needless. The terms must include literals.
    """
    if not table.any():
        return np.zeros((0, table.ndim), int)
    boxes = maximal_boxes(terms, inside)
    targets, chosen = _Targets(terms, table, len(boxes)), []
    bounds = targets.gains(boxes)  # gains only fall, so an old one is an upper bound
    while targets.left:
        # Until the best gain is half of what it was, no pattern outside this pool can be best.
        least = (bounds.max() + 1) // 2
        pool = np.flatnonzero(bounds >= least)
        while len(pool):
            place = pool[bounds[pool].argmax()]
            bits = targets.fitting(boxes[place, None])[0]
            if np.bitwise_count(bits).sum() == bounds[place]:
                chosen.append(place)
                targets.close(bits)
                bounds[place] = 0
            else:
                stale = pool[bounds[pool] == bounds[place]]
                bounds[stale] = targets.gains(boxes[stale])
            pool = pool[bounds[pool] >= least]
    return _without_needless(terms, boxes[chosen], table)


def _without_needless(terms: Terms, patterns: Ints, table: Mask) -> Ints:
    times = np.where(table, 0, len(patterns) + 1)
    for pattern in patterns:
        times[terms.cells(pattern)] += 1
    needed = np.ones(len(patterns), bool)
    for row in reversed(range(len(patterns))):
        cells = terms.cells(patterns[row])
        needed[row] = (times[cells] == 1).any()
        times[cells] -= not needed[row]
    return patterns[needed]
