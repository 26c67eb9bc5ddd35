"""The encoded corpus: words as integer arrays, so that no work is done per token in Python."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from phonotools.messages import DataError
from phonotools.phonology.segments import split_segments
from phonotools.streams.arrays import (
    Floats,
    Ints,
    Mask,
    cut_bytes,
    distinct,
    flat,
    join_runs,
    offsets_of,
    ranges,
    string_bytes,
)

MAX_WORD_LENGTH = 256
MAX_SEGMENTS = 2000
SPACE = ord(" ")


@dataclass(frozen=True, eq=False)
class Corpus:
    """Word i is `values[offsets[i]:offsets[i + 1]]`, which index `segments`; it has `counts[i]`."""

    segments: tuple[str, ...]
    values: Ints
    offsets: Ints
    counts: Floats

    @classmethod
    def of(cls, words: Iterable[str] | pa.Array, counts: Floats | None = None) -> "Corpus":
        """Encode space-separated words. The segments are those that occur, in code point order."""
        strings = flat(words) if hasattr(words, "type") else pa.array(words, pa.string())
        data, word_offsets = string_bytes(strings)
        # Cutting after each space needs no copy; only the distinct pieces are then tidied.
        starts = np.zeros(len(data) + 1, bool)
        np.equal(data, SPACE, out=starts[1:])
        trailing_space = starts[word_offsets].any()
        starts[word_offsets] = True
        cuts = np.flatnonzero(starts).astype(np.int32)
        dictionary, values = distinct(cut_bytes(data, cuts))
        pieces = tuple(dictionary.to_pylist())
        split = [split_segments(piece) for piece in pieces]
        counts = np.ones(len(strings)) if counts is None else counts
        corpus = cls(pieces, values, np.searchsorted(cuts, word_offsets), counts).substitute(split)
        if not trailing_space and split == [[piece.removesuffix(" ")] for piece in pieces]:
            vars(corpus)["strings"] = strings  # already tidy: spare the joining
        return corpus

    def __len__(self) -> int:
        return len(self.counts)

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @cached_property
    def word_of_token(self) -> Ints:
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    @cached_property
    def strings(self) -> pa.Array:
        """The words as Arrow strings, with one space between segments."""
        return join_runs(pa.array(self.segments, pa.string()).take(self.values), self.offsets, " ")

    def length_counts(self) -> Floats:
        """How many words there are of each length, from 0."""
        return np.bincount(self.lengths, self.counts).astype(float)

    def used_segments(self, tokens: Mask | None = None) -> tuple[str, ...]:
        """The segments that occur at all, or among these tokens."""
        values = self.values if tokens is None else self.values[tokens]
        used = np.bincount(values, minlength=len(self.segments))
        return tuple(self.segments[i] for i in np.flatnonzero(used))

    def tokens_in(self, segments: Iterable[str]) -> Mask:
        """Which tokens are one of these segments."""
        wanted = set(segments)
        return np.array([each in wanted for each in self.segments], bool).take(self.values)

    def keep_tokens(self, keep: Mask) -> "Corpus":
        """The same words with only some of their tokens."""
        kept_before = np.zeros(len(keep) + 1, np.int32)
        np.cumsum(keep, out=kept_before[1:])
        return replace(self, values=self.values.compress(keep), offsets=kept_before[self.offsets])

    def take(self, words: Ints | Mask) -> "Corpus":
        """Some of the words."""
        lengths = self.lengths[words]
        values = self.values[ranges(self.offsets[:-1][words], lengths)]
        return Corpus(self.segments, values, offsets_of(lengths), self.counts[words])

    def over(self, segments: Sequence[str]) -> "Corpus":
        """The same words coded by another list of segments, which holds all that occur."""
        if tuple(segments) == self.segments:
            return self
        index = {segment: i for i, segment in enumerate(segments)}
        codes = np.array([index.get(each, -1) for each in self.segments], np.int32)
        return replace(self, segments=tuple(segments), values=codes.take(self.values))

    def substitute(self, replacements: Sequence[Sequence[str]]) -> "Corpus":
        """Replace each of `segments` by any number of segments."""
        parts = [part for each in replacements for part in each]
        sizes = np.array([len(each) for each in replacements], np.int64)
        values, offsets = self.values, self.offsets
        if (sizes != 1).any():
            values = ranges(offsets_of(sizes)[self.values], sizes[self.values])
            offsets = offsets_of(sizes[self.values])[self.offsets]
        return Corpus(tuple(parts), values, offsets, self.counts).over(sorted(set(parts)))

    def merged(self) -> "Corpus":
        """Each distinct word once, with its counts summed."""
        strings, places = distinct(self.strings)
        return Corpus.of(strings, np.bincount(places, self.counts).astype(float)).over(
            self.segments
        )

    def check_limits(self) -> "Corpus":
        """Refuse what cannot be words of a language, before anything large is built from it."""
        if len(self) and self.lengths.max() > MAX_WORD_LENGTH:
            row = int(np.argmax(self.lengths > MAX_WORD_LENGTH))
            raise DataError(
                f"a word of {self.lengths[row]:,} segments is over the limit of "
                f"{MAX_WORD_LENGTH}; put one word on each line",
                row=row,
            )
        check_inventory_size(len(self.segments))
        return self


def check_inventory_size(size: int) -> None:
    if size > MAX_SEGMENTS:
        raise DataError(
            f"there are over {MAX_SEGMENTS:,} distinct segments; check that --form names "
            "the right column, and split its words with pt-read --segment"
        )
