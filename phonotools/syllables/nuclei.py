"""Which tokens make up nuclei."""

from collections.abc import Callable, Collection, Iterable, Sequence

import numpy as np

from phonotools.phonology.corpus import Corpus
from phonotools.phonology.diphthongs import is_diphthong, is_hiatus, pairs_ending_at
from phonotools.streams.arrays import Ints, Mask, count_before
from phonotools.syllables.structure import mask_at, quality, word_starts

NON_SYLLABIC = frozenset("\u032f\u0311")


class Nuclei:
    """The nuclei in stretches of sound that no given boundary divides; at first, the vowels.

    `joined` marks the tokens that share a nucleus with the token before them.
    """

    def __init__(self, pieces: Corpus, vowels: Mask) -> None:
        self.pieces = pieces
        self.inside = ~word_starts(pieces)  # [i]: tokens i - 1 and i are neighbours
        self.nuclear = vowels
        self.joined = np.zeros_like(self.nuclear)

    def following(self, tokens: Mask) -> Mask:
        """The tokens that come just after one of these."""
        return np.asarray(np.roll(tokens, 1) & self.inside[:-1])

    def preceding(self, tokens: Mask) -> Mask:
        return np.asarray(np.roll(tokens, -1) & self.inside[1:])

    def spans(self) -> tuple[Ints, Ints]:
        """Where each nucleus starts and ends."""
        lasts = self.nuclear & ~self.preceding(self.joined)
        return np.flatnonzero(self.nuclear & ~self.joined), np.flatnonzero(lasts) + 1

    def medial_clusters(self) -> tuple[Ints, Ints]:
        """Where the consonants between two nuclei of a piece start and end. There may be none."""
        starts, ends = self.spans()
        piece = count_before(~self.inside, starts + 1)
        not_last = np.flatnonzero(piece[:-1] == piece[1:])
        return ends.take(not_last), starts.take(not_last + 1)

    def starts_of(self, diphthong: Sequence[str], own: Collection[str]) -> Mask:
        """Where these segments stand in a row, unless the last is a glide before a vowel.

        Stress and tone are ignored, except on the vowels that are known by their `own` spelling,
        and where they mark a hiatus.
        """
        fits = ~(self.preceding(self.nuclear) & ~self.nuclear)
        for place, wanted in enumerate(reversed(diphthong)):
            alike = [s for s in self.pieces.segments if s not in own and quality(s) == wanted]
            following_fit = self.preceding(fits) if place else fits
            fits = self.pieces.tokens_in([wanted, *alike]) & following_fit
            if alike and place < len(diphthong) - 1:
                fits &= ~self.ends_pair(fits & self.pieces.tokens_in(alike), is_hiatus)
        return fits

    def stranded(self, consonant: str) -> Mask:
        """Where a consonant is not next to a nucleus."""
        beside = self.following(self.nuclear) | self.preceding(self.nuclear)
        return self.pieces.tokens_in([consonant]) & ~beside

    def join_all(self, among: Mask | bool = True) -> None:
        self.joined |= self.nuclear & self.following(self.nuclear) & among

    def join_offglides(self) -> None:
        """Join the pairs of vowels that are diphthongs as they are written, such as `a ɪ`."""
        self.joined |= self.ends_pair(self.nuclear & self.following(self.nuclear), is_diphthong)

    def join(self, diphthong: Sequence[str], own: Collection[str]) -> None:
        """Join these segments, from the left."""
        fits = self.starts_of(diphthong, own)
        while (starts := np.flatnonzero(fits)).size:
            spans = starts[:, None] + np.arange(len(diphthong))
            taken = self.joined | self.preceding(self.joined)
            spans = spans[~taken[spans].any(axis=1)]
            first = np.diff(spans[:, 0], prepend=-len(diphthong)) >= len(diphthong)
            self.nuclear[spans[first]] = self.joined[spans[first, 1:]] = True
            fits = np.zeros_like(fits)
            fits[spans[~first, 0]] = True  # those that overlap an earlier one try again

    def semivowels(self) -> Mask:
        """The vowel letters that are marked as non-syllabic, as in `a ɪ̯`."""
        marked = (each for each in self.pieces.segments if NON_SYLLABIC & {*each})
        return self.pieces.tokens_in(marked) & ~self.nuclear

    def leanings(self) -> dict[str, int]:
        """How much more often each semivowel stands before a vowel than after one."""
        at = self.semivowels()
        sides = self.preceding(self.nuclear)[at].astype(int) - self.following(self.nuclear)[at]
        sums = np.bincount(self.pieces.values[at], sides).astype(int).tolist()
        return dict(zip(self.pieces.segments, sums, strict=False))

    def add_semivowels(self, rising: Iterable[str] = ()) -> None:
        """A semivowel is part of a diphthong, but between vowels a `rising` one is an onset."""
        between = self.following(self.nuclear) & self.preceding(self.nuclear)
        semivowels = self.semivowels() & ~(between & self.pieces.tokens_in(rising))
        offglides = semivowels & self.following(self.nuclear)
        self.nuclear |= offglides
        self.joined |= offglides
        self.add_onglides(semivowels)

    def add_onglides(self, glides: Mask) -> None:
        """Put these tokens into the nucleus that follows them, unless they begin a piece."""
        glides = glides & ~self.nuclear & self.preceding(self.nuclear) & self.inside[:-1]
        self.joined |= self.following(glides)
        self.nuclear |= glides

    def add_syllabic(self, consonant: str) -> None:
        """Make a consonant a nucleus wherever it is not next to one."""
        alone = self.stranded(consonant)
        self.nuclear |= alone & ~self.following(alone)

    def ends_pair(self, tokens: Mask, test: Callable[[str, str], bool]) -> Mask:
        """Those of the tokens that pass a test with the token before them."""
        seconds = np.flatnonzero(tokens)
        pairs, places = pairs_ending_at(self.pieces, seconds)
        passes = np.array([test(*pair) for pair in pairs], bool)
        return mask_at(seconds[passes[places]], len(tokens))
