"""Telling vowels and consonants from marks, and the syllable boundaries that marks give."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phonotools.messages import DataError, UsageError
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.diphthongs import is_hiatus
from phonotools.phonology.features.charts import FeatureSource, features_for
from phonotools.phonology.marks import STRESS, SYLLABLE, TONE, WORD, marks_among
from phonotools.phonology.prosody import toned_consonants
from phonotools.phonology.segments import describe_unknown
from phonotools.phonology.tiers import TierSpec
from phonotools.streams.arrays import Mask, count_before
from phonotools.syllables.nuclei import Nuclei
from phonotools.syllables.structure import BOUNDARY, Syllables, breaks_at, cut, mask_at

# A dictionary that is divided throughout still has slips, such as an abbreviation.
MAX_MISSING = 0.02


@dataclass(frozen=True)
class Sounds:
    """An inventory's vowels and consonants, its marks with their kinds, and the rest."""

    vowels: tuple[str, ...]
    consonants: tuple[str, ...]
    marks: dict[str, str]
    unknown: set[str]

    @classmethod
    def among(
        cls, segments: Iterable[str], features: FeatureSource, vowels: tuple[str, ...] | None
    ) -> "Sounds":
        """The listed `vowels` decide, if there are any, and otherwise the features."""
        if vowels and BOUNDARY in vowels:
            raise UsageError(f"{BOUNDARY} divides syllables; rename that vowel with pt-read --map")
        segments = list(segments)
        marks = marks_among(segments, features, vowels) | {BOUNDARY: SYLLABLE}
        rest = [segment for segment in segments if segment not in marks]
        tier, unknown = TierSpec("onset", vowels).resolve(rest, None if vowels else features)
        return cls(tier.vowels, tier.members, marks, unknown)

    def require_known(self, words: Corpus, features: FeatureSource) -> None:
        if self.unknown and (strange := words.tokens_in(self.unknown)).any():
            chart = features_for(words.segments, features)
            raise DataError(
                f"{chart.source} cannot classify {describe_unknown(self.unknown, chart.segments)}; "
                "give --vowels or --features, or rename with pt-read --map",
                row=words.first_word_with(strange),
            )


@dataclass(frozen=True, eq=False)
class Marked:
    """A `corpus` as it was written, and its `words`, which have only vowels and consonants."""

    corpus: Corpus
    sounds: Sounds

    @cached_property
    def is_sound(self) -> Mask:
        return self.corpus.tokens_in(self.sounds.vowels + self.sounds.consonants)

    @cached_property
    def words(self) -> Corpus:
        return self.corpus if self.is_sound.all() else self.corpus.keep_tokens(self.is_sound)

    @cached_property
    def is_vowel(self) -> Mask:
        """Which tokens of the words are vowels, or consonants that a tone makes syllabic."""
        vowels = self.corpus.tokens_in(self.sounds.vowels)
        vowels |= toned_consonants(self.corpus, vowels)
        return vowels if self.words is self.corpus else vowels[self.is_sound]

    def marks(self, *kinds: str) -> Mask:
        """Which tokens of the corpus are marks of these kinds."""
        return self.corpus.tokens_in(s for s, kind in self.sounds.marks.items() if kind in kinds)

    def after(self, *kinds: str) -> Mask:
        """Which tokens of the words follow such a mark, and do not begin a word."""
        return breaks_at(self.marks(*kinds), self.is_sound, self.words)

    def nuclei(self, breaks: Mask) -> Nuclei:
        return Nuclei(cut(self.words, np.flatnonzero(breaks)), self.is_vowel.copy())


class Boundaries:
    """What a file's marks say of its syllables, which depends on where it is wont to put them."""

    def __init__(self) -> None:
        self._stress_divides = self._has_dots = False
        self._tones_after_codas = self._tones_before_codas = self._tones = 0
        self._given = self._missing = 0

    def observe(self, marked: Marked) -> None:
        if marked.is_sound.all() and not (self._has_dots or self._tones):
            self._missing += len(marked.words)  # near enough, and there is nothing else to see
            return
        words, is_vowel = marked.words, marked.is_vowel
        self._has_dots |= BOUNDARY in marked.corpus.segments
        # Some programs put the stress mark before the vowel, where it is no boundary.
        stressed = count_before(marked.is_sound, np.flatnonzero(marked.marks(STRESS)))
        self._stress_divides |= bool(np.append(~is_vowel, False)[stressed].any())
        # Likewise a tone may end its syllable, as in m a n ˥, or follow its vowel, as in m a ˥ n.
        tones = count_before(marked.is_sound, np.flatnonzero(marked.marks(TONE)))
        ends_word = mask_at(words.offsets, len(is_vowel) + 1)[tones]
        in_final_coda = Syllables(words, np.zeros_like(is_vowel), is_vowel).tokens_as("C")
        self._tones += len(tones)
        self._tones_after_codas += int(np.append(False, in_final_coda)[tones[ends_word]].sum())
        self._tones_before_codas += int((marked.after(TONE) & in_final_coda).sum())
        breaks = self.given(marked)
        nuclei = marked.nuclei(breaks)
        nuclei.join_all()
        self._given += int(breaks.sum()) + self._tones_divide * int(ends_word.sum())
        self._missing += len(nuclei.medial_clusters()[0])

    @property
    def _tones_divide(self) -> bool:
        return self._tones > 0 and self._tones_after_codas >= self._tones_before_codas

    @property
    def are_complete(self) -> bool:
        """Whether dots or tones divide all the syllables, so that no hiatus is left unmarked."""
        return (self._has_dots or self._tones_divide) and self._missing <= MAX_MISSING * self._given

    def given(self, marked: Marked) -> Mask:
        """Dots; and word boundaries, stress marks and tones with a vowel on each side."""
        words = marked.words
        if words is marked.corpus:
            return np.zeros(len(words.values), bool)
        dots, is_vowel = marked.after(SYLLABLE), marked.is_vowel
        others = marked.after(TONE)
        if not self._tones_divide:  # but one that is not between a vowel and a consonant does
            others &= ~np.roll(is_vowel, 1) | is_vowel
        stressed = marked.after(STRESS)
        if stressed.any() and not self._stress_divides:  # but it still shows the hiatus of pa.ˈis
            stressed = marked.nuclei(dots).ends_pair(stressed, lambda a, b: is_hiatus(a, f"ˈ{b}"))
        others |= marked.after(WORD) | stressed
        # What has no vowel joins what follows it, or at the end what precedes.
        vowel_before = np.roll(Syllables(words, dots | others, is_vowel).tokens_as("NC"), 1)
        vowel_after = Syllables(words, dots, is_vowel).tokens_as("ON")
        return np.asarray(dots | others & vowel_before & vowel_after)
