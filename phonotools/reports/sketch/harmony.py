"""Naming a harmony: the feature, its two sides, and the segments that stand outside it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from phonotools.learners.gaps.chance import FEW, by_chance
from phonotools.phonology.features.table import Features
from phonotools.phonology.prosody import bare
from phonotools.restating.summary import CLEAR
from phonotools.streams.arrays import Floats, Ints, Mask

# Two classes may differ in several features; a harmony is named by the first of these.
VOCALIC = ("back", "round", "atr", "tense", "high", "low", "nasal")
CONSONANTAL = ("anterior", "front", "glottalized", "spread_glottis", "voice", "nasal", "lateral")
# A segment takes part if its O/E is under this both before and after the other side.
BOUND = 4 / 5
# The share of a tier's pairs that take part. Vowels may be neutral, but a tier of consonants was
# found as a whole, and some part of it would agree in something by luck.
LEAST_SHARE = {True: 1 / 5, False: 9 / 10}
LEAST_CLASHES = 1 / 15  # of the pairs would disagree by chance, or agreement is no news
COMMON = 1 / 20  # of the vowels on one side
MOSTLY, NEARLY_ALL = 1 / 2, 2 / 3  # of the clashes are banned, in a first harmony and in a second


@dataclass(frozen=True)
class Harmony:
    """The masks are over the tier's segments."""

    feature: str
    plus: Mask
    minus: Mask
    targets: Mask  # those that agree with the segment before them
    height: str  # of the targets, if it matters: Turkish rounds only its high vowels

    def sides(self) -> Iterator[tuple[Mask, Mask]]:
        """The segments on each side, with those that may not follow them."""
        yield self.plus, self.minus & self.targets
        yield self.minus, self.plus & self.targets

    @property
    def clashes(self) -> Mask:
        """The pairs that disagree."""
        return np.asarray(np.any([np.outer(*side) for side in self.sides()], axis=0))

    def agreement(self, observed: Floats) -> tuple[float, float, float]:
        """Of the pairs that take part: how many there are, agree, and would agree by chance."""
        sides = np.array([self.plus, self.minus], float)
        table = sides @ observed @ (sides * self.targets).T
        return table.sum(), np.trace(table), np.trace(by_chance(table))


def harmonies(observed: Floats, banned: Mask, table: Features, vocalic: bool) -> Iterator[Harmony]:
    """The features in which the grammar mostly bans a tier's segments from disagreeing.

    The one that accounts for most missing pairs comes first. The next is sought among the pairs
    that the first allows, or Turkish `o e` would be laid to rounding as well as to backness.
    """
    allowed = np.ones_like(banned)
    features = [each for each in (VOCALIC if vocalic else CONSONANTAL) if each in table.names]
    while True:
        expected = _by_chance_among(observed, allowed)
        least = MOSTLY if allowed.all() else NEARLY_ALL
        found = [
            harmony
            for feature in features
            for harmony in _candidates(feature, observed, allowed, table, vocalic)
            if _is_clear(harmony, observed * allowed, expected, vocalic)
            and np.average(banned, weights=expected * harmony.clashes) > least
        ]
        if not found:
            return
        best = max(found, key=lambda each: (expected - observed * allowed)[each.clashes].sum())
        allowed &= ~best.clashes
        features.remove(best.feature)
        yield best


def _by_chance_among(observed: Floats, allowed: Mask) -> Floats:
    expected = by_chance(observed) * allowed
    return np.asarray(expected * observed[allowed].sum() / max(expected.sum(), 1))


def _is_clear(harmony: Harmony, observed: Floats, expected: Floats, vocalic: bool) -> bool:
    """Whether it covers much of the tier, and is more than a liking for repeating a segment."""
    inside = harmony.plus | harmony.minus
    taking_part = np.outer(inside, inside & harmony.targets)
    alike = taking_part & ~harmony.clashes & ~np.eye(len(inside), dtype=bool)
    if observed[taking_part].sum() <= LEAST_SHARE[vocalic] * observed.sum():
        return False
    if (due := expected[harmony.clashes].sum()) < max(FEW, LEAST_CLASHES * expected.sum()):
        return False
    usual = observed[alike].sum() / expected[alike].sum() if expected[alike].sum() > FEW else 1
    return bool(observed[harmony.clashes].sum() / due < CLEAR * min(usual, 1))


def _candidates(
    feature: str, observed: Floats, allowed: Mask, table: Features, vocalic: bool
) -> Iterator[Harmony]:
    values = table.values[:, table.index(feature)]
    # Long and nasal vowels go with their plain fellows, unless nasality is the question.
    kinds = list(zip(map(bare, table.segments), values, strict=True))
    kind = np.array([kinds.index(each) for each in kinds])
    # One consonant on a side does not show which feature matters, short of sibilant harmony.
    fewest = 1 if feature == "anterior" and _are_sibilants(table) else 2
    heights = {"": np.ones(len(kind), bool)}
    if feature == "round" and "high" in table.names:
        is_high = table.having("+high")
        heights |= {"+high": is_high, "-high": ~is_high}
    for height, targets in heights.items():
        whole = Harmony(feature, values > 0, values <= 0, targets, height)
        harmony = _without_neutrals(whole, observed, allowed, kind)
        sides = (observed.sum(axis=1) * side for side in (harmony.plus, harmony.minus))
        if all(
            _is_varied(side, table) if vocalic else np.count_nonzero(side) >= fewest
            for side in sides
        ):
            yield harmony


def _are_sibilants(table: Features) -> bool:
    return "strident" in table.names and bool(table.having("+strident").all())


def _is_varied(counts: Floats, table: Features) -> bool:
    """Whether the common vowels of a side differ in height or rounding.

    If not, as with `a ɑ` against `æ e`, the sides may only be the symbols of two transcribers.
    """
    telling = np.isin(table.names, ("high", "low", "round"))
    common = counts > COMMON * counts.sum()
    return len(np.unique(table.values[common][:, telling], axis=0)) > 1


def _without_neutrals(harmony: Harmony, observed: Floats, allowed: Mask, kind: Ints) -> Harmony:
    """Set aside the kind of segment that mixes most freely with the other side, until none does.

    In Finnish that is i and then e, which leaves a o u against æ ø y.
    """
    while harmony.plus.any() and harmony.minus.any():
        inside = harmony.plus | harmony.minus
        own = observed * np.outer(inside, inside)
        clashing = np.array([own * allowed, _by_chance_among(own, allowed)]) * harmony.clashes
        # A row for each direction: the segment comes first, or second.
        by_place = np.stack([clashing.sum(axis=2), clashing.sum(axis=1)], axis=1)
        seen, due = by_place @ np.equal.outer(kind, kind)
        freedom = np.where(due < FEW, 0, seen / np.maximum(due, FEW)).max(axis=0)
        freedom[due.sum(axis=0) < FEW] = np.inf
        freedom[~inside] = 0
        if freedom.max() < BOUND:
            break
        kept = kind != kind[freedom.argmax()]
        harmony = replace(harmony, plus=harmony.plus & kept, minus=harmony.minus & kept)
    return harmony
