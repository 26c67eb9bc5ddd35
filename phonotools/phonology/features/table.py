"""Feature tables, and the bundles of feature values that pick out classes of segments."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from phonotools.messages import DataError, listing
from phonotools.phonology.segments import describe_unknown
from phonotools.streams.arrays import Mask

SIGNS = {"+": 1, "-": -1, "−": -1, "0": 0}
SIGN_OF = {1: "+", -1: "-", 0: "0"}

# A table may spell a feature shorter than the user does, which no prefix would find.
_SYNONYMS = (
    "syllabic syll syl", "consonantal cons", "sonorant son", "continuant cont",
    "approximant approx", "strident strid", "nasal nas", "lateral lat", "voice voi", "labial lab",
    "coronal cor", "anterior ant", "dorsal dors dor", "high hi", "low lo",
)  # fmt: skip


@dataclass(frozen=True)
class Bundle:
    """The segments with all of these (value, feature) pairs, or else all the other segments."""

    values: tuple[tuple[int, str], ...] = ()
    complement: bool = False

    @classmethod
    def parse(cls, text: str) -> "Bundle":
        """Read `[+son,-cont]`, `[^+back]` or `[]`."""
        match = re.fullmatch(r"\[\s*(\^?)(.*)\]", text.strip())
        parts = re.findall(r"[^,\s]+", match[2]) if match else []
        if not match or any(part[0] not in SIGNS or len(part) < 2 for part in parts):
            raise DataError(f"'{text}' is not a feature bundle; write it like [+son,-cont]")
        return cls(tuple((SIGNS[part[0]], part[1:]) for part in parts), bool(match[1]))

    def __str__(self) -> str:
        values = ",".join(SIGN_OF[value] + name for value, name in self.values)
        return f"[{'^' * self.complement}{values}]"


@dataclass(frozen=True, eq=False)
class Features:
    """`values[segment, feature]` is 1, -1, or 0 for unspecified."""

    segments: tuple[str, ...]
    names: tuple[str, ...]
    values: NDArray[np.int8]
    source: str = "the feature table"

    def index(self, name: str) -> int:
        """The feature with this name, or with this usual abbreviation, or this unique prefix."""
        if name in self.names:
            return self.names.index(name)
        wanted, names = name.lower(), [each.lower() for each in self.names]
        same = next((each for each in map(str.split, _SYNONYMS) if wanted in each), [])
        found = (
            [i for i, each in enumerate(names) if each == wanted]
            or [i for i, each in enumerate(names) if each in same]
            or [i for i, each in enumerate(names) if each.startswith(wanted)]
        )
        if len(found) != 1:
            problem = "several features that start with" if found else "no feature"
            choices = listing([self.names[i] for i in found] or self.names)
            raise DataError(f"{self.source} has {problem} '{name}'; choose from {choices}")
        return found[0]

    def mask(self, bundle: Bundle) -> Mask:
        """Which segments fit the bundle."""
        fits = np.ones(len(self.segments), bool)
        for value, name in bundle.values:
            fits &= self.values[:, self.index(name)] == value
        return ~fits if bundle.complement else fits

    def members(self, bundle: Bundle) -> tuple[str, ...]:
        return tuple(self.segments[i] for i in np.flatnonzero(self.mask(bundle)))

    def over(self, segments: Sequence[str]) -> "Features":
        """The rows of these segments, in this order."""
        self.require(segments)
        rows = {segment: i for i, segment in enumerate(self.segments)}
        values = self.values[[rows[segment] for segment in segments]]
        return Features(tuple(segments), self.names, values, self.source)

    def require(self, segments: Iterable[str]) -> None:
        if missing := set(segments).difference(self.segments):
            raise DataError(
                f"{self.source} lacks {describe_unknown(missing, self.segments)}; "
                "give --features a table that has them, or rename them with pt-read --map"
            )
