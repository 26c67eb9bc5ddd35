"""Narrow phonetic detail, and the signs that a mark of it bears a contrast after all."""

import re
import unicodedata
from collections import Counter, defaultdict
from functools import cached_property
from itertools import combinations
from math import comb

import numpy as np

from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features import ipa
from phonotools.streams.arrays import distinct

# Unreleased, more or less rounded, compressed, mid-centralized, plain, epenthetic.
_NEVER_CONTRASTIVE = "\u031a\u0339\u031c\u0351\u0357ᵝ\u033d˭ᵊ"
# Raised, lowered, advanced, retracted, dental, apical, laminal, voiced, affricated.
_SELDOM_CONTRASTIVE = "\u031d\u031e\u031f\u0320˔˕˖˗\u032a\u033a\u033b\u032cˢᶻ"
_VOICELESS, _DIAERESIS, _HALF_LONG = "\u0325\u030a", "\u0308", "ˑ"
_MARKS = _NEVER_CONTRASTIVE + _SELDOM_CONTRASTIVE + _VOICELESS + _DIAERESIS + _HALF_LONG

# Minimal pairs for each word with the rarer sound. Homophones that two people have transcribed make
# some by accident, above all for vowels.
PAIRS_FOR_CONSONANTS, PAIRS_FOR_VOWELS = 0.01, 0.05
FEW_WORDS = 20  # among more, one pair may be such an accident
MAX_HOMOPHONES = 20  # that are compared
# A letter tells two sounds apart if its shares of their words differ by so much, and not by chance.
SPELT_APART, CHANCE, MIN_SPELT = 0.7, 0.001, 3
UNPROMPTED = 1 / 3  # of a voiceless sonorant's tokens
USUAL = 0.1  # a smaller share may be all slips


def without(segment: str, marks: str) -> str:
    decomposed = unicodedata.normalize("NFD", segment)
    return unicodedata.normalize("NFC", re.sub(f"[{re.escape(marks)}]", "", decomposed))


def broad(segment: str) -> str:
    """A segment without its narrow detail. Outside IPA, an accent is part of its letter."""
    return segment if ipa.features_of(segment) is None else without(segment, _MARKS)


def broadest(words: Corpus, spellings: list[str]) -> dict[str, str]:
    """How to write each segment so that narrow detail goes, but for that which tells sounds apart.

    Czech keeps r̝ beside r, Tamil n̪ beside n, and Basque s̺ beside s̻; Spanish loses its n̪.
    """
    evidence = _Evidence(words, spellings)
    families: dict[str, list[str]] = defaultdict(list)
    for segment, _ in evidence.counts.most_common():
        families[broad(segment)].append(segment)
    sounds = {plain: evidence.sounds_among(family) for plain, family in families.items()}
    # A contrast runs through a series: where n̥ has shown one, the rarer m̥ need not.
    evidence.series = [
        _marks_between(first[0], second[0])
        for each in sounds.values()
        for first, second in combinations(each, 2)
        if not ipa.is_vowel(first[0])
    ]
    written: dict[str, str] = {}
    for plain, family in families.items():
        found = evidence.sounds_among(family)
        for variants in found:
            usual = [each for each in variants if evidence.is_usual(each, variants[0])]
            name = min(usual, key=lambda each: len(_marks_between(each, plain)))
            name = without(name, _NEVER_CONTRASTIVE) if name != plain else plain
            # A sound that is alone in its family needs no mark, unless it is like ɲ̊ beside n̥.
            is_marked = ipa.value_of(name, "sonorant") > 0 and evidence.is_in_series(plain, name)
            written |= dict.fromkeys(variants, name if len(found) > 1 or is_marked else plain)
    return written


class _Evidence:
    """What a lexicon shows about segments that differ only in narrow marks."""

    def __init__(self, words: Corpus, spellings: list[str]) -> None:
        self._words, self._spellings = words, spellings
        counts = words.segment_counts()
        self.counts = Counter(dict(zip(words.segments, counts.tolist(), strict=True)))
        self.series: list[set[str]] = []  # marks that are known to tell consonants apart

    def sounds_among(self, family: list[str]) -> list[list[str]]:
        """Group segments, commonest first: each joins the nearest that it is no contrast to."""
        sounds: list[list[str]] = []
        for segment in family:
            nearest = sorted(sounds, key=lambda each: len(_marks_between(each[0], segment)))
            if same := next((each for each in nearest if not self._differ(each[0], segment)), None):
                same.append(segment)
            else:
                sounds.append([segment])
        return sounds

    def is_usual(self, rare: str, common: str) -> bool:
        return self.counts[rare] >= USUAL * self.counts[common]

    def is_in_series(self, first: str, second: str) -> bool:
        marks = _marks_between(first, second)
        is_alike = ipa.value_of(second, "sonorant") > 0 or not marks <= set(_VOICELESS)
        return marks in self.series and is_alike and not ipa.is_vowel(second)

    def _differ(self, common: str, rare: str) -> bool:
        vocalic, marks = ipa.is_vowel(rare), _marks_between(common, rare)
        if marks <= set(_VOICELESS * vocalic):
            return False
        if self.is_in_series(common, rare) or (_HALF_LONG in marks and self.is_usual(rare, common)):
            return True
        is_devoiced = marks <= set(_VOICELESS) and ipa.value_of(rare, "sonorant") > 0
        if is_devoiced and self._is_unprompted(max(common, rare, key=_is_voiceless)):
            return True
        with_common, with_rare = self._spelt_with(common), self._spelt_with(rare)
        needed = (PAIRS_FOR_VOWELS if vocalic else PAIRS_FOR_CONSONANTS) * len(with_rare)
        needed = max(needed, 2 if len(with_rare) > FEW_WORDS else 1)
        if self._minimal_pairs[frozenset((common, rare))] >= needed:
            return True
        # A letter may also predict a vowel's allophone; but ä and ö are often vowels of their own.
        if vocalic and _DIAERESIS not in marks:
            return False
        # A word that is said both ways, as dialects merge the two, shows nothing of the other.
        only_common, only_rare = with_common - with_rare, with_rare - with_common
        if len(only_rare) < USUAL * len(with_rare):
            return False
        return _spelt_apart(only_common, with_rare) or _spelt_apart(with_common, only_rare)

    def _is_unprompted(self, voiceless: str) -> bool:
        """Whether a sonorant is often voiceless with no voiceless sound before, nor pause after.

        So it is in Icelandic `l a m̥ p ɪ`, but not in English `p l̥ eɪ` or Turkish `b i ɾ̥`.
        """
        words = self._words
        after_voiceless = np.roll(words.tokens_in(filter(_is_voiceless, words.segments)), 1)
        is_last = np.roll(words.positions == 0, -1)
        is_prompted = is_last | (after_voiceless & (words.positions > 0))
        return bool(np.mean(~is_prompted[words.tokens_in([voiceless])]) >= UNPROMPTED)

    def _spelt_with(self, segment: str) -> set[str]:
        rows = self._words.word_of_token[self._words.tokens_in([segment])]
        return {self._spellings[row] for row in rows.tolist()}

    @cached_property
    def _minimal_pairs(self) -> Counter[frozenset[str]]:
        """How often two segments alone tell apart two words that share no pronunciation."""
        words = self._words
        _, keys = distinct(words.substitute([[broad(each)] for each in words.segments]).strings)
        forms = words.strings.to_pylist()
        alike: dict[int, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for row in np.flatnonzero(np.bincount(keys)[keys] > 1).tolist():
            alike[int(keys[row])][self._spellings[row]].add(forms[row])
        pairs: Counter[frozenset[str]] = Counter()
        for homophones in alike.values():
            for first, second in combinations(list(homophones.values())[:MAX_HOMOPHONES], 2):
                aligned = zip(min(first).split(), min(second).split(), strict=False)
                differing = {frozenset(pair) for pair in aligned if pair[0] != pair[1]}
                if len(differing) == 1 and not first & second:
                    pairs.update(differing)
        return pairs


def _is_voiceless(segment: str) -> bool:
    return ipa.value_of(segment, "voice") < 0


def _marks_between(first: str, second: str) -> set[str]:
    """The marks that only one of two segments has, and that could bear a contrast."""
    these, those = (
        set(unicodedata.normalize("NFD", each).replace(*_VOICELESS)) for each in (first, second)
    )
    return (these ^ those) - set(_NEVER_CONTRASTIVE)


def _spelt_apart(these: set[str], those: set[str]) -> bool:
    """Whether some letter, such as ř, or some accent tells one set of spellings from the other."""
    if min(len(these), len(those)) < MIN_SPELT:
        return False
    here, there = (
        Counter(char for word in each for char in {*word, *unicodedata.normalize("NFC", word)})
        for each in sorted((these, those), key=len)
    )
    few, many = sorted((len(these), len(those)))
    # Fisher's chance of just this table; so far into the tail, the more extreme ones add little.
    return any(
        comb(few, here[char]) * comb(many, there[char]) / comb(few + many, here[char] + there[char])
        < CHANCE
        for char in here | there
        if abs(here[char] / few - there[char] / many) >= SPELT_APART
    )
