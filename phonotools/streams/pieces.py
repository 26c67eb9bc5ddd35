"""Dictionary encoding for very many short strings."""

import numpy as np
from numpy.typing import NDArray

from phonotools.streams.arrays import Ints, cut_bytes, distinct, look_up

_SAMPLE = 1 << 13
_SLOT_BITS = 13
# A piece's key is its bytes, filled up to four with 0xFF, which UTF-8 never uses.
_NO_KEY = np.uint32(0xFFFFFFFF)
_FILLS = np.array([_NO_KEY, 0xFFFFFF00, 0xFFFF0000, 0xFF000000, 0, _NO_KEY], "<u4")


def distinct_pieces(data: NDArray[np.uint8], cuts: Ints) -> tuple[list[str], Ints]:
    """The distinct strings between cuts in UTF-8, and each piece's place among them.

    Arrow hashes byte by byte, which makes a large job a fifth slower. So it gets only what a table
    of the common pieces leaves over: the long, the rare, and those that lost a slot.
    """
    cuts = cuts.astype(np.int32)
    padded = np.concatenate([data, np.zeros(4, np.uint8)])
    keys = look_up(np.ndarray(len(data), "<u4", padded, strides=1).copy(), cuts[:-1])
    keys |= look_up(_FILLS, np.minimum(np.diff(cuts), len(_FILLS) - 1))
    common = keys[:: 1 + len(keys) // _SAMPLE]
    common = common[_slots(common) != _slots(_FILLS[:1])]  # the slot of _NO_KEY stays empty
    holders = np.zeros(1 << _SLOT_BITS, "<u4")
    holders[0] = 1  # no empty slot may seem to hold a key, and the key 0 belongs in slot 0
    codes = np.full(len(holders), -1, np.int32)
    holders[_slots(common)], codes[_slots(common)] = common, 0
    held = np.flatnonzero(codes == 0)
    codes[held] = np.arange(len(held))
    pieces = [key.tobytes().rstrip(b"\xff").decode() for key in holders[held]]
    slots = _slots(keys)
    places = look_up(codes, slots)
    if len(rest := np.flatnonzero(look_up(holders, slots) != keys)):
        others, among_others = distinct(cut_bytes(data, cuts).take(rest))
        places[rest] = len(pieces) + among_others
        pieces += others.to_pylist()
    return pieces, places


def _slots(keys: NDArray[np.uint32]) -> Ints:
    return (keys * np.uint32(0x9E3779B1)) >> np.uint32(32 - _SLOT_BITS)
