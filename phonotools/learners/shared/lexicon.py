"""The training data, tallied from a stream: each distinct string once, with its count."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from phonotools.learners.shared.tallies import Checksum, Tally, TierColumn, WordSample
from phonotools.messages import DataError, blaming, listing, plural, warn
from phonotools.phonology.corpus import Corpus, check_inventory_size
from phonotools.phonology.features.charts import FeatureSource, features_for, find_notation
from phonotools.phonology.features.table import Features
from phonotools.phonology.marks import transparent_among
from phonotools.phonology.tiers import PREFIX, Tier, TierSpec
from phonotools.phonology.weights import Weighing
from phonotools.phonology.words import map_words
from phonotools.streams.columns import locate, texts
from phonotools.streams.stream import Stream


@dataclass(frozen=True, eq=False)
class Lexicon:
    """What a learner learns from. A tier's corpus has just the segments that occur on it."""

    source: str
    inventory: tuple[str, ...]  # all the known segments and marks: of the words, or of the table
    tiers: dict[Tier, Corpus]
    # Those that the model's Traits ask for. Word i is the same word in each of them.
    columns: dict[str, Corpus] = field(default_factory=dict)
    feature_source: FeatureSource = None
    notation: str | None = None  # the built-in chart that defined a tier, if one did
    training: dict[str, str] = field(default_factory=dict)
    weight: str | None = None  # how a column of counts was used, if there was one
    worth: float = 1.0  # how many independent words a count of 1 is: Σ count / Σ count², by row
    sample: WordSample = field(default_factory=WordSample)  # of the whole forms

    @property
    def segments(self) -> list[str]:
        """The members of all the tiers, but for the symbols of those that rewrite."""
        return sorted({each for tier in self.tiers if not tier.rewrites for each in tier.members})

    def features(self, segments: Sequence[str]) -> Features:
        """The features of these segments, from the user's table or the notation's chart."""
        source = self.feature_source or self.notation or find_notation(self.inventory)
        return features_for(segments, source).over(segments)

    def features_on(self, tier: Tier) -> Features:
        """The features of a tier's members, be they segments or symbols."""
        return (tier.features or self.features(self.segments)).over(tier.members)


def gather(
    words: Stream,
    weigh: Weighing,
    features: FeatureSource = None,
    columns: Iterable[str] = (),
) -> Lexicon:
    """Tally a stream from `as_words`: its tiers, or else its forms, and any of these `columns`."""
    with words.first.locating():
        tiers = _tier_columns(words.names)
        places = {name: at for name in columns if (at := locate(words.names, name)) is not None}
    extra = places if tiers else places | {"form": words.names.index("form")}
    tallies, together = {column: Tally() for column in tiers}, Tally(len(extra))
    segments: set[str] = set()
    checksum, sample, total, squares, blanks = Checksum(), WordSample(), 0.0, 0.0, 0

    def add(table: pa.Table, forms: Corpus) -> pa.Table:
        nonlocal total, squares, blanks
        segments.update(forms.segments)
        check_inventory_size(len(segments))
        weights = weigh(table) * (forms.lengths > 0)
        blanks += int((forms.lengths == 0).sum())
        total += weights.sum()
        squares += np.square(weights).sum()
        checksum.add(forms, weights)
        sample.add(forms, weights)
        for column, at in tiers.items():
            tallies[column].add([column.checked(texts(table[at]), forms, segments)], weights)
        if extra:
            together.add([texts(table[at]) for at in extra.values()], weights)
        return table

    for _ in map_words(words, add):
        pass
    if not total:
        what = "no word weighs over 0" if segments else "there are no words to learn from"
        raise DataError(f"{what}; check the input", words.source)
    if blanks:
        warn(f"left out {plural(blanks, 'row')} with an empty form")
    if isinstance(features, Features):
        features = features_for(segments, features)  # a table of all languages is no inventory
    with blaming(words.source):
        lexicon = Lexicon(
            words.source,
            tuple(sorted(segments)),
            tiers={},
            columns=dict(zip(extra, together.corpora(), strict=True)) if extra else {},
            feature_source=features,
            training={"words": f"{total:.12g}", "sha256": str(checksum)},
            weight=None if weigh.column is None else weigh.weight,
            worth=total / squares,
            sample=sample,
        )
        if tiers:
            return _with_tiers(lexicon, {each: tallies[each].corpora()[0] for each in tiers})
        return _with_whole_words(lexicon, places)


def _tier_columns(names: Sequence[str]) -> dict[TierColumn, int]:
    """Where each tier stands."""
    specs = {at: TierSpec.of_header(n) for at, n in enumerate(names) if n.startswith(PREFIX)}
    if len({spec.name for spec in specs.values()}) < len(specs):
        raise DataError("a tier stands in two columns; cut one out")
    return {TierColumn(spec): at for at, spec in specs.items()}


def _known(lexicon: Lexicon) -> set[str]:
    table = lexicon.feature_source
    return {*lexicon.inventory, *(table.segments if isinstance(table, Features) else ())}


def _with_whole_words(lexicon: Lexicon, wanted: Collection[str]) -> Lexicon:
    """The forms, less their stress marks and dots, are the one tier."""
    known, words = _known(lexicon), lexicon.columns["form"]
    marks = transparent_among(known, lexicon.feature_source)
    if marks.issuperset(words.segments):
        raise DataError("the words hold only stress marks and dots; check --form")
    tier = Tier("all", tuple(sorted(known - marks)))
    if marks or len(lexicon.columns) > 1:  # words that differed only there are now one
        words = tier.project(words).merged()
        words = words.over(words.used_segments())
    columns = {name: lexicon.columns[name] for name in wanted}
    return replace(lexicon, inventory=tuple(sorted(known)), tiers={tier: words}, columns=columns)


def _with_tiers(lexicon: Lexicon, corpora: dict[TierColumn, Corpus]) -> Lexicon:
    """Spell out each tier over the inventory, so that scoring projects as pt-tier did."""
    in_words, known = set(lexicon.inventory), _known(lexicon)
    is_charted = any(column.spec.needs_features for column in corpora)
    notation = find_notation(in_words) if is_charted else None
    tiers = {}
    for column, corpus in corpora.items():
        tier, unclassified = column.definition.resolve(known, notation)
        known -= unclassified - in_words
        members = set(tier.members) - column.skipped  # which stay transparent
        if tier.rewrites:  # two tones in a syllable make a symbol that no one segment has
            members.update(corpus.segments)
        if stray := set(corpus.segments) - members:
            raise DataError(
                f"the column {PREFIX}{tier.name} holds {listing(sorted(stray))}, which is not on "
                "that tier throughout; cut it out, and run pt-tier again on all the words"
            )
        if not corpus.segments:
            raise DataError(f"no word has a segment on the tier {tier.name}; check its definition")
        tiers[replace(tier, members=tuple(sorted(members)))] = corpus
    known.update(*(tier.segments for tier in tiers))
    return replace(lexicon, inventory=tuple(sorted(known)), tiers=tiers, notation=notation)
