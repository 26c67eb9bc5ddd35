"""The search for tiers: natural classes on which pairs are rarer than a bigram model expects."""

from dataclasses import dataclass, replace

import numpy as np

from phonotools.grammars.windows import occurrences
from phonotools.messages import progress
from phonotools.phonology.classes import natural_classes
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features import Features

THETA = 0.4
MAX_FEATURES = 3


@dataclass(frozen=True)
class Candidate:
    name: str
    members: tuple[str, ...]
    evidence: float
    observed: float
    expected: float
    avoided: tuple[str, ...]
    chosen: bool = False


def search(words: Corpus, features: Features) -> list[Candidate]:
    """The classes with any evidence, best first; each is chosen unless it overlaps a better one."""
    known = [each for each in words.segments if each in features.segments]
    classes = natural_classes(features.over(known), MAX_FEATURES)
    cost = np.log(20 * max(1, (classes.members.sum(axis=1) ** 2).sum()))
    bigrams = occurrences(words, 2)[1:]
    counts, chances = bigrams[:, 1:], bigrams[:, 1:] / bigrams.sum(axis=1, keepdims=True)
    found = []
    for bundle in progress(classes.bundles[1:], "searching"):
        members = features.members(bundle)
        on = np.isin(words.segments, members)
        paths = np.linalg.solve(np.eye((~on).sum()) - chances[~on][:, ~on], chances[~on][:, on])
        expected = counts[on][:, ~on] @ paths
        tier = occurrences(words.keep_tokens(on[words.values]), 2)[1:, 1:]
        observed = (tier - counts)[on][:, on]
        scaled = np.minimum(observed / THETA, expected)
        ratio = np.divide(scaled, expected, out=np.ones_like(scaled), where=scaled > 0)
        gain = expected - scaled + scaled * np.log(ratio) - cost
        if (gaps := gain > 0).any():
            names = np.array(words.segments)[on]
            avoided = tuple(" ".join(pair) for pair in names[np.argwhere(gaps)])
            total, seen, due = (float(each[gaps].sum()) for each in (gain, observed, expected))
            found.append(Candidate(str(bundle), tuple(sorted(members)), total, seen, due, avoided))
    ranked, taken = [], set[str]()
    for each in sorted(found, key=lambda each: -each.evidence):
        ranked.append(replace(each, chosen=taken.isdisjoint(each.members)))
        taken.update(each.members if ranked[-1].chosen else ())
    return ranked
