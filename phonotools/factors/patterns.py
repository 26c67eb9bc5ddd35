"""The text of factors, and which windows they fit."""

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import iand

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.factors.windows import EDGE, MAX_K, codes_of, symbols_of
from phonotools.messages import DataError, shorten
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.table import Bundle, Features
from phonotools.streams.arrays import (
    Floats,
    Ints,
    Mask,
    flat,
    join_runs,
    offsets_of,
    ranges,
    to_numpy,
)

START, END = "⋊", "⋉"
_CHUNK_CELLS = 1 << 23


def escape(segment: str) -> str:
    """A segment as it stands in a factor: a backslash keeps it from being read as syntax."""
    return "\\" + segment if segment in (START, END) or segment[0] in "[\\" else segment


def is_literal(token: str) -> bool:
    return token not in (START, END) and not token.startswith("[")


def unescape(token: str) -> str:
    return token.removeprefix("\\") or token


def factor_texts(codes: Ints, segments: Sequence[str], k: int) -> pa.Array:
    """Windows as factors, such as `⋊ s t`."""
    return spell(symbols_of(codes, len(segments), k), list(map(escape, segments)))


def spell(symbols: Ints, texts: Sequence[str]) -> pa.Array:
    """A factor for each row of symbols, where symbol i + 1 is written `texts[i]`."""
    shown = np.ones(symbols.shape, bool)
    shown[:, :-2] = symbols[:, 1:-1] != EDGE  # one initial edge stands for all the padding
    symbols = symbols.copy()
    symbols[symbols[:, -1] == EDGE, -1] = len(texts) + 1
    tokens = pa.array([START, *texts, END]).take(symbols[shown])
    return join_runs(tokens, offsets_of(shown.sum(axis=1)), " ")


def factor_tokens(factors: pa.Array | pa.ChunkedArray) -> Corpus:
    """Factors split into tokens: escaped segments, bundles and edges."""
    tokens = Corpus.of(factors)
    if any(re.search(r"^\[(?!.*\]$)|^\[.*\]\[", token) for token in tokens.segments):
        tokens = Corpus.of([_tidy_bundles(factor) for factor in factors.to_pylist()])
    return tokens


def _tidy_bundles(factor: str) -> str:
    """Allow `[+son, -cont][ ]`, as people type it."""
    return re.sub(r"(?<![^\s\]])\[[^\]]*\]", lambda bundle: f" {Bundle.parse(bundle[0])} ", factor)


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

    Bundles, complements and `[]` among them, stand for segments only, never for an edge.
    """

    def __init__(
        self,
        factors: pa.Array | pa.ChunkedArray,
        segments: Sequence[str],
        features: Features | None,
    ) -> None:
        self.segments = tuple(segments)
        self.tokens = tokens = factor_tokens(factors)
        self.texts = flat(factors)
        self.lengths = tokens.lengths
        self.longest = int(self.lengths.max(initial=1))
        self._check_shapes()
        self.has_edges = bool({START, END}.intersection(tokens.segments))
        # members[t, s] says whether token t stands for symbol s.
        self.members = self._members(features)
        is_single = self.members.sum(axis=1) == 1
        self._groups: list[_Group] = []
        for length in np.flatnonzero(np.bincount(self.lengths)).tolist():
            rows = np.flatnonzero(self.lengths == length)
            grid = self.grid(rows, length)
            shapes = codes_of(is_single[grid], 1)
            for shape in np.flatnonzero(np.bincount(shapes)):
                alike = shapes == shape
                self._groups.append(_Group(rows[alike], grid[alike], self.members))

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
        found += [
            (places[labelled[rows]], rows[labelled[rows]]) for places, rows in self.matches(codes)
        ]
        places, rows = map(np.concatenate, zip(*found, strict=True))
        offsets = offsets_of(np.bincount(places, minlength=len(codes)))
        return join_runs(labels.take(rows[np.lexsort((rows, places))]), offsets, "; ")

    def _members(self, features: Features | None) -> Mask:
        symbol = {segment: i for i, segment in enumerate(self.segments, 1)}
        members = np.zeros((len(self.tokens.segments), len(symbol) + 1), bool)
        table = None
        for row, token in zip(members, self.tokens.segments, strict=True):
            if token in (START, END):
                row[EDGE] = True
            elif is_literal(token):
                if unescape(token) in symbol:
                    row[symbol[unescape(token)]] = True
            elif (bundle := Bundle.parse(token)) == Bundle():
                row[1:] = True
            elif features is None:
                raise DataError(f"the grammar has no features for {token}; give --features")
            else:
                table = table or features.over(self.segments)
                row[1:] = table.mask(bundle)
        return members

    def _check_shapes(self) -> None:
        tokens = self.tokens
        position = np.arange(len(tokens.values)) - tokens.offsets[tokens.word_of_token]
        last = position == self.lengths[tokens.word_of_token] - 1
        stray = (
            tokens.tokens_in([START]) & ((position > 0) | last) | tokens.tokens_in([END]) & ~last
        )
        if stray.any():
            row = tokens.word_of_token[stray.argmax()]
            raise DataError(
                f"in the factor '{shorten(str(self.texts[row]))}', {START} must come first, "
                f"before something, and {END} last; move it"
            )
        if (misfits := (self.lengths == 0) | (self.lengths > MAX_K)).any():
            row = misfits.argmax()
            raise DataError(
                f"the factor '{shorten(str(self.texts[row]))}' needs 1 to {MAX_K} parts; mend it"
            )
