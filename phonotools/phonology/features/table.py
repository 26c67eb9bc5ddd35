"""Feature tables, and the bundles of feature values that pick out classes of segments."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from phonotools.messages import DataError, listing
from phonotools.phonology.segments import describe_unknown
from phonotools.streams.arrays import Mask

SIGNS = {"+": 1, "-": -1, "−": -1, "0": 0}
SIGN_OF = {1: "+", -1: "-", 0: "0"}

# The names that one feature goes by, in lower case and without underscores; the likeliest first.
_SYNONYMS = (
    "syllabic syll syl", "consonantal cons", "sonorant son", "continuant cont",
    "delayedrelease delrel dr", "approximant approx", "strident strid", "nasal nas", "lateral lat",
    "voice voi voiced periodicglottalsource", "spreadglottis sg spread spreadgl",
    "constrictedglottis cg glottalized constricted constrgl", "labial lab", "round rd rnd",
    "coronal cor", "anterior ant", "distributed distr dist", "dorsal dors dor", "high hi", "low lo",
    "atr advancedtongueroot tense",
)  # fmt: skip
LARGEST_INVENTORY = 1000  # even a narrow transcription of one language has fewer segments
TWIN = "is_"  # begins the feature that a segment gets if no other tells it apart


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


VOWEL, CONSONANT = Bundle(((1, "syllabic"),)), Bundle(((-1, "syllabic"),))


@dataclass(frozen=True, eq=False)
class Features:
    """`values[segment, feature]` is 1, -1, or 0 for unspecified."""

    segments: tuple[str, ...]
    names: tuple[str, ...]
    values: NDArray[np.int8]
    source: str = "the feature table"
    privative: tuple[str, ...] = ()  # their minus is stored as 0, so that no learner uses it

    @classmethod
    def of(
        cls, rows: Mapping[str, Mapping[str, int]], names: tuple[str, ...], source: str = source
    ) -> "Features":
        """A table from each segment's values; those that it lacks are unspecified."""
        values = np.array([[row.get(name, 0) for name in names] for row in rows.values()], np.int8)
        return cls(tuple(rows), names, values.reshape(len(rows), len(names)), source)

    def index(self, name: str) -> int:
        """The feature with this name, or with another of its usual ones, or this unique prefix."""
        if name in self.names:
            return self.names.index(name)
        wanted, names = _folded(name), list(map(_folded, self.names))
        synonyms = next((each for each in map(str.split, _SYNONYMS) if wanted in each), [])
        same = next((each for each in (wanted, *synonyms) if each in names), None)
        found = [i for i, n in enumerate(names) if (n == same if same else n.startswith(wanted))]
        if len(found) != 1:
            problem = "several features that start with" if found else "no feature"
            choices = listing([self.names[i] for i in found] or self.names)
            raise DataError(f"{self.source} has {problem} '{name}'; choose from {choices}")
        return found[0]

    def has(self, name: str) -> bool:
        """Whether `index` finds the feature. A user's table need not have them all."""
        try:
            self.index(name)
        except DataError:
            return False
        return True

    def having(self, value: str, by_default: bool = False) -> Mask:
        """Which segments have a value such as `+long`; `by_default`, if the feature is missing."""
        if not self.has(value[1:]):
            return np.full(len(self.segments), by_default)
        return np.asarray(self.values[:, self.index(value[1:])] == SIGNS[value[0]])

    def segments_where(self, mask: Mask) -> tuple[str, ...]:
        return tuple(self.segments[i] for i in np.flatnonzero(mask))

    def column(self, name: str) -> NDArray[np.int8]:
        """Each segment's value of a feature, with a privative feature's absence as a minus."""
        index = self.index(name)
        values = self.values[:, index].copy()
        if self.names[index] in self.privative:
            values[(values == 0) & self._is_sound()] = -1
        return values

    def mask(self, bundle: Bundle) -> Mask:
        """Which segments fit the bundle."""
        fits = np.ones(len(self.segments), bool)
        for value, name in bundle.values:
            fits &= (self.column(name) if value < 0 else self.values[:, self.index(name)]) == value
        return ~fits if bundle.complement else fits

    def members(self, bundle: Bundle) -> tuple[str, ...]:
        return self.segments_where(self.mask(bundle))

    def sounds(self) -> set[str]:
        return set(self.segments_where(self._is_sound()))

    def _is_sound(self) -> Mask:
        """The vowels and consonants, or if the table has no such feature, all with any value."""
        values = self.values[:, [self.index("syllabic")]] if self.has("syllabic") else self.values
        return np.asarray(values.any(axis=1))

    def twins(self) -> list[list[str]]:
        """The groups of segments that have equal rows."""
        alike = defaultdict(list)
        for segment, row in zip(self.segments, self.values, strict=True):
            alike[row.tobytes()].append(segment)
        return [group for group in alike.values() if len(group) > 1]

    def with_twins_apart(self) -> "Features":
        """With a feature of its own for each segment whose row another has too."""
        twins = sorted(segment for group in self.twins() for segment in group)
        own = np.array(self.segments, object)[:, None] == np.array(twins, object)
        names = (*self.names, *(TWIN + re.sub(r"[,\[\]]", "_", twin) for twin in twins))
        return replace(self, names=names, values=np.hstack([self.values, own.astype(np.int8)]))

    def without_twin_features(self) -> "Features":
        kept = [i for i, name in enumerate(self.names) if not name.startswith(TWIN)]
        return replace(self, names=tuple(self.names[i] for i in kept), values=self.values[:, kept])

    def over(self, segments: Sequence[str]) -> "Features":
        """The rows of these segments, in this order."""
        self.require(segments)
        rows = {segment: i for i, segment in enumerate(self.segments)}
        values = self.values[[rows[segment] for segment in segments]]
        return replace(self, segments=tuple(segments), values=values)

    def require(self, segments: Iterable[str]) -> None:
        if missing := set(segments).difference(self.segments):
            raise DataError(
                f"{self.source} lacks {describe_unknown(missing, self.segments)}; "
                "give --features a table that has them, or rename them with pt-read --map"
            )


def _folded(name: str) -> str:
    return re.sub(r"[_.-]", "", name.lower())
