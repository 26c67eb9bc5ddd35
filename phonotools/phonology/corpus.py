"""The encoded corpus: words as integer arrays, so that no work is done per token in Python."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.messages import DataError
from phonotools.phonology.segments import split_segments
from phonotools.streams import arrays
from phonotools.streams.arrays import Floats, Ints, Mask, count_before, look_up, offsets_of, ranges
from phonotools.streams.pieces import distinct_pieces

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
        strings = arrays.flat(words) if hasattr(words, "type") else pa.array(words, pa.string())
        data, word_offsets = arrays.string_bytes(strings)
        # Cutting after each space needs no copy: "k a  t" gives "k ", "a ", " " and "t".
        # Only the distinct pieces are then tidied.
        starts = np.zeros(len(data) + 1, bool)
        np.equal(data, SPACE, out=starts[1:])
        untidy = starts[word_offsets[1:]]  # so far: those that end in a space
        starts[word_offsets] = True
        pieces, values = distinct_pieces(data, np.flatnonzero(starts))
        counts = np.ones(len(strings)) if counts is None else counts
        raw = cls(tuple(pieces), values, count_before(starts, word_offsets), counts)
        split = {piece: split_segments(piece) for piece in raw.segments}
        corpus = raw.substitute(list(split.values()))
        # Joining is slow, so the words that were tidy all along keep their own text.
        if changed := [piece for piece in split if split[piece] != [piece.removesuffix(" ")]]:
            untidy |= raw.words_with(raw.tokens_in(changed))
        if untidy.any():
            strings = pc.replace_with_mask(strings, untidy, corpus.take(untidy).strings)
        vars(corpus)["strings"] = strings  # fills the cache of that property
        return corpus

    def __len__(self) -> int:
        return len(self.counts)

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @cached_property
    def word_of_token(self) -> Ints:
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    @property
    def positions(self) -> Ints:
        """Each token's place in its word, from 0."""
        return ranges(np.zeros(len(self), np.int64), self.lengths)

    @cached_property
    def strings(self) -> pa.Array:
        """The words as Arrow strings, with one space between segments."""
        spellings = pa.array([*self.segments, *(" " + each for each in self.segments)], pa.string())
        codes = np.append(self.values, np.int32(0)) + len(self.segments)
        codes[self.offsets] -= len(self.segments)  # a word's first segment has no space before it
        data, token_offsets = arrays.string_bytes(pc.take(spellings, codes[:-1], boundscheck=False))
        return arrays.cut_bytes(data, token_offsets.take(self.offsets))

    def length_counts(self) -> Floats:
        """How many words there are of each length, from 0."""
        return np.bincount(self.lengths, self.counts).astype(float)

    def segment_counts(self) -> Ints:
        """How many tokens there are of each segment."""
        return np.bincount(self.values, minlength=len(self.segments))

    def used_segments(self, tokens: Mask | None = None) -> tuple[str, ...]:
        """The segments that occur at all, or among these tokens."""
        values = self.values if tokens is None else self.values[tokens]
        used = np.bincount(values, minlength=len(self.segments))
        return tuple(self.segments[i] for i in np.flatnonzero(used))

    def tokens_in(self, segments: Iterable[str]) -> Mask:
        """Which tokens are one of these segments."""
        wanted = set(segments)
        return look_up(np.array([each in wanted for each in self.segments], bool), self.values)

    def words_with(self, tokens: Mask) -> Mask:
        """Which words have any of these tokens."""
        return np.diff(count_before(tokens, self.offsets)) > 0

    def first_word_with(self, tokens: Mask) -> int:
        return int(self.word_of_token[np.argmax(tokens)])

    def without(self, segments: Iterable[str]) -> "Corpus":
        return self.keep_tokens(~self.tokens_in(segments))

    def keep_tokens(self, keep: Mask) -> "Corpus":
        """The same words with only some of their tokens."""
        offsets = count_before(keep, self.offsets)
        return replace(self, values=self.values.compress(keep), offsets=offsets)

    def take(self, words: Ints | Mask) -> "Corpus":
        """Some of the words."""
        lengths = self.lengths[words]
        values = self.values[ranges(self.offsets[:-1][words], lengths)]
        return Corpus(self.segments, values, offsets_of(lengths), self.counts[words])

    def slice(self, first: int, size: int) -> "Corpus":
        """A run of the words."""
        offsets, counts = self.offsets[first : first + size + 1], self.counts[first : first + size]
        values = self.values[offsets[0] : offsets[-1]]
        return Corpus(self.segments, values, offsets - offsets[0], counts)

    def over(self, segments: Sequence[str]) -> "Corpus":
        """The same words coded by another list of segments, which holds all that occur."""
        if tuple(segments) == self.segments:
            return self
        index = {segment: i for i, segment in enumerate(segments)}
        codes = np.array([index.get(each, -1) for each in self.segments], np.int32)
        return replace(self, segments=tuple(segments), values=look_up(codes, self.values))

    def substitute(self, replacements: Sequence[Sequence[str]]) -> "Corpus":
        """Replace each of `segments` by any number of segments."""
        parts = [part for each in replacements for part in each]
        sizes = np.array([len(each) for each in replacements], np.int64)
        kept = self if sizes.all() else self.keep_tokens(look_up(sizes > 0, self.values))
        segments = sorted(set(parts))
        index = {segment: i for i, segment in enumerate(segments)}
        codes = np.array([*(index[part] for part in parts), -1], np.int32)
        firsts = offsets_of(sizes)[:-1]
        if sizes.max(initial=1) == 1:
            values, offsets = look_up(codes[firsts], kept.values), kept.offsets
        else:
            values = codes.take(ranges(firsts[kept.values], sizes[kept.values]))
            offsets = offsets_of(sizes[kept.values])[kept.offsets]
        return Corpus(tuple(segments), values, offsets, self.counts)

    def merged(self) -> "Corpus":
        """Each distinct word once, with its counts summed."""
        return Corpus.of(*arrays.sum_by(self.strings, self.counts)).over(self.segments)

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


def word_hashes(corpus: Corpus) -> Ints:
    """A 64-bit number for each word, which depends on nothing but its segments."""
    # A word's number is the sum of a scrambled number for each (segment, position) in it.
    codes = np.array([zlib.crc32(each.encode()) for each in corpus.segments], np.uint64)
    table = codes[:, None] << np.uint64(32) | np.arange(1, MAX_WORD_LENGTH + 1, dtype=np.uint64)
    for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB):  # SplitMix64's
        table = (table ^ table >> np.uint64(31)) * np.uint64(multiplier)
    sums = np.zeros(len(corpus.values) + 1, np.uint64)
    np.cumsum(table[corpus.values, corpus.positions], out=sums[1:])
    return np.diff(sums[corpus.offsets])
