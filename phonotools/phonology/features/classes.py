"""Natural classes: the distinct sets of segments that bundles of feature values pick out."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from phonotools.messages import DataError, warn
from phonotools.phonology.features.charts import umlaut_advice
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
    if features.source.startswith("the built-in") and (advice := umlaut_advice(features.segments)):
        warn(advice)
    # A set of segments is an integer with a bit for each, so & intersects: 0b011 & 0b110 = 0b010.
    one_value: dict[int, tuple[int, str]] = {}
    for name, column in zip(features.names, features.values.T, strict=True):
        for value in (1, -1):
            one_value.setdefault(_as_bits(column == value), (value, name))
    everything = (1 << len(features.segments)) - 1
    found: dict[int, tuple[tuple[int, str], ...]] = {everything: ()}
    newest = [everything]
    for _ in range(len(features.names) if max_features is None else max_features):
        wider, newest = newest, []
        for members in wider:
            for having, value_and_name in one_value.items():
                if (both := members & having) and both not in found:
                    found[both] = (*found[members], value_and_name)
                    newest.append(both)
            if len(found) > MAX_CLASSES:
                raise DataError(
                    f"{features.source} gives over {MAX_CLASSES:,} natural classes; use fewer "
                    "features, or merge rare segments with pt-read --map or --strip"
                )
    return Classes(list(map(Bundle, found.values())), _as_masks(found, len(features.segments)))


def _as_bits(mask: Mask) -> int:
    return int.from_bytes(np.packbits(mask, bitorder="little"), "little")


def _as_masks(sets: Collection[int], size: int) -> Mask:
    packed = b"".join(bits.to_bytes(size // 8 + 1, "little") for bits in sets)
    rows = np.frombuffer(packed, np.uint8).reshape(len(sets), -1)
    return np.unpackbits(rows, axis=1, count=size, bitorder="little").astype(bool)
