"""Covering a set of factors with few feature patterns, as BUFIA and restating do.

The set is a table with an axis of symbols for each position. A pattern is *maximal* if only
marked factors fit it, and no term of it can be widened. Say that these pairs are marked:

        p  b  m
    p   x  x  .     [-son] [-son] and [+voice] [+voice] are maximal, and cover the set.
    b   x  x  x     [-voice] [-son] fits only marked pairs too, but can be widened.
    m   .  x  x
"""

from functools import reduce

import numpy as np

from phonotools.factors.terms import NO_PARENT, Bits, Terms, pack, unions, unpack
from phonotools.factors.windows import EDGE
from phonotools.messages import DataError
from phonotools.streams.arrays import Ints, Mask, first_rows, ranges, row_numbers

MAX_CELLS = 1 << 25  # in any one array
MAX_WORK = 1 << 33  # operations on 64 bits, in one pass over the patterns
_BATCH = 1 << 16  # numbers that are worked on at a time, so that they stay in the CPU's cache


def check_search_size(size: float, limit: float = MAX_CELLS) -> None:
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


def maximal_patterns(terms: Terms, inside: Mask) -> Ints:
    """All the maximal patterns of a table, the most general first: by fewest literal segments,
    then fewest features, then most factors, then the order of the terms.
    """
    check_search_size(len(terms) ** inside.ndim, 1 << 62)
    codes = _maximal(terms, ~inside[None])
    patterns = np.column_stack(np.unravel_index(codes, (len(terms),) * inside.ndim))
    literals, features = terms.is_literal[patterns], terms.feature_counts[patterns]
    return patterns[np.lexsort((-terms.fitting(patterns), features.sum(1), literals.sum(1)))]


def _maximal(terms: Terms, blocked: Mask) -> Ints:
    """For each of a stack of tables, the maximal patterns that no `blocked` factor fits.

    Each is given as its index in an array `[table, term, term…]`, and they come in order.
    A pattern is a head (its first term) and a tail. It is maximal if the tail is maximal among
    what may follow the head, and cannot follow any of the head's parents.
    """
    if blocked.ndim == 2:
        return _maximal_terms(terms, blocked)
    sequels, sequel_of = _sequels(terms, blocked)
    span = len(terms) ** (sequels.ndim - 1)
    known = _maximal(terms, sequels)  # sequel * span + tail
    starts = np.searchsorted(known, np.arange(len(sequels) + 1) * span)
    tail_counts = np.diff(starts)[sequel_of]
    for parent in terms.parents:  # a short cut: such a head has no tail that its parent lacks
        child = np.flatnonzero(parent != NO_PARENT)
        tail_counts[child] *= sequel_of[child] != sequel_of[parent[child]]
    check_search_size(tail_counts.sum())
    table, head = np.nonzero(tail_counts.T)
    tail_counts = tail_counts[head, table]
    tail = known[ranges(starts[sequel_of[head, table]], tail_counts)] % span
    table, head = np.repeat(table, tail_counts), np.repeat(head, tail_counts)
    is_maximal = np.ones(len(tail), bool)
    for parent in terms.parents:
        rows = np.flatnonzero(is_maximal & (parent != NO_PARENT)[head])
        widened = sequel_of[parent[head[rows]], table[rows]] * span + tail[rows]
        is_maximal[rows] = known.take(np.searchsorted(known, widened), mode="clip") != widened
    return np.asarray(((table * len(terms) + head) * span + tail)[is_maximal])


def _sequels(terms: Terms, blocked: Mask) -> tuple[Mask, Ints]:
    """A head's sequel is the table of what is blocked after any of its symbols. Many heads have
    the same; so these are the distinct sequels, and the number of each `[head, table]`'s own.
    """
    tables, symbols, *shape = blocked.shape
    after_symbol = pack(blocked.reshape(tables, symbols, -1)).swapaxes(0, 1)
    check_search_size(len(terms) * after_symbol[0].size)
    after_head = unions(terms.members, after_symbol).reshape(len(terms) * tables, -1)
    numbers = row_numbers(after_head).astype(np.int64)
    distinct = after_head[first_rows(numbers)]
    check_search_size(distinct.nbytes)
    sequels = unpack(distinct, symbols ** len(shape)).reshape(-1, *shape)
    return sequels, numbers.reshape(len(terms), tables)


def _maximal_terms(terms: Terms, blocked: Mask) -> Ints:
    """`_maximal` for tables of one axis: the terms that are free, while no parent is."""
    check_search_size(len(blocked) * len(terms), MAX_WORK // 4)
    found, step = [], 64 * (1 + _BATCH // len(terms))
    for first in range(0, len(blocked), step):
        tables = blocked[first : first + step]
        # For each term, the set of the tables in which it has no blocked symbol.
        free = ~unions(terms.members, pack(tables.T)) & pack(np.ones(len(tables), bool))
        maximal = free.copy()
        for parent in terms.parents:
            maximal[parent != NO_PARENT] &= ~free[parent[parent != NO_PARENT]]
        term, table = np.divmod(np.flatnonzero(unpack(maximal, len(tables))), len(tables))
        found.append(np.sort((first + table) * len(terms) + term))
        check_search_size(sum(map(len, found)))
    return np.concatenate(found)


class _Uncovered:
    """The marked factors of a table that no chosen pattern fits yet."""

    def __init__(self, terms: Terms, table: Mask, patterns: int) -> None:
        numbers = np.count_nonzero(table) / 64
        check_search_size(numbers * len(terms))
        check_search_size(numbers * patterns, MAX_WORK)
        factors = np.argwhere(table).astype(np.int16)
        self._left = pack(np.ones(len(factors), bool))
        self._holding = [terms.holding(symbols) for symbols in factors.T.copy()]

    def _fitting(self, patterns: Ints) -> Bits:
        sets = (holding[terms] for holding, terms in zip(self._holding, patterns.T, strict=True))
        return reduce(np.bitwise_and, sets, self._left)

    def gains(self, patterns: Ints) -> Ints:
        """How many of them fit each pattern."""
        batches = np.array_split(patterns, 1 + len(patterns) * len(self._left) // _BATCH)
        return np.concatenate([np.bitwise_count(self._fitting(b)).sum(1, int) for b in batches])

    def cover(self, pattern: Ints, least: int = 1) -> bool:
        """Strike out those that fit the pattern, if at least so many do."""
        fitting = self._fitting(pattern)
        if enough := bool(np.bitwise_count(fitting).sum() >= least):
            self._left &= ~fitting
        return enough


def first_to_cover(terms: Terms, patterns: Ints, table: Mask) -> Mask:
    """Which patterns fit a marked factor that no earlier one fits."""
    uncovered, kept = _Uncovered(terms, table, len(patterns)), np.zeros(len(patterns), bool)
    for rows in np.array_split(np.arange(len(patterns)), 1 + len(patterns) // 256):
        for row in rows[uncovered.gains(patterns[rows]) > 0]:
            kept[row] = uncovered.cover(patterns[row])
    return kept


def greedy_cover(terms: Terms, inside: Mask, table: Mask) -> Ints:
    """Few patterns that lie `inside`, and together fit every factor that `table` marks.

    Take the one that fits most of what is left, the more general on a tie; at the end drop those
    that the others have made needless. The terms must include literals.
    """
    if not table.any():
        return np.zeros((0, table.ndim), int)
    patterns = maximal_patterns(terms, inside)
    uncovered, chosen = _Uncovered(terms, table, len(patterns)), []
    hopes = uncovered.gains(patterns)  # gains only fall, so only the highest need recounting
    while best := hopes.max():
        leaders = np.flatnonzero(hopes == best)
        hopes[leaders] = uncovered.gains(patterns[leaders])
        for row in leaders[hopes[leaders] == best]:
            hopes[row] -= 1
            if uncovered.cover(patterns[row], best):
                chosen.append(row)
    # From last to first, drop each pattern whose marked factors all fit some other.
    times_covered = np.where(table, 0, np.inf)
    for row in chosen:
        times_covered[terms.cells(patterns[row])] += 1
    for row in chosen[::-1]:
        if (times_covered[cells := terms.cells(patterns[row])] > 1).all():
            times_covered[cells] -= 1
            chosen.remove(row)
    return patterns[chosen]
