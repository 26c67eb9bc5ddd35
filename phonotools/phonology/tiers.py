"""Tiers: what a column's header defines, and the projection that follows from it."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from phonotools.messages import DataError, UsageError
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.charts import FeatureSource, features_for
from phonotools.phonology.features.table import Bundle, Features
from phonotools.phonology.segments import split_segments
from phonotools.streams.arrays import Mask
from phonotools.streams.columns import short_name

PREFIX = "tier:"
MARGINS = ("onset", "coda")
NAMED_CLASSES = {
    "vowels": "[+syllabic]",
    "consonants": "[-syllabic]",
    "obstruents": "[-sonorant]",
    "sonorants": "[-syllabic,+sonorant]",
    "stops": "[-sonorant,-continuant]",
    "sibilants": "[+strident,+coronal]",
    "fricatives": "[-sonorant,+continuant]",
    "nasals": "[-syllabic,+nasal]",
    "liquids": "[+consonantal,+approximant]",
    "glides": "[-syllabic,-consonantal,+sonorant]",
    "labials": "[-syllabic,+labial]",
    "coronals": "[-syllabic,+coronal]",
    "dorsals": "[-syllabic,+dorsal]",
}
NEED_ONLY_VOWELS = ("vowels", "consonants", *MARGINS)

# Length, stress, nasality and tone, in NFD: a listed vowel that bears them is still a vowel.
_PROSODY = re.compile("[:ːˑˈˌ0-9⁰¹²³⁴-⁹˥-˩\u0300-\u0304\u030b\u030c\u030f\u1dc4-\u1dc9]")


@dataclass(frozen=True)
class Tier:
    """A projection onto `members`; an onset or coda also stops at the nearest of `vowels`."""

    name: str
    members: tuple[str, ...]
    vowels: tuple[str, ...] = ()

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
        if self.name in MARGINS:
            corpus = corpus.keep_tokens(self.examined(corpus))
        if not set(corpus.segments) <= set(self.members):
            corpus = corpus.keep_tokens(corpus.tokens_in(self.members))
        return corpus.over(self.members)


@dataclass(frozen=True)
class TierSpec:
    """A tier as its column's header defines it, for any inventory.

    `listed` holds its members or, for an onset or a coda, the vowels. If `negated`, it holds
    the segments that are not members, which is all that --vowels tells of the consonants.
    """

    name: str
    listed: tuple[str, ...] | None = None
    negated: bool = False

    @classmethod
    def define(
        cls, spec: str, features: FeatureSource = None, vowels: Iterable[str] | None = None
    ) -> "TierSpec":
        """The tier that a user asks for."""
        name = " ".join(split_segments(spec))
        name = name if name[:1] in "[{" else name.lower()
        tier = cls(name)
        if not tier.is_valid:
            raise UsageError(
                f"'{spec}' is not a tier; give a bundle like '[+syll,-long]', a list like "
                f"'{{s ʃ}}', or one of {', '.join([*NAMED_CLASSES, *MARGINS, 'all', 'auto'])}"
            )
        if vowels is not None:
            if features is not None or name not in NEED_ONLY_VOWELS:
                raise UsageError(
                    f"--vowels defines only {', '.join(NEED_ONLY_VOWELS)}, "
                    "and only without --features; drop it"
                )
            return cls(name, parse_vowels(vowels), negated=name == "consonants")
        if features is not None and not tier.needs_features:
            raise UsageError(f"the tier {name} does not depend on --features; drop it")
        if isinstance(features, Features):
            return cls(name, tuple(sorted(features.members(tier._bundle))))
        return tier

    @classmethod
    def of_header(cls, header: str) -> "TierSpec":
        name = short_name(header)
        rest = header[len(name) :]
        listed = tuple(split_segments(rest.partition("=")[2])) if rest else None
        tier = cls(name.removeprefix(PREFIX), listed, rest.startswith("!"))
        if not tier.is_valid:
            raise DataError(
                f"the header '{header}' does not say how to project new words; make the column "
                "with pt-tier, or rename it and give it as --form"
            )
        return tier

    @property
    def header(self) -> str:
        listed = "" if self.listed is None else f"{'!' * self.negated}={' '.join(self.listed)}"
        return PREFIX + self.name + listed

    @property
    def is_valid(self) -> bool:
        known = self.name in (*NAMED_CLASSES, *MARGINS, "all") or self.listed is not None
        return known or bool(
            re.fullmatch(r"\[\s*\^?([-+−0][^,\s\]]+[,\s]*)*\]|\{.*\S.*\}", self.name)
        )

    @property
    def needs_features(self) -> bool:
        return self.listed is None and self.name != "all" and not self.name.startswith("{")

    @property
    def _bundle(self) -> Bundle:
        return Bundle.parse(
            NAMED_CLASSES.get("vowels" if self.name in MARGINS else self.name, self.name)
        )

    def resolve(
        self, segments: Collection[str], features: FeatureSource = None
    ) -> tuple[Tier, set[str]]:
        """The tier over an inventory, and the segments that `features` cannot classify."""
        classified = set(segments)
        if self.needs_features or isinstance(features, Features):
            table = features_for(segments, features)
            classified.intersection_update(table.segments)
        others = classified
        if self.needs_features:
            chosen = classified.intersection(table.members(self._bundle))
            if self.name in MARGINS:  # a tone is no consonant
                others = classified.difference(table.members(Bundle(((0, "syllabic"),))))
        elif self.listed is None:
            chosen = classified if self.name == "all" else set(self.name[1:-1].split())
        elif self.name in NEED_ONLY_VOWELS and (self.negated or self.name != "consonants"):
            chosen = vowels_among(classified, self.listed)
            others = {each for each in classified if _PROSODY.sub("", each) or each.isascii()}
        else:
            chosen = set(self.listed)
        unclassified = set(segments) - classified
        if self.name in MARGINS:
            return Tier(self.name, _sorted(others - chosen), _sorted(chosen)), unclassified
        return Tier(self.name, _sorted(others - chosen if self.negated else chosen)), unclassified


def parse_vowels(vowels: Iterable[str]) -> tuple[str, ...]:
    """The user's list of vowels, from a string or from several."""
    listed = split_segments(vowels if isinstance(vowels, str) else " ".join(vowels))
    if not listed:
        raise UsageError("--vowels is empty; list them, like --vowels 'a e i'")
    return tuple(dict.fromkeys(listed))


def vowels_among(segments: Iterable[str], listed: Collection[str]) -> set[str]:
    """The listed vowels, and those segments that are a listed vowel with prosodic marks."""
    bare = {unicodedata.normalize("NFD", vowel) for vowel in listed}
    marked = (s for s in segments if _PROSODY.sub("", unicodedata.normalize("NFD", s)) in bare)
    return {*listed, *marked}


def _sorted(segments: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(segments))
