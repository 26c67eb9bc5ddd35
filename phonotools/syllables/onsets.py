"""Which clusters may begin a syllable inside a word."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from phonotools.messages import DataError
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.table import Features
from phonotools.phonology.hashing import word_hashes
from phonotools.phonology.segments import appearance, split_segments
from phonotools.streams.arrays import Ints, Mask, distinct, distinct_sorted
from phonotools.syllables.structure import Syllables, quality

Cluster = tuple[str, ...]
Legality = Callable[[Cluster], bool]

MIN_WORDS, MIN_SHARE = 2, 0.001  # the default floor for onsets found in the lexicon

_ENGLISH_CLUSTERS = """P R, T R, K R, B R, D R, G R, F R, TH R, P L, K L, B L, G L, F L, S L, T W,
    K W, G W, S W, S P, S T, S K, HH Y, S P R, S T R, S K R, S P L, S K L"""
_ENGLISH_IPA = {
    **{letter: letter.upper() for letter in "ptkbdfslrw"},
    "ɡ": "G", "θ": "TH", "ɹ": "R", "ɫ": "L", "j": "Y", "h": "HH", "ŋ": "NG",
}  # fmt: skip
_ENGLISH_LAX = ("IH", "EH", "AE", "AH", "UH", "ɪ", "ɛ", "æ", "ʌ", "ʊ", "ɒ")


def parse_clusters(texts: Iterable[str]) -> set[Cluster]:
    return {tuple(split_segments(text)) for text in texts} - {()}


_ENGLISH = parse_clusters(_ENGLISH_CLUSTERS.split(","))


@cache
def english_name(consonant: str) -> str:
    """The ARPABET name of a consonant that the English rules mention, from ARPABET or IPA."""
    return _ENGLISH_IPA.get(appearance(consonant).rstrip("ʰ"), consonant)


def english(cluster: Cluster) -> bool:
    names = tuple(map(english_name, cluster))
    return names != ("NG",) if len(names) == 1 else names in _ENGLISH


def english_tokens(words: Corpus, name: str) -> Mask:
    return words.tokens_in(each for each in words.segments if english_name(each) == name)


def lax_vowels(segments: Iterable[str]) -> list[str]:
    return [each for each in segments if quality(each) in _ENGLISH_LAX]


def listed(onsets: Collection[Cluster]) -> Legality:
    """A list that has only clusters leaves every single consonant legal."""
    has_singles = any(len(onset) == 1 for onset in onsets)
    return lambda cluster: cluster in onsets or (len(cluster) == 1 and not has_singles)


class InitialOnsets:
    """The onsets that words begin with. Of each word, only a hash is kept."""

    def __init__(self) -> None:
        self._words: defaultdict[str, list[Ints]] = defaultdict(list)

    def add(self, words: Corpus, nuclear: Mask) -> None:
        whole = Syllables(words, np.zeros_like(nuclear), nuclear)
        has_vowel = words.keep_tokens(nuclear).lengths > 0
        texts, places = distinct(whole.part("onset").strings.filter(has_vowel))
        hashes = word_hashes(words)[has_vowel][np.argsort(places)]
        groups = np.split(hashes, np.cumsum(np.bincount(places)))
        for text, group in zip(texts.to_pylist(), groups[:-1], strict=True):
            self._words[text].append(group)

    def common(self, floor: int | None) -> set[Cluster]:
        """Those that begin at least `floor` distinct words."""
        types = {
            text: len(distinct_sorted(np.concatenate(groups)))
            for text, groups in self._words.items()
        }
        floor = floor or max(MIN_WORDS, math.ceil(MIN_SHARE * sum(types.values())))
        return parse_clusters(text for text, count in types.items() if count >= floor)


def induced(initial: Collection[Cluster]) -> Legality:
    """One consonant between vowels is an onset even if it begins no word, as Spanish ɾ is.

    The exception is ŋ, which many languages keep to codas.
    """
    return lambda cluster: (
        cluster in initial or (len(cluster) == 1 and english_name(cluster[0]) != "NG")
    )


def rising(features: Features) -> Legality:
    """Sonority must rise, on the scale obstruent < nasal < liquid < glide."""

    def column(name: str, default: int) -> Sequence[int]:
        try:
            return list(features.values[:, features.index(name)])
        except DataError:
            return [default] * len(features.segments)

    sonorant = features.values[:, features.index("sonorant")] > 0
    approximant = sonorant & np.less_equal(column("nasal", 0), 0)
    glide = approximant & np.less(column("consonantal", 1), 0) & np.greater(column("high", 1), 0)
    levels = np.sum([sonorant, approximant, glide], axis=0)
    level = dict(zip(features.segments, levels, strict=True))
    return lambda cluster: all(level[first] < level[second] for first, second in pairwise(cluster))
