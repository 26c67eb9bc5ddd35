"""A tier over a definite inventory: how it projects words, and its lines in a grammar."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from phonotools.messages import DataError, listing
from phonotools.phonology import prosody
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.diphthongs import Pair, nucleus_starts
from phonotools.phonology.features import arpabet, ipa
from phonotools.phonology.features.letters import Values, parse_values
from phonotools.phonology.features.table import Features
from phonotools.phonology.marks import STRESS, TONE
from phonotools.phonology.segments import distinct_segments
from phonotools.streams.arrays import Mask

PREFIX = "tier:"
MARGINS = ("onset", "coda")
PROSODIC = (STRESS, TONE)
TIE = "‿"  # between the vowels of a diphthong, in a header

_FIXED_FEATURES = {STRESS: arpabet.STRESSES, "cv": {"C": "-syllabic", "V": "+syllabic"}}


@dataclass(frozen=True)
class Tier:
    """A projection onto `members`; an onset or coda also stops at the nearest of `vowels`.

    The members of a tier that rewrites are symbols. Stress and tone have one for each nucleus,
    which `vowels` and `diphthongs` define; the others, one for each segment in `rewriting`.
    """

    name: str
    members: tuple[str, ...]
    vowels: tuple[str, ...] = ()
    diphthongs: tuple[Pair, ...] = ()
    rewriting: tuple[Pair, ...] = ()  # (segment, symbol)
    skipped: tuple[str, ...] = ()  # symbols that are no members, but are left out and not refused

    @property
    def rewrites(self) -> bool:
        return self._is_prosodic or bool(self.rewriting)

    @property
    def _is_prosodic(self) -> bool:
        """A plain list of segments may be called stress too, but has no vowels, nor a 0."""
        return self.name in PROSODIC and (bool(self.vowels) or prosody.UNMARKED in self.members)

    @property
    def segments(self) -> tuple[str, ...]:
        """The segments of words that the tier's definition names."""
        return self.vowels if self._is_prosodic else (*(self.symbols or ()), *self.vowels)

    @property
    def symbols(self) -> dict[str, str] | None:
        """The member that each segment becomes; None if that depends on its neighbours."""
        if self.rewrites:
            return dict(self.rewriting) or None
        return dict(zip(self.members, self.members, strict=True))

    @cached_property
    def features(self) -> Features | None:
        """The features of the symbols, if the tier rewrites."""
        if not self.rewrites:
            return None
        rows = {symbol: self._values_of(symbol) for symbol in self.members}
        names = dict.fromkeys(name for values in rows.values() for name in values)
        return Features.of(rows, tuple(names), f"the tier {self.name}").with_twins_apart()

    def _values_of(self, symbol: str) -> Values:
        if self.name == TONE:
            return ipa.tone_features(symbol.translate(str.maketrans("HML", "˦˧˨", "x0")))
        values = _FIXED_FEATURES.get(self.name, {}).get(symbol, symbol)  # or like +back,-round
        return parse_values(values.replace(",", " "))

    def showing(self, marks: Iterable[str]) -> "Tier":
        """The same tier with these marks on it, for a row that names them."""
        return replace(self, members=tuple(dict.fromkeys([*self.members, *sorted(marks)])))

    def examined(self, corpus: Corpus) -> Mask:
        """The tokens that the projection looks at: all, or those outside the nearest vowel."""
        if self.name not in MARGINS:
            return np.ones(len(corpus.values), bool)
        is_vowel = corpus.tokens_in(self.vowels)
        vowels_before = np.append(0, np.cumsum(is_vowel))  # each token, and then the end
        edges = corpus.offsets[:-1] if self.name == "onset" else corpus.offsets[1:]
        at_edge = np.repeat(vowels_before[edges], corpus.lengths)
        return np.asarray(~is_vowel & (vowels_before[1:] == at_edge))

    def project(self, corpus: Corpus) -> Corpus:
        """The words on this tier, coded by its members."""
        if self.rewrites:
            corpus = self.rewrite(corpus)
            if strange := set(corpus.used_segments()).difference(self.members, self.skipped):
                raise DataError(
                    f"the tier {self.name} has no symbol {listing(sorted(strange))}; "
                    "write that syllable as the grammar's own words do",
                    row=corpus.first_word_with(corpus.tokens_in(strange)),
                )
        if self.name in MARGINS:
            corpus = corpus.keep_tokens(self.examined(corpus))
        if not set(corpus.segments) <= set(self.members):
            corpus = corpus.keep_tokens(corpus.tokens_in(self.members))
        return corpus.over(self.members)

    def rewrite(self, corpus: Corpus) -> Corpus:
        """The words as symbols. Two tones in a syllable make one that may be no member."""
        if not self._is_prosodic:
            symbols = dict(self.rewriting)
            return corpus.substitute([symbols.get(each, "").split() for each in corpus.segments])
        nuclear = corpus.tokens_in(self.vowels)
        starts = nucleus_starts(corpus, nuclear, self.diphthongs)
        if self.name == STRESS:
            return prosody.stresses(corpus, nuclear, starts)
        return prosody.tones(corpus, nuclear, prosody.tone_bearers(corpus, nuclear, starts))

    def keys(self) -> dict[str, str]:
        """The tier as lines of a grammar's header."""
        lines = {
            "tier": self.members,
            "vowels": self.vowels,
            "diphthongs": tuple(map(TIE.join, self.diphthongs)),
            "symbols": tuple(map("=".join, self.rewriting)),
        }
        always = ("tier", "vowels") if self.name in MARGINS else ("tier",)
        return {f"{k}:{self.name}": " ".join(v) for k, v in lines.items() if v or k in always}

    @classmethod
    def from_keys(cls, header: dict[str, str]) -> tuple["Tier", ...]:
        """Take the tiers' lines out of a grammar's header."""

        def take(key: str) -> tuple[str, ...]:
            return distinct_segments(header.pop(key, ""))

        names = [key.removeprefix(PREFIX) for key in header if key.startswith(PREFIX)]
        return tuple(
            cls(
                name,
                take(PREFIX + name),
                take(f"vowels:{name}"),
                split_pairs(take(f"diphthongs:{name}"), TIE),
                split_pairs(take(f"symbols:{name}"), "="),
            )
            for name in names
        )


def split_pairs(items: Iterable[str], joiner: str) -> tuple[Pair, ...]:
    """Read items such as `a‿i` or `a=V`."""
    return tuple(item.rpartition(joiner)[::2] for item in items)
