"""The training data, tallied from a stream: each distinct string once, with its count."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from phonotools.messages import DataError, blaming, listing, note, plural, warn
from phonotools.phonology.corpus import Corpus, check_inventory_size
from phonotools.phonology.features.charts import FeatureSource, features_for, find_notation
from phonotools.phonology.features.table import Features
from phonotools.phonology.tiers import MARGINS, PREFIX, Tier, TierSpec
from phonotools.phonology.words import count_column, map_words, row_counts
from phonotools.streams.arrays import Floats, distinct, string_bytes
from phonotools.streams.columns import Column, is_number, locate, texts
from phonotools.streams.stream import Stream


@dataclass(frozen=True, eq=False)
class Lexicon:
    """What a learner learns from. A tier's corpus has just the segments that occur on it."""

    source: str
    inventory: tuple[str, ...]  # all the known segments: in the words, or in the feature table
    tiers: dict[Tier, Corpus]
    columns: dict[str, Corpus] = field(default_factory=dict)  # those that the model asked for
    feature_source: FeatureSource = None
    notation: str | None = None  # the built-in chart that defined a tier, if one did
    training: dict[str, str] = field(default_factory=dict)

    def features(self, segments: Sequence[str]) -> Features:
        """The features of these segments, from the user's table or the notation's chart."""
        source = self.feature_source or self.notation or find_notation(self.inventory)
        return features_for(segments, source).over(segments)


class _Tally:
    """The distinct strings of a column with their summed counts, in memory that fits them."""

    def __init__(self) -> None:
        self._parts: list[tuple[pa.Array, Floats]] = []
        self._merged = self._pending = 0

    def add(self, strings: pa.Array, counts: Floats) -> None:
        self._parts.append(_summed(strings, counts))
        self._pending += len(self._parts[-1][1])
        if self._pending > max(2 * self._merged, 1 << 18):
            self._merge()

    def corpus(self) -> Corpus:
        self._merge()
        strings, counts = self._parts.pop()
        return Corpus.of(strings, counts).check_limits()

    def _merge(self) -> None:
        strings, counts = zip(*self._parts, strict=True)
        self._parts = [_summed(pa.concat_arrays(strings), np.concatenate(counts))]
        self._merged, self._pending = len(self._parts[0][1]), 0


def _summed(strings: pa.Array, counts: Floats) -> tuple[pa.Array, Floats]:
    found, places = distinct(strings)
    return found, np.bincount(places, counts, len(found)).astype(float)


def gather(
    words: Stream,
    *,
    count: Column | None = None,
    features: FeatureSource = None,
    columns: Iterable[str] = (),
) -> Lexicon:
    """Tally a stream from `as_words`: its tiers, or else its forms, and any of these `columns`."""
    with words.first.locating():
        specs = {name: TierSpec.of_header(name) for name in words.names if name.startswith(PREFIX)}
        if len({spec.name for spec in specs.values()}) < sum(
            n.startswith(PREFIX) for n in words.names
        ):
            raise DataError("a tier stands in two columns; cut one out")
        specs = specs or {"form": TierSpec("all")}
        extra = {name: at for name in columns if (at := locate(words.names, name)) is not None}
    counted = count_column(words, count)
    _mention_unused_counts(words, counted)
    tallies = {at: _Tally() for at in (*map(words.names.index, specs), *extra.values())}
    segments: set[str] = set()
    hashes = [hashlib.sha256() for _ in range(3)]
    total, blanks = 0.0, 0
    margins: dict[str, set[str]] = {name: set() for name in specs if specs[name].name in MARGINS}

    def add(table: pa.Table, forms: Corpus) -> pa.Table:
        nonlocal total, blanks
        segments.update(forms.segments)
        check_inventory_size(len(segments))
        counts = row_counts(table, counted) * (forms.lengths > 0)
        blanks += int((forms.lengths == 0).sum())
        total += counts.sum()
        data, offsets = string_bytes(forms.strings)
        parts = data.data, np.diff(offsets).data, counts.data
        for digest, part in zip(hashes, parts, strict=True):
            digest.update(part)
        rows = table if counts.all() else table.filter(counts > 0)
        for at, tally in tallies.items():
            tally.add(texts(rows[at]), counts[counts > 0])
        for name, seen in margins.items():
            tier = specs[name].resolve(forms.segments)[0]
            seen.update(tier.project(forms.take(counts > 0)).used_segments())
        return table

    for _ in map_words(words, add):
        pass
    if not total:
        raise DataError("there are no words to learn from; check the input", words.source)
    if blanks:
        warn(f"left out {plural(blanks, 'row')} with an empty form")
    with blaming(words.source):
        corpora = {at: tally.corpus() for at, tally in tallies.items()}
        lexicon = Lexicon(words.source, tuple(sorted(segments)), {}, feature_source=features)
        tiers = {spec: corpora[words.names.index(name)] for name, spec in specs.items()}
        lexicon = _with_tiers(lexicon, tiers, {specs[name]: seen for name, seen in margins.items()})
    checksum = hashlib.sha256(b"".join(digest.digest() for digest in hashes)).hexdigest()
    return replace(
        lexicon,
        columns={name: corpora[at] for name, at in extra.items()},
        training={"words": f"{total:.12g}", "sha256": checksum},
    )


def _with_tiers(
    lexicon: Lexicon, corpora: dict[TierSpec, Corpus], margins: dict[TierSpec, Collection[str]]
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
