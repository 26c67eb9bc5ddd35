"""Dividing words into syllables: find the nuclei, then give each the longest legal onset."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phonotools.messages import DataError, listing, note, warn
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features import arpabet
from phonotools.phonology.features.charts import (
    NOTATION_NAMES,
    FeatureSource,
    features_for,
    find_notation,
)
from phonotools.phonology.features.ipa import STRESS_MARKS
from phonotools.phonology.segments import describe_unknown
from phonotools.streams.arrays import Ints, Mask, count_before, distinct, offsets_of, ranges
from phonotools.syllables import onsets
from phonotools.syllables.nuclei import Nuclei, Sounds
from phonotools.syllables.onsets import Cluster, Legality
from phonotools.syllables.structure import BOUNDARY, Syllables, breaks_at, cut, quality, word_starts

METHODS = ("english", "lexicon", "sonority")


@dataclass(frozen=True)
class Rules:
    """What the user chose. `onsets` is one of METHODS, a list, or None for the notation's own."""

    onsets: str | Collection[Cluster] | None = None
    floor: int | None = None
    features: FeatureSource = None
    vowels: tuple[str, ...] | None = None
    diphthongs: Sequence[Sequence[str]] | None = ()  # None: every run of vowels
    syllabic: Sequence[str] = ()
    skip_unknown: bool = False

    def method(self, segments: Collection[str]) -> str | Collection[Cluster]:
        if self.onsets is not None:
            return self.onsets
        if self.floor is not None or self.features == "ipa":
            return "lexicon"
        known = [arpabet.features_of(each) for each in segments if each != BOUNDARY]
        is_arpabet = find_notation(segments) == "arpabet" if self.vowels is None else all(known)
        has_vowels = any(each and each["syllabic"] > 0 for each in known)
        return "english" if is_arpabet and (has_vowels or self.features is None) else "lexicon"


class Syllabifier:
    """Rules fitted to the words that it has observed: for onsets from the lexicon, all of them."""

    def __init__(self, rules: Rules, segments: Collection[str]) -> None:
        self.rules, self.method = rules, rules.method(segments)
        self.features = rules.features or find_notation(segments)
        self.seen: set[str] = set()
        self.skipped: set[str] = set()
        self.stress_divides = self._has_dots = self._lacks_dots = False
        self._initial = onsets.InitialOnsets()

    def observe(self, sample: Corpus) -> None:
        """Fit the rules to these words too, before any are divided."""
        sounds = Sounds.among(sample.segments, self.features, self.rules.vowels)
        is_sound = sample.tokens_in(sounds.vowels + sounds.consonants)
        words = sample.keep_tokens(is_sound)
        # Some programs put the stress mark before the vowel, where it is no boundary.
        stressed = count_before(is_sound, np.flatnonzero(sample.tokens_in(STRESS_MARKS)))
        if np.append(words.tokens_in(sounds.consonants), False)[stressed].any():
            self.stress_divides = True
        self._has_dots |= BOUNDARY in sample.segments
        if not self._lacks_dots:  # so far, a boundary parts every two syllables
            given = self._given(sample, is_sound, words, sounds)
            nuclei = Nuclei(cut(words, np.flatnonzero(given)), sounds.vowels)
            runs = nuclei.nuclear & ~nuclei.following(nuclei.nuclear)
            self._lacks_dots |= bool((nuclei.pieces.keep_tokens(runs).lengths > 1).any())
        if self.method == "lexicon":
            nuclei = Nuclei(words, sounds.vowels)
            for consonant in self.rules.syllabic:
                nuclei.add_syllabic(consonant)
            self._initial.add(words, nuclei.nuclear)

    @cached_property
    def initial(self) -> set[Cluster]:
        return self._initial.common(self.rules.floor)

    @property
    def already_divided(self) -> bool:
        return self._has_dots and self.rules.diphthongs == () and not self._lacks_dots

    def __call__(self, corpus: Corpus) -> tuple[Syllables, Mask]:
        """The words' parse, and which of their tokens are the vowels and consonants in it."""
        sounds = Sounds.among(corpus.segments, self.features, self.rules.vowels)
        if not self.rules.skip_unknown:
            sounds.require_known(corpus, self.features)
        self.seen.update(corpus.segments)
        self.skipped |= sounds.unknown
        is_sound = corpus.tokens_in(sounds.vowels + sounds.consonants)
        words = corpus.keep_tokens(is_sound)
        breaks = self._given(corpus, is_sound, words, sounds)
        nuclei = self._nuclei(words, breaks, sounds)
        # Each gap lies between the end of one nucleus and the start of the next in the same piece.
        starts = np.flatnonzero(nuclei.nuclear & ~nuclei.joined)
        ends = np.flatnonzero(nuclei.nuclear & ~nuclei.preceding(nuclei.joined)) + 1
        medial = np.flatnonzero(np.diff(count_before(~nuclei.inside, starts + 1)) == 0)
        starts, ends = starts.take(medial + 1), ends.take(medial)
        sizes = self._onset_sizes(words, ends, starts - ends, sounds)
        if self.method == "english":  # an s before a consonant closes a stressed lax syllable
            lax = words.tokens_in(onsets.lax_vowels(sounds.vowels))
            lax &= self._stressed(corpus, is_sound, nuclei.nuclear)
            closing = lax[ends - 1] & onsets.english_tokens(words, "S")[ends]
            sizes -= closing & (sizes > 1) & (sizes == starts - ends)
        breaks[starts - sizes] = True
        return Syllables(words, breaks, nuclei.nuclear), is_sound

    def report(self) -> None:
        """Say what was decided, and what was asked for but never applied."""
        source = f"the {self.method} rules" if isinstance(self.method, str) else "the list"
        if self.method == "lexicon":
            clusters = sorted(" ".join(onset) for onset in self.initial if len(onset) > 1)
            source = f"the lexicon (clusters: {listing(clusters, 40, ', ') or 'none'})"
        by_chart = isinstance(self.features, str) and not self.rules.vowels
        notation = f"read as {NOTATION_NAMES[str(self.features)]}; " if by_chart else ""
        if self.already_divided:
            note(f"{notation}the dots divide the syllables, so adjacent vowels are one nucleus")
        else:
            note(f"{notation}onsets by {source.replace('english', 'English')}")
        named = {*self.rules.syllabic, *(s for each in self.rules.diphthongs or () for s in each)}
        if absent := named.difference(self.seen, map(quality, self.seen)):
            warn(f"no word has {describe_unknown(absent, self.seen)}, which an option names")
        if self.skipped:
            warn(f"skipped {listing(sorted(self.skipped))}, as neither vowel nor consonant")

    def _given(self, corpus: Corpus, is_sound: Mask, words: Corpus, sounds: Sounds) -> Mask:
        """The boundaries in the input: dots, and stress marks with a vowel on each side."""
        breaks = breaks_at(corpus.tokens_in([BOUNDARY]), is_sound, words)
        if self.stress_divides:
            marked = breaks_at(corpus.tokens_in(STRESS_MARKS) & ~is_sound, is_sound, words)
            vowels = words.tokens_in(sounds.vowels)
            roles = Syllables(words, breaks, vowels).roles
            breaks |= marked & (np.roll(roles, 1) & 1 > 0) & (roles & 2 > 0)
        return breaks

    def _nuclei(self, words: Corpus, breaks: Mask, sounds: Sounds) -> Nuclei:
        nuclei = Nuclei(cut(words, np.flatnonzero(breaks)), sounds.vowels)
        if self.rules.diphthongs is None or self.already_divided:
            nuclei.join_all()
        for diphthong in self.rules.diphthongs or ():
            nuclei.join(diphthong)
        nuclei.add_semivowels()
        if self.method == "english":  # j after two consonants
            inner_consonant = ~nuclei.nuclear & ~word_starts(words)[1:]
            after_two = np.roll(inner_consonant, 1) & np.roll(inner_consonant, 2)
            nuclei.add_onglides(onsets.english_tokens(words, "Y") & after_two)
        for consonant in self.rules.syllabic:
            nuclei.add_syllabic(consonant)
        return nuclei

    def _onset_sizes(self, words: Corpus, starts: Ints, lengths: Ints, sounds: Sounds) -> Ints:
        """How much of each cluster is its longest legal onset."""
        values = words.values.take(ranges(starts, lengths))
        clusters = Corpus(words.segments, values, offsets_of(lengths), np.ones(len(starts)))
        texts, places = distinct(clusters.strings)
        legal = self._legality(sounds)
        sizes = [
            next((size for size in range(len(cluster), 0, -1) if legal(cluster[-size:])), 0)
            for cluster in (tuple(text.split()) for text in texts.to_pylist())
        ]
        return np.array(sizes, np.int64).take(places)

    def _legality(self, sounds: Sounds) -> Legality:
        if self.method == "english":
            return onsets.english
        if self.method == "lexicon":
            return onsets.induced(self.initial)
        if isinstance(self.method, str):
            table = features_for(sounds.consonants, self.features)
            return onsets.rising(table.over(sounds.consonants))
        named = {segment for onset in self.method for segment in onset}
        if sounds.consonants and named.isdisjoint(self.seen) and len(self.seen) > len(named):
            raise DataError(
                f"no word has any segment of the listed onsets, such as {listing(sorted(named), 5)}"
                "; write them as in the words, with spaces between segments"
            )
        return onsets.listed(self.method)

    def _stressed(self, corpus: Corpus, is_sound: Mask, nuclear: Mask) -> Mask:
        """Vowels that bear a mark of stress, or are the first after one."""
        bearers = [s for s in corpus.segments if s[-1] in "12" or set(s) & set(STRESS_MARKS)]
        after = count_before(is_sound, np.flatnonzero(corpus.tokens_in(bearers)))
        stressed = np.zeros(len(nuclear) + 1, bool)
        stressed[np.append(np.flatnonzero(nuclear), len(nuclear))[count_before(nuclear, after)]] = 1
        return stressed[:-1]
