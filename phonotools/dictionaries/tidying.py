"""One spelling for each sound: no look-alikes, and no narrow detail that bears no contrast."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import combinations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.messages import listing, note
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features import ipa
from phonotools.phonology.segments import appearance
from phonotools.streams.arrays import Ints, distinct, to_numpy

# Unreleased, more or less rounded, compressed, mid-centralized, plain, affricated, epenthetic.
_NEVER_CONTRASTIVE = "\u031a\u0339\u031c\u0351\u0357ᵝ\u033d˭ˢᶻᵊ"
# Raised, lowered, advanced, retracted, centralized, dental, apical, laminal, voiced, half-long.
_SELDOM_CONTRASTIVE = "\u031d\u031e\u031f\u0320˔˕˖˗\u0308\u032a\u033a\u033b\u032cˑ"
_VOICELESS, _DIAERESIS = "\u0325\u030a", "\u0308"
NARROW_MARKS = _NEVER_CONTRASTIVE + _SELDOM_CONTRASTIVE + _VOICELESS

# Minimal pairs for each word with the rarer sound. Homophones that two people have transcribed make
# some by accident, above all for vowels.
PAIRS_FOR_CONSONANTS, PAIRS_FOR_VOWELS = 0.01, 0.05
SPELT_APART = 0.75  # the correlation between a letter and the choice of a sound
MIN_SPELT, MIN_ONSETS = 10, 3  # words
MAX_HOMOPHONES = 20  # that are compared


def without(segment: str, marks: str) -> str:
    decomposed = unicodedata.normalize("NFD", segment)
    return unicodedata.normalize("NFC", re.sub(f"[{re.escape(marks)}]", "", decomposed))


def broad(segment: str) -> str:
    """A segment without its narrow detail. Outside IPA, an accent is part of its letter."""
    return segment if ipa.features_of(segment) is None else without(segment, NARROW_MARKS)


def is_vowel(segment: str) -> bool:
    return (ipa.features_of(segment) or {}).get("syllabic", 0) > 0


def with_diacritics_attached(forms: pa.Array) -> pa.Array:
    """Mend what a splitter has torn apart, as in WikiPron's `t ː͡s`, `ɑ ˞` and `c ⁽ʷ ⁾`."""
    forms = pc.replace_substring_regex(forms, "⁽| ?⁾", "")
    return pc.replace_substring_regex(forms, " ([ːˑ˞˔˕˖˗˭\u0300-\u036f]|[ʰʱʲʷˠˤ]+(?: |$))", r"\1")


def with_ties(words: Corpus, spellings: list[str]) -> pa.Array:
    """Join `t ʃ` where the lexicon has `t͡ʃ` and spells both alike, as Turkish does."""
    forms = words.strings
    for tied in [each for each in words.segments if len(re.findall(f".[{ipa.TIES}].", each)) == 1]:
        apart = re.sub(f"[{ipa.TIES}]", " ", tied)
        pattern = f"(^| ){re.escape(apart)}( |$)"
        untied = np.flatnonzero(to_numpy(pc.match_substring_regex(forms, pattern)))
        others = words.word_of_token[words.tokens_in([tied])]
        if min(len(untied), len(others)) < MIN_SPELT:
            continue
        sample = np.arange(0, len(words), 1 + len(words) // 2000)
        usual, here, there = (_letter_shares(spellings, rows) for rows in (sample, others, untied))
        telling = [each for each in here if here[each] > max(2 / 3, usual.get(each, 0) + 1 / 3)]
        if telling and all(there.get(each, 0) > 0.9 * here[each] for each in telling):
            is_spelt = np.zeros(len(words), bool)
            is_spelt[untied] = [set(telling) <= set(spellings[row]) for row in untied]
            note(f"--clean joined {apart} in {is_spelt.sum():,} rows that spell it like {tied}")
            for _ in range(2):  # two in a row share a space
                joined = pc.replace_substring_regex(forms, pattern, rf"\1{tied}\2")
                forms = pc.if_else(is_spelt, joined, forms)
    return forms


def _letter_shares(spellings: list[str], rows: Ints) -> dict[str, float]:
    counts = Counter(letter for row in rows.tolist() for letter in set(spellings[row]))
    return {letter: count / len(rows) for letter, count in counts.items()}


def tidy_spellings(words: Corpus, spellings: list[str]) -> dict[str, str]:
    """How to respell the segments of these words, each of which has a spelling or a number."""
    tidy = _look_alikes(words)
    merged = {each: twin for each, twin in tidy.items() if each != twin}
    if merged:
        note(f"--clean merged the look-alikes {_pairs(merged.items())}")
    narrow = _Contrasts(_respelt(words, tidy.__getitem__), spellings).broadest()
    if changed := [(each, plain) for each, plain in narrow.items() if each != plain]:
        note(f"--clean took narrow detail off {_pairs(changed)}")
    if kept := [each for each in dict.fromkeys(narrow.values()) if each != broad(each)]:
        note(f"--clean kept the contrasts of {listing(kept, 12)}; --strip narrow merges them")
    return {each: _stress_apart(narrow[twin]) for each, twin in tidy.items()}


def _pairs(pairs: Iterable[tuple[str, str]]) -> str:
    return listing((f"{old}={new}" for old, new in pairs), 8)


def _respelt(words: Corpus, respell: Callable[[str], str]) -> Corpus:
    return words.substitute([[respell(each)] for each in words.segments])


def _commonest_first(words: Corpus) -> list[str]:
    counts = np.bincount(words.values, minlength=len(words.segments))
    return [words.segments[code] for code in np.argsort(-counts, kind="stable")]


def _look_alikes(words: Corpus) -> dict[str, str]:
    """For each segment, the commonest that looks the same and that the chart knows."""
    chosen: dict[str, str] = {}
    segments = sorted(_commonest_first(words), key=lambda each: ipa.features_of(each) is None)
    return {each: chosen.setdefault(appearance(each), each) for each in segments}


def _stress_apart(segment: str) -> str:
    """`ˈp` is a stress mark and a `p`."""
    is_stuck = segment[:1] in ipa.STRESS_MARKS and len(segment) > 1 and not is_vowel(segment)
    return f"{segment[0]} {segment[1:]}" if is_stuck else segment


class _Contrasts:
    """The evidence that narrow marks tell sounds apart, as in Czech r̝, Tamil n̪ or Basque s̺."""

    def __init__(self, words: Corpus, spellings: list[str]) -> None:
        self._words, self._spellings = words, spellings

    def broadest(self) -> dict[str, str]:
        """Each segment as the nearest commoner one that it does not contrast with, or as itself."""
        families: dict[str, list[str]] = defaultdict(list)
        heads = {}
        for segment in _commonest_first(self._words):
            family = families[broad(segment)]
            nearest = min(family, key=lambda each: len(_differences(each, segment)), default=None)
            if nearest is None or self._contrast(nearest, segment):
                family.append(nearest := segment)
            heads[segment] = nearest
        # A sound that is alone in its family needs no mark.
        return {
            each: head if len(families[broad(head)]) > 1 else broad(head)
            for each, head in heads.items()
        }

    def _contrast(self, common: str, rare: str) -> bool:
        vocalic = is_vowel(rare)
        if _differences(common, rare) <= set(_NEVER_CONTRASTIVE + _VOICELESS * vocalic):
            return False
        # A sonorant may be devoiced by a neighbour or a pause, but not before a word's first vowel.
        is_sonorant = (ipa.features_of(rare) or {}).get("sonorant", 0) > 0
        is_devoiced = is_sonorant and _differences(common, rare) <= set(_VOICELESS)
        if is_devoiced and {common, rare} <= self._lone_onsets:
            return True
        with_common, with_rare = self._spelt_with(common), self._spelt_with(rare)
        needed = (PAIRS_FOR_VOWELS if vocalic else PAIRS_FOR_CONSONANTS) * len(with_rare)
        if self._minimal_pairs[frozenset((common, rare))] >= needed:
            return True
        # A letter may also predict a vowel's allophone; but ä and ö are often vowels of their own.
        if vocalic and _DIAERESIS not in _differences(common, rare):
            return False
        # A word that is said both ways, as dialects merge the two, shows nothing of the other.
        only_common, only_rare = with_common - with_rare, with_rare - with_common
        return _spelt_apart(only_common, with_rare) or _spelt_apart(with_common, only_rare)

    def _spelt_with(self, segment: str) -> set[str]:
        rows = self._words.word_of_token[self._words.tokens_in([segment])]
        return {self._spellings[row] for row in rows.tolist()}

    @cached_property
    def _lone_onsets(self) -> set[str]:
        """The segments that begin several words, just before a vowel."""
        words = self._words
        starts = words.offsets[:-1][words.lengths > 1]
        starts = starts[words.tokens_in(filter(is_vowel, words.segments))[starts + 1]]
        counts = np.bincount(words.values[starts])
        return {words.segments[code] for code in np.flatnonzero(counts >= MIN_ONSETS)}

    @cached_property
    def _minimal_pairs(self) -> Counter[frozenset[str]]:
        """How often two segments alone tell apart two words that share no pronunciation."""
        _, keys = distinct(_respelt(self._words, broad).strings)
        forms = self._words.strings.to_pylist()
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


def _differences(first: str, second: str) -> set[str]:
    return set(unicodedata.normalize("NFD", first)) ^ set(unicodedata.normalize("NFD", second))


def _spelt_apart(these: set[str], those: set[str]) -> bool:
    """Whether some letter tells one set of spellings from the other, by the phi coefficient."""
    if min(len(these), len(those)) < MIN_SPELT:
        return False
    here, there = (Counter(char for word in each for char in set(word)) for each in (these, those))
    with_here, with_there = np.array([(here[char], there[char]) for char in here | there], float).T
    having, total = with_here + with_there, len(these) + len(those)
    spread = np.sqrt(len(these) * len(those) * having * (total - having))
    return bool(
        (abs(with_here * len(those) - with_there * len(these)) > SPELT_APART * spread).any()
    )
