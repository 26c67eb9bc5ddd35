"""Marks: the tokens of a transcription that are no sounds."""

from collections.abc import Collection, Iterable

import numpy as np

from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features import arpabet, ipa
from phonotools.phonology.features.table import Features

STRESS, SYLLABLE, LINK, MORPHEME, WORD = "stress", "syllable", "link", "morpheme", "word"
TONE = "tone"
# No tier shows these unless its list names them, so that they never hide a cluster.
TRANSPARENT = (STRESS, SYLLABLE, LINK)

_SPELLINGS = {WORD: "#_|‖", STRESS: "ˈˌ'", SYLLABLE: ".", MORPHEME: "+-=", LINK: "‿"}
CHARTED_SHARE = 2 / 3  # a chart knows about half of the symbols of X-SAMPA or DISC


def mark_kind(token: str) -> str | None:
    """What a token marks if it is read as IPA; None for a sound."""
    if not ipa.is_prosodic(token):
        return None
    return next((kind for kind, marks in _SPELLINGS.items() if set(marks) & set(token)), TONE)


def marks_among(
    segments: Iterable[str],
    features: Features | str | None = None,
    vowels: Collection[str] | None = None,
) -> dict[str, str]:
    """An inventory's marks, with their kinds.

    Other notations spell sounds with punctuation and digits, so those are marks only in IPA and
    ARPABET. Whatever the user's table or list of vowels makes a sound is one.
    """
    segments = set(segments)
    marks = {each: kind for each in segments if (kind := mark_kind(each))}
    if marks and isinstance(features, Features):
        marks = {each: marks[each] for each in marks.keys() - features.sounds()}
    if marks and vowels is not None:  # in a spelling, ' is a glottal stop
        marks = {each: marks[each] for each in marks.keys() - {*vowels, "'"}}
    if any(map(str.isascii, marks)) and not _is_charted(segments - marks.keys(), vowels or ()):
        return {each: kind for each, kind in marks.items() if not each.isascii()}
    return marks


def transparent_among(
    segments: Iterable[str],
    features: Features | str | None = None,
    vowels: Collection[str] | None = None,
) -> set[str]:
    """An inventory's stress marks, syllable dots and links. A lone ' is too often a sound."""
    marks = marks_among(segments, features, vowels)
    return {each for each, kind in marks.items() if kind in TRANSPARENT and each != "'"}


def _is_charted(sounds: set[str], vowels: Iterable[str]) -> bool:
    """Whether an inventory is in IPA or ARPABET, but for some strays."""
    for chart in (ipa, arpabet):
        known = {
            each for each in {*sounds, *vowels} if "syllabic" in (chart.features_of(each) or ())
        }
        if len(known & sounds) >= CHARTED_SHARE * len(sounds) and known.issuperset(vowels):
            return True
    return False


def with_marks_apart(words: Corpus, kept: Collection[str] = ()) -> Corpus:
    """Split `ˈp`, `ˈa` and `n.` into a mark and a sound, unless they are `kept` segments."""
    stuck = {each: _marks_apart(each) for each in words.segments if each not in kept}
    stuck = {each: parts for each, parts in stuck.items() if len(parts) > 1}
    if _dots_are_diacritics(words, [each for each in stuck if "." in each]):
        stuck = {each: parts for each, parts in stuck.items() if "." not in each}
    if not stuck:
        return words
    return words.substitute([stuck.get(each, [each]) for each in words.segments])


def _marks_apart(token: str) -> list[str]:
    if token[0] not in ipa.STRESS_MARKS and "." not in token:
        return [token]
    sound = token.strip(".")
    syllabic = (ipa.features_of(sound) or arpabet.features_of(sound) or {}).get("syllabic")
    if not syllabic:
        return [token]
    parts = [sound[0], sound[1:]] if sound[0] in ipa.STRESS_MARKS else [sound]
    return ["."] * token.startswith(".") + parts + ["."] * token.endswith(".")


def _dots_are_diacritics(words: Corpus, dotted: Collection[str]) -> bool:
    """Some notations write a retroflex as `t.`. Unlike a boundary, that begins or ends words."""
    consonants = [each for each in dotted if each.strip(".").lower() in set("tdnszlr")]
    if not dotted or len(consonants) < len(dotted) / 2:
        return False
    is_first = words.positions == 0
    is_at_edge = is_first | np.roll(is_first, -1)
    return bool(is_at_edge[words.tokens_in(consonants)].any())
