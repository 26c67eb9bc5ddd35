"""Which windows a pattern fits."""

from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from operator import iand

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.factors.agreement import cases
from phonotools.factors.syntax import (
    END,
    START,
    factor_tokens,
    has_variables,
    is_bundle,
    is_featural,
    listed,
    parse_bundle,
    rows_with,
)
from phonotools.factors.windows import EDGE, MAX_K, codes_of, symbols_of
from phonotools.messages import DataError, shorten
from phonotools.phonology.features.table import Features
from phonotools.streams.arrays import (
    Floats,
    Ints,
    Mask,
    first_rows,
    flat,
    join_runs,
    offsets_of,
    ranges,
    row_numbers,
    to_numpy,
)

_CHUNK_CELLS = 1 << 23


class _Group:
    """Factors of one length that name a single symbol at the same positions.

    A window is tried only against those that have its own symbols there.
    """

    def __init__(self, rows: Ints, grid: Ints, members: Mask) -> None:
        self.members, self.segments = members, members.shape[1] - 1
        self.named = members[grid[0]].sum(axis=1) == 1
        keys = codes_of(members.argmax(axis=1)[grid[:, self.named]], self.segments)
        order = np.argsort(keys, kind="stable")
        self.keys, self.rows, self.grid = keys[order], rows[order], grid[order]

    def matches(self, codes: Ints) -> Iterator[tuple[Ints, Ints]]:
        symbols = symbols_of(codes, self.segments, len(self.named))
        return self._by_key(symbols) if self.named.any() else self._all_against_all(symbols)

    def _by_key(self, symbols: Ints) -> Iterator[tuple[Ints, Ints]]:
        keys = codes_of(symbols[:, self.named], self.segments)
        first = np.searchsorted(self.keys, keys)
        counts = np.searchsorted(self.keys, keys, side="right") - first
        step = 1 + _CHUNK_CELLS // (8 * counts.max(initial=1))
        for start in range(0, len(keys), step):
            chunk = slice(start, start + step)
            places = start + np.repeat(np.arange(len(counts[chunk])), counts[chunk])
            factors = ranges(first[chunk], counts[chunk])
            for position in np.flatnonzero(~self.named):
                fits = self.members[self.grid[factors, position], symbols[places, position]]
                places, factors = places[fits], factors[fits]
            yield places, self.rows[factors]

    def _all_against_all(self, symbols: Ints) -> Iterator[tuple[Ints, Ints]]:
        fitting = [self.members[column].T.copy() for column in self.grid.T]  # [symbol, factor]
        step = 1 + _CHUNK_CELLS // len(self.rows)
        for start in range(0, len(symbols), step):
            columns = zip(fitting, symbols[start : start + step].T, strict=True)
            fits = reduce(iand, (table[column] for table, column in columns))
            places, factors = np.divmod(np.flatnonzero(fits), len(self.rows))
            yield start + places, self.rows[factors]


class Patterns:
    """Factors over a tier's segments. A factor fits a window if it fits the window's last symbols.

    Bundles, complements and `[]` among them, stand for segments only: never for an edge, nor for
    those of `segments` that are `marks`.
    """

    def __init__(
        self,
        factors: pa.Array | pa.ChunkedArray,
        segments: Sequence[str],
        features: Features | None,
        marks: Collection[str] = (),
    ) -> None:
        self.segments = tuple(segments)
        self.tokens = tokens = factor_tokens(factors, segments)
        self.texts = flat(factors)
        self.lengths = tokens.lengths
        self.longest = int(self.lengths.max(initial=1))
        self._check_shapes()
        self.has_edges = bool({START, END}.intersection(tokens.segments))
        self._sounds = np.array([False, *(each not in marks for each in segments)])
        self._features = self._table(features)
        # members[t, s] says whether token t can stand for symbol s.
        self.members = self._members()
        self.idle = np.ones(len(tokens), bool)  # the factors that nothing fits
        self._groups: list[_Group] = []
        agrees = rows_with(tokens, has_variables)
        for length in np.flatnonzero(np.bincount(self.lengths)).tolist():
            rows = np.flatnonzero((self.lengths == length) & ~agrees)
            self._add(rows, self.grid(rows, length), self.members)
        for row in np.flatnonzero(agrees).tolist():
            self._add_cases(row)

    def grid(self, rows: Ints, length: int) -> Ints:
        """The tokens of these factors, which all have this length, a factor to a row."""
        return np.asarray(self.tokens.values[self.tokens.offsets[rows, None] + np.arange(length)])

    def matches(self, codes: Ints) -> Iterator[tuple[Ints, Ints]]:
        """Chunks of (place among `codes`, factor) for each factor that fits a window."""
        for group in self._groups:
            yield from group.matches(codes)

    def totals(self, codes: Ints, values: Floats) -> Floats:
        """For each window, the sum of `values` over the factors that fit it."""
        totals = np.zeros(len(codes))
        for places, rows in self.matches(codes):
            totals += np.bincount(places, values[rows], len(codes))
        return totals

    def labels(self, codes: Ints, labels: pa.Array) -> pa.Array:
        """For each window, the `labels` of the factors that fit it; an empty label is left out."""
        labelled = to_numpy(pc.not_equal(labels, ""))
        found = [(np.zeros(0, int), np.zeros(0, int))]
        for places, rows in self.matches(codes):
            found.append((places[labelled[rows]], rows[labelled[rows]]))
        places, rows = map(np.concatenate, zip(*found, strict=True))
        offsets = offsets_of(np.bincount(places, minlength=len(codes)))
        return join_runs(labels.take(rows[np.lexsort((rows, places))]), offsets, "; ")

    def _add(self, rows: Ints, grid: Ints, members: Mask) -> None:
        """Take in factors of one length, each a row of places in `members`."""
        sizes = members.sum(axis=1)[grid]
        possible = sizes.all(axis=1)
        self.idle[rows[possible]] = False
        shapes = codes_of(sizes == 1, 1)
        for shape in np.flatnonzero(np.bincount(shapes[possible])):
            alike = possible & (shapes == shape)
            self._groups.append(_Group(rows[alike], grid[alike], members))

    def _add_cases(self, row: int) -> None:
        """Take in a factor with variables as one factor for each of their values."""
        own = self.tokens.take(np.array([row])).values
        tokens = [self.tokens.segments[token] for token in own]
        classes = cases(tokens, self.members[own], self._values).reshape(-1, len(self._sounds))
        if len(classes):
            numbers = row_numbers(classes)
            grid = numbers.reshape(-1, len(tokens))
            self._add(np.full(len(grid), row), grid, classes[first_rows(numbers)])

    def _table(self, features: Features | None) -> Features:
        sounds = [each for each, kept in zip(self.segments, self._sounds[1:], strict=True) if kept]
        if not (token := next(filter(is_featural, self.tokens.segments), None)):
            return Features(tuple(sounds), (), np.zeros((len(sounds), 0), np.int8))
        if features is None:
            raise DataError(f"the grammar has no features for {token}; give --features")
        return features.over(sounds)

    def _values(self, feature: str) -> Ints:
        """Each symbol's value of a feature."""
        values = np.zeros(len(self._sounds), int)
        values[self._sounds] = self._features.column(feature)
        return values

    def _members(self) -> Mask:
        symbol = {segment: i for i, segment in enumerate(self.segments, 1)}
        members = np.zeros((len(self.tokens.segments), len(symbol) + 1), bool)
        for row, token in zip(members, self.tokens.segments, strict=True):
            row[EDGE] = token in (START, END)
            row[[symbol[each] for each in listed(token) if each in symbol]] = True
            if is_bundle(token):
                row[self._sounds] = self._features.mask(parse_bundle(token)[0])
        return members

    def _check_shapes(self) -> None:
        tokens = self.tokens
        is_last = tokens.positions == self.lengths[tokens.word_of_token] - 1
        stray_start = tokens.tokens_in([START]) & ((tokens.positions > 0) | is_last)
        stray_end = tokens.tokens_in([END]) & ~is_last
        if (stray := stray_start | stray_end).any():
            row = tokens.first_word_with(stray)
            raise DataError(
                f"in the factor '{shorten(str(self.texts[row]))}', {START} must come first, "
                f"before something, and {END} last; move it"
            )
        if (misfits := (self.lengths == 0) | (self.lengths > MAX_K)).any():
            row = misfits.argmax()
            raise DataError(
                f"the factor '{shorten(str(self.texts[row]))}' needs 1 to {MAX_K} parts; mend it"
            )
