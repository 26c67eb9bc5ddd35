"""Which of a grammar's segments words are made of, and which may fill each slot."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from phonotools.grammars.binding import bind
from phonotools.grammars.grammar import Grammar, Rules
from phonotools.messages import DataError, UsageError, listing, note, shorten
from phonotools.phonology.corpus import check_inventory_size
from phonotools.phonology.features.charts import FeatureSource, features_for, find_notation
from phonotools.phonology.features.table import CONSONANT, VOWEL, Bundle, Features
from phonotools.phonology.marks import TONE, marks_among
from phonotools.phonology.segments import describe_unknown
from phonotools.phonology.tiers import TierSpec
from phonotools.stimuli.templates import CLASSES, Slot, Template


def fill(
    grammar: Grammar,
    shape: Template,
    chosen: Sequence[str] | None,
    features: FeatureSource,
    vowels: Sequence[str] | None,
) -> tuple[Rules, list[set[str]], list[str]]:
    """The grammar bound to its segments, those that may fill each slot, and its tones if no slot
    has any.
    """
    if vowels is not None and not shape.has_classes:
        raise UsageError("--vowels is for --like, and for C and V in --template; drop it")
    is_used = shape.has_bundles or (shape.has_classes and not vowels)
    if features and grammar.is_complete and not is_used:
        raise UsageError("--features is for --template and hand-written grammars; drop it")
    named = shape.named_segments.union(chosen or ())
    for each in sorted(named.difference(grammar.inventory or ())):
        if re.search(".,", each):  # a hand-written grammar would take it for a segment
            raise UsageError(f"'{shorten(each)}' is no segment; put spaces between segments")
    bound = bind(grammar, named.union(vowels or ()), features)
    rules = bound.rules()
    free = free_segments(rules, chosen, shape.named_segments)
    if grammar.inventory is None and chosen is None:
        note(f"the segments are {listing(free)}; --segments gives others")
    members = list(map(cache(Classifier(bound, free, features, vowels).members), shape.slots))
    if not all(members):
        slot = shape.slots[members.index(set())]
        raise DataError(
            f"none of {listing(free)} fits {slot}; change the template, or give --segments"
        )
    seen = {each for tier in bound.tiers for each in tier.segments}
    if set(shape.slots) == {Bundle()} and (unseen := [each for each in free if each not in seen]):
        note(f"no tier has {listing(unseen, 8)}, so they fall anywhere; --template places them")
    tones = sorted(s for s, kind in marks_among(free, features, vowels).items() if kind == TONE)
    return rules, members, tones if set(tones).isdisjoint(set().union(*members)) else []


def free_segments(rules: Rules, chosen: Sequence[str] | None, named: set[str]) -> list[str]:
    """The segments to make words of. The grammar must know them, and the `named` ones."""
    check_inventory_size(len(rules.segments))
    if unknown := named.union(chosen or ()).difference(rules.segments):
        raise DataError(
            f"the grammar does not know {describe_unknown(unknown, rules.segments)}; "
            f"choose from {listing(rules.segments)}"
        )
    if not (free := sorted(set(rules.segments if chosen is None else chosen))):
        raise DataError("there are no segments to make words of; list them with --segments")
    return free


@dataclass(frozen=True)
class Classifier:
    """Finds a slot's segments: by the user's options, else as the grammar does, else by a chart."""

    grammar: Grammar
    segments: Sequence[str]
    features: FeatureSource = None
    vowels: Iterable[str] | None = None

    def members(self, slot: Slot) -> set[str]:
        if isinstance(slot, tuple):
            return set(slot)
        if isinstance(slot, Bundle):
            return self._fitting(slot)
        if vowels := self.vowels or self.own_vowels():
            tier = TierSpec.define(CLASSES[slot], vowels=vowels).resolve(self.segments)[0]
            return set(tier.members).intersection(self.segments)
        return self._fitting(VOWEL if slot == "V" else CONSONANT)

    def own_vowels(self) -> tuple[str, ...]:
        """The vowels of a grammar that was told them, and did not find them in a chart."""
        if self.features or self.grammar.notation:
            return ()
        if self.grammar.has_syllables:
            return self.grammar.rules().vowels
        tiers = self.grammar.tiers
        lists = (tier.members if tier.name == "vowels" else tier.vowels for tier in tiers)
        return max(lists, key=len, default=())

    def _fitting(self, bundle: Bundle) -> set[str]:
        if not bundle.values:
            return set() if bundle.complement else set(self.segments)
        table = features_for(self.segments, self.features or self._own_features(bundle))
        if missing := sorted(set(self.segments).difference(table.segments)):
            raise DataError(
                f"{table.source} lacks {listing(missing)}, so the template cannot be filled; "
                "give --features, --vowels for C and V, or --segments without them"
            )
        return set(table.members(bundle)).intersection(self.segments)

    def _own_features(self, bundle: Bundle) -> Features | str:
        """A grammar keeps only the features that it uses, which may not be enough."""
        if table := self.grammar.features:
            with suppress(DataError):
                table.over(self.segments).mask(bundle)
                return table
        return self.grammar.notation or find_notation(self.grammar.inventory or ())
