"""Terms: what can stand at one position of a feature pattern, such as `[+son,-cont]` or `⋉`.

A pattern is a row of term numbers. Tables over factors have an axis of symbols for each position,
and tables over patterns have an axis of terms.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, reduce
from itertools import zip_longest
from operator import and_
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from phonotools.factors.syntax import escape, spell
from phonotools.factors.windows import EDGE
from phonotools.messages import check_at_least, note, plural
from phonotools.phonology.features.classes import Classes, natural_classes
from phonotools.phonology.features.table import Features
from phonotools.streams.arrays import Floats, Ints, Mask

# A set as a row of bits, 64 members to a number: `|` is union and `&` is intersection. Searches
# over natural classes take millions of unions, which this makes several times faster.
Bits = NDArray[np.uint64]
ANY = 1  # the term []; term 0 is the word edge
NO_PARENT = -1
# By default bundles grow until there would be more classes than this, for k = 1, 2, 3…
MOST_CLASSES = (6000, 6000, 1300, 70, 25, 12, 8, 6)


class Terms:
    """The word edge and the natural classes; then, if asked for, the `complements` of classes or
    single segments (`literals`), where those are not natural classes already.

    `members[term, symbol]` says whether a term stands for a symbol, numbered as in `windows`.
    """

    def __init__(
        self,
        segments: Sequence[str],
        classes: Classes,
        literals: bool = False,
        complements: bool = False,
    ) -> None:
        natural = {row.tobytes() for row in classes.members}

        def unnatural(sets: Mask) -> list[int]:
            return [i for i, row in enumerate(sets) if row.any() and row.tobytes() not in natural]

        singles = np.eye(len(segments), dtype=bool)
        negated = unnatural(~classes.members) if complements else []
        spelt = unnatural(singles) if literals else []
        bundles = classes.bundles + [replace(classes.bundles[i], complement=True) for i in negated]
        self._texts = [*map(str, bundles), *(escape(segments[i]) for i in spelt)]
        sets = np.vstack([classes.members, ~classes.members[negated], singles[spelt]])
        self.members = np.pad(sets, ((1, 0), (1, 0)))
        self.members[EDGE, EDGE] = True
        self.sizes = self.members.sum(axis=1)
        self.feature_counts = np.array([0, *(len(b.values) for b in bundles), *[0] * len(spelt)])
        self.is_literal = np.arange(len(self)) > len(bundles)
        self.is_complement = (np.arange(len(self)) > len(classes)) & ~self.is_literal

    def __len__(self) -> int:
        return len(self.members)

    @cached_property
    def parents(self) -> Ints:
        """`[n, term]`: the n-th of the smallest terms that properly include it, or NO_PARENT.

        The parents of `[+high,+back]` might be `[+high]` and `[+back]`, but not `[]`.
        """
        # Here a set of terms is the bits of one integer, and a smaller term has a higher bit.
        by_size = np.argsort(-self.sizes, kind="stable")
        members = self.members[by_size]
        having = np.array([int.from_bytes(row, "little") for row in pack(members.T)], object)
        ancestors: list[int] = []
        parents: list[list[int]] = [[] for _ in by_size]
        for bit, term in enumerate(by_size):
            wider = reduce(and_, having[members[bit]]) ^ (1 << bit)
            ancestors.append(wider)
            while wider:
                smallest = wider.bit_length() - 1
                parents[term].append(by_size[smallest])
                wider &= ~(ancestors[smallest] | 1 << smallest)
        return np.array(list(zip_longest(*parents, fillvalue=NO_PARENT)), int)

    def factors(self, patterns: Ints) -> pa.Array:
        """The texts of patterns."""
        return spell(patterns, self._texts)

    def fitting(self, patterns: Ints) -> Ints:
        """How many factors fit each pattern."""
        return np.asarray(self.sizes[patterns].prod(axis=1))

    def cells(self, pattern: Ints) -> tuple[NDArray[np.intp], ...]:
        """The index, in a table over factors, of those that fit a pattern."""
        return np.ix_(*self.members[pattern])

    def table(self, pattern: Ints) -> Mask:
        """The table over factors that marks those that fit a pattern."""
        return np.asarray(reduce(np.logical_and.outer, self.members[pattern]))

    def holding(self, symbols: Ints) -> Bits:
        """For each term, the set of the places along the last axis that hold one of its symbols."""
        places = [pack(symbols == symbol) for symbol in range(self.members.shape[1])]
        return unions(self.members, np.array(places))

    def sums(self, table: Floats) -> Floats:
        """From a table over factors, the table over patterns: the sum of those that fit each."""
        return _along_each_axis(self.members, table)

    def meeting(self, table: Mask) -> Mask:
        """From a table over factors, the table over patterns: does any marked factor fit it?"""
        return _along_each_axis(self.members, table.astype(np.float32)) > 0

    def union(self, patterns: Ints) -> Mask:
        """The table over factors that marks those that fit any of the patterns."""
        table = np.zeros((len(self),) * patterns.shape[1], np.float32)
        table[tuple(patterns.T)] = 1
        return _along_each_axis(self.members.T, table) > 0


def _along_each_axis(matrix: Mask, table: NDArray[Any]) -> Floats:
    """For pairs, `matrix @ table @ matrix.T`; and likewise for longer factors."""
    for _ in range(table.ndim):
        table = np.tensordot(table, matrix.astype(table.dtype), (0, 1))
    return table


def check_max_features(max_features: int | None) -> None:
    check_at_least("--max-features", max_features, 1)


def default_max_features(
    tables: Sequence[Features], k: int | Sequence[int], most_classes: Sequence[int] = MOST_CLASSES
) -> int | None:
    """The longest bundles, at least 1, that give no table too many classes; None if all fit.

    `k` may be given for each table.
    """
    most = np.take(most_classes, np.subtract(k, 1))
    limit, fewer = 1, [0] * len(tables)
    while (counts := [len(natural_classes(table, limit)) for table in tables]) != fewer:
        if (counts > most).any():
            limit = max(limit - 1, 1)
            note(f"bundles have at most {plural(limit, 'feature')}, for speed; see --max-features")
            return limit
        limit, fewer = limit + 1, counts
    return None


def pack(mask: Mask) -> Bits:
    """The last axis as bits: [True, False, True] becomes [0b101]."""
    octets = np.packbits(mask, axis=-1, bitorder="little")
    packed = np.zeros((*mask.shape[:-1], (mask.shape[-1] + 63) // 64), np.uint64)
    packed.view(np.uint8)[..., : octets.shape[-1]] = octets
    return packed


def unpack(bits: Bits, count: int) -> Mask:
    octets = np.ascontiguousarray(bits).view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=count, bitorder="little").view(bool)


def unions(chosen: Mask, sets: Bits) -> Bits:
    """For each row of `chosen`, the union of the sets that it marks."""
    result = np.zeros((len(chosen), *sets.shape[1:]), sets.dtype)
    for takers, each in zip(chosen.T, sets, strict=True):
        result[takers] |= each
    return result
