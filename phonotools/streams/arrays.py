"""Array types, and the few moves between numpy and Arrow that every layer needs."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


def flat(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    if not isinstance(column, pa.ChunkedArray):
        return column
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def plain(column: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """A column without the string views and categories of polars, which many kernels refuse."""
    kind = column.type
    if pa.types.is_dictionary(kind):
        values = pa.string() if kind.value_type == pa.string_view() else kind.value_type
        return column.cast(pa.dictionary(pa.int32(), values)).cast(values)
    if pa.types.is_large_list(kind) and kind.value_type == pa.string_view():
        return column.cast(pa.list_(pa.string()))
    return column.cast(pa.string()) if kind == pa.string_view() else column


def to_numpy(column: pa.Array | pa.ChunkedArray) -> NDArray[Any]:
    values: NDArray[Any] = flat(column).to_numpy(zero_copy_only=False)
    return values


def with_nulls(values: Floats) -> pa.Array:
    """Numbers as a column, in which NaN is missing."""
    return pa.array(values, from_pandas=True)


def ratio(numerator: Floats | Ints, denominator: Floats | Ints) -> Floats:
    """Divide, giving NaN where the denominator is not positive."""
    return numerator / np.where(denominator > 0, denominator, np.nan)


def offsets_of(lengths: Ints) -> Ints:
    """Where each run of these lengths starts, and then where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The concatenation of arange(start, start + length) for each pair."""
    offsets = offsets_of(lengths)
    indices: Ints = np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])
    return indices


def count_before(mask: Mask, positions: Ints) -> Ints:
    """How much of `mask[:position]` is true: for 1 0 1 1 and positions 0 2 4, it is 0 1 3.

    This is `offsets_of(mask)[positions]`, which would make a large job a tenth slower. The cells
    are packed 64 to an integer, whose bits are counted at once.
    """
    packed = np.zeros(len(mask) // 64 + 1, "<u8")
    packed.view(np.uint8)[: (len(mask) + 7) // 8] = np.packbits(mask, bitorder="little")
    block = (positions >> 6).astype(np.intp, copy=False)
    below = (np.uint64(1) << (positions & 63).astype(np.uint64)) - np.uint64(1)
    whole_blocks = offsets_of(np.bitwise_count(packed)).take(block)
    return np.asarray(whole_blocks + np.bitwise_count(packed.take(block) & below))


def look_up(table: NDArray[Any], codes: Ints) -> NDArray[Any]:
    """`table[codes]` for codes known to be in range, without numpy's copy of them as int64."""
    plain = table.view(f"u{table.itemsize}")  # Arrow would pack booleans into bits
    _, found = pc.take(plain, codes, boundscheck=False).buffers()
    return np.frombuffer(found, table.dtype, len(codes))


def string_bytes(strings: pa.Array) -> tuple[NDArray[np.uint8], Ints]:
    """The UTF-8 bytes of all the strings, and the offsets that divide them."""
    if not len(strings):
        return np.zeros(0, np.uint8), np.zeros(1, np.int32)
    _, offset_buffer, data = strings.buffers()
    offsets = np.frombuffer(offset_buffer, np.int32, len(strings) + 1, 4 * strings.offset)
    return np.frombuffer(data or b"", np.uint8)[offsets[0] : offsets[-1]], offsets - offsets[0]


def cut_bytes(data: bytes | NDArray[np.uint8], offsets: Ints) -> pa.Array:
    """The inverse of `string_bytes`; the bytes are not copied."""
    buffers = [None, pa.py_buffer(np.ascontiguousarray(offsets, np.int32)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)


def join_runs(strings: pa.Array, offsets: Ints, separator: str) -> pa.Array:
    """One string for each run of strings."""
    return pc.binary_join(pa.ListArray.from_arrays(offsets.astype(np.int32), strings), separator)


def distinct(values: pa.Array | pa.ChunkedArray) -> tuple[pa.Array, Ints]:
    """The distinct values in order of appearance, and each value's place among them."""
    encoded = flat(values).dictionary_encode(null_encoding="encode")
    return encoded.dictionary, to_numpy(encoded.indices)


def sum_by(keys: pa.Array | pa.ChunkedArray, values: Floats) -> tuple[pa.Array, Floats]:
    """The distinct keys in order of appearance, and the sum of each one's values."""
    found, places = distinct(keys)
    return found, np.bincount(places, values, len(found)).astype(float)


def distinct_sorted(values: Ints) -> Ints:
    """What np.unique gives, but several times faster, as it hashes where this sorts."""
    values = np.sort(values)
    return values.compress(np.diff(values, prepend=values[:1] - 1) != 0)


def row_numbers(table: NDArray[Any]) -> Ints:
    """Number the distinct rows from 0, in order of appearance."""
    buffers = [None, pa.py_buffer(np.ascontiguousarray(table))]
    row = pa.binary(table.shape[1] * table.itemsize)
    return distinct(pa.Array.from_buffers(row, len(table), buffers))[1]


def first_rows(codes: Ints) -> Ints:
    """Where each class first appears, given codes in order of appearance."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))
