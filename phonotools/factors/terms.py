"""What can stand at one position of a feature pattern, ordered by inclusion."""

from collections.abc import Sequence
from functools import cached_property, reduce
from operator import and_
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from phonotools.factors.patterns import escape, spell
from phonotools.factors.windows import EDGE
from phonotools.messages import UsageError, note, plural
from phonotools.phonology.features.classes import Classes, natural_classes
from phonotools.phonology.features.table import Features
from phonotools.streams.arrays import Floats, Ints, Mask, offsets_of, ranges

Bits = NDArray[np.uint64]
NONE = -1  # pads the short rows of a table of lists
# By default bundles grow until there would be more classes than this, for k = 1, 2, 3…
MOST_CLASSES = (6000, 6000, 1300, 70, 25, 12, 8, 6)


class Terms:
    """The word edge (term 0), natural classes, and any `literals` that are no class by themselves.

    `members[t, s]` says whether term t stands for symbol s, numbered as in `windows`.
    """

    def __init__(self, segments: Sequence[str], classes: Classes, literals: bool = False) -> None:
        isolated = classes.members[classes.members.sum(axis=1) == 1].any(axis=0)
        loose = np.flatnonzero(~isolated & literals)
        self.members = np.zeros((1 + len(classes) + len(loose), 1 + len(segments)), bool)
        self.members[0, EDGE] = True
        self.members[1:, 1:] = np.vstack(
            [classes.members, np.eye(len(segments), dtype=bool)[loose]]
        )
        self.sizes = self.members.sum(axis=1)
        self.lists = _marked_lists(self.members)
        self._texts = [*map(str, classes.bundles), *(escape(segments[s]) for s in loose.tolist())]
        self.is_literal = np.arange(len(self)) > len(classes)
        self.features = np.array([0, *(len(b.values) for b in classes.bundles), *[0] * len(loose)])

    def __len__(self) -> int:
        return len(self.members)

    @cached_property
    def parents(self) -> Ints:
        """For each term, the smallest terms that properly include it."""
        # A set of terms is the bits of an integer, in which smaller terms have higher bits.
        order = np.argsort(-self.sizes, kind="stable")
        holding = [int.from_bytes(row, "little") for row in pack(self.members[order].T)]
        above: list[int] = []
        links = []
        for place, symbols in enumerate(self.lists[order].tolist()):
            wider = reduce(and_, (holding[s] for s in symbols if s != NONE), (1 << place) - 1)
            above.append(wider | 1 << place)
            while wider:
                parent = wider.bit_length() - 1
                links.append((place, parent))
                wider &= ~above[parent]
        children, parents = order[np.array(links, int).reshape(-1, 2)].T
        by_child = np.argsort(children, kind="stable")
        return _lists(children[by_child], parents[by_child], len(self))

    def factors(self, patterns: Ints) -> pa.Array:
        """The texts of patterns, each a row of terms."""
        return spell(patterns, self._texts)

    def fitting(self, patterns: Ints) -> Ints:
        """How many sequences of symbols fit each pattern."""
        return np.asarray(self.sizes[patterns].prod(axis=1))

    def meeting(self, table: Mask) -> Mask:
        """For a table over symbols, the table over terms: does any marked cell fit the pattern?"""
        for _ in range(table.ndim):
            table = np.moveaxis(unions(self.lists, table), 0, -1)
        return table

    def holding(self, symbols: Ints) -> Bits:
        """For each term, which of the symbols it stands for; their last axis becomes bits."""
        symbols = np.ascontiguousarray(symbols, np.int16)
        each = [pack(symbols == symbol) for symbol in range(self.members.shape[1])]
        return unions(self.lists, np.array(each))

    def sums(self, table: Floats) -> Floats:
        """For a table over symbols, the table over terms: the sum of each pattern's cells."""
        for _ in range(table.ndim):
            table = np.tensordot(table, self.members.astype(float), (0, 1))
        return table

    def union(self, patterns: Ints) -> Mask:
        """The table over symbols of the cells that fit any of the patterns."""
        table = np.zeros((len(self),) * patterns.shape[1], bool)
        table[tuple(patterns.T)] = True
        holders = _marked_lists(self.members.T)
        for _ in range(table.ndim):
            table = np.moveaxis(unions(holders, table), 0, -1)
        return table

    def cells(self, pattern: Ints) -> tuple[NDArray[np.intp], ...]:
        """The index of a pattern's cells in a table over symbols."""
        return np.ix_(*self.members[pattern])


def check_max_features(max_features: int | None) -> None:
    if max_features is not None and max_features < 1:
        raise UsageError(f"--max-features must be 1 or more, not {max_features}")


def default_max_features(
    tables: Sequence[Features], k: int, most_classes: Sequence[int] = MOST_CLASSES
) -> int | None:
    """The longest bundles, at least 1, that give no table too many classes; None if all fit."""
    limit, fewer = 1, [0] * len(tables)
    while (counts := [len(natural_classes(table, limit)) for table in tables]) != fewer:
        if max(counts) > most_classes[k - 1]:
            limit = max(limit - 1, 1)
            note(f"bundles have at most {plural(limit, 'feature')}, for speed; see --max-features")
            return limit
        limit, fewer = limit + 1, counts
    return None


def _lists(owners: Ints, values: Ints, count: int) -> Ints:
    """Each owner's values as a row, padded with NONE. The owners must be in order."""
    lengths = np.bincount(owners, minlength=count)
    lists = np.full((count, lengths.max(initial=1)), NONE, np.int32)
    lists[owners, ranges(np.zeros(count, int), lengths)] = values
    return lists


def _marked_lists(matrix: Mask) -> Ints:
    rows, columns = np.nonzero(matrix)
    return _lists(rows, columns, len(matrix))


def unions(lists: Ints, rows: NDArray[Any]) -> NDArray[Any]:
    """For each list, the bitwise or of the rows that it names."""
    lengths = (lists != NONE).sum(axis=1)
    order = np.argsort(-lengths, kind="stable")
    longer = len(lists) - offsets_of(np.bincount(lengths))[1:-1]
    result = np.zeros((len(lists), *rows.shape[1:]), rows.dtype)
    for rank, count in enumerate(longer.tolist()):
        result[:count] |= rows[lists[order[:count], rank]]
    return result[np.argsort(order)]


def pack(mask: Mask) -> Bits:
    """The last axis as bits, 64 to a number."""
    packed = np.zeros((*mask.shape[:-1], 8 * -(-mask.shape[-1] // 64)), np.uint8)
    packed[..., : -(-mask.shape[-1] // 8)] = np.packbits(mask, axis=-1, bitorder="little")
    return packed.view(np.uint64)


def unpack(bits: Bits, count: int | None = None) -> Mask:
    octets = np.ascontiguousarray(bits).view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=count, bitorder="little").view(bool)
