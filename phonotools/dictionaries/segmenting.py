"""Splitting transcriptions into segments, with no character lost."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence

from ipatok import ipa as ipatok

from phonotools.messages import DataError, shorten
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features import ipa
from phonotools.phonology.features.letters import LETTERS, MANNER
from phonotools.phonology.segments import describe_unknown, split_segments

METHODS = ("ipa", "chars")

_PRENASALS = "ⁿᵐᵑᶮᶯᶬᶰ"


def split(texts: Sequence[str], method: str | None, inventory: Collection[str] = ()) -> list[str]:
    """Each text with spaces between its segments.

    The longest member of `inventory` that fits is taken first. Elsewhere `method` decides: `chars`
    takes a letter with its accents, and `ipa` one with its diacritics and any letter tied to it.
    With no method, whatever the inventory lacks is an error.
    """
    texts = [" ".join(split_segments(text)) for text in texts]
    characters = set("".join(texts))
    listed = [re.escape(member) for member in sorted(inventory, key=len, reverse=True)]
    accent = _one_of(characters, _is_accent)
    letter = "(?:" + "|".join([*listed, r"\S"]) + ")"
    pattern = _ipa_pattern(characters, listed) if method == "ipa" else f"{letter}{accent}*"
    words = list(map(" ".join, map(re.compile(pattern).findall, texts)))
    if method is None and (unlisted := set(" ".join(words).split()).difference(inventory)):
        row = next(row for row, word in enumerate(words) if unlisted.intersection(word.split()))
        raise DataError(
            f"the inventory lacks {describe_unknown(unlisted, inventory)}, as in "
            f"'{shorten(texts[row])}'; add to it, or split the rest with --segment",
            row=row,
        )
    return words


def refuse_foreign(words: Corpus, allowed: Collection[str]) -> None:
    """Refuse words split as IPA that hold anything but its letters, diacritics and marks."""

    def is_foreign(token: str) -> bool:
        letters = (each for each in ipa.respell(token) if unicodedata.category(each) != "Lm")
        return not all(each in LETTERS or each in ":'" or _is_accent(each) for each in letters)

    unknown = [each for each in words.segments if ipa.features_of(each) is None]
    if foreign := [each for each in unknown if each not in allowed and is_foreign(each)]:
        row = words.first_word_with(words.tokens_in(foreign))
        named = describe_unknown(foreign, set(words.segments) - set(unknown))
        raise DataError(
            f"not IPA: {named}, as in '{shorten(words.strings[row].as_py())}'; leave such words "
            "out with --clean, rename with --map, or give their --notation",
            row=row,
        )


def _is_accent(char: str) -> bool:
    return unicodedata.category(char) in ("Mn", "Me")


def _one_of(characters: Iterable[str], test: Callable[[str], bool]) -> str:
    chosen = re.escape("".join(filter(test, characters)))
    return f"[{chosen}]" if chosen else "(?:(?!))"


def _ipa_pattern(characters: set[str], listed: list[str]) -> str:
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
    boundary = f"[{re.escape(ipa.STRESS_MARKS + ipa.BOUNDARIES)}]"
    letter = "(?:" + "|".join([*listed, r"\S"]) + ")"
    opening = "|".join([*listed, f"[{_PRENASALS}]{consonant}"])  # its diacritic is the next one's
    # A diacritic with no letter before it goes with the next, but `'` is then a stress mark.
    not_lead = "|".join([*listed, "'"])
    lead = f"(?:(?!{not_lead}){diacritic}+(?={base}))?"
    tail = f"(?:[{ipa.TIES}]{base}?|(?!{opening}){diacritic})*"
    return f"{tone}(?:ˀ?{tone})*(?:ˀ(?!{base}))?|[0-9]+|{boundary}|{lead}{letter}{tail}"
