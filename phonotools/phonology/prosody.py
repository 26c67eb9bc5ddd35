"""Stress and tone: a symbol for each syllable, however the transcription writes them."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import groupby

import numpy as np

from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features import arpabet, ipa
from phonotools.phonology.header import is_letter
from phonotools.phonology.marks import STRESS, SYLLABLE, TONE, WORD, mark_kind
from phonotools.streams.arrays import Ints, Mask, count_before, distinct, offsets_of

UNMARKED = "0"
STRESSES = (UNMARKED, "1", "2")

_ACUTE, _GRAVE = "\u0301", "\u0300"
_ACCENTS = {
    "\u030b": "xH", _ACUTE: "H", "\u0304": "M", _GRAVE: "L", "\u030f": "xL", "\u0302": "HL",
    "\u030c": "LH", "\u1dc4": "MH", "\u1dc5": "LM", "\u1dc6": "ML", "\u1dc7": "HM",
    "\u1dc8": "LHL", "\u1dc9": "HLH",
}  # fmt: skip
_XSAMPA_TONES = {"_T": "xH", "_H": "H", "_M": "M", "_L": "L", "_B": "xL", "_R": "LH", "_F": "HL"}
_XSAMPA_TONE = re.compile("|".join(_XSAMPA_TONES))
_STRESS_OR_TONE = re.compile(f"^['\"%]|[{re.escape(ipa.TONE_MARKS)}0-9ˈˌ]|{_XSAMPA_TONE.pattern}")
PITCH = re.compile("[˥-˩꜒-꜖⁰¹²³⁴-⁹0-9]")  # written after a syllable, not on it as an accent is
CULMINATIVE = 0.95  # the share of accented words with one acute at most, if accents mark stress
OBLIGATORY = 0.8  # and the share of polysyllables with one; Chichewa has a high tone in 0.7


def without_prosody(vowel: str) -> str:
    """A vowel without its marks of stress and tone."""
    letters = unicodedata.normalize("NFD", vowel)
    return unicodedata.normalize("NFC", _STRESS_OR_TONE.sub("", letters))


def bare(vowel: str) -> str:
    """A vowel without its marks of stress, tone, length and nasality, in NFD."""
    return re.sub("[:ːˑ\u0303]", "", unicodedata.normalize("NFD", without_prosody(vowel)))


def stress_of(token: str) -> str:
    """The stress that a token gives its syllable: 1, 2, 0, or nothing if it has no such mark."""
    return leading_stress(token) or _digit(token) or accent_stress(token)


def tone_of(token: str) -> str:
    """The tone that a token gives its syllable: an accent as H, M and L, any other as written."""
    if ipa.is_tone(token) and token[0] not in _ACCENTS:
        return token
    letters = unicodedata.normalize("NFD", token)
    # ARPABET's digits are stresses, and the accents of š and ć belong to a spelling.
    if arpabet.features_of(token) or _is_spelt_consonant(token):
        return ""
    if xsampa := _XSAMPA_TONE.findall(token):
        return _contour(map(_XSAMPA_TONES.__getitem__, xsampa))
    marks = [each for each in letters if each in ipa.TONE_MARKS or each.isdecimal()]
    accents = _contour(_ACCENTS[each] for each in marks if each in _ACCENTS)
    return accents + "".join(each for each in marks if each not in _ACCENTS)


def written_prosody(words: Corpus) -> set[str]:
    """Which of stress and tone the words mark.

    Accents, and the digits 0 to 2, may write either. They are stresses if nothing else writes
    stress, and words have one main stress at most, and polysyllables one at least.
    """
    used = words.used_segments()
    toned = [each for each in used if tone_of(each)]
    if any(leading_stress(each) or (_digit(each) and each not in toned) for each in used):
        return {STRESS, TONE} if toned else {STRESS}
    if not toned:
        return set()
    if not {tone_of(each) for each in toned} <= {"H", "L", *STRESSES}:
        return {TONE}
    marked = words.keep_tokens(words.tokens_in(toned))
    main = marked.keep_tokens(marked.tokens_in(each for each in toned if stress_of(each) == "1"))
    is_culminative = np.mean(main.lengths[marked.lengths > 0] == 1) >= CULMINATIVE
    is_long = words.keep_tokens(words.tokens_in(filter(ipa.is_vowel, used))).lengths > 1
    is_obligatory = np.sum(main.lengths[is_long] > 0) >= OBLIGATORY * is_long.sum()
    return {STRESS if is_culminative and is_obligatory else TONE}


def stresses(words: Corpus, nuclear: Mask, starts: Mask) -> Corpus:
    """Each word as a 1, 2 or 0 for each nucleus.

    `nuclear` marks the tokens in nuclei, and `starts` the first of each. A stress mark outside
    a nucleus belongs to the next. Accents are stresses only in a word that has no other mark.
    """
    words = _unambiguous(words, nuclear)
    leading = words.tokens_in(filter(leading_stress, words.segments))
    marked = leading | words.tokens_in(filter(_digit, words.segments))
    has_marks = words.words_with(marked)[words.word_of_token]
    accented = words.tokens_in(filter(accent_stress, words.segments)) & nuclear & ~has_marks
    nucleus = np.cumsum(starts) - 1 + (leading & ~nuclear)
    return _by_nucleus(words, starts, marked | accented, nucleus, stress_of, _strongest)


def tones(words: Corpus, nuclear: Mask, starts: Mask) -> Corpus:
    """Each word as a tone, or 0, for each nucleus. A tone outside one belongs to the last."""
    words = _unambiguous(words, nuclear)
    toned = words.tokens_in(filter(tone_of, words.segments))
    return _by_nucleus(words, starts, toned, np.cumsum(starts) - 1, tone_of, _contour)


def tone_bearers(words: Corpus, nuclear: Mask, starts: Mask) -> Mask:
    """The `starts` of nuclei, corrected by what the tones say of the syllables.

    Where tones follow their syllables, as in `x a u ˨˩˦`, a vowel with no tone joins the next one.
    """
    words = _unambiguous(words, nuclear)
    toned = words.tokens_in(filter(tone_of, words.segments))
    has_pitches = words.words_with(_pitched(words) & (words.positions > 0))
    seconds = after_vowels(words, nuclear)
    starts = starts.copy()
    starts[seconds] &= toned[seconds - 1] | ~has_pitches[words.word_of_token[seconds]]
    return np.asarray(starts | toned_consonants(words, nuclear))


def toned_consonants(words: Corpus, nuclear: Mask) -> Mask:
    """The consonants that a tone shows to be syllables.

    One has an accent and follows no vowel, as in `ń l á`; or it has a pitch, with no vowel since
    the last boundary or pitch, as in `s ɐ p ˨ ŋ ˩˧`. The ʔ of `a ˧ ʔ ˥` only interrupts a tone.
    """
    if not any(map(tone_of, words.segments)):
        return np.zeros_like(nuclear)
    words = _unambiguous(words, nuclear)
    letters = [each for each in words.segments if is_letter(each[0]) and each != "ʔ"]
    accented = words.tokens_in(each for each in letters if tone_of(each) in _ACCENTS.values())
    pitched, is_first = _pitched(words), words.positions == 0
    after_vowel = np.roll(nuclear, 1) & ~is_first
    dividers = words.tokens_in(s for s in words.segments if mark_kind(s) in (SYLLABLE, WORD))
    stretch = np.cumsum(is_first | np.roll(pitched | dividers, 1))
    is_vowelless = np.bincount(stretch, nuclear)[stretch] == 0
    before_pitch = np.roll(pitched & ~words.tokens_in(letters) & ~is_first, -1)
    bears_pitch = words.tokens_in(letters) & (pitched | before_pitch)
    return np.asarray((accented & ~nuclear & ~after_vowel) | (bears_pitch & is_vowelless))


def _pitched(words: Corpus) -> Mask:
    return words.tokens_in(each for each in words.segments if PITCH.search(tone_of(each)))


def _unambiguous(words: Corpus, nuclear: Mask) -> Corpus:
    """The words, token for token, without the symbols that X-SAMPA and DISC read their own way.

    If a digit is a vowel, digits are sounds. Beside DISC's ' for main stress, " is secondary.
    """
    spellings = list(words.segments)
    if any(map(str.isdecimal, words.used_segments(nuclear))):
        spellings = [re.sub(r"\d$", "x", s) if len(s.lstrip("'\"%")) == 1 else s for s in spellings]
    if any(each[0] == "'" for each in spellings):
        spellings = [re.sub('^"', "ˌ", each) for each in spellings]
    return replace(words, segments=tuple(spellings))


def leading_stress(token: str) -> str:
    """IPA's marks, or the ' " and % that stand for them in ASCII."""
    if "ˈ" in token or token[0] in "'\"":
        return "1"
    return "2" if "ˌ" in token or token[0] == "%" else ""


def _digit(token: str) -> str:
    return token[-1] if re.fullmatch(r"\D*[012]", token) else ""


def accent_stress(token: str) -> str:
    letters = unicodedata.normalize("NFD", token)
    return "1" if _ACUTE in letters else "2" if _GRAVE in letters else ""


def _is_spelt_consonant(token: str) -> bool:
    letter = unicodedata.normalize("NFD", token)[0]
    return ipa.value_of(letter, "sonorant") < 0 and ipa.features_of(token) is None


def _strongest(levels: Iterable[str]) -> str:
    return min(set(levels) - {UNMARKED}, default="")


def _contour(pitches: Iterable[str]) -> str:
    """Two high accents are one high tone, but ⁵ ⁵ is the ⁵⁵ that was written."""
    runs = ((pitch, list(run)) for pitch, run in groupby(pitches))
    return "".join("".join(run) if PITCH.search(pitch) else pitch for pitch, run in runs)


def _by_nucleus(
    words: Corpus,
    starts: Mask,
    bearers: Mask,
    nucleus: Ints,
    mark_of: Callable[[str], str],
    combine: Callable[[list[str]], str],
) -> Corpus:
    """For each nucleus, the combined marks of the `bearers` that `nucleus` assigns to it."""
    offsets = count_before(starts, words.offsets)
    bearers = bearers & (np.diff(offsets) > 0)[words.word_of_token]
    word = words.word_of_token[bearers]
    nucleus = np.clip(nucleus[bearers], offsets[word], offsets[word + 1] - 1)
    # Treat each nucleus as a little word made of its bearers, and work on the distinct ones.
    sizes = np.bincount(nucleus, minlength=offsets[-1])
    in_order = words.values[bearers][np.argsort(nucleus, kind="stable")]
    each = Corpus(words.segments, in_order, offsets_of(sizes), np.ones(len(sizes)))
    kinds, values = distinct(each.strings)
    symbols = [combine(list(map(mark_of, kind.split()))) for kind in kinds.to_pylist()]
    coded = Corpus(tuple(symbols), values, offsets, words.counts)
    return coded.substitute([[symbol or UNMARKED] for symbol in symbols])


def after_vowels(words: Corpus, is_vowel: Mask) -> Ints:
    """The vowels that come straight after another in the same word."""
    return np.flatnonzero(is_vowel & np.roll(is_vowel, 1) & (words.positions > 0))
