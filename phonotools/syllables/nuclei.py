"""Which segments are vowels, and which tokens make up nuclei."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from phonotools.messages import DataError, UsageError
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.charts import FeatureSource, features_for
from phonotools.phonology.segments import describe_unknown, split_segments
from phonotools.phonology.tiers import TierSpec
from phonotools.streams.arrays import Ints, Mask, count_before
from phonotools.syllables.structure import BOUNDARY, quality, word_starts

ALL = "all"
NON_SYLLABIC = "\u032f\u0311"


@dataclass(frozen=True)
class Sounds:
    """An inventory's vowels and consonants. The rest is unknown, or marks of tone and the like."""

    vowels: tuple[str, ...]
    consonants: tuple[str, ...]
    unknown: set[str]

    @classmethod
    def among(
        cls, segments: Iterable[str], features: FeatureSource, vowels: tuple[str, ...] | None
    ) -> "Sounds":
        """The listed `vowels` decide, if there are any, and otherwise the features."""
        if vowels and BOUNDARY in vowels:
            raise UsageError(f"{BOUNDARY} divides syllables; rename that vowel with pt-read --map")
        segments = [segment for segment in segments if segment != BOUNDARY]
        tier, unknown = TierSpec("onset", vowels).resolve(segments, None if vowels else features)
        return cls(tier.vowels, tier.members, unknown)

    def require_known(self, words: Corpus, features: FeatureSource) -> None:
        if self.unknown and (strange := words.tokens_in(self.unknown)).any():
            chart = features_for(words.segments, features)
            raise DataError(
                f"{chart.source} cannot classify {describe_unknown(self.unknown, chart.segments)}; "
                "give --vowels or --features, or rename with pt-read --map",
                row=int(words.word_of_token[np.argmax(strange)]),
            )


def parse_diphthongs(text: str | Iterable[str]) -> list[list[str]] | None:
    """Read `a i,a u`, longest first; None stands for all runs of vowels."""
    if text == ALL:
        return None
    listed = [split_segments(each) for each in (text.split(",") if isinstance(text, str) else text)]
    for each in listed:
        if len(each) < 2:
            raise UsageError(
                f"the diphthong '{' '.join(each)}' is not several segments; "
                f"write --diphthongs 'a i,a u', or {ALL}"
            )
    return sorted(listed, key=len, reverse=True)


class Nuclei:
    """The nuclei in stretches of sound that no given boundary divides; at first, the vowels.

    `joined` marks the tokens that share a nucleus with the token before them.
    """

    def __init__(self, pieces: Corpus, vowels: Iterable[str]) -> None:
        self.pieces = pieces
        self.inside = ~word_starts(pieces)  # [i]: tokens i - 1 and i are neighbours
        self.nuclear = pieces.tokens_in(vowels)
        self.joined = np.zeros_like(self.nuclear)

    def following(self, tokens: Mask) -> Mask:
        """The tokens that come just after one of these."""
        return np.asarray(np.roll(tokens, 1) & self.inside[:-1])

    def preceding(self, tokens: Mask) -> Mask:
        return np.asarray(np.roll(tokens, -1) & self.inside[1:])

    def medial_clusters(self) -> tuple[Ints, Ints]:
        """Where the consonants between two nuclei of a piece start and end. There may be none."""
        starts = np.flatnonzero(self.nuclear & ~self.joined)
        ends = np.flatnonzero(self.nuclear & ~self.preceding(self.joined)) + 1
        piece = count_before(~self.inside, starts + 1)
        not_last = np.flatnonzero(piece[:-1] == piece[1:])
        return ends.take(not_last), starts.take(not_last + 1)

    def join_all(self) -> None:
        self.joined |= self.nuclear & self.following(self.nuclear)

    def join(self, diphthong: Sequence[str]) -> None:
        """Join these segments, from the left. A glide before a vowel stays an onset."""
        fits = ~(self.preceding(self.nuclear) & ~self.nuclear)
        for place, wanted in enumerate(reversed(diphthong)):
            alike = [each for each in self.pieces.segments if wanted in (each, quality(each))]
            fits = self.pieces.tokens_in(alike) & (self.preceding(fits) if place else fits)
        while (starts := np.flatnonzero(fits)).size:
            spans = starts[:, None] + np.arange(len(diphthong))
            taken = self.joined | self.preceding(self.joined)
            spans = spans[~taken[spans].any(axis=1)]
            first = np.diff(spans[:, 0], prepend=-len(diphthong)) >= len(diphthong)
            self.nuclear[spans[first]] = self.joined[spans[first, 1:]] = True
            fits = np.zeros_like(fits)
            fits[spans[~first, 0]] = True  # those that overlap an earlier one try again

    def add_semivowels(self) -> None:
        """A vowel letter marked as non-syllabic, as in `a ɪ̯`, is part of a diphthong."""
        marked = (each for each in self.pieces.segments if set(each) & set(NON_SYLLABIC))
        semivowels = self.pieces.tokens_in(marked) & ~self.nuclear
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
        beside = self.following(self.nuclear) | self.preceding(self.nuclear)
        alone = self.pieces.tokens_in([consonant]) & ~beside
        self.nuclear |= alone & ~self.following(alone)
