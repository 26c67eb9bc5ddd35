"""Taking stress, length, tone and boundary marks off segments."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from phonotools.phonology import arpabet, ipa


def _without(segment: str, marks: str) -> str:
    decomposed = unicodedata.normalize("NFD", segment)
    return unicodedata.normalize("NFC", re.sub(f"[{re.escape(marks)}]", "", decomposed))


def _strip_stress(segment: str) -> str:
    if arpabet.features_of(segment):
        return segment.rstrip("012")
    # After a letter, an apostrophe marks an ejective.
    return _without(segment, ipa.STRESS_MARKS).lstrip("'\"")


def _strip_tone(segment: str) -> str:
    # Outside IPA an accent is part of its letter: š is no s with a rising tone.
    if ipa.features_of(segment) is None:
        return segment
    bare = _without(segment, ipa.TONE_MARKS)
    return "" if bare != segment and bare == "ˀ" else bare


STRIPPERS: dict[str, Callable[[str], str]] = {
    "stress": _strip_stress,
    "length": lambda segment: _without(segment, ipa.LENGTH_MARKS),
    "tone": _strip_tone,
    "boundaries": lambda segment: segment if segment.strip(f"{ipa.BOUNDARIES}#_|") else "",
}


def strip_marks(segment: str, kinds: Iterable[str]) -> str:
    """A segment without the marks of the given kinds; empty if it was nothing else."""
    for kind in kinds:
        segment = STRIPPERS[kind](segment)
    return segment
