"""Dictionary encoding for very many short strings, such as the tokens of a corpus."""

import numpy as np
from numpy.typing import NDArray

from phonotools.streams.arrays import Ints, cut_bytes, distinct

_SLOT_BITS = 16
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)
# A piece's key is its bytes, filled up to eight with 0xFF, which UTF-8 never uses.
_NO_KEY = (1 << 64) - 1
_FILLS = np.array([*(_NO_KEY >> 8 * size << 8 * size for size in range(9)), _NO_KEY], np.uint64)


def distinct_pieces(data: NDArray[np.uint8], cuts: Ints) -> tuple[list[str], Ints]:
    """The distinct strings between cuts in UTF-8, and each piece's place among them.

    Arrow hashes byte by byte, which takes twice as long. So it gets only what is left over:
    pieces of over eight bytes, and those that lose their slot to another.
    """
    padded = np.concatenate([data, np.zeros(8, np.uint8)])
    keys = np.ndarray(len(data), "<u8", padded, strides=1).take(cuts[:-1])
    keys |= _FILLS.take(np.diff(cuts), mode="clip")
    slots = _slots(keys)
    holders = np.full(1 << _SLOT_BITS, _NO_KEY, "<u8")
    holders[slots] = keys
    unusable = _slots(_FILLS[-1:])
    holders[unusable] = _NO_KEY
    held = np.flatnonzero(holders != _NO_KEY)
    pieces = [key.tobytes().rstrip(b"\xff").decode() for key in holders[held]]
    holders[unusable] = 0
    codes = np.zeros(len(holders), np.int32)
    codes[held] = np.arange(len(held))
    places = codes.take(slots)
    if len(rest := np.flatnonzero(holders.take(slots) != keys)):
        others, among_others = distinct(cut_bytes(data, cuts).take(rest))
        places[rest] = len(pieces) + among_others
        pieces += others.to_pylist()
    return pieces, places


def _slots(keys: NDArray[np.uint64]) -> Ints:
    scrambled = keys * _SCRAMBLE
    scrambled >>= np.uint64(64 - _SLOT_BITS)
    return scrambled.view(np.int64)
