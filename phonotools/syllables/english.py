"""The rules for English, after Gorman (2013), in ARPABET or IPA."""

from functools import cache

import numpy as np

from phonotools.phonology.corpus import Corpus
from phonotools.phonology.prosody import stress_of
from phonotools.phonology.segments import appearance
from phonotools.streams.arrays import Ints, Mask, count_before
from phonotools.syllables.nuclei import Nuclei
from phonotools.syllables.sounds import Marked
from phonotools.syllables.structure import Cluster, mask_at, parse_clusters, quality

_CLUSTERS = """P R, T R, K R, B R, D R, G R, F R, TH R, P L, K L, B L, G L, F L, S L, T W,
    K W, G W, S W, S P, S T, S K, HH Y, S P R, S T R, S K R, S P L, S K L"""
_ONSETS = parse_clusters(_CLUSTERS.split(","))
_FROM_IPA = {
    **{letter: letter.upper() for letter in "ptkbdfslrw"},
    "ɡ": "G", "θ": "TH", "ɹ": "R", "ɫ": "L", "j": "Y", "h": "HH", "ŋ": "NG",
}  # fmt: skip
_LAX = ("IH", "EH", "AE", "AH", "UH", "ɪ", "ɛ", "æ", "ʌ", "ʊ", "ɒ")


def is_onset(cluster: Cluster) -> bool:
    names = tuple(map(_name, cluster))
    return names != ("NG",) if len(names) == 1 else names in _ONSETS


def onglides(words: Corpus, nuclear: Mask) -> Mask:
    """The j of res.kyu, after two consonants, even if a given boundary parts them."""
    whole = Nuclei(words, nuclear)
    return _tokens(words, "Y") & whole.following(~nuclear & whole.following(~nuclear))


def closing_s(marked: Marked, nuclear: Mask, starts: Ints, ends: Ints) -> Mask:
    """Which of these clusters begin with an s that closes a stressed lax syllable: A.las.ka."""
    lax = marked.words.tokens_in(each for each in marked.sounds.vowels if quality(each) in _LAX)
    after_lax = (lax & _stressed(marked, nuclear))[starts - 1]
    return np.asarray(after_lax & _tokens(marked.words, "S")[starts] & (ends - starts > 1))


@cache
def _name(consonant: str) -> str:
    """The ARPABET name of a consonant that the rules mention."""
    return _FROM_IPA.get(appearance(consonant).rstrip("ʰ"), consonant)


def _tokens(words: Corpus, name: str) -> Mask:
    return words.tokens_in(each for each in words.segments if _name(each) == name)


def _stressed(marked: Marked, nuclear: Mask) -> Mask:
    """The vowels that bear a mark of stress, or are the first after one."""
    corpus = marked.corpus
    marks = corpus.tokens_in(each for each in corpus.segments if stress_of(each) in ("1", "2"))
    sounds_before = count_before(marked.is_sound, np.flatnonzero(marks))
    vowels_before, vowels = count_before(nuclear, sounds_before), np.flatnonzero(nuclear)
    return mask_at(vowels[vowels_before[vowels_before < len(vowels)]], len(nuclear))
