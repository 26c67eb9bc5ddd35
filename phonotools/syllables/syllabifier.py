"""Dividing words into syllables: find the nuclei, then divide the cluster between each two."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pyarrow as pa

from phonotools.messages import DataError, listing, note, warn
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.diphthongs import is_divided
from phonotools.phonology.features import arpabet, charts
from phonotools.phonology.marks import SYLLABLE, WORD, mark_kind
from phonotools.phonology.segments import describe_unknown
from phonotools.streams.arrays import Ints, Mask, distinct
from phonotools.syllables import english, onsets, sonority
from phonotools.syllables.examples import Examples
from phonotools.syllables.nuclei import Nuclei
from phonotools.syllables.sounds import Boundaries, Marked, Sounds
from phonotools.syllables.structure import Cluster, Syllables, quality, spans

METHODS = {
    "english": "the English rules",
    "weighed": "sonority and the edges of words",
    "lexicon": "the lexicon",
    "sonority": "sonority",
}
MANY_HIATUSES = 0.1  # for each word: so many may be diphthongs or long vowels, as in Finnish


@dataclass(frozen=True)
class Choices:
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
        if self.floor is not None:
            return "lexicon"
        known = [arpabet.features_of(each) for each in segments if not mark_kind(each)]
        notation = charts.find_notation(segments)
        is_arpabet = notation == "arpabet" if self.vowels is None else all(known)
        has_vowels = any(each and each["syllabic"] > 0 for each in known)
        is_english = is_arpabet and self.features != "ipa" and (has_vowels or not self.features)
        return "english" if is_english else "weighed"


class Syllabifier:
    """Rules fitted to examples, or else to the words that it has observed."""

    def __init__(self, choices: Choices, segments: Collection[str]) -> None:
        self.choices, self.method = choices, choices.method(segments)
        self.notation = charts.find_notation(segments)
        self.features = choices.features or self.notation
        self.boundaries = Boundaries()
        self.examples: Examples | None = None
        self._manners: sonority.Manners = {}
        self._long: set[str] = set()
        self._leanings = Counter[str]()
        self._margins: list[pa.Table] = []
        self._seen: set[str] = set()
        self._skipped: set[str] = set()
        self._hiatuses, self._words = Counter[str](), 0
        self._divided: dict[Cluster, int] = {}  # the size of each cluster's onset

    @property
    def needs_all_words(self) -> bool:
        """Whether it must observe them all before it divides any, or else just the first few."""
        return self.method in ("weighed", "lexicon") and not self.examples

    def imitate(self, divided: Corpus) -> None:
        """Take the nuclei and the division of clusters from these words, and from no others."""
        marked = self._marked(divided, strict=True)
        self.examples = Examples(marked, self._manners)
        self._note_leanings(marked)
        self._margins.append(onsets.word_margins(self.examples.nuclei))

    def observe(self, sample: Corpus) -> None:
        """Fit the rules to these words too, before any are divided."""
        marked = self._marked(sample, strict=False)
        self.boundaries.observe(marked)
        if not self.examples:
            self._note_leanings(marked)
        if self.needs_all_words:
            self._margins.append(onsets.word_margins(self._nuclei(marked, marked.after(WORD))))

    def __call__(self, corpus: Corpus) -> tuple[Syllables, Marked]:
        """The words' parse, and the marks that it leaves out."""
        marked = self._marked(corpus, strict=True)
        self._check_list(marked.sounds)
        breaks = self.boundaries.given(marked)
        nuclei = self._nuclei(marked, breaks)
        starts, ends = nuclei.medial_clusters()
        texts, places = distinct(spans(marked.words, starts, ends).strings)
        clusters = [tuple(text.split()) for text in texts.to_pylist()]
        self._divided |= {each: self._division(each) for each in clusters}
        onset_starts = ends - np.array([self._divided[each] for each in clusters], int).take(places)
        if self.method == "english":
            closing = english.closing_s(marked, nuclei.nuclear, starts, ends)
            onset_starts += closing & (onset_starts == starts)
        elif self.choices.diphthongs == () and not self.examples:
            self._note_hiatuses(marked.words, starts[starts == ends])
        breaks[onset_starts] = True
        return Syllables(marked.words, breaks, nuclei.nuclear), marked

    def report(self) -> None:
        """Say what was decided, and what was asked for but never applied."""
        by_chart = isinstance(self.features, str) and not self.choices.vowels
        notation = f"read as {charts.NOTATION_NAMES[str(self.features)]}; " if by_chart else ""
        source = METHODS[self.method] if isinstance(self.method, str) else "the list"
        if self.examples or self.needs_all_words:
            found = {" ".join(each[-size:]) for each, size in self._divided.items() if size > 1}
            shortest_first = sorted(found, key=lambda onset: (onset.count(" "), onset))
            source = "the examples" if self.examples else source
            source += f" (clusters: {listing(shortest_first, 40, ', ') or 'none'})"
        if self._joins_all and self.choices.diphthongs is not None:
            note(f"{notation}the marks divide the syllables, so adjacent vowels are one nucleus")
        else:
            note(f"{notation}onsets by {source}")
        if self._hiatuses.total() > MANY_HIATUSES * self._words:
            commonest = ", ".join(pair for pair, _ in self._hiatuses.most_common(6))
            advice = "pt-syllabify --diphthongs joins them"
            note(f"adjacent vowels are two syllables ({commonest}); {advice}")
        named = {
            *self.choices.syllabic,
            *(s for each in self.choices.diphthongs or () for s in each),
        }
        if absent := named.difference(self._seen, map(quality, self._seen)):
            warn(f"no word has {describe_unknown(absent, self._seen)}, which an option names")
        if self._skipped:
            warn(f"skipped {listing(sorted(self._skipped))}, as neither vowel nor consonant")

    def _marked(self, corpus: Corpus, strict: bool) -> Marked:
        sounds = Sounds.among(corpus.segments, self.features, self.choices.vowels)
        if strict and not self.choices.skip_unknown:
            sounds.require_known(corpus, self.features)
        self._seen.update(corpus.segments)
        self._skipped |= sounds.unknown
        table = charts.features_for(sounds.consonants, self.features)
        if self.method == "sonority":
            self._manners |= sonority.manners_of(table.over(sounds.consonants))
        for each in charts.features_for(sounds.consonants, self.notation), table:
            if each.has("sonorant"):
                self._manners |= sonority.manners_of(each)
            self._long.update(each.segments_where(each.having("+long")))
        return Marked(corpus, sounds)

    def _note_leanings(self, marked: Marked) -> None:
        """French i̯ mostly leads into a vowel, and so pa.i̯e; German ɪ̯ ends one, and so faɪ̯.ɐ."""
        self._leanings.update(marked.nuclei(marked.after(WORD, SYLLABLE)).leanings())

    def _note_hiatuses(self, words: Corpus, seconds: Ints) -> None:
        pairs, places = distinct(spans(words, seconds - 1, seconds + 1).strings)
        counts = np.bincount(places).tolist()
        self._hiatuses.update(dict(zip(pairs.to_pylist(), counts, strict=True)))
        self._words += len(words)

    @property
    def _joins_all(self) -> bool:
        diphthongs = self.choices.diphthongs
        return diphthongs is None or (diphthongs == () and self.boundaries.are_complete)

    def _nuclei(self, marked: Marked, breaks: Mask) -> Nuclei:
        nuclei, examples = marked.nuclei(breaks), self.examples
        if self._joins_all:
            nuclei.join_all()
        elif self.choices.diphthongs == () and marked.words is not marked.corpus:
            divided = is_divided(marked.corpus, marked.corpus.tokens_in(marked.sounds.vowels))
            nuclei.join_all(among=divided[marked.words.word_of_token])
        for diphthong in self.choices.diphthongs or ():
            nuclei.join(diphthong, self.choices.vowels or ())
        if examples:
            for diphthong in examples.diphthongs:
                nuclei.join(diphthong, examples.vowels)
        else:
            nuclei.join_offglides()
        nuclei.add_semivowels(rising=[each for each, by in self._leanings.items() if by > 0])
        if self.method == "english":
            nuclei.add_onglides(english.onglides(marked.words, nuclei.nuclear))
        for consonant in *self.choices.syllabic, *(examples.syllabic if examples else ()):
            nuclei.add_syllabic(consonant)
        return nuclei

    @cached_property
    def _division(self) -> onsets.Division:
        if not isinstance(self.method, str):
            return onsets.longest(onsets.in_list(self.method))
        if self.method == "english":
            rule = onsets.longest(english.is_onset)
        elif self.method == "sonority":
            rule = onsets.longest(lambda c: sonority.rises(sonority.shape_of(c, self._manners)))
        else:
            margins = onsets.Margins.of(pa.concat_tables(self._margins))
            if self.method == "lexicon":
                common = margins.common(self.choices.floor or margins.floor)
                rule = onsets.longest(onsets.induced(common))
            else:
                rule = onsets.weighed(margins, self._manners)
        rule = onsets.after_long(rule, self._long)
        return cache(self.examples.division(self._manners, rule) if self.examples else rule)

    def _check_list(self, sounds: Sounds) -> None:
        if isinstance(self.method, str) or not sounds.consonants:
            return
        named = {segment for onset in self.method for segment in onset}
        if named.isdisjoint(self._seen) and len(self._seen) > len(named):
            raise DataError(
                f"no word has any segment of the listed onsets, such as {listing(sorted(named), 5)}"
                "; write them as in the words, with spaces between segments"
            )
