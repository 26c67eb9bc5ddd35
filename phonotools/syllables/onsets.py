"""Which clusters may begin a syllable inside a word."""

import math
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import cache
from itertools import pairwise

import numpy as np
import pyarrow as pa

from phonotools.messages import DataError
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.table import Features
from phonotools.phonology.hashing import word_hashes
from phonotools.phonology.segments import appearance, split_segments
from phonotools.streams.arrays import Mask, distinct, first_rows, sum_by
from phonotools.syllables.structure import Syllables

Cluster = tuple[str, ...]
Legality = Callable[[Cluster], bool]

MIN_WORDS, MIN_SHARE = 2, 0.001  # the default floor for onsets found in the lexicon

_ENGLISH_CLUSTERS = """P R, T R, K R, B R, D R, G R, F R, TH R, P L, K L, B L, G L, F L, S L, T W,
    K W, G W, S W, S P, S T, S K, HH Y, S P R, S T R, S K R, S P L, S K L"""
_ENGLISH_IPA = {
    **{letter: letter.upper() for letter in "ptkbdfslrw"},
    "ɡ": "G", "θ": "TH", "ɹ": "R", "ɫ": "L", "j": "Y", "h": "HH", "ŋ": "NG",
}  # fmt: skip
ENGLISH_LAX = ("IH", "EH", "AE", "AH", "UH", "ɪ", "ɛ", "æ", "ʌ", "ʊ", "ɒ")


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


def listed(onsets: Collection[Cluster]) -> Legality:
    """A list that has only clusters leaves every single consonant legal."""
    has_singles = any(len(onset) == 1 for onset in onsets)
    return lambda cluster: cluster in onsets or (len(cluster) == 1 and not has_singles)


def initial_onsets(words: Corpus, nuclear: Mask) -> pa.Table:
    """Each word's onset, and a hash to tell the word from others without keeping it."""
    whole = Syllables(words, np.zeros_like(nuclear), nuclear)
    onsets = whole.part("onset").strings.dictionary_encode()
    return pa.table({"onset": onsets, "word": word_hashes(words)}).filter(whole.has_nucleus)


def common(initial: pa.Table, floor: int | None) -> set[Cluster]:
    """The `initial_onsets` that begin at least `floor` distinct words."""
    types = initial["onset"].take(first_rows(distinct(initial["word"])[1])).cast(pa.string())
    texts, counts = sum_by(types, np.ones(len(types)))
    floor = floor or max(MIN_WORDS, math.ceil(MIN_SHARE * len(types)))
    return parse_clusters(texts.filter(counts >= floor).to_pylist())


def induced(initial: Collection[Cluster]) -> Legality:
    """One consonant between vowels is an onset even if it begins no word, as Spanish ɾ is.

    The exception is ŋ, which many languages keep to codas.
    """
    return lambda cluster: (
        cluster in initial or (len(cluster) == 1 and english_name(cluster[0]) != "NG")
    )


def rising(features: Features) -> Legality:
    """Sonority must rise, on the scale obstruent < nasal < liquid < glide."""

    def having(value: int, name: str, by_default: bool) -> Mask:
        with suppress(DataError):
            return np.asarray(features.values[:, features.index(name)] == value)
        return np.full(len(features.segments), by_default)

    sonorant = features.values[:, features.index("sonorant")] > 0
    approximant = sonorant & ~having(1, "nasal", False)
    glide = approximant & having(-1, "consonantal", False) & having(1, "high", True)
    level = dict(zip(features.segments, np.sum([sonorant, approximant, glide], 0), strict=True))
    return lambda cluster: all(level[first] < level[second] for first, second in pairwise(cluster))
