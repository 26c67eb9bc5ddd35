"""What counts as one segment, and which different segments look the same."""

import unicodedata
from collections.abc import Iterable

from phonotools.messages import listing, several
from phonotools.phonology.features import ipa

_INVISIBLE = str.maketrans("", "", "\u200b\u200e\u200f\u2060\ufeff")
# Beyond the chart's own variants: Cyrillic and Greek letters, and punctuation typed for marks.
_LOOK_ALIKES = str.maketrans(
    "аеорсухіјѕәοαγφı'‘ʻʹ′´:꞉∶!\u030a", "aeopcyxijsəoɑɣɸɪʼʼʼʼʼʼːːːǃ\u0325", ipa.TIES
)


def split_segments(text: str) -> list[str]:
    """The segments in a text: runs of anything but white space, in NFC."""
    # In an ASCII locale, Python hands over an option's UTF-8 as escaped bytes.
    text = text.encode(errors="surrogateescape").decode(errors="replace")
    return unicodedata.normalize("NFC", text.translate(_INVISIBLE)).split()


def distinct_segments(listed: str | Iterable[str]) -> tuple[str, ...]:
    """Each segment of a list, once and in order. The list is a text, or several."""
    return tuple(dict.fromkeys(split_segments(" ".join(several(listed)))))


def appearance(segment: str) -> str:
    """A key that is equal for segments which are easily mistaken for each other."""
    return ipa.respell(segment).translate(_LOOK_ALIKES)


def code_points(segment: str) -> str:
    return " ".join(f"U+{ord(char):04X}" for char in segment)


def describe_unknown(unknown: Iterable[str], known: Iterable[str]) -> str:
    """List unknown segments, and say which are other spellings of known ones."""
    unknown = sorted(unknown)
    by_appearance = {appearance(segment): segment for segment in sorted(known)}
    twins = [(each, twin) for each in unknown if (twin := by_appearance.get(appearance(each)))]
    if not twins:
        return listing(unknown)
    clashes = (f"{a} is {code_points(a)}, not {b}, {code_points(b)}" for a, b in twins[:3])
    renaming = ",".join(f"{a}={b}" for a, b in twins[:10])
    return f"{listing(unknown)} ({'; '.join(clashes)}: pt-read --map {renaming})"
