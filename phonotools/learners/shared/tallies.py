"""What is kept of a stream of words as it passes, in memory that does not grow with its length."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.messages import DataError, shorten
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.charts import find_notation
from phonotools.phonology.marks import transparent_among
from phonotools.phonology.tiers import MARGINS, PREFIX, PROSODIC, Tier, TierSpec
from phonotools.phonology.tiers.joining import Joining
from phonotools.streams.arrays import Floats, string_bytes, sum_by, to_numpy


class Tally:
    """The distinct rows of some columns, with their summed weights."""

    LEAST_TO_MERGE = 1 << 18
    JOINT = "\0"  # between the cells of a row

    def __init__(self, width: int = 1) -> None:
        self._width = width
        self._parts: list[tuple[pa.Array, Floats]] = []

    def add(self, cells: Sequence[pa.Array], weights: Floats) -> None:
        rows = pc.binary_join_element_wise(*cells, self.JOINT) if self._width > 1 else cells[0]
        if not weights.all():
            rows, weights = rows.filter(weights > 0), weights[weights > 0]
        self._parts.append(sum_by(rows, weights))
        # Merging only what has outgrown the last merge keeps the work linear.
        merged, *pending = (len(sums) for _, sums in self._parts)
        if sum(pending) > max(2 * merged, self.LEAST_TO_MERGE):
            self._merge()

    def corpora(self) -> list[Corpus]:
        """One for each column."""
        self._merge()
        rows, weights = self._parts.pop()
        cells = [rows]
        if self._width > 1:
            split = pc.split_pattern(rows, self.JOINT)
            cells = [pc.list_element(split, i) for i in range(self._width)]
        return [Corpus.of(column, weights).check_limits() for column in cells]

    def _merge(self) -> None:
        rows, weights = zip(*self._parts, strict=True)
        self._parts = [sum_by(pa.concat_arrays(rows), np.concatenate(weights))]


class TierColumn:
    """Holds a tier's column to its forms. Scoring projects the forms, so learning must agree."""

    def __init__(self, spec: TierSpec) -> None:
        self.spec = spec
        self.skipped: set[str] = set()  # by pt-tier --unknown skip, where the header cannot tell
        self._inventory_size, self._tier = 0, Tier(spec.name, ())
        self._joining = Joining() if spec.name in PROSODIC and not spec.diphthongs else None

    @property
    def definition(self) -> TierSpec:
        """The header's, with the diphthongs that the cells have shown."""
        joining = self._joining
        return replace(self.spec, diphthongs=joining.diphthongs) if joining else self.spec

    def checked(self, cells: pa.Array, forms: Corpus, inventory: Collection[str]) -> pa.Array:
        """The cells, tidied. `inventory` is all the segments so far."""
        if len(inventory) > self._inventory_size:
            notation = find_notation(inventory) if self.spec.needs_features else None
            self._inventory_size = len(inventory)
            self._tier = self.spec.resolve(inventory, notation)[0]
        if self._joining:
            self._joining.observe(self._tier, forms, cells)
            self._tier = replace(self._tier, diphthongs=tuple(self._joining.pairs))
        wanted = self._tier.rewrite(forms) if self._tier.rewrites else self._tier.project(forms)
        if cells.equals(wanted.strings):
            return cells
        given = Corpus.of(cells)
        if not self._tier.rewrites:
            given = given.without(transparent_among(inventory).difference(self._tier.members))
        if self.spec.name in MARGINS and self.spec.listed:
            self.skipped.update(set(wanted.used_segments()).difference(given.segments))
            wanted = wanted.without(self.skipped)
        is_stale = to_numpy(pc.not_equal(given.strings, wanted.strings)) & (forms.lengths > 0)
        if is_stale.any():
            row = int(is_stale.argmax())
            has, gives = (shorten(str(each.strings[row])) for each in (given, wanted))
            raise DataError(
                f"the column {PREFIX}{self.spec.name} has '{has}' where the form gives '{gives}'; "
                "cut it out, and run pt-tier again after any change to the forms",
                row=row,
            )
        return given.strings


class WordSample:
    """All the words if they are few enough, and else an even sample of them, batch by batch."""

    MOST = 200_000
    STRIDE = (5**0.5 - 1) / 2  # its multiples spread evenly over 0 to 1, and follow no period

    def __init__(self) -> None:
        self.share, self._rows = 1.0, 0
        self._parts: list[tuple[Corpus, Floats]] = []  # words, and a lot under `share` for each

    @property
    def words(self) -> list[Corpus]:
        return [words for words, _ in self._parts]

    def add(self, forms: Corpus, weights: Floats) -> None:
        lots = np.arange(self._rows, self._rows + len(forms)) * self.STRIDE
        self._rows += len(forms)
        self._parts.append(self._drawn(replace(forms, counts=weights), lots - np.floor(lots)))
        while self._rows * self.share > self.MOST:
            self.share /= 2
            self._parts = [self._drawn(*part) for part in self._parts]

    def _drawn(self, words: Corpus, lots: Floats) -> tuple[Corpus, Floats]:
        kept = np.flatnonzero((lots < self.share) & (words.counts > 0))
        return (words, lots) if len(kept) == len(words) else (words.take(kept), lots[kept])


class Checksum:
    """A SHA-256 of the forms and their weights, which is the same however they are batched."""

    def __init__(self) -> None:
        self._hashes = [hashlib.sha256() for _ in range(3)]

    def add(self, forms: Corpus, weights: Floats) -> None:
        data, offsets = string_bytes(forms.strings)
        parts = data.data, np.diff(offsets).data, weights.data
        for digest, part in zip(self._hashes, parts, strict=True):
            digest.update(part)

    def __str__(self) -> str:
        return hashlib.sha256(b"".join(each.digest() for each in self._hashes)).hexdigest()
