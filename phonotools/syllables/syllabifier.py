"""Dividing words into syllables: find the nuclei, then give each the longest legal onset."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from phonotools.messages import DataError, listing, note, warn
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features import arpabet, charts
from phonotools.phonology.features.ipa import STRESS_MARKS
from phonotools.phonology.segments import describe_unknown
from phonotools.streams.arrays import Ints, Mask, count_before, distinct, offsets_of, ranges
from phonotools.syllables import onsets
from phonotools.syllables.nuclei import Nuclei, Sounds
from phonotools.syllables.onsets import Cluster, Legality
from phonotools.syllables.structure import BOUNDARY, Syllables, breaks_at, cut, mask_at, quality

METHODS = ("english", "lexicon", "sonority")


@dataclass(frozen=True)
class Rules:
    """What the user chose. `onsets` is one of METHODS, a list, or None for the notation's own."""

    onsets: str | Collection[Cluster] | None = None
    floor: int | None = None
    features: charts.FeatureSource = None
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
        is_arpabet = (
            charts.find_notation(segments) == "arpabet" if self.vowels is None else all(known)
        )
        has_vowels = any(each and each["syllabic"] > 0 for each in known)
        return "english" if is_arpabet and (has_vowels or self.features is None) else "lexicon"


class Syllabifier:
    """Rules fitted to the words that it has observed: for onsets from the lexicon, all of them."""

    def __init__(self, rules: Rules, segments: Collection[str]) -> None:
        self.rules, self.method = rules, rules.method(segments)
        self.features = rules.features or charts.find_notation(segments)
        self.seen: set[str] = set()
        self.skipped: set[str] = set()
        self.stress_divides = self._has_dots = self._lacks_dots = False
        self._initial = list[pa.Table]()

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
            nuclei.join_all()
            self._lacks_dots = len(nuclei.medial_clusters()[0]) > 0
        if self.method == "lexicon":
            nuclei = Nuclei(words, sounds.vowels)
            for consonant in self.rules.syllabic:
                nuclei.add_syllabic(consonant)
            self._initial.append(onsets.initial_onsets(words, nuclei.nuclear))

    @cached_property
    def initial(self) -> set[Cluster]:
        return onsets.common(pa.concat_tables(self._initial), self.rules.floor)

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
        starts, ends = nuclei.medial_clusters()
        onset_starts = ends - self._onset_sizes(words, starts, ends - starts, sounds)
        if self.method == "english":  # an s before a consonant closes a stressed lax syllable
            lax = words.tokens_in(v for v in sounds.vowels if quality(v) in onsets.ENGLISH_LAX)
            after_lax = (lax & _stressed(corpus, is_sound, nuclei.nuclear))[starts - 1]
            s_cluster = onsets.english_tokens(words, "S")[starts] & (ends - starts > 1)
            onset_starts += after_lax & s_cluster & (onset_starts == starts)
        breaks[onset_starts] = True
        return Syllables(words, breaks, nuclei.nuclear), is_sound

    def report(self) -> None:
        """Say what was decided, and what was asked for but never applied."""
        source = f"the {self.method} rules" if isinstance(self.method, str) else "the list"
        if self.method == "lexicon":
            clusters = sorted(" ".join(onset) for onset in self.initial if len(onset) > 1)
            source = f"the lexicon (clusters: {listing(clusters, 40, ', ') or 'none'})"
        by_chart = isinstance(self.features, str) and not self.rules.vowels
        notation = f"read as {charts.NOTATION_NAMES[str(self.features)]}; " if by_chart else ""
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
            dotted = Syllables(words, breaks, words.tokens_in(sounds.vowels))
            vowel_before, vowel_after = np.roll(dotted.tokens_as("NC"), 1), dotted.tokens_as("ON")
            breaks |= marked & vowel_before & vowel_after
        return breaks

    def _nuclei(self, words: Corpus, breaks: Mask, sounds: Sounds) -> Nuclei:
        nuclei = Nuclei(cut(words, np.flatnonzero(breaks)), sounds.vowels)
        if self.rules.diphthongs is None or self.already_divided:
            nuclei.join_all()
        for diphthong in self.rules.diphthongs or ():
            nuclei.join(diphthong)
        nuclei.add_semivowels()
        if self.method == "english":  # j after two consonants
            whole = Nuclei(words, ())  # the two may stand before a given boundary
            after_two = whole.following(~nuclei.nuclear & whole.following(~nuclei.nuclear))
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
            table = charts.features_for(sounds.consonants, self.features)
            return onsets.rising(table.over(sounds.consonants))
        named = {segment for onset in self.method for segment in onset}
        if sounds.consonants and named.isdisjoint(self.seen) and len(self.seen) > len(named):
            raise DataError(
                f"no word has any segment of the listed onsets, such as {listing(sorted(named), 5)}"
                "; write them as in the words, with spaces between segments"
            )
        return onsets.listed(self.method)


def _stressed(corpus: Corpus, is_sound: Mask, nuclear: Mask) -> Mask:
    """The vowels that bear a mark of stress, or are the first after one."""
    marks = corpus.tokens_in(
        each for each in corpus.segments if each[-1] in "12" or set(each) & set(STRESS_MARKS)
    )
    sounds_before = count_before(is_sound, np.flatnonzero(marks))
    vowels_before, vowels = count_before(nuclear, sounds_before), np.flatnonzero(nuclear)
    return mask_at(vowels[vowels_before[vowels_before < len(vowels)]], len(nuclear))
