"""The shapes of nonce words: which segments may stand at each place."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from phonotools.automata.automaton import Automaton, check_size
from phonotools.factors.syntax import is_bundle, is_list, listed, tokens_of
from phonotools.messages import DataError, UsageError, note, shorten
from phonotools.phonology.corpus import MAX_WORD_LENGTH, Corpus
from phonotools.phonology.features.table import Bundle
from phonotools.phonology.segments import split_segments
from phonotools.streams.arrays import Mask

Span = int | str | range
Slot = Bundle | str | tuple[str, ...]  # a bundle, a key of CLASSES, or a list of segments

CLASSES = {"C": "consonants", "V": "vowels"}
MAX_TEMPLATE_ARCS = 1 << 18
_BAD_PARENTHESES = (
    "--template: put optional slots in parentheses, as in (C) V, and do not nest them"
)
_PARENTHESES = re.compile(r"([()])")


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
    """Slots in a row. A word that has filled those before slot i may leap to any of `skips[i]`.

    `(C) V (C)` has the skips {0: [1], 2: [3]}, where 3 is the end.
    """

    slots: tuple[Slot, ...]
    skips: dict[int, list[int]]

    @classmethod
    def of_length(cls, length: Span) -> "Template":
        lengths = parse_span(length, "--length", 1, MAX_WORD_LENGTH)
        return cls((Bundle(),) * lengths[-1], {each: [lengths[-1]] for each in lengths[:-1]})

    @classmethod
    def parse(cls, text: str, segments: Collection[str], has_vowels: bool) -> "Template":
        """Each of `segments` means itself; but see `_names_classes`."""
        groups = [
            (tokens_of(part, segments), optional) for part, optional in _groups(text, segments)
        ]
        tokens = [token for group, _ in groups for token in group]
        if not 1 <= len(tokens) <= MAX_WORD_LENGTH:
            raise UsageError(f"--template needs 1 to {MAX_WORD_LENGTH} slots, as in 'C V C V'")
        classes = CLASSES if has_vowels or _names_classes(tokens, segments) else ()
        for letter in sorted(CLASSES.keys() & set(tokens) & set(segments)):
            if classes:
                note(f"{letter} stands for all {CLASSES[letter]} here; {{{letter}}} is the segment")
            else:
                note(f"{letter} is the segment here; for the classes, write [+syll] and [-syll]")
        ends = np.cumsum([len(group) for group, _ in groups]).tolist()
        pairs = zip(groups, ends, strict=True)
        skips = {end - len(group): [end] for (group, optional), end in pairs if optional}
        return cls(
            tuple(each if each in classes else _slot(each, segments) for each in tokens), skips
        )

    def repeated(self, syllables: Span) -> "Template":
        """The template as one syllable of so many."""
        size = len(self.slots)
        counts = parse_span(syllables, "--syllables", 1, MAX_WORD_LENGTH // size)
        if size in self._reachable([0]):
            raise UsageError("with --syllables, the template needs a slot that is not optional")
        skips = defaultdict[int, list[int]](list)
        for first in range(0, size * counts[-1], size):
            for slot, targets in self.skips.items():
                skips[first + slot] += [first + target for target in targets]
        for count in counts[:-1]:
            skips[size * count].append(size * counts[-1])
        return Template(self.slots * counts[-1], dict(skips))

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

    def places(self, members: Sequence[set[str]]) -> "Places":
        """What may stand at each place of a word, given the `members` of each slot."""
        choices, lengths, reached = [], [], self._reachable([0])
        while open_slots := reached - {len(members)}:
            choices.append(set().union(*(members[slot] for slot in open_slots)))
            if len(members) in (reached := self._reachable(slot + 1 for slot in open_slots)):
                lengths.append(len(choices))
        return Places(choices, lengths)

    def acceptor(self, members: Sequence[set[str]], segments: Sequence[str]) -> Automaton:
        """Accepts the words that fit. A state is the slots that may come next, so that a word has
        one path though it fits in several ways, as `a t a` fits `(C) V (C) (C) V (C)`.
        """
        states = [self._reachable([0])]
        number, targets, allowed = {states[0]: 0}, [], []
        for state in states:  # which grows as new ones are reached
            open_slots = state - {len(members)}
            after = [
                self._reachable(slot + 1 for slot in open_slots if segment in members[slot])
                for segment in segments
            ]
            for each in after:
                if number.setdefault(each, len(states)) == len(states):
                    states.append(each)
            targets.append([0, *map(number.get, after)])
            allowed.append([len(members) in state, *map(bool, after)])
            check_size(len(states) * len(segments), MAX_TEMPLATE_ARCS)
        return Automaton.acceptor(np.array(targets), np.array(allowed))

    def _reachable(self, slots: Iterable[int]) -> frozenset[int]:
        reached = set(slots)
        for slot in sorted(self.skips):  # a skip leads only forwards
            if slot in reached:
                reached.update(self.skips[slot])
        return frozenset(reached)


@dataclass(frozen=True)
class Places:
    """The segments that may stand at each place of a word, and the lengths that it may have."""

    choices: list[set[str]]
    lengths: list[int]

    def table(self, segments: Sequence[str]) -> Mask:
        """Which symbols may stand at each place, the end of the longest word included."""
        rows = enumerate([*self.choices, set()])
        return np.array([[i >= self.lengths[0], *(s in row for s in segments)] for i, row in rows])

    def fitting(self, words: Corpus) -> pa.Array:
        """The distinct words that have this shape."""
        allowed = self.table(words.segments)[:, 1:]
        places = np.minimum(words.positions, len(self.choices))
        misfits = words.words_with(~allowed[places, words.values])
        return words.strings.filter(~misfits & np.isin(words.lengths, self.lengths)).unique()


def _groups(text: str, segments: Collection[str]) -> list[tuple[str, bool]]:
    """The stretches of a template, and whether each stands in parentheses."""
    groups: list[tuple[str, bool]] = [("", False)]
    for word in split_segments(text):
        is_segment = word in segments or word.startswith("\\")
        for piece in [f" {word}"] if is_segment else _PARENTHESES.split(f" {word}"):
            stretch, optional = groups[-1]
            if piece not in ("(", ")"):
                groups[-1] = stretch + piece, optional
            elif optional == (piece == ")") and (stretch.strip() or not optional):
                groups.append(("", not optional))
            else:
                raise UsageError(_BAD_PARENTHESES)
    if groups[-1][1]:
        raise UsageError(_BAD_PARENTHESES)
    return groups


def _names_classes(tokens: Sequence[str], segments: Collection[str]) -> bool:
    """Whether C and V are classes. ARPABET has a segment V, and `V AE1 N` means it; but not
    `C V C`, whose C can only be a class, nor `{V} V`, which has another way to write it.
    """
    letters = CLASSES.keys() & set(tokens)
    in_lists = {each for token in filter(is_list, tokens) for each in token[1:-1].split()}
    return bool(letters.difference(segments) or letters & in_lists)


def _slot(token: str, segments: Collection[str]) -> Slot:
    if token in segments:
        return (token,)
    if token.startswith("{") and not is_list(token) and len(token) > 1:
        raise UsageError(f"--template: '{shorten(token)}' is no list; write it like {{p t k}}")
    if re.fullmatch("[CV]{2,}", token):
        raise UsageError(f"--template needs spaces between its slots; write '{' '.join(token)}'")
    try:
        return Bundle.parse(token) if is_bundle(token) else tuple(listed(token) or [token])
    except DataError as error:
        raise UsageError(f"--template: {error}") from None
