"""The manners of consonants that matter to syllables, and their order of sonority."""

from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np

from phonotools.phonology.features.table import Features

SIBILANT, OBSTRUENT, NASAL, LIQUID, GLIDE = "sibilant", "obstruent", "nasal", "liquid", "glide"
GLOTTAL = "glottal"
_SONORITY = {GLOTTAL: 0, SIBILANT: 0, OBSTRUENT: 0, NASAL: 1, LIQUID: 2, GLIDE: 3}
# Two that pattern against the chart: ʁ is the r of French, and Spanish β̞ is a weakened stop.
_UVULAR_R, _LOWERED = "ʁ", "\u031e"

Manners = dict[str, str]
Shape = tuple[str, ...]  # a cluster's manners


def manners_of(features: Features) -> Manners:
    """The manner of each segment, taken for a consonant. Only [sonorant] is indispensable."""
    sonorant = features.values[:, features.index("sonorant")] > 0
    hissing = features.having("+strident") & features.having("+continuant")
    vocoid = features.having("-consonantal") & features.having("+high", by_default=True)
    tests = {
        LIQUID: np.array([each.startswith(_UVULAR_R) for each in features.segments], bool),
        SIBILANT: ~sonorant & hissing & features.having("+coronal", by_default=True),
        GLOTTAL: ~sonorant & features.having("-consonantal"),
        OBSTRUENT: ~sonorant | np.array([_LOWERED in each for each in features.segments], bool),
        NASAL: features.having("+nasal"),
        GLIDE: vocoid,
    }
    manners = np.select(list(tests.values()), list(tests), LIQUID)
    return dict(zip(features.segments, manners.tolist(), strict=True))


def shape_of(cluster: Sequence[str], manners: Manners) -> Shape:
    """A consonant that no chart knows is a manner of its own."""
    return tuple(manners.get(each, each) for each in cluster)


def rises(shape: Shape, to: Collection[str] = (NASAL, LIQUID, GLIDE)) -> bool:
    """Whether each consonant after the first is more sonorous, and of one of these manners."""
    return all(b in to and _SONORITY.get(a, 0) < _SONORITY[b] for a, b in pairwise(shape))
