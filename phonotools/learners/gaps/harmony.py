"""Harmony, whose bans have too many exceptions to be gaps: loans and compounds break them."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phonotools.factors.windows import occurrences
from phonotools.learners.gaps.chance import FEW, GAP, ODDS, ORDINARY, by_chance
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.prosody import without_prosody
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats, Mask

# Where most pairs are free, as in Finnish, only those far below chance are avoided. Where a
# vowel all but decides the next, as in Turkish, so is any pair that is below chance at all.
# For each cut, segments must follow themselves so many times as often as by chance.
CUTS = {ORDINARY: 1.1, 1: 1.5}
CONTRAST = 3.5  # the allowed pairs' O/E is at least this many times the avoided pairs'
LEAST_SHARE = 1 / 10  # of the pairs: one or two rare ones make no system
MOST_REPEATS = 1 / 20  # a cut that bans more of the pairs like `i i` has hit neutral vowels
FLOOR = 1 / 5  # below this O/E, avoided pairs are all alike


class _System(NamedTuple):
    banned: Mask
    explained: float  # the variance of ln O/E that lies between the two sides of the cut


def disharmonic(counts: Floats, segments: Sequence[str]) -> Mask:
    """For a table of pairs with its edges, the pairs that a harmony bans; none if it shows none."""
    _, quality = np.unique(["", *map(_quality, segments)], return_inverse=True)  # 0 is the edge
    pooling = np.eye(quality.max() + 1)[quality]
    pooled = pooling.T @ counts @ pooling
    # Here a segment is expected as often as it occurs anywhere on the tier, the start included,
    # or else a vowel that never follows another could not be seen to be missing.
    observed, frequencies = pooled[1:, 1:], pooled[:, 1:].sum(axis=0)
    expected = np.outer(observed.sum(axis=1), frequencies / frequencies.sum())
    systems = [found for cut in CUTS if (found := _system(observed, expected, cut))]
    if not systems:
        return np.zeros(counts.shape, bool)
    best = max(systems, key=lambda each: each.explained)
    return np.asarray(np.pad(best.banned, (1, 0))[np.ix_(quality, quality)])


def is_mostly_local(lexicon: Lexicon, tier: Tier, vowels: set[str]) -> bool:
    """Whether clusters or geminates would pass for harmony on a tier: it has most of the
    consonants, or a consonant that follows itself there is usually a geminate, as in Italian.
    """
    consonants = set(lexicon.inventory) - vowels
    members = consonants.intersection(tier.members)
    if not members or 2 * len(members) > len(consonants):
        return bool(members)
    geminates = sum(_repeats(words, members) for words in lexicon.sample.words)
    return 2 * geminates / lexicon.sample.share > _repeats(lexicon.tiers[tier], members)


def _repeats(words: Corpus, segments: set[str]) -> float:
    """How often one of these segments comes straight after itself."""
    chosen = [False, *(each in segments for each in words.segments)]
    return float(occurrences(words, 2).diagonal()[chosen].sum())


def _quality(segment: str) -> str:
    """Harmony is blind to stress, tone and nasality, so a, á, ã and a1 are counted together."""
    return unicodedata.normalize("NFD", without_prosody(segment)).replace("\u0303", "") or segment


def _system(observed: Floats, expected: Floats, cut: float) -> _System | None:
    """The harmony that avoids the pairs with an O/E below `cut`, if they make one."""
    avoided, independent = observed < cut * expected, by_chance(observed)
    if np.trace(observed) <= CUTS[cut] * np.trace(independent):
        return None
    if np.trace(independent * avoided) > MOST_REPEATS * np.trace(independent):
        return None
    votes = expected / (expected + FEW)  # one for each pair, or less if it is seldom expected
    share = votes[avoided].sum() / votes.sum()
    if share < LEAST_SHARE:
        return None

    def by_side(values: Floats) -> list[float]:
        return [np.average(values[side], weights=votes[side]) for side in (avoided, ~avoided)]

    def ratios(due: Floats) -> Floats:
        return np.maximum(observed / np.where(due > 0, due, 1), GAP)  # never 0

    # By the field's O/E, so that vowels which are merely rare after others make no contrast.
    rare, common = by_side(ratios(independent))
    if common < CONTRAST * rare:
        return None
    # The log odds that a pair has the lower of the two rates, given its count.
    low, high = by_side(ratios(expected))
    odds = observed * np.log(low / high) + expected * (high - low) + np.log(share / (1 - share))
    lower, upper = by_side(np.log(np.maximum((observed + 0.5) / (expected + 0.5), FLOOR)))
    return _System(avoided & (odds > np.log(ODDS)), share * (1 - share) * (upper - lower) ** 2)
