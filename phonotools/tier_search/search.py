"""The search for tiers: natural classes on which some pairs are far rarer than expected.

The evidence for a tier is what its gaps add to the log likelihood of a local model, less the
cost of having looked for them. phonotools-models(7) gives the reason for each constant.
"""

import math
from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from phonotools.messages import progress
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.classes import Classes, natural_classes
from phonotools.phonology.features.named import class_members, is_class_name, named_classes
from phonotools.phonology.features.table import Features
from phonotools.streams.arrays import Floats, Mask, first_rows, row_numbers
from phonotools.tier_search.local_model import LocalModel

GAP = 0.5  # a gap has an O/E below this
ORDINARY = 0.7  # an O/E that any lexicon shows, from which a gap's evidence is measured
GAP_FLOOR = 0.002  # per pair on the tier: lesser gaps abound in all large lexicons
TIER_COST = 0.01  # per pair on the tier: a wider tier must explain more
FALSE_FINDS = 0.001  # the chance of a find that is allowed to noise
# In a near tie, the class that is simpler to say wins.
ADJECTIVE_PREFERENCE = 0.8  # for each, as in "voiced stops"
VOWEL_ADJECTIVE_PREFERENCE = 0.9  # neutral vowels are common, and leaving them out gains little
UNNAMED_PREFERENCE = 0.5
SIBILANT_PREFERENCE = 1.5  # the commonest consonant harmony, which shows among the fricatives too
LEAST_EVIDENCE = 5  # to be chosen; less is within the slack that related words give
FURTHER_TIER = 0.02  # the share of the best tier's evidence that another needs to be chosen

MAX_FEATURES = 2  # in the bundle of a class that has no name, or of a side
MAX_SIDES = 64  # besides single segments
MIN_TOKENS = 5  # a rarer segment tells nothing, so it follows its features
COMMON_SEGMENTS = 128


class Avoidance(NamedTuple):
    """Any of `firsts` is seldom followed on the tier by any of `seconds`."""

    firsts: tuple[str, ...]
    seconds: tuple[str, ...]
    observed: float
    expected: float
    evidence: float

    def __str__(self) -> str:
        return f"{{{' '.join(self.firsts)}}} {{{' '.join(self.seconds)}}}"


@dataclass(frozen=True)
class RankedTier:
    name: str
    members: tuple[str, ...]
    evidence: float
    avoided: tuple[Avoidance, ...]
    chosen: bool = False


class _Class(NamedTuple):
    spec: str  # a name or a bundle
    sort: int  # its adjectives, or -1 if it has no name
    preference: float
    mask: Mask


def search(
    words: Corpus, features: Features, inventory: Features | None = None
) -> list[RankedTier]:
    """The classes with any evidence, best first. One with no name, or one member, is listed.

    A class is chosen unless it overlaps one that is, or is slight in itself or beside the best.
    Its members are those of `inventory` that fit it, if the words stand for a richer one.
    """
    words = _with_common_segments(words, features)
    if len(words.segments) == 1:
        return []
    common = features.over(words.segments[:-1]).without_twin_features()
    bundled = natural_classes(common, MAX_FEATURES)
    sides = np.pad(bundled.members, ((0, 0), (0, 1)))
    classes = _classes(common, bundled)
    peers = Counter(each.sort for each in classes)
    none = np.zeros(len(words.segments), bool)
    model = LocalModel(words, next((c.mask for c in classes if c.spec == "vowels"), none))
    found = []
    for spec, sort, preference, mask in progress(classes, "searching"):
        if mask[:-1].all():  # the whole word is no tier
            continue
        observed, expected = model.pairs(mask)
        segments = np.array(words.segments, object)[mask]
        avoided = find_avoidances(observed, expected, sides[:, mask], tuple(segments))
        # Each sort of class has an equal share of the false finds, so the few simple cost less.
        cost = math.log(peers[sort] * len(peers) / FALSE_FINDS)
        evidence = sum(each.evidence for each in avoided) - cost - TIER_COST * float(expected.sum())
        if evidence > 0:
            members = tuple(sorted(class_members(spec, inventory or features)))
            name = spec if is_class_name(spec) and len(members) > 1 else f"{{{' '.join(members)}}}"
            found.append(RankedTier(name, members, evidence * preference, avoided))
    return mark_chosen(sorted(found, key=lambda each: -round(each.evidence, 6)))


def find_avoidances(
    observed: Floats, expected: Floats, classes: Mask, segments: tuple[str, ...]
) -> tuple[Avoidance, ...]:
    """The clearest gap between two of these classes or segments, then the next in what is left.

    Pooled by class, pairs show a gap in a lexicon that is too small to show it pair by pair.
    """
    wide = classes[classes.sum(axis=1) > 1]
    sides = np.vstack([np.eye(len(segments)), wide[first_rows(row_numbers(wide))[:MAX_SIDES]]])
    cost = 2 * math.log(len(sides))
    least = cost + GAP_FLOOR * expected.sum()
    left = np.array([observed, expected])  # the pairs that no gap has taken yet
    found = []
    while True:
        # O and E between every two sides, flattened.
        seen, due = (sides @ left @ sides.T).reshape(2, -1)
        places = np.flatnonzero(due - seen / GAP > least)  # no other can gain as much
        gains = _gain(seen[places] / GAP, due[places])
        if not (gains > least).any():
            break
        best = places[np.argmax(gains.round(6))]
        pair = sides[list(divmod(best, len(sides)))]
        firsts, seconds = (tuple(segments[i] for i in np.flatnonzero(side)) for side in pair)
        evidence = _gain(seen[best] / ORDINARY, due[best]) - cost
        found.append(Avoidance(firsts, seconds, *map(float, (seen[best], due[best], evidence))))
        left *= 1 - np.outer(*pair)
    return tuple(found)


def _gain(observed: Floats, expected: Floats) -> Floats:
    """The log likelihood ratio of a Poisson count, at its own rate against the expected one."""
    return expected - observed + observed * np.log(np.maximum(observed, 1e-9) / expected)


def _with_common_segments(words: Corpus, features: Features) -> Corpus:
    """The words, with all rare and featureless segments merged into one, which stands last."""
    tokens = words.segment_counts()
    tokens *= [each in features.segments for each in words.segments]
    commonest = np.argsort(-tokens, kind="stable")[:COMMON_SEGMENTS]
    common = np.sort(commonest[tokens[commonest] >= MIN_TOKENS])
    codes = np.full(len(tokens), len(common), np.int32)
    codes[common] = np.arange(len(common))
    segments = (*(words.segments[i] for i in common), "")
    return replace(words, segments=segments, values=codes.take(words.values))


def _classes(features: Features, bundled: Classes) -> list[_Class]:
    """Each class once, by its name if it has one. A mask ends with the merged rare segments."""
    named = [
        _Class(name, name.count(" "), _preference(name), mask)
        for name, mask in named_classes(features)
    ]
    unnamed = [
        _Class(str(bundle), -1, UNNAMED_PREFERENCE, mask)
        for bundle, mask in zip(bundled.bundles, bundled.members, strict=True)
    ]
    classes: dict[bytes, _Class] = {}
    for each in named + unnamed:
        classes.setdefault(each.mask.tobytes(), each._replace(mask=np.append(each.mask, False)))
    return list(classes.values())


def _preference(name: str) -> float:
    *adjectives, noun = name.split()
    each = VOWEL_ADJECTIVE_PREFERENCE if noun == "vowels" else ADJECTIVE_PREFERENCE
    return each ** len(adjectives) * (SIBILANT_PREFERENCE if name == "sibilants" else 1)


def mark_chosen(ranked: list[RankedTier]) -> list[RankedTier]:
    taken: set[str] = set()
    marked = []
    for each in ranked:
        is_slight = each.evidence < max(LEAST_EVIDENCE, FURTHER_TIER * ranked[0].evidence)
        if chosen := not is_slight and taken.isdisjoint(each.members):
            taken.update(each.members)
        marked.append(replace(each, chosen=chosen))
    return marked
