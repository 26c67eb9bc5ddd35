"""Sets as rows of bits, 64 members to a number: `|` is union and `&` is intersection.

Searches over natural classes take millions of unions, which this makes several times faster.
"""

import numpy as np
from numpy.typing import NDArray

from phonotools.streams.arrays import Ints, Mask

Bits = NDArray[np.uint64]


def pack(mask: Mask) -> Bits:
    """The last axis as bits: [True, False, True] becomes [0b101]."""
    octets = np.packbits(mask, axis=-1, bitorder="little")
    packed = np.zeros((*mask.shape[:-1], (mask.shape[-1] + 63) // 64), np.uint64)
    packed.view(np.uint8)[..., : octets.shape[-1]] = octets
    return packed


def unpack(bits: Bits, count: int | None = None) -> Mask:
    octets = np.ascontiguousarray(bits).view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=count, bitorder="little").view(bool)


def sizes_of(sets: Bits) -> Ints:
    return np.asarray(np.bitwise_count(sets).sum(axis=-1, dtype=int))


def members_of(sets: Bits) -> tuple[Ints, Ints]:
    """`np.nonzero(unpack(sets))`, without unpacking the many numbers that are 0."""
    rows, numbers = np.nonzero(sets)
    which, bits = np.divmod(np.flatnonzero(unpack(sets[rows, numbers])), 64)
    return rows[which], 64 * numbers[which] + bits


def unions(chosen: Mask, sets: Bits) -> Bits:
    """For each row of `chosen`, the union of the sets that it marks."""
    result = np.zeros((len(chosen), *sets.shape[1:]), sets.dtype)
    for takers, each in zip(chosen.T, sets, strict=True):
        result[takers] |= each
    return result
