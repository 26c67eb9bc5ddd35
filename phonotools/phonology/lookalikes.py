"""Segments that look the same, or write the same sound, with different characters."""

import unicodedata
from collections.abc import Iterable

from phonotools.phonology import ipa

# Greek and Cyrillic letters, and punctuation, that are typed in place of IPA symbols.
_STAND_INS = str.maketrans("аеорсухіјѕәαγφοıʹ′‘ʻ´`':꞉∶!|", "aeopcyxijsəɑɣɸoɪʼʼʼʼʼʼʼːːːǃǀ")


def appearance(segment: str) -> str:
    """A key that look-alikes share: `g` and `ɡ`, `a:` and `aː`, `ʧ`, `tʃ` and `t͡ʃ`."""
    spelt = ipa.respell(segment).translate(_STAND_INS)
    visible = (c for c in spelt if c not in ipa.TIES and unicodedata.category(c) != "Cf")
    return "".join(visible)


def lookalikes(segment: str, others: Iterable[str]) -> list[str]:
    """Those of `others` that differ from `segment` only in how they are typed."""
    key = appearance(segment)
    return [other for other in others if other != segment and appearance(other) == key]


def with_code_points(segment: str) -> str:
    """A segment as `ɡ (U+0261)`, so that a reader can tell it from its look-alikes."""
    return f"{segment} ({' '.join(f'U+{ord(character):04X}' for character in segment)})"
