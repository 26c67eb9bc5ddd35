"""Natural classes: the distinct sets of segments that bundles of feature values pick out."""

from dataclasses import dataclass

import numpy as np

from phonotools.messages import DataError
from phonotools.phonology.features.table import Bundle, Features
from phonotools.streams.arrays import Mask

MAX_CLASSES = 50_000


@dataclass(frozen=True, eq=False)
class Classes:
    """`members[c, s]` says whether segment s fits `bundles[c]`."""

    bundles: list[Bundle]
    members: Mask

    def __len__(self) -> int:
        return len(self.bundles)


def natural_classes(features: Features, max_features: int | None = None) -> Classes:
    """Every non-empty class of up to `max_features` values, each under its shortest bundle.

    They come by the length of that bundle, starting with `[]`. Among equally short bundles
    the one whose features stand first in the table names the class.
    """
    size = len(features.segments)
    singles: dict[int, tuple[int, str]] = {}  # a set of segments is the bits of an integer
    for name, column in zip(features.names, features.values.T, strict=True):
        for value in (1, -1):
            bits = int.from_bytes(np.packbits(column == value, bitorder="little"), "little")
            singles.setdefault(bits, (value, name))
    found: dict[int, tuple[tuple[int, str], ...]] = {(1 << size) - 1: ()}
    newest = list(found)
    for _ in range(len(features.names) if max_features is None else max_features):
        wider, newest = newest, []
        for members in wider:
            for bits, single in singles.items():
                if (both := members & bits) and both not in found:
                    found[both] = (*found[members], single)
                    newest.append(both)
            if len(found) > MAX_CLASSES:
                raise DataError(
                    f"{features.source} gives over {MAX_CLASSES:,} natural classes; use fewer "
                    "features, or merge rare segments with pt-read --map or --strip"
                )
    packed = b"".join(members.to_bytes(size // 8 + 1, "little") for members in found)
    rows = np.frombuffer(packed, np.uint8).reshape(len(found), -1)
    matrix = np.unpackbits(rows, axis=1, count=size, bitorder="little").astype(bool)
    return Classes([Bundle(values) for values in found.values()], matrix)
