"""Classes of segments that the user names, to be counted in place of their members."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from phonotools.messages import DataError, UsageError, listing, several, warn
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.charts import FeatureSource
from phonotools.phonology.segments import describe_unknown
from phonotools.phonology.tiers import NEED_ONLY_VOWELS, TierSpec


@dataclass(frozen=True)
class NamedClasses:
    specs: dict[str, TierSpec]
    features: FeatureSource

    @classmethod
    def define(
        cls,
        classes: Mapping[str, str] | str | Sequence[str],
        features: FeatureSource,
        vowels: tuple[str, ...] | None,
    ) -> "NamedClasses":
        """From names and their SPECs, or from texts like `NAME=SPEC`; a SPEC can name itself."""
        if isinstance(classes, Mapping):
            classes = [f"{name}={spec}" for name, spec in classes.items()]
        specs = {}
        for text in several(classes):
            name, _, spec = (part.strip() for part in text.partition("="))
            spec = spec or name
            if len(name.split()) != 1 or name[0] in "[{\\" or name in specs:
                raise UsageError(
                    f"--class '{text}' needs a name of its own, with no space; "
                    "write it like labial=labials or 'sibilant={s z}'"
                )
            specs[name] = TierSpec.define(spec, vowels=vowels if spec in NEED_ONLY_VOWELS else None)
            if specs[name].name in ("onset", "coda", "stress", "tone", "cv"):
                raise UsageError(f"{spec} is no class of segments; project it with pt-tier first")
        return cls(specs, features)

    def apply(self, words: Corpus) -> Corpus:
        """The words with each segment replaced by the name of the first class that has it."""
        if not self.specs:
            return words
        segments = words.used_segments()
        class_of: dict[str, str] = {}
        for name, spec in self.specs.items():
            tier, unclassified = spec.resolve(segments, self.features)
            if unclassified and spec.needs_features:
                raise DataError(
                    f"cannot tell whether the class {name} has {describe_unknown(unclassified, ())}"
                    "; give --features, or list its members in braces"
                )
            members = [each for each in segments if each in tier.members]
            if not members:
                raise DataError(f"no segment here is in the class {name}; check it, or the tier")
            if taken := [each for each in members if each in class_of]:
                warn(f"{listing(taken)} counted in an earlier class, not in {name}")
            class_of = dict.fromkeys(members, name) | class_of
        if clash := set(self.specs).intersection(segments).difference(class_of):
            raise DataError(f"{listing(sorted(clash))} is also a segment; rename the class")
        return words.substitute([[class_of.get(each, each)] for each in words.segments])

    def counted(self, words: Corpus) -> Sequence[str]:
        """What factors are made of, in words from `apply`: the classes, if there are any."""
        segments = words.used_segments()
        if self.specs and (others := [each for each in segments if each not in self.specs]):
            warn(f"factors with {listing(others)} are left out, as no --class has them")
        return list(self.specs) or segments
