"""Renaming segments and taking marks off them, once for each distinct segment."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

import numpy as np

from phonotools.dictionaries.narrow import broad, without
from phonotools.messages import UsageError, check_choice, comma_list, listing, note, warn
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features import arpabet, ipa
from phonotools.phonology.marks import marks_among
from phonotools.phonology.segments import split_segments

_CLDF_MORPHEME = "+"


def _strip_stress(segment: str) -> str:
    if len(segment) > 1 and segment[0].isalpha():
        segment = re.sub("(?<![0-9])[012]$", "", segment)
    # After a letter, an apostrophe marks an ejective.
    return without(segment, ipa.STRESS_MARKS).lstrip("'\"")


def _strip_tone(segment: str) -> str:
    if segment[:1].isalpha() and not arpabet.features_of(segment):
        segment = segment.rstrip("0123456789")
    if ipa.is_tone(segment):
        return ""
    # Outside IPA an accent is part of its letter: š is no s with a rising tone.
    if ipa.features_of(segment) is None:
        return segment
    return without(re.sub("(?<=[˥-˩])ˀ", "", segment), ipa.TONE_MARKS)


STRIPPERS: dict[str, Callable[[str], str]] = {
    "stress": _strip_stress,
    "length": lambda segment: without(segment, ipa.LENGTH_MARKS),
    "tone": _strip_tone,
    "boundaries": lambda segment: segment if segment.strip(ipa.BOUNDARIES) else "",
    "narrow": broad,
}


def strip_stress_and_tone(segment: str) -> str:
    """What `--strip stress,tone` leaves of a segment."""
    return _strip_tone(_strip_stress(segment))


def _stripper(kind: str) -> Callable[[str], str]:
    """What removes a kind of mark, or else the marks given, which a dotted circle may carry."""
    if re.search("[A-Za-z]", kind):
        check_choice("--strip", kind, STRIPPERS)
        return STRIPPERS[kind]
    return lambda segment: without(segment, "".join(split_segments(kind)).strip("◌") or "◌")


def _meanings_of_digits(segments: tuple[str, ...]) -> tuple[str, ...]:
    """What digits that stand alone may mark. In X-SAMPA and DISC they are sounds."""
    digits = {each for each in marks_among(segments) if each.isascii() and each.isdecimal()}
    if not digits:
        return ()
    return ("tone", "stress") if digits <= {"0", "1", "2"} else ("tone",)


def parse_renaming(pairs: str | Mapping[str, str]) -> dict[str, list[str]]:
    """Read `W=ɯ,E=ø`. A segment may become several (`ts=t s`) or none, and several one."""
    if isinstance(pairs, str):
        # A comma or an equals sign that begins a pair is itself the segment.
        pair = r"\s*(\S[^=,]*)=([^,]*)(?:,|$)"
        if not re.fullmatch(f"(?:{pair})*+", pairs):
            raise UsageError(f"--map cannot be '{pairs}'; write it like W=ɯ,E=ø")
        items = re.findall(pair, pairs)
    else:
        items = list(pairs.items())
    renaming: dict[str, list[str]] = {}
    for old, new in items:
        olds, news = " ".join(split_segments(old)), split_segments(new)
        if not olds:
            raise UsageError(f"--map has nothing to rename as '{new}'; write it like W=ɯ,E=ø")
        if renaming.setdefault(olds, news) != news:
            raise UsageError(f"--map renames {old} twice; keep one")
    return renaming


def _as_one_token(words: Corpus, sequence: str) -> Corpus:
    """The words with these segments, wherever they stand in a row, as one token; from the left."""
    parts = sequence.split()
    fits = words.positions + len(parts) <= words.lengths[words.word_of_token]
    for place, part in enumerate(parts):
        fits &= np.roll(words.tokens_in([part]), -place)
    if not fits.any():
        return words
    values, kept = words.values.astype(np.int32), np.ones_like(fits)
    for start in np.flatnonzero(fits).tolist():
        if kept[start]:
            values[start], kept[start + 1 : start + len(parts)] = len(words.segments), False
    return replace(words, segments=(*words.segments, sequence), values=values).keep_tokens(kept)


class Rewriter:
    """Rewrites the segments of each batch, and then says what was asked for but never applied.

    Renamings apply at once, so `a=b,b=a` swaps. One may name a segment with or without the marks
    that are stripped. In CLDF, `u/w` is a `w` that the source wrote as `u`.
    `tidy` respells the stripped segments that are not renamed.
    """

    def __init__(
        self, rename: str | Mapping[str, str], strip: str | Iterable[str], *, cldf: bool = False
    ) -> None:
        self._renaming = parse_renaming(rename)
        self.new_names = {name for names in self._renaming.values() for name in names}
        self.tidy: Mapping[str, str] = {}
        self._strippers = {kind: _stripper(kind) for kind in comma_list(strip)}
        self._cldf = cldf
        self._renamed: set[str] = set()
        self._stripped: set[str] = set()
        self._has_morphemes = False
        self._aliases: set[str] = set()

    @property
    def changes_sounds(self) -> bool:
        """Whether it changes anything, and yet leaves the dots between syllables."""
        changes = self._renaming or self._strippers or self.tidy
        return bool(changes) and not any(each(".") != "." for each in self._strippers.values())

    def stripped(self, corpus: Corpus) -> Corpus:
        sounds = (self._strip(self._sound(each), corpus) for each in corpus.segments)
        return corpus.substitute([each.split() for each in sounds])

    def rewrite(self, corpus: Corpus) -> Corpus:
        sequences = [name for name in self._renaming if " " in name]
        for sequence in sorted(sequences, key=lambda name: -name.count(" ")):
            corpus = _as_one_token(corpus, sequence)
        replacements = [self._replacement(segment, corpus) for segment in corpus.segments]
        if replacements == [[segment] for segment in corpus.segments]:
            return corpus
        return corpus.substitute(replacements)

    def _replacement(self, segment: str, corpus: Corpus) -> list[str]:
        segment = self._sound(segment)
        bare = self._strip(segment, corpus)
        for name in (segment, bare, self.tidy.get(bare, bare)):
            if name in self._renaming:
                self._renamed.add(name)
                return " ".join(self._strip(each, corpus) for each in self._renaming[name]).split()
        if self._cldf and segment == _CLDF_MORPHEME:
            self._has_morphemes = True
            return []
        return self.tidy.get(bare, bare).split()

    def _sound(self, segment: str) -> str:
        if self._cldf and "/" in segment:
            self._aliases.add(segment)
            return segment.rpartition("/")[2]
        return segment

    def _strip(self, segment: str, corpus: Corpus) -> str:
        for kind, stripper in self._strippers.items():
            if segment.isascii() and segment.isdecimal():
                bare = "" if kind in _meanings_of_digits(corpus.segments) else segment
            else:
                bare = stripper(segment)
            if bare != segment:
                self._stripped.add(kind)
            segment = bare
        return segment

    def report(self) -> None:
        if self._aliases:
            note(f"took the sound after the slash in {listing(sorted(self._aliases), 10)}")
        if self._has_morphemes:
            note(f"left the boundary {_CLDF_MORPHEME} out of the forms")
        if absent := [name for name in self._renaming if name not in self._renamed]:
            warn(f"--map found no segment {listing(absent)}; it renames whole segments only")
        if idle := [kind for kind in self._strippers if kind not in self._stripped]:
            note(f"--strip found no marks of {' or '.join(idle)}")
