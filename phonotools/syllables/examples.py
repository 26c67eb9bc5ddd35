"""Learning a division from words that are already divided."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from phonotools.messages import DataError
from phonotools.phonology.marks import WORD
from phonotools.streams.arrays import Mask, count_before, distinct
from phonotools.syllables.onsets import Division
from phonotools.syllables.sonority import GLIDE, LIQUID, NASAL, Manners, shape_of
from phonotools.syllables.sounds import Boundaries, Marked
from phonotools.syllables.structure import Cluster, Syllables, spans


class Examples:
    """The nuclei of divided words, and how often each cluster has an onset of each size."""

    def __init__(self, marked: Marked, manners: Manners) -> None:
        boundaries = Boundaries()
        boundaries.observe(marked)
        self._breaks = boundaries.given(marked)
        self.vowels = marked.sounds.vowels
        self.nuclei = marked.nuclei(marked.after(WORD))
        is_vowel = self.nuclei.nuclear.copy()
        self.diphthongs = self._diphthongs(marked)
        self.nuclei.join_all()
        self.nuclei.add_semivowels()
        self.syllabic = self._syllabic(Syllables(marked.words, self._breaks, is_vowel), manners)
        self._sizes = self._onset_sizes()
        if not self._breaks.any():
            raise DataError(
                "no word is divided into syllables; put dots between them, as in 'p a s . t a', "
                "or give the output of pt-syllabify"
            )

    def division(self, manners: Manners, otherwise: Division) -> Division:
        """As the cluster is mostly divided; failing that, as those of its manners are."""
        by_shape: defaultdict[Cluster, Counter[int]] = defaultdict(Counter)
        for cluster, sizes in self._sizes.items():
            by_shape[shape_of(cluster, manners)] += sizes

        def onset_size(cluster: Cluster) -> int:
            alike = by_shape[shape_of(cluster, manners)] if len(cluster) > 1 else Counter()
            own, default = self._sizes.get(cluster, Counter()), otherwise(cluster)
            return max(range(len(cluster) + 1), key=lambda n: (own[n], alike[n], n == default))

        return onset_size

    def _diphthongs(self, marked: Marked) -> list[Sequence[str]]:
        """The runs of vowels that are mostly left undivided, longest first."""
        divided = marked.nuclei(self._breaks)
        divided.join_all()
        starts, ends = divided.spans()
        several = ends - starts > 1
        runs = distinct(spans(marked.words, starts[several], ends[several]).strings)[0].to_pylist()
        found: list[Sequence[str]] = []
        for run in sorted(map(str.split, runs), key=lambda run: (-len(run), run)):
            places = np.flatnonzero(self.nuclei.starts_of(run, self.vowels))
            if _mostly(~self._breaks[places[:, None] + np.arange(1, len(run))].any(axis=1)):
                found.append(run)
        return found

    def _syllabic(self, parse: Syllables, manners: Manners) -> list[str]:
        """The sonorants that, away from vowels, are mostly in syllables with no vowel."""
        vowelless, found = parse.tokens_as("?"), []
        candidates = parse.words.used_segments(vowelless)
        for manner in GLIDE, LIQUID, NASAL:
            for consonant in (each for each in candidates if manners.get(each) == manner):
                if _mostly(vowelless[self.nuclei.stranded(consonant)]):
                    self.nuclei.add_syllabic(consonant)
                    found.append(consonant)
        return found

    def _onset_sizes(self) -> dict[Cluster, Counter[int]]:
        """A cluster with no boundary in it, or with several, is no evidence."""
        starts, ends = self.nuclei.medial_clusters()
        before = count_before(self._breaks, starts)
        once = count_before(self._breaks, ends + 1) - before == 1
        sizes = ends[once] - np.flatnonzero(self._breaks)[before[once]]
        clusters = spans(self.nuclei.pieces, starts[once], ends[once]).strings.to_pylist()
        found: defaultdict[Cluster, Counter[int]] = defaultdict(Counter)
        for (text, size), count in Counter(zip(clusters, sizes.tolist(), strict=True)).items():
            found[tuple(text.split())][size] = count
        return found


def _mostly(cases: Mask) -> bool:
    return bool(2 * cases.sum() > len(cases))
