"""Words divided into syllables, and syllables into onset, nucleus and coda."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phonotools.dictionaries.rewriting import strip_stress_and_tone
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.segments import split_segments
from phonotools.streams.arrays import Ints, Mask, count_before, offsets_of, ranges

Cluster = tuple[str, ...]

BOUNDARY = "."
ROLES = ("?", "C", "O", "N")  # in a syllable with no nucleus; coda; onset; nucleus
ROLE_SYMBOLS = (*ROLES, "-", BOUNDARY)  # the last two: a mark such as a tone, and a given dot
# A syllable with no nucleus is taken for an onset.
PARTS = {"onset": "?O", "nucleus": "N", "coda": "C", "rime": "NC"}


@dataclass(frozen=True, eq=False)
class Syllables:
    """A parse of words that have only vowels and consonants.

    `breaks` marks the tokens that begin a word's later syllables. A syllable's nucleus runs from
    its first `nuclear` token to its last. An empty word has one empty syllable.
    """

    words: Corpus
    breaks: Mask
    nuclear: Mask

    @cached_property
    def offsets(self) -> Ints:
        """Where each word's syllables start among all the syllables."""
        return np.arange(len(self.words) + 1) + count_before(self.breaks, self.words.offsets)

    @cached_property
    def each(self) -> Corpus:
        """The syllables one by one, with their words' counts."""
        return cut(self.words, np.flatnonzero(self.breaks))

    @cached_property
    def roles(self) -> Ints:
        """Each token's place in ROLES, by whether its syllable's nucleus has begun and ended.

        syllable    s t a i n
        begun       0 0 1 1 1
        unfinished  1 1 1 1 0
        role        O O N N C
        """
        so_far = np.zeros(len(self.nuclear) + 1, np.int32)  # nuclear tokens before each token
        np.cumsum(self.nuclear, out=so_far[1:])
        at_cuts, lengths = so_far[self.each.offsets], self.each.lengths
        begun = so_far[1:] > np.repeat(at_cuts[:-1], lengths)
        unfinished = so_far[:-1] < np.repeat(at_cuts[1:], lengths)
        return np.asarray(begun + 2 * unfinished.view(np.int8))

    @cached_property
    def has_nucleus(self) -> Mask:
        """Which words have one."""
        return self.words.words_with(self.nuclear)

    def tokens_as(self, roles: str) -> Mask:
        """Which tokens have one of these roles, such as `NC` for the rimes."""
        return np.array([role in roles for role in ROLES]).take(self.roles)

    def part(self, name: str) -> Corpus:
        """One of PARTS for each syllable."""
        return self.each.keep_tokens(self.tokens_as(PARTS[name]))


def cut(words: Corpus, places: Ints) -> Corpus:
    """The pieces of words that are cut before these tokens, none of which begins a word."""
    offsets = np.sort(np.concatenate([words.offsets, places]), kind="stable")
    pieces = np.diff(np.searchsorted(places, words.offsets)) + 1
    return Corpus(words.segments, words.values, offsets, np.repeat(words.counts, pieces))


def spans(words: Corpus, starts: Ints, ends: Ints) -> Corpus:
    """The tokens from each start up to its end, as words."""
    values = words.values.take(ranges(starts, ends - starts))
    return Corpus(words.segments, values, offsets_of(ends - starts), np.ones(len(starts)))


def parse_clusters(texts: Iterable[str]) -> set[Cluster]:
    return {tuple(split_segments(text)) for text in texts} - {()}


def word_starts(words: Corpus) -> Mask:
    """Which tokens begin a word; one more cell, at the end, is true."""
    return mask_at(words.offsets, len(words.values) + 1)


def mask_at(places: Ints, size: int) -> Mask:
    mask = np.zeros(size, bool)
    mask[places] = True
    return mask


def breaks_at(marks: Mask, is_sound: Mask, sounds: Corpus) -> Mask:
    """Which of the `sounds`, the tokens kept by `is_sound`, follow a mark inside their word."""
    after_marks = mask_at(count_before(is_sound, np.flatnonzero(marks)), len(sounds.values) + 1)
    return (after_marks & ~word_starts(sounds))[:-1]


def quality(vowel: str) -> str:
    """A vowel without its stress or tone, which other notations write as digits after it."""
    return strip_stress_and_tone(vowel).rstrip("0123456789") or vowel
