"""The sections on what may not co-occur: at a distance, and side by side."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from phonotools.counts.examples import SEPARATOR
from phonotools.factors.syntax import END, START, escape, is_bundle, unescape
from phonotools.grammars.grammar import ILLICIT, LICIT
from phonotools.messages import listing
from phonotools.phonology.features.named import class_name
from phonotools.phonology.features.table import Bundle
from phonotools.phonology.prosody import bare
from phonotools.reports.grammar import one_tier
from phonotools.reports.sketch.harmony import MOSTLY, Harmony, harmonies
from phonotools.reports.sketch.pipeline import Pipeline
from phonotools.reports.sketch.wording import (
    Citations,
    is_geminate,
    joined,
    percent,
    table_of,
    tied,
)
from phonotools.reports.text.document import Block, Section
from phonotools.restating.forms import restate
from phonotools.streams.arrays import Mask

MOST_CONSTRAINTS, MOST_MEMBERS, MOST_ESCAPING = 6, 8, 3
MOST_FOUND, LEAST_EVIDENCE = 3, 10  # of the tiers that a search finds
STRICT = 1 / 10  # the O/E under which a restriction with no name is worth a place in the summary
_EDGES = {START: "the start", END: "the end"}
_NONE = (
    "No clear restriction was found, among the vowels or in another natural class. A weak one, "
    "or one that holds only within roots or in part of the vocabulary, may go unseen."
)


class Ban(NamedTuple):
    """A constraint, and the symbols that fit each of its two places."""

    factor: str
    first: Mask
    second: Mask

    @property
    def cells(self) -> Mask:
        return np.outer(self.first, self.second)


class LearntTier:
    """What was learnt of a tier, as tables over pairs of `symbols`: the segments, then edges."""

    def __init__(self, learnt: Pipeline, projected: Pipeline, cite: Citations) -> None:
        self.name, self.cite = learnt.result.tiers[0].name, cite
        grammar = one_tier(learnt.result, self.name)
        summary = restate(grammar, "summary")
        assert summary.features is not None
        segments = [each for each in cite.by_frequency if each in summary.tiers[0].members]
        self.symbols, self.features = [*segments, *_EDGES], summary.features.over(segments)
        self.bans = [
            Ban(factor, *map(self._fitting, factor.split()))
            for factor in summary.rows["factor"].to_pylist()
        ]
        names = [*map(escape, segments), *_EDGES]
        self.factors = np.array([[f"{first} {second}" for second in names] for first in names])
        rows = {row["factor"]: row for row in grammar.rows.to_pylist()}
        cells = [rows.get(factor, {}) for factor in self.factors.flat]
        self.observed, self.expected, self.status = (
            np.reshape([cell.get(name) or blank for cell in cells], self.factors.shape)
            for name, blank in (("observed", 0.0), ("expected", 0.0), ("status", ""))
        )
        counted = projected.count(edges=True).result.select(["factor", "examples"])
        self.examples = {row["factor"]: row["examples"] for row in counted.to_pylist()}

    def _fitting(self, token: str) -> Mask:
        members = self.features.members(Bundle.parse(token)) if is_bundle(token) else ()
        return np.isin(self.symbols, members or [unescape(token)])

    def members(self, mask: Mask) -> list[str]:
        return [self.symbols[at] for at in np.flatnonzero(mask)]

    def called(self, mask: Mask) -> str:
        """A class as its members or, if they are many, by its name or its commonest."""
        members = [_EDGES.get(each, each) for each in self.members(mask)]
        if len(members) == len(self.features.segments):
            return "any"
        if len(members) <= MOST_MEMBERS:
            return " ".join(members)
        return class_name(members, self.features) or " ".join([*members[:MOST_MEMBERS], "…"])

    def blocks(self, bans: Sequence[Ban]) -> Iterator[Block]:
        """A table of constraints, and then the licit pairs that they take in."""
        lines, escaping = [], []
        for number, ban in enumerate(bans, 1):
            seen, due = (round(each[ban.cells].sum()) for each in (self.observed, self.expected))
            broken = self.factors[ban.cells & (self.observed > 0)]
            example = self.cite.best(SEPARATOR.join(self.examples.get(at, "") for at in broken))
            classes = self.called(ban.first), self.called(ban.second)
            lines.append((number, f"*{ban.factor}", *classes, seen, due, example))
            licit = ban.cells & (self.status == LICIT)
            pairs = self.factors[licit][np.argsort(-self.observed[licit], kind="stable")].tolist()
            if self.name == "all" and len(doubled := list(filter(is_geminate, pairs))) > 2:
                pairs = [f"geminates such as {doubled[0]}", *(p for p in pairs if p not in doubled)]
            if pairs:
                escaping.append(f"under {number}, {listing(map(tied, pairs), MOST_ESCAPING, ', ')}")
        names = ("", "constraint", "first", "second", "seen", "by chance", "an exception")
        yield table_of(names, lines)
        if escaping:
            yield f"Licit all the same: {'; '.join(escaping)}."


def long_distance(words: Pipeline, cite: Citations, heads: str) -> list[Section]:
    """A section for each tier on which something is banned: the vowels, and any that is found.

    The halves of a diphthong are at no distance, so the --map `heads` leaves one of them.
    """
    if heads:
        words = words.reread(rename=heads)
        cite = cite.through(words.result)
    ranked = words.ranked_tiers()
    found = [
        row["tier"]
        for row in ranked.result.to_pylist()
        if row["chosen"] == "yes" and row["evidence"] >= LEAST_EVIDENCE
    ]
    specs = dict.fromkeys(["vowels", *found[:MOST_FOUND]])
    sections = [section for spec in specs if (section := _on_tier(words, spec, cite, heads))]
    return sections or [Section("Long-distance restrictions", [_NONE], ranked.text, ranked.result)]


def _on_tier(words: Pipeline, spec: str, cite: Citations, heads: str) -> Section | None:
    projected = words.tier(spec)
    learnt = projected.learn(edges=True)  # with the edges, E allows for what begins a word
    pairs = LearntTier(learnt, projected, cite)
    inner = np.s_[: -len(_EDGES), : -len(_EDGES)]
    vocalic = set(pairs.features.segments) <= set(words.segments("vowels"))
    banned = pairs.status[inner] == ILLICIT
    found: list[Harmony] = []
    # Among only some vowels, such as e o ɛ ɔ, agreement may be each transcriber's with themselves.
    if spec == "vowels" or not vocalic:
        found = list(harmonies(pairs.observed[inner], banned, pairs.features, vocalic))
    bans = [ban for harmony in found for ban in _as_bans(harmony)]
    for ban in pairs.bans:
        due = pairs.expected * ban.cells
        stated = np.any([np.zeros_like(ban.cells), *(each.cells for each in bans)], axis=0)
        if _is_general(ban, pairs, vocalic) and due[stated].sum() < MOSTLY * due.sum():
            bans.append(ban)
    if not bans:
        return None
    members = pairs.name if pairs.name.startswith("{") else f"the {pairs.name}"
    blocks: list[Block] = [_agreement(each, pairs, members) for each in found]
    blocks.append(
        f"From one of {members} to the next, whatever stands between, these are rarer than chance."
        " So are symbols that belong to different dialects or transcribers."
        + " A diphthong counts as its main vowel."
        * bool(vocalic and heads)
    )
    blocks += pairs.blocks(bans[:MOST_CONSTRAINTS])
    gist = _gist(bans[0], pairs, members) if vocalic else ""
    if found:
        gist = f"{members} tend to agree in {joined([f'[{each.feature}]' for each in found])}"
    title = f"Long-distance restrictions: {pairs.name}"
    return Section(title, blocks, learnt.text, learnt.result.rows, gist)


def _gist(ban: Ban, pairs: LearntTier, members: str) -> str:
    """A clause for a strict ban between whole classes; nothing for a lesser one."""
    if pairs.observed[ban.cells].sum() > STRICT * pairs.expected[ban.cells].sum():
        return ""
    sides = [pairs.members(side) for side in (ban.first, ban.second)]
    first, second = (class_name(side, pairs.features) or " ".join(side) for side in sides)
    if min(map(len, sides)) == 1 or pairs.called(ban.second) == "any":
        return ""
    if pairs.called(ban.first) == "any":
        return f"{second} are nearly always the first of {members} in their word"
    return f"among {members}, {second} seldom come next after {first}"


def _as_bans(harmony: Harmony) -> list[Ban]:
    name, height = harmony.feature, f",{harmony.height}" if harmony.height else ""
    factors = f"[+{name}] [-{name}{height}]", f"[-{name}] [+{name}{height}]"
    return [
        Ban(factor, *(np.pad(each, (0, len(_EDGES))) for each in side))
        for factor, side in zip(factors, harmony.sides(), strict=True)
    ]


def _is_general(ban: Ban, pairs: LearntTier, vocalic: bool) -> bool:
    """Whether a ban is between classes of segments. The others are left to the full table."""
    first, second = pairs.members(ban.first), pairs.members(ban.second)
    if not _EDGES.keys().isdisjoint([*first, *second]):
        return False
    if not vocalic:
        return True
    # `*[] []` says only that words are short, and `*a ɑ` that two transcribers had their habits.
    return ban.factor != "[] []" and max(len(set(map(bare, each))) for each in (first, second)) > 1


def _agreement(harmony: Harmony, pairs: LearntTier, members: str) -> str:
    size = len(harmony.plus)
    total, agreeing, by_chance = harmony.agreement(pairs.observed[:size, :size])
    plus, minus = (" ".join(pairs.members(side)) for side in (harmony.plus, harmony.minus))
    who, last = (f"the [{harmony.height}] vowels", "vowel") if harmony.height else (members, "one")
    text = (
        f"Harmony: {who} tend to agree in [{harmony.feature}] with the {last} before. The sides "
        f"are {{{plus}}} and {{{minus}}}; {percent(agreeing, total)} of such pairs agree, where "
        f"chance would give {percent(by_chance, total)}."
    )
    if others := pairs.members(~harmony.plus & ~harmony.minus):
        listed = listing(others, MOST_MEMBERS, " ")
        text += f" Free before or after the other side, or too rare to tell: {listed}."
    return text


def local(words: Pipeline, cite: Citations) -> Section:
    learnt = words.learn()
    pairs = LearntTier(learnt, words, cite)
    blocks: list[Block] = ["No class of pairs is clearly rarer than chance."]
    if pairs.bans:
        lead = (
            "Side by side, these are far rarer than if segments combined freely; those that are "
            f"seen often are tendencies, not laws. {START} and {END} are the edges of the word."
        )
        blocks = [lead, *pairs.blocks(pairs.bans[:MOST_CONSTRAINTS])]
    return Section("Local bans", blocks, learnt.text, learnt.result.rows)
