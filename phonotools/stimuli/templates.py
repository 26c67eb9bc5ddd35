"""The shapes of nonce words: which segments may stand at each place."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from phonotools.factors.patterns import unescape
from phonotools.grammars.grammar import Grammar
from phonotools.messages import DataError, UsageError, listing, note, shorten
from phonotools.phonology.corpus import MAX_WORD_LENGTH, Corpus
from phonotools.phonology.features.charts import FeatureSource, features_for, find_notation
from phonotools.phonology.features.table import Bundle, Features
from phonotools.phonology.segments import split_segments
from phonotools.phonology.tiers import TierSpec
from phonotools.streams.arrays import Mask

Span = int | str | range
Slot = Bundle | str | tuple[str, ...]  # a bundle, a key of _CLASSES, or a list of segments

_CLASSES = {"C": "consonants", "V": "vowels"}
_SLOT = re.compile(r"\[[^\]]*\]|\{[^}]*\}|\S+")


def parse_span(span: Span, option: str, least: int, most: int) -> range:
    """A whole number, or all of those from one to another, as in `3-5`."""
    if isinstance(span, range) and span.step == 1:
        span = f"{span.start}-{span.stop - 1}"
    match = re.fullmatch(r"([0-9]{1,9})(?:[-–]([0-9]{1,9}))?", str(span).strip())
    if not match or not least <= int(match[1]) <= int(match[2] or match[1]) <= most:
        raise UsageError(
            f"{option} cannot be '{shorten(str(span))}'; give a number from {least} to {most}, "
            "or a range like 2-4"
        )
    return range(int(match[1]), int(match[2] or match[1]) + 1)


@dataclass(frozen=True)
class Template:
    """A word fills the first `shortest` slots, and any number of the next."""

    slots: tuple[Slot, ...]
    shortest: int

    @classmethod
    def of(cls, length: Span | None, template: str | None) -> "Template":
        if length is not None and template is None:
            lengths = parse_span(length, "--length", 1, MAX_WORD_LENGTH)
            return cls((Bundle(),) * lengths[-1], lengths[0])
        if length is not None or template is None:
            raise UsageError("give either --length N or --template 'C V C V'")
        slots = tuple(map(_slot, _SLOT.findall(" ".join(split_segments(template)))))
        if not 1 <= len(slots) <= MAX_WORD_LENGTH:
            raise UsageError(f"--template needs 1 to {MAX_WORD_LENGTH} slots, as in 'C V C V'")
        return cls(slots, len(slots))

    @property
    def named_segments(self) -> set[str]:
        return {each for slot in self.slots if isinstance(slot, tuple) for each in slot}

    @property
    def has_classes(self) -> bool:
        """Whether it has C or V."""
        return any(isinstance(slot, str) for slot in self.slots)

    @property
    def has_bundles(self) -> bool:
        return any(isinstance(slot, Bundle) and slot.values for slot in self.slots)

    def table(self, choices: Sequence[set[str]], segments: Sequence[str]) -> Mask:
        """Which symbols may stand at each place, the end of the longest word included."""
        rows = enumerate([*choices, set()])
        return np.array([[i >= self.shortest, *(s in row for s in segments)] for i, row in rows])

    def fitting(self, choices: Sequence[set[str]], words: Corpus) -> pa.Array:
        """The distinct words that have this shape."""
        allowed = self.table(choices, words.segments)[:, 1:]
        places = np.arange(len(words.values)) - words.offsets[words.word_of_token]
        misfits = words.keep_tokens(~allowed[np.minimum(places, len(choices)), words.values])
        return words.strings.filter(
            (misfits.lengths == 0) & (words.lengths >= self.shortest)
        ).unique()


def _slot(token: str) -> Slot:
    if token in _CLASSES:
        return token
    if token.startswith("["):
        try:
            return Bundle.parse(token)
        except DataError as error:
            raise UsageError(f"--template: {error}") from None
    if re.fullmatch(r"\{.*\S.*\}", token):
        return tuple(token[1:-1].split())
    if token.startswith("{"):
        raise UsageError(f"--template: '{shorten(token)}' is no list; write it like {{p t k}}")
    if re.fullmatch("[CV]{2,}", token):
        raise UsageError(f"--template needs spaces between its slots; write '{' '.join(token)}'")
    return (unescape(token),)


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
        if slot in self.segments:
            note(
                f"{slot} in the template stands for all {_CLASSES[slot]}; {{{slot}}} is the segment"
            )
        if vowels := self.vowels or self._own_vowels():
            tier = TierSpec.define(_CLASSES[slot], vowels=vowels).resolve(self.segments)[0]
            return set(tier.members).intersection(self.segments)
        return self._fitting(Bundle(((1 if slot == "V" else -1, "syllabic"),)))

    def _own_vowels(self) -> tuple[str, ...]:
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
