"""One spelling for each sound: no look-alikes, and no narrow detail that bears no contrast."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.dictionaries.narrow import broad, broadest
from phonotools.messages import listing, note
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features import ipa
from phonotools.phonology.segments import appearance
from phonotools.streams.arrays import Ints, to_numpy

MIN_SPELT = 10  # so many words must show that a sequence is spelt like an affricate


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
    narrow = broadest(words.substitute([[tidy[each]] for each in words.segments]), spellings)
    if changed := [(each, plain) for each, plain in narrow.items() if each != plain]:
        note(f"--clean took narrow detail off {_pairs(changed)}")
    if kept := [each for each in dict.fromkeys(narrow.values()) if each != broad(each)]:
        note(f"--clean kept the contrasts of {listing(kept, 12)}; --strip narrow merges them")
    return {each: narrow[twin] for each, twin in tidy.items()}


def _pairs(pairs: Iterable[tuple[str, str]]) -> str:
    return listing((f"{old}={new}" for old, new in pairs), 8)


def _look_alikes(words: Corpus) -> dict[str, str]:
    """For each segment, the commonest that looks the same and that the chart knows."""
    chosen: dict[str, str] = {}
    counts = words.segment_counts()
    segments = [words.segments[code] for code in np.argsort(-counts, kind="stable")]
    segments.sort(key=lambda each: ipa.features_of(each) is None)
    return {each: chosen.setdefault(appearance(each), each) for each in segments}
