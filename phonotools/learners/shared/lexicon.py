"""The training data, tallied from a stream: each distinct string once, with its count."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.messages import DataError, blaming, listing, note, plural, warn
from phonotools.phonology.corpus import Corpus, check_inventory_size
from phonotools.phonology.features.charts import FeatureSource, features_for, find_notation
from phonotools.phonology.features.table import Features
from phonotools.phonology.tiers import MARGINS, PREFIX, Tier, TierSpec
from phonotools.phonology.words import count_column, map_words, row_counts
from phonotools.streams.arrays import Floats, string_bytes, sum_by
from phonotools.streams.columns import Column, is_number, locate, texts
from phonotools.streams.stream import Stream


@dataclass(frozen=True, eq=False)
class Lexicon:
    """What a learner learns from. A tier's corpus has just the segments that occur on it."""

    source: str
    inventory: tuple[str, ...]  # all the known segments: in the words, or in the feature table
    tiers: dict[Tier, Corpus]
    # Those that the model's Traits ask for. Word i is the same word in each of them.
    columns: dict[str, Corpus] = field(default_factory=dict)
    feature_source: FeatureSource = None
    notation: str | None = None  # the built-in chart that defined a tier, if one did
    training: dict[str, str] = field(default_factory=dict)

    @property
    def segments(self) -> list[str]:
        """The members of all the tiers."""
        return sorted({segment for tier in self.tiers for segment in tier.members})

    def features(self, segments: Sequence[str]) -> Features:
        """The features of these segments, from the user's table or the notation's chart."""
        source = self.feature_source or self.notation or find_notation(self.inventory)
        return features_for(segments, source).over(segments)


class _Tally:
    """The distinct rows of some columns with their summed counts, in memory that fits them."""

    LEAST_TO_MERGE = 1 << 18
    JOINT = "\0"  # between the cells of a row

    def __init__(self, columns: Sequence[int]) -> None:
        self._columns = columns
        self._parts: list[tuple[pa.Array, Floats]] = []

    def add(self, table: pa.Table, counts: Floats) -> None:
        cells = [texts(table[at]) for at in self._columns]
        rows = pc.binary_join_element_wise(*cells, self.JOINT) if len(cells) > 1 else cells[0]
        self._parts.append(sum_by(rows, counts))
        # Merging only what has outgrown the last merge keeps the work linear.
        merged, *pending = (len(sums) for _, sums in self._parts)
        if sum(pending) > max(2 * merged, self.LEAST_TO_MERGE):
            self._merge()

    def corpora(self) -> list[Corpus]:
        """One for each column."""
        self._merge()
        rows, counts = self._parts.pop()
        cells = [rows]
        if len(self._columns) > 1:
            split = pc.split_pattern(rows, self.JOINT)
            cells = [pc.list_element(split, i) for i in range(len(self._columns))]
        return [Corpus.of(column, counts).check_limits() for column in cells]

    def _merge(self) -> None:
        rows, counts = zip(*self._parts, strict=True)
        self._parts = [sum_by(pa.concat_arrays(rows), np.concatenate(counts))]


def gather(
    words: Stream,
    *,
    count: Column | None = None,
    features: FeatureSource = None,
    columns: Iterable[str] = (),
) -> Lexicon:
    """Tally a stream from `as_words`: its tiers, or else its forms, and any of these `columns`."""
    with words.first.locating():
        specs = _tier_columns(words.names)
        extra = {name: at for name in columns if (at := locate(words.names, name)) is not None}
    counted = count_column(words, count)
    _mention_unused_counts(words, counted)
    groups = [*((at,) for at in specs.values()), tuple(extra.values())]
    tallies = {group: _Tally(group) for group in groups if group}
    margins: dict[TierSpec, set[str]] = {spec: set() for spec in specs if spec.name in MARGINS}
    segments: set[str] = set()
    hashes = [hashlib.sha256() for _ in range(3)]  # apart, so that batching makes no difference
    total, blanks = 0.0, 0

    def add(table: pa.Table, forms: Corpus) -> pa.Table:
        nonlocal total, blanks
        segments.update(forms.segments)
        check_inventory_size(len(segments))
        counts = row_counts(table, counted) * (forms.lengths > 0)
        blanks += int((forms.lengths == 0).sum())
        total += counts.sum()
        data, offsets = string_bytes(forms.strings)
        for digest, part in zip(hashes, (data, np.diff(offsets), counts), strict=True):
            digest.update(part.data)
        rows = table if counts.all() else table.filter(counts > 0)
        for tally in tallies.values():
            tally.add(rows, counts[counts > 0])
        for spec, seen in margins.items():
            tier = spec.resolve(forms.segments)[0]
            seen.update(tier.project(forms.take(counts > 0)).used_segments())
        return table

    for _ in map_words(words, add):
        pass
    if not total:
        raise DataError("there are no words to learn from; check the input", words.source)
    if blanks:
        warn(f"left out {plural(blanks, 'row')} with an empty form")
    checksum = hashlib.sha256(b"".join(each.digest() for each in hashes)).hexdigest()
    with blaming(words.source):
        corpora = {group: tally.corpora() for group, tally in tallies.items()}
        lexicon = Lexicon(
            words.source,
            tuple(sorted(segments)),
            tiers={},
            columns=dict(zip(extra, corpora.get(groups[-1], ()), strict=True)),
            feature_source=features,
            training={"words": f"{total:.12g}", "sha256": checksum},
        )
        return _with_tiers(lexicon, {spec: corpora[at,][0] for spec, at in specs.items()}, margins)


def _tier_columns(names: Sequence[str]) -> dict[TierSpec, int]:
    """Where each tier stands; with no tier, the form is one."""
    columns = [(TierSpec.of_header(n), at) for at, n in enumerate(names) if n.startswith(PREFIX)]
    if len({spec.name for spec, _ in columns}) < len(columns):
        raise DataError("a tier stands in two columns; cut one out")
    return dict(columns) or {TierSpec("all"): names.index("form")}


def _with_tiers(
    lexicon: Lexicon, corpora: dict[TierSpec, Corpus], margins: dict[TierSpec, set[str]]
) -> Lexicon:
    """Spell out each tier over the inventory, so that scoring projects as pt-tier did."""
    in_words, table = set(lexicon.inventory), lexicon.feature_source
    notation = find_notation(in_words) if any(spec.needs_features for spec in corpora) else None
    known = in_words.union(table.segments if isinstance(table, Features) else ())
    tiers = {}
    for spec, corpus in corpora.items():
        tier, unclassified = spec.resolve(known, notation)
        known -= unclassified - in_words
        if stray := set(corpus.segments).difference(tier.members):
            raise DataError(
                f"the column {PREFIX}{spec.name} holds {listing(sorted(stray))}, which its header "
                "does not put on the tier; run pt-tier again, after any renaming"
            )
        if not corpus.segments:
            raise DataError(f"no word has a segment on the tier {spec.name}; check its definition")
        # What pt-tier --unknown skip left out stays transparent.
        skipped = set(margins.get(spec, ())).difference(corpus.segments)
        tiers[replace(tier, members=tuple(s for s in tier.members if s not in skipped))] = corpus
    known.update(*(tier.members + tier.vowels for tier in tiers))
    return replace(lexicon, inventory=tuple(sorted(known)), tiers=tiers, notation=notation)


def _mention_unused_counts(words: Stream, counted: int | None) -> None:
    if counted is None and words.names[:2] == ["form", "col2"]:
        cells = texts(words.first.table[1].slice(0, 100)).to_pylist()
        if all(map(is_number, cells)):
            note(f"{words.source}: each row counts once; if column 2 holds counts, give --count 2")
