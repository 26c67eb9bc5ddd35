"""The order in which phonologists lay out segments."""

from collections.abc import Iterable, Sequence

from phonotools.messages import DataError, UsageError
from phonotools.phonology.features.table import Bundle, Features
from phonotools.phonology.segments import distinct_segments

# The first bundle that fits a segment gives its class, or its place.
_CLASSES = {
    "[+syllabic,+consonantal]": 7,
    "[+syllabic,-back,-front]": 9,
    "[+syllabic,-back]": 8,
    "[+syllabic]": 9,
    "[+sonorant,-consonantal]": 6,
    "[+sonorant,+nasal]": 4,
    "[+sonorant]": 5,
    "[+continuant]": 3,
    "[+delayed_release]": 2,
    "[+strident]": 2,
    "[-syllabic]": 1,
    "[-sonorant]": 1,
}
_CONSONANTS = ("[+voice]", "[^+labial]", "[^+coronal]", "[^+dorsal]", "[-anterior]", "[+strident]")
_VOWELS = ("[+round]", "[+low]", "[^+high]", "[-tense]")
_FIRST_VOWELS, _UNCLASSIFIED = 8, 10


def by_sonority(segments: Sequence[str], features: Features) -> list[list[str]]:
    """The segments in classes of rising sonority, and last any that the features leave out.

    The classes are stops, affricates, fricatives, nasals, liquids, glides, syllabic consonants,
    front vowels and other vowels. Consonants then go by voicing and place, and vowels by
    rounding and height.
    """
    members = {each: _members(features, each) for each in (*_CLASSES, *_CONSONANTS, *_VOWELS)}
    classes: dict[int, list[tuple[list[bool], str]]] = {}
    for segment in segments:
        fits = (rank for bundle, rank in _CLASSES.items() if segment in members[bundle])
        rank = next(fits, _UNCLASSIFIED)
        details = _CONSONANTS if rank < _FIRST_VOWELS else _VOWELS
        key = [segment in members[bundle] for bundle in details]
        classes.setdefault(rank, []).append((key, segment))
    return [[segment for _, segment in sorted(classes[rank])] for rank in sorted(classes)]


def listed_segments(segments: str | Iterable[str] | None) -> list[str] | None:
    """The user's own order, if there is one."""
    if segments is None:
        return None
    if not (listed := distinct_segments(segments)):
        raise UsageError("--segments is empty; list them, like --segments 'p t k'")
    return list(listed)


def _members(features: Features, bundle: str) -> set[str]:
    try:
        return set(features.members(Bundle.parse(bundle)))
    except DataError:  # a user's table need not have every feature
        return set()
