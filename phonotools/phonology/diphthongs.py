"""Diphthongs: which vowels in a row are one nucleus."""

from collections.abc import Collection, Iterable
from itertools import pairwise

import numpy as np

from phonotools.messages import UsageError
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features import ipa
from phonotools.phonology.marks import mark_kind
from phonotools.phonology.prosody import (
    accent_stress,
    after_vowels,
    leading_stress,
    without_prosody,
)
from phonotools.phonology.segments import split_segments
from phonotools.streams.arrays import Ints, Mask, count_before

OFFGLIDES = frozenset(["ɪ", "ʊ", "ʏ", "ɪ\u0303", "ʊ\u0303"])
Pair = tuple[str, str]
ALL_PAIRS = (("*", "*"),)  # as a list of diphthongs


def parse_diphthongs(text: str | Iterable[str]) -> list[list[str]] | None:
    """Read `a i,a u`, longest first; None stands for `all`, any run of vowels."""
    if text == "all":
        return None
    listed = [split_segments(each) for each in (text.split(",") if isinstance(text, str) else text)]
    for each in listed:
        if len(each) < 2:
            raise UsageError(
                f"the diphthong '{' '.join(each)}' is not several segments; "
                "write --diphthongs 'a i,a u', or all"
            )
    return sorted(listed, key=len, reverse=True)


def listed_pairs(text: str | Iterable[str]) -> tuple[Pair, ...]:
    """The pairs of vowels that --diphthongs joins."""
    if (runs := parse_diphthongs(text)) is None:
        return ALL_PAIRS
    return tuple(dict.fromkeys(pair for run in runs for pair in pairwise(run)))


def is_diphthong(first: str, second: str) -> bool:
    """Whether two vowels are one nucleus though nothing says so, as in English taɪm and haʊs."""
    if second not in OFFGLIDES:
        return False
    features = ipa.features_of(first) or {}
    return all(features.get(name) == -1 for name in ("high", "long", "diphthong", "coronal"))


def is_hiatus(first: str, second: str) -> bool:
    """Whether a high vowel alone is stressed after a lower one: Spanish país, but not también."""
    is_stressed = "1" in (leading_stress(second), accent_stress(second))
    heights = [ipa.value_of(each, "high") for each in (first, second)]
    return is_stressed and heights == [-1, 1] and without_prosody(first) == first


def is_listed_diphthong(first: str, second: str, diphthongs: Collection[Pair]) -> bool:
    """A listed `a i` fits those vowels with any stress or tone, short of a hiatus."""
    spellings = [(first, second), *ALL_PAIRS]
    if not is_hiatus(first, second):
        spellings.append((without_prosody(first), without_prosody(second)))
    return any(each in diphthongs for each in spellings) or is_diphthong(first, second)


def nucleus_starts(words: Corpus, nuclear: Mask, diphthongs: Collection[Pair]) -> Mask:
    """Which vowels begin a nucleus: all but the second halves of diphthongs.

    In a word that its dots divide throughout, any two vowels that no dot divides are a diphthong.
    """
    seconds = after_vowels(words, nuclear)
    pairs, which = pairs_ending_at(words, seconds)
    listed = np.array([is_listed_diphthong(*pair, diphthongs) for pair in pairs], bool)
    starts = nuclear.copy()
    starts[seconds] = ~(listed[which] | is_divided(words, nuclear)[words.word_of_token[seconds]])
    return starts


def diphthongs_in(divided: Corpus, vowels: Iterable[str]) -> list[Pair]:
    """The pairs of vowels that syllable dots leave together more often than they divide them."""
    is_dot = divided.tokens_in([".", *ipa.STRESS_MARKS])
    words = divided.keep_tokens(~is_dot)
    seconds = after_vowels(words, words.tokens_in(vowels))
    pairs, which = pairs_ending_at(words, seconds)
    after_dot = np.roll(is_dot, 1)[~is_dot][seconds]
    votes = np.bincount(which, np.where(after_dot, -1, 1), len(pairs))
    return [pair for pair, vote in zip(pairs, votes, strict=True) if vote > 0]


def pairs_ending_at(words: Corpus, seconds: Ints) -> tuple[list[Pair], Ints]:
    """The distinct pairs of segments that end at these tokens, and which of them each one is."""
    names, size = words.segments, len(words.segments)
    codes = words.values[seconds - 1].astype(np.int64) * size + words.values[seconds]
    found, which = np.unique(codes, return_inverse=True)
    return [(names[code // size], names[code % size]) for code in found.tolist()], which


def is_divided(words: Corpus, nuclear: Mask) -> Mask:
    """Which words have dots, and a mark between each run of vowels and the next."""
    has_dot = words.words_with(words.tokens_in(["."]))
    if not has_dot.any():
        return has_dot
    runs = nuclear.copy()
    runs[after_vowels(words, nuclear)] = False
    stretch = np.cumsum((words.positions == 0) | words.tokens_in(filter(mark_kind, words.segments)))
    is_crowded = np.bincount(stretch, runs)[stretch] > 1
    has_several = np.diff(count_before(runs, words.offsets)) > 1
    return np.asarray(has_dot & has_several & ~words.words_with(is_crowded))
