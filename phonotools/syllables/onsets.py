"""How much of a cluster between two nuclei begins the second syllable."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa

from phonotools.phonology.corpus import word_hashes
from phonotools.phonology.features.ipa import TIES
from phonotools.streams.arrays import distinct, first_rows, sum_by
from phonotools.syllables.nuclei import Nuclei
from phonotools.syllables.sonority import (
    GLIDE,
    GLOTTAL,
    LIQUID,
    NASAL,
    OBSTRUENT,
    SIBILANT,
    Manners,
    Shape,
    rises,
    shape_of,
)
from phonotools.syllables.structure import Cluster, Syllables

Legality = Callable[[Cluster], bool]
Division = Callable[[Cluster], int]  # the size of the onset

MIN_WORDS, MIN_SHARE = 2, 0.001
FEW_WORDS = 10  # too few to show that a language has no clusters
AFFRICATE = re.compile("(t [sʃɕʂɬ]|ʈ ʂ|d [zʒʑʐ]|ɖ ʐ|p f)[^ ]*")
AFFRICATE_SHARE = 0.005  # of the words: loans such as tsar and jazz begin fewer
_ENG = ("ŋ", "NG")


def word_margins(nuclei: Nuclei) -> pa.Table:
    """Each word's first onset and last coda, and a hash to tell it from others by."""
    whole = Syllables(nuclei.pieces, np.zeros_like(nuclei.nuclear), nuclei.nuclear)
    margins = {part: whole.part(part).strings.dictionary_encode() for part in ("onset", "coda")}
    return pa.table({**margins, "word": word_hashes(whole.words)}).filter(whole.has_nucleus)


@dataclass(frozen=True)
class Margins:
    """How many distinct words begin with each onset, and end with each coda."""

    initial: Counter[Cluster]
    final: Counter[Cluster]

    @classmethod
    def of(cls, word_margins: pa.Table) -> "Margins":
        types = word_margins.take(first_rows(distinct(word_margins["word"])[1]))

        def counted(part: str) -> Counter[Cluster]:
            texts, counts = sum_by(types[part].cast(pa.string()), np.ones(len(types)))
            clusters = (tuple(text.split()) for text in texts.to_pylist())
            return Counter(dict(zip(clusters, map(int, counts), strict=True)))

        return cls(counted("onset"), counted("coda"))

    @property
    def floor(self) -> int:
        """How many words an onset must begin, so that Mbeki does not give nu.mber."""
        return max(MIN_WORDS, math.ceil(MIN_SHARE * self.initial.total()))

    def common(self, floor: int) -> set[Cluster]:
        return {onset for onset, count in self.initial.items() if onset and count >= floor}


def longest(is_legal: Legality) -> Division:
    """Onset maximization."""
    return lambda cluster: next(
        (size for size in range(len(cluster), 0, -1) if is_legal(cluster[-size:])), 0
    )


def in_list(onsets: Collection[Cluster]) -> Legality:
    """A list that has only clusters leaves every single consonant legal."""
    has_singles = any(len(onset) == 1 for onset in onsets)
    return lambda cluster: cluster in onsets or (len(cluster) == 1 and not has_singles)


def induced(initial: Collection[Cluster]) -> Legality:
    """One consonant between vowels is an onset even if it begins no word, as Spanish ɾ is.

    The exception is ŋ, which many languages keep to codas.
    """
    return lambda cluster: cluster in initial or (len(cluster) == 1 and cluster[0] not in _ENG)


def weighed(margins: Margins, manners: Manners) -> Division:
    """The weighed rule, with the affricates that are written as two segments taken as one."""
    affricates = _untied_affricates(margins)

    def joined(cluster: Cluster) -> Cluster:
        units: list[str] = []
        for each in cluster:
            if units and f"{units[-1]} {each}" in affricates:
                each = f"{units.pop()} {each}"
            units.append(each)
        return tuple(units)

    initial, final = (
        Counter({joined(cluster): count for cluster, count in edge.items()})
        for edge in (margins.initial, margins.final)
    )
    division = _heaviest(Margins(initial, final), manners | dict.fromkeys(affricates, OBSTRUENT))

    def onset_size(cluster: Cluster) -> int:
        units = joined(cluster)
        return len(" ".join(units[len(units) - division(units) :]).split())

    return onset_size


def _untied_affricates(margins: Margins) -> set[str]:
    """The likes of `d ʒ` that begin many words. Polish has t͡ʃ too, so its t ʃ is a cluster."""
    least = max(MIN_WORDS, AFFRICATE_SHARE * margins.initial.total())
    common = {" ".join(pair) for pair, count in _first_pairs(margins).items() if count >= least}
    tied = {re.sub(f"[{TIES}]", " ", onset[0]) for onset in margins.common(margins.floor)}
    return set(filter(AFFRICATE.fullmatch, common - tied))


def _first_pairs(margins: Margins) -> Counter[Cluster]:
    pairs = Counter[Cluster]()
    for onset, count in margins.initial.items():
        pairs[onset[:2]] += count
    return pairs


def _heaviest(margins: Margins, manners: Manners) -> Division:
    """The division whose onset begins, and whose coda ends, the most words, as a product.

    Words are counted by the manners of those consonants, so that Spanish βɾ, which begins no
    word, is judged with pɾ. For a.tra against at.ra, that sets the words in obstruent + liquid
    times those that end in a vowel, against the words in a liquid times those that end in an
    obstruent. French prefers the first, and Estonian the second.
    """
    initial, final = Counter[Shape](), Counter[Shape]()
    for by_shape, counts in (initial, margins.initial), (final, margins.final):
        for cluster, count in counts.items():
            by_shape[shape_of(cluster, manners)] += count
    # A language that has consonant + glide has it with any manner, though some begin few words.
    with_glide = [(first, GLIDE) for first in (GLOTTAL, SIBILANT, OBSTRUENT, NASAL, LIQUID)]
    pooled = sum(initial[shape] for shape in with_glide)
    for shape in with_glide:
        initial[shape] = pooled
    words, floor = margins.initial.total(), margins.floor
    doubt = FEW_WORDS / (FEW_WORDS + words)
    may_begin = induced(margins.common(floor))
    first_pairs = _first_pairs(margins)

    def is_possible(coda: Cluster, onset: Cluster, shape: Shape) -> bool:
        if not may_begin(onset[:1]) or (len(onset) > 1 and onset[0][0] == onset[1][0]):
            return False  # ŋ, or a geminate such as t t͡s
        if _is_natural(onset, shape):
            if any(initial[pair] + 1 < MIN_SHARE * words for pair in pairwise(shape)):
                return False  # Finnish has hardly any words like fjord, so it has kir.ja
            return not coda or onset_size(onset) == len(onset)  # if at.ra, then ast.ra
        if min(initial[shape], first_pairs[onset[:2]]) < floor:  # Georgian has mt, but hardly nd
            return False
        # The s of sp or r of rt stands outside a word's first syllable; a vowel takes it as a coda.
        return bool(coda) or shape[0] not in (SIBILANT, LIQUID, GLIDE)

    def weight(coda: Cluster, onset: Cluster) -> float:
        shape = shape_of(onset, manners)
        if not is_possible(coda, onset, shape):
            return 0
        # What was never seen still counts a little, or sonority could not decide among few words.
        beginning = initial[shape] + (1 if len(onset) == 1 else doubt * _is_natural(onset, shape))
        return beginning * (final[shape_of(coda, manners)] + 0.1 ** len(coda))

    def onset_size(cluster: Cluster) -> int:
        ends_in_glide = len(cluster) > 2 and manners.get(cluster[-1]) == GLIDE
        if ends_in_glide and onset_size(cluster[-2:]) == 2:  # if a.rja and a.pra, then a.prja
            return onset_size(cluster[:-1]) + 1
        weights = [weight(cluster[:at], cluster[at:]) for at in range(len(cluster))]
        return len(cluster) - weights.index(max(weights)) if any(weights) else 0

    return onset_size


def _is_natural(onset: Cluster, shape: Shape) -> bool:
    """One consonant, or several that rise in sonority to liquids and glides.

    Not hl, hr, tl or dl, which most languages with such clusters lack.
    """
    is_tl = len(onset) > 1 and onset[0][0] in "td" and onset[1][0] in "lɫ"
    return rises(shape, to=(LIQUID, GLIDE)) and shape[:2] != (GLOTTAL, LIQUID) and not is_tl


def after_long(division: Division, long: Collection[str]) -> Division:
    """A long consonant closes the syllable before it, so an onset can only follow it."""
    return lambda cluster: min(
        [division(cluster), *(size for size, each in enumerate(cluster[::-1]) if each in long)]
    )
