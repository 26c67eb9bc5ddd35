"""A tier as a user asks for it and a column's header records it, for any inventory."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import product, starmap

from phonotools.messages import DataError, UsageError
from phonotools.phonology import prosody
from phonotools.phonology.diphthongs import OFFGLIDES, Pair, is_diphthong
from phonotools.phonology.features.charts import FeatureSource, features_for
from phonotools.phonology.features.named import NAMED_CLASSES, class_members, is_class_name
from phonotools.phonology.features.table import SIGN_OF, Features
from phonotools.phonology.marks import STRESS, TONE, marks_among, transparent_among
from phonotools.phonology.segments import distinct_segments, split_segments
from phonotools.phonology.tiers.tier import MARGINS, PREFIX, PROSODIC, TIE, Tier, split_pairs
from phonotools.streams.columns import short_name

BUILT_ON_VOWELS = (*MARGINS, *PROSODIC, "cv")  # their lists hold the vowels, not their members
NEED_ONLY_VOWELS = ("vowels", "consonants", *BUILT_ON_VOWELS)
TIER_NAMES = (*NAMED_CLASSES, *BUILT_ON_VOWELS, "all")

_LIST_OR_BUNDLE = re.compile(r"\[\s*\^?([-+−0][^,\s\]]+[,\s]*)*\]|\{.*\S.*\}")
_REDUCED = re.compile(r"(.*\S) ?/ ?(\w[\w, ]*)")  # vowels/back,round


@dataclass(frozen=True)
class TierSpec:
    """A tier as its column's header defines it, for any inventory.

    `listed` holds its members; or the vowels, for a tier that is built on them; or, for a reduced
    tier, items like `a=+back,-round`. If `negated`, it holds the segments that are not members,
    which is all that --vowels tells of the consonants.
    """

    name: str
    listed: tuple[str, ...] | None = None
    negated: bool = False
    diphthongs: tuple[Pair, ...] = ()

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
                f"'{{s ʃ}}', a name like 'high vowels', or one of {', '.join(TIER_NAMES)}, auto"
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
        return tier.listing(features) if isinstance(features, Features) else tier

    def listing(self, table: Features) -> "TierSpec":
        """The same tier, with all that the table says of it in its list."""
        if _REDUCED.fullmatch(self.name):
            return replace(self, listed=tuple(map("=".join, self._reduced(table.segments, table))))
        name = "vowels" if self.name in BUILT_ON_VOWELS else self.name
        return replace(self, listed=_sorted(class_members(name, table)))

    @classmethod
    def of_header(cls, header: str) -> "TierSpec":
        name = short_name(header)
        rest = header[len(name) :]
        listed = tuple(split_segments(rest.partition("=")[2])) if rest else None
        tier = cls(name.removeprefix(PREFIX), listed, rest.startswith("!"))
        if tier.name in PROSODIC and listed:
            vowels = tuple(each for each in listed if TIE not in each)
            tied = split_pairs([each for each in listed if TIE in each], TIE)
            tier = replace(tier, listed=vowels or None, diphthongs=tied)
        if not tier.is_valid:
            raise DataError(
                f"the header '{header}' does not say how to project new words; make the column "
                "with pt-tier, or rename it and give it as --form"
            )
        return tier

    @property
    def header(self) -> str:
        if self.listed is None and not self.diphthongs:
            return PREFIX + self.name
        items = " ".join([*(self.listed or ()), *map(TIE.join, self.diphthongs)])
        return f"{PREFIX}{self.name}{'!' * self.negated}={items}"

    @property
    def is_valid(self) -> bool:
        if reduced := _REDUCED.fullmatch(self.name):
            return reduced[1] not in BUILT_ON_VOWELS and TierSpec(reduced[1]).is_valid
        is_named = self.name in TIER_NAMES or is_class_name(self.name)
        return is_named or self.listed is not None or bool(_LIST_OR_BUNDLE.fullmatch(self.name))

    @property
    def rewrites(self) -> bool:
        return self.name in (*PROSODIC, "cv") or bool(_REDUCED.fullmatch(self.name))

    @property
    def needs_features(self) -> bool:
        return self.listed is None and self.name != "all" and not self.name.endswith("}")

    def resolve(
        self, segments: Collection[str], features: FeatureSource = None
    ) -> tuple[Tier, set[str]]:
        """The tier over an inventory, and the segments that `features` cannot classify."""
        marks = marks_among(segments, features, self._listed_vowels)
        known, table = set(segments), Features.of({}, ())
        if self.needs_features or isinstance(features, Features):
            table = features_for(segments, features)
            known &= {*table.segments, *marks}
        if _REDUCED.fullmatch(self.name):
            pairs = None if self.listed is None else split_pairs(self.listed, "=")
            tier = _rewriting(self.name, self._reduced(known, table) if pairs is None else pairs)
        elif self._listed_vowels is not None:
            vowels = vowels_among(known, self._listed_vowels)
            tier = self._built_on(vowels, known - vowels - marks.keys(), known)
        elif self.name in BUILT_ON_VOWELS:
            vowels, others = (known & {*class_members(c, table)} for c in ("vowels", "consonants"))
            tier = self._built_on(vowels, others, known)
        elif self.listed is not None or self.name.startswith("{"):
            members = set(self.name[1:-1].split() if self.listed is None else self.listed)
            tier = Tier(self.name, _sorted(members))
        else:
            members = known if self.name == "all" else known & {*class_members(self.name, table)}
            tier = Tier(self.name, _sorted(members - transparent_among(segments, features)))
        return tier, set(segments) - known

    @property
    def _listed_vowels(self) -> tuple[str, ...] | None:
        lists_consonants = self.name == "consonants" and not self.negated
        return self.listed if self.name in NEED_ONLY_VOWELS and not lists_consonants else None

    def _built_on(self, vowels: set[str], consonants: set[str], inventory: set[str]) -> Tier:
        """One of NEED_ONLY_VOWELS, given which segments are which."""
        if self.name in MARGINS:
            return Tier(self.name, _sorted(consonants), _sorted(vowels))
        if self.name == "cv":
            return _rewriting("cv", [*product(consonants, "C"), *product(vowels, "V")])
        if self.name not in PROSODIC:
            return Tier(self.name, _sorted(consonants if self.negated else vowels))
        tones = {prosody.tone_of(each) or prosody.UNMARKED for each in inventory | vowels}
        members = prosody.STRESSES if self.name == STRESS else {prosody.UNMARKED, *tones}
        tier = Tier(self.name, _sorted(members), _sorted(vowels), self.diphthongs)
        marks = _marks_on_vowels(self.name, vowels, inventory - vowels)
        return tier if self.diphthongs or not marks else replace(tier, rewriting=(*marks.items(),))

    def _reduced(self, segments: Collection[str], table: Features) -> list[Pair]:
        """Each segment of the tier before the slash, with its values of the features after it."""
        base, _, names = self.name.rpartition("/")
        members = set(TierSpec(base.strip()).resolve(segments, table)[0].members)
        columns = {name: table.column(name) for name in re.findall(r"\w+", names)}
        return [
            (segment, ",".join(SIGN_OF[values[i]] + name for name, values in columns.items()))
            for i, segment in enumerate(table.segments)
            if segment in members
        ]


def parse_vowels(vowels: Iterable[str]) -> tuple[str, ...]:
    """The user's list of vowels, from a string or from several."""
    if not (listed := distinct_segments(vowels)):
        raise UsageError("--vowels is empty; list them, like --vowels 'a e i'")
    return listed


def vowels_among(segments: Iterable[str], listed: Collection[str]) -> set[str]:
    """The listed vowels, and those segments that are a listed vowel with prosodic marks."""
    plain = {unicodedata.normalize("NFD", vowel) for vowel in listed}
    return {*listed, *(each for each in segments if prosody.bare(each) in plain)}


def _rewriting(name: str, pairs: Collection[Pair]) -> Tier:
    return Tier(name, _sorted({symbol for _, symbol in pairs}), rewriting=tuple(sorted(pairs)))


def _sorted(segments: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(segments))


def _marks_on_vowels(
    kind: str, vowels: Collection[str], others: Iterable[str]
) -> dict[str, str] | None:
    """Each vowel's stress or tone, if each is a syllable that bears its own, whatever is near."""
    mark_of = prosody.stress_of if kind == STRESS else prosody.tone_of
    marks = {each: mark_of(each) or prosody.UNMARKED for each in sorted(vowels)}
    may_join = any(starmap(is_diphthong, product(vowels, OFFGLIDES.intersection(vowels))))
    if kind == TONE and not all(map(prosody.tone_of, vowels)):
        may_join |= any(prosody.PITCH.search(prosody.tone_of(each)) for each in vowels)
    is_ambiguous = any(each.isdecimal() or each[0] == '"' for each in vowels)
    return None if may_join or is_ambiguous or any(map(mark_of, others)) else marks
