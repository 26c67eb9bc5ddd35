"""Splitting transcriptions into segments, with no character lost."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence

from ipatok import ipa as ipatok

from phonotools.messages import DataError, shorten
from phonotools.phonology.features import ipa
from phonotools.phonology.features.letters import MANNER
from phonotools.phonology.segments import describe_unknown, split_segments

METHODS = ("ipa", "chars")

_ENCLOSED = re.compile(r"\s*(?:/([^/]*)/|\[([^][]*)\])\s*")
_PRENASALS = "ⁿᵐᵑᶮᶯᶬᶰ"


def split(texts: Sequence[str], method: str | None, inventory: Collection[str] = ()) -> list[str]:
    """Each text with spaces between its segments.

    The longest member of `inventory` that fits is taken first. Elsewhere `method` decides: `chars`
    takes a letter with its accents, and `ipa` one with its diacritics and any letter tied to it.
    With no method, whatever the inventory lacks is an error.
    """
    texts = [" ".join(split_segments(_unwrap(text) if method == "ipa" else text)) for text in texts]
    characters = set("".join(texts))
    listed = [re.escape(member) for member in sorted(inventory, key=len, reverse=True)]
    letter = "(?:" + "|".join([*listed, r"\S"]) + ")"
    accent = _one_of(characters, lambda c: unicodedata.category(c) in ("Mn", "Me"))
    pattern = _ipa_pattern(characters, letter) if method == "ipa" else f"{letter}{accent}*"
    words = list(map(" ".join, map(re.compile(pattern).findall, texts)))
    if method is None and (unlisted := set(" ".join(words).split()).difference(inventory)):
        row = next(row for row, word in enumerate(words) if unlisted.intersection(word.split()))
        raise DataError(
            f"the inventory lacks {describe_unknown(unlisted, inventory)}, as in "
            f"'{shorten(texts[row])}'; add to it, or split the rest with --segment",
            row=row,
        )
    return words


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
        attaches = ipatok.is_diacritic(c, False) or unicodedata.combining(c) > 0
        return c in f"{ipa.LENGTH_MARKS}'’" or (attaches and not is_tone(c) and c not in ipa.TIES)

    tone = _one_of(characters, is_tone)
    diacritic = _one_of(characters, is_diacritic)
    base = _one_of(characters, lambda c: ipatok.is_letter(c, False))
    consonant = _one_of(characters, lambda c: ipa.respell(c)[0] in MANNER)
    boundary = f"[{re.escape(ipa.STRESS_MARKS + ipa.BOUNDARIES)}|]"
    prenasal = f"[{_PRENASALS}]{consonant}"
    # A diacritic with no letter before it goes with the next, but `'` is then a stress mark.
    lead = f"(?:(?!'){diacritic}+(?={base}))?"
    tail = f"(?:[{ipa.TIES}]{base}?|(?!{prenasal}){diacritic})*"
    return f"{tone}(?:ˀ?{tone})*|{boundary}|{lead}{letter}{tail}"
