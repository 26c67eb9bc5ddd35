"""Renaming segments and taking marks off them, once for each distinct segment."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping

from phonotools.messages import UsageError, check_choice, listing, note, warn
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features import arpabet, ipa
from phonotools.phonology.segments import split_segments

_CLDF_BOUNDARIES = ("+", "_", "#")


def _without(segment: str, marks: str) -> str:
    decomposed = unicodedata.normalize("NFD", segment)
    return unicodedata.normalize("NFC", re.sub(f"[{re.escape(marks)}]", "", decomposed))


def _strip_stress(segment: str) -> str:
    if arpabet.features_of(segment):
        return segment.rstrip("012")
    # After a letter, an apostrophe marks an ejective.
    return _without(segment, ipa.STRESS_MARKS).lstrip("'\"")


def _strip_tone(segment: str) -> str:
    # Outside IPA an accent is part of its letter: š is no s with a rising tone.
    if ipa.features_of(segment) is None:
        return segment
    bare = _without(segment, ipa.TONE_MARKS)
    return "" if bare != segment and bare == "ˀ" else bare


STRIPPERS: dict[str, Callable[[str], str]] = {
    "stress": _strip_stress,
    "length": lambda segment: _without(segment, ipa.LENGTH_MARKS),
    "tone": _strip_tone,
    "boundaries": lambda segment: segment if segment.strip(f"{ipa.BOUNDARIES}#_|") else "",
}


def parse_renaming(pairs: str | Mapping[str, str]) -> dict[str, list[str]]:
    """Read `W=ɯ,E=ø`. A segment may become several (`ts=t s`) or none (`ʔ=`)."""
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
        olds, news = split_segments(old), split_segments(new)
        if len(olds) != 1:
            raise UsageError(f"--map renames one segment at a time, not '{old}'; see --inventory")
        if renaming.setdefault(olds[0], news) != news:
            raise UsageError(f"--map renames {old} twice; keep one")
    return renaming


class Rewriter:
    """Rewrites the segments of each batch, and then says what was asked for but never applied.

    Renamings apply at once, so `a=b,b=a` swaps. One may name a segment with or without the marks
    that are stripped. In CLDF, `u/w` is a `w` that the source wrote as `u`.
    """

    def __init__(
        self, rename: str | Mapping[str, str], strip: str | Iterable[str], cldf: bool = False
    ) -> None:
        self._renaming = parse_renaming(rename)
        self._kinds = strip.replace(",", " ").split() if isinstance(strip, str) else list(strip)
        for kind in self._kinds:
            check_choice("--strip", kind, STRIPPERS)
        self._cldf = cldf
        self._renamed: set[str] = set()
        self._stripped: set[str] = set()
        self._boundaries: set[str] = set()
        self._aliases: set[str] = set()

    def rewrite(self, corpus: Corpus) -> Corpus:
        replacements = [self._replacement(segment) for segment in corpus.segments]
        if replacements == [[segment] for segment in corpus.segments]:
            return corpus
        return corpus.substitute(replacements)

    def _replacement(self, segment: str) -> list[str]:
        if self._cldf and "/" in segment:
            self._aliases.add(segment)
            segment = segment.rpartition("/")[2]
        for name in (segment, self._strip(segment)):
            if name in self._renaming:
                self._renamed.add(name)
                return list(filter(None, map(self._strip, self._renaming[name])))
        if self._cldf and segment in _CLDF_BOUNDARIES:
            self._boundaries.add(segment)
            return []
        return self._strip(segment).split()

    def _strip(self, segment: str) -> str:
        for kind in self._kinds:
            if (bare := STRIPPERS[kind](segment)) != segment:
                self._stripped.add(kind)
            segment = bare
        return segment

    def report(self) -> None:
        if self._aliases:
            note(f"took the sound after the slash in {listing(sorted(self._aliases), 10)}")
        if self._boundaries:
            note(f"left the boundary {listing(sorted(self._boundaries))} out of the forms")
        if absent := [name for name in self._renaming if name not in self._renamed]:
            warn(f"--map found no segment {listing(absent)}; it renames whole segments only")
        if idle := [kind for kind in self._kinds if kind not in self._stripped]:
            note(f"--strip found no marks of {' or '.join(idle)}")
