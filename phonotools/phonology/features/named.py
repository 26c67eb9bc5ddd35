"""The classes that phonologists call by name: `sibilants`, `high vowels`, `voiced stops`."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations

import numpy as np

from phonotools.messages import DataError
from phonotools.phonology.features.table import Bundle, Features
from phonotools.streams.arrays import Mask

_LIQUIDS = (
    "[+consonantal,+approximant] [+consonantal,+sonorant] [-syllabic,+sonorant,+coronal]",
    "[+nasal] [-consonantal,+high] [-consonantal,+dental]",
)
# A class is the segments that fit any of the first bundles, but none of the second. Feature
# systems differ, so a bundle with a feature that the table lacks is passed over.
NAMED_CLASSES = {
    "vowels": ("[+syllabic]", ""),
    "consonants": ("[-syllabic]", ""),
    "obstruents": ("[-sonorant]", ""),
    "sonorants": ("[-syllabic,+sonorant]", ""),
    "stops": ("[-sonorant,-continuant]", ""),
    "plosives": ("[-sonorant,-continuant]", "affricates"),
    "sibilants": ("[+strident,+coronal]", ""),
    "fricatives": ("[-sonorant,+continuant]", ""),
    "affricates": ("[-continuant,+delayed_release] [-continuant,+strident]", ""),
    "nasals": ("[-syllabic,+nasal] [+consonantal,+nasal]", "[-consonantal]"),
    "liquids": _LIQUIDS,
    "laterals": ("[+lateral]", ""),
    "glides": (
        "[-syllabic,-consonantal,+sonorant]",
        "liquids [+spread_glottis,+continuant,-voice]",
    ),
    "labials": ("[-syllabic,+labial] [+consonantal,+labial]", ""),
    "coronals": ("[-syllabic,+coronal] [+consonantal,+coronal]", ""),
    "dorsals": ("[-syllabic,+dorsal] [+consonantal,+dorsal]", ""),
}
# Words that narrow a class, in the order in which they are said. A user's privative feature has
# no minus, so its opposite is a complement; and sonorants may lack [voice].
_OF_VOWELS = {
    "stressed": "[+stress]", "unstressed": "[^+stress]", "short": "[^+long]", "long": "[+long]",
    "oral": "[^+nasal]", "nasal": "[+nasal]", "high": "[+high]", "mid": "[-high,-low]",
    "low": "[+low]", "non-high": "[^+high]", "non-low": "[^+low]", "front": "[-back]",
    "back": "[+back]", "rounded": "[+round]", "unrounded": "[^+round]", "tense": "[+tense]",
    "lax": "[-tense]",
}  # fmt: skip
_OF_CONSONANTS = {
    "short": "[^+long]", "long": "[+long]", "voiceless": "[-voice]",
    "voiced": "[+voice] [+sonorant,0voice]", "aspirated": "[+spread_glottis]",
    "glottalized": "[+glottalized]", "oral": "[^+nasal]", "labial": "[+labial]",
    "coronal": "[+coronal]", "dorsal": "[+dorsal]", "non-coronal": "[^+coronal]",
}  # fmt: skip


def is_class_name(name: str) -> bool:
    *adjectives, noun = name.split() or [""]
    return noun in NAMED_CLASSES and set(adjectives) <= _adjectives(noun).keys()


def class_mask(spec: str, table: Features) -> Mask:
    """Which segments are in a class, given by its name or by a bundle."""
    if spec.startswith("["):
        return table.mask(Bundle.parse(spec))
    *adjectives, noun = spec.split()
    included, excluded = NAMED_CLASSES[noun]
    mask: Mask = _any_of(included, table) & ~np.any(_expressible(excluded, table), axis=0)
    for adjective in adjectives:
        mask &= _any_of(_adjectives(noun)[adjective], table)
    return mask


def class_members(spec: str, table: Features) -> tuple[str, ...]:
    return table.segments_where(class_mask(spec, table))


def named_classes(table: Features, most_adjectives: int = 2) -> Iterator[tuple[str, Mask]]:
    """Each distinct class that has a name, under its shortest, starting with the shortest."""
    nouns = {noun: mask for noun in NAMED_CLASSES for mask in _expressible(noun, table)}
    bundles = {*_OF_VOWELS.values(), *_OF_CONSONANTS.values()}
    masks = {each: np.any(fits, axis=0) for each in bundles if (fits := _expressible(each, table))}
    seen = set()
    for size in range(most_adjectives + 1):
        for noun, members in nouns.items():
            usable = {
                word: masks[each] for word, each in _adjectives(noun).items() if each in masks
            }
            for words in combinations(usable, size):
                mask = np.all([members, *map(usable.__getitem__, words)], axis=0)
                if mask.any() and mask.tobytes() not in seen:
                    seen.add(mask.tobytes())
                    yield " ".join([*words, noun]), mask


def class_name(members: Iterable[str], table: Features) -> str | None:
    """What a phonologist would call just these segments of the table, if anything."""
    wanted = np.isin(table.segments, list(members))
    return next((name for name, mask in named_classes(table) if (mask == wanted).all()), None)


def _adjectives(noun: str) -> dict[str, str]:
    return _OF_VOWELS if noun == "vowels" else _OF_CONSONANTS


def _any_of(specs: str, table: Features) -> Mask:
    # If the table can express none of the bundles, the first one says what is missing.
    masks = _expressible(specs, table) or [class_mask(specs.split()[0], table)]
    return np.asarray(np.any(masks, axis=0))


def _expressible(specs: str, table: Features) -> list[Mask]:
    masks = []
    for spec in specs.split():
        with suppress(DataError):
            masks.append(class_mask(spec, table))
    return masks
