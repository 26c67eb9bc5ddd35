"""Splitting transcriptions into segments, with no character lost."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from ipatok import ipa as ipatok

from phonotools.phonology import ipa

Method = Literal["ipa", "chars"]

_ENCLOSED = re.compile(r"\s*(?:/([^/]*)/|\[([^][]*)\])\s*")
_PRENASALS = "ⁿᵐᵑᶮᶯᶬᶰ"


def split(
    texts: Sequence[str], method: Method | None, inventory: Iterable[str] = ()
) -> list[list[str]]:
    """The segments of each text, in NFC.

    The longest member of `inventory` that fits is taken first. Elsewhere `method` decides: `chars`
    takes a letter with its accents, and `ipa` one with its diacritics and any letter tied to it.
    With no method, what the inventory lacks comes out a letter at a time for the caller to refuse.
    """
    if method == "ipa":
        texts = [_unwrap(text) for text in texts]
    texts = [unicodedata.normalize("NFC", text) for text in texts]
    characters = set("".join(texts))
    listed = [re.escape(member) for member in sorted(inventory, key=len, reverse=True)]
    letter = "(?:" + "|".join([*listed, r"\S"]) + ")"
    accent = _one_of(characters, lambda c: unicodedata.category(c) in ("Mn", "Me"))
    pattern = _ipa_pattern(characters, letter) if method == "ipa" else f"{letter}{accent}*"
    return list(map(re.compile(pattern).findall, texts))


def _unwrap(text: str) -> str:
    match = _ENCLOSED.fullmatch(text)
    return (match[1] or match[2] or "") if match else text


def _one_of(characters: Iterable[str], test: Callable[[str], bool]) -> str:
    chosen = re.escape("".join(filter(test, characters)))
    return f"[{chosen}]" if chosen else "(?:(?!))"


def _ipa_pattern(characters: set[str], letter: str) -> str:
    """A pattern for one segment, from what ipatok says that each distinct character is.

    Its own tokeniser drops stress marks and dots, and asks again at every character of every word.
    """

    def is_tone(c: str) -> bool:
        return not unicodedata.combining(c) and (c in ipa.TONE_MARKS or ipatok.is_tone(c, False))

    def is_diacritic(c: str) -> bool:
        attaches = ipatok.is_diacritic(c, False) or unicodedata.combining(c)
        return c in f"{ipa.LENGTH_MARKS}'’" or (attaches and not is_tone(c) and c not in ipa.TIES)

    tone = _one_of(characters, is_tone)
    diacritic = _one_of(characters, is_diacritic)
    base = _one_of(characters, lambda c: ipatok.is_letter(c, False))
    consonant = _one_of(characters, lambda c: ipa.respell(c)[0] in ipa.MANNER)
    boundary = f"[{re.escape(ipa.STRESS_MARKS + ipa.BOUNDARIES)}|]"
    prenasal = f"[{_PRENASALS}]{consonant}"
    # A diacritic with no letter before it goes with the next, but `'` is then a stress mark.
    lead = f"(?:(?!'){diacritic}+(?={base}))?"
    tail = f"(?:[{ipa.TIES}]{base}?|(?!{prenasal}){diacritic})*"
    return f"{tone}(?:ˀ?{tone})*|{boundary}|{lead}{letter}{tail}"
