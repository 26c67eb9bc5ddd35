"""Summing a cost over each word's windows, which is how factor grammars of all kinds judge."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.grammars.windows import MAX_TABLE_CELLS, windows
from phonotools.phonology.corpus import Corpus
from phonotools.streams.arrays import Floats, Ints, distinct, join_runs, offsets_of, to_numpy


class WindowCosts:
    """The cost and the explanation of k-windows. Each distinct window is worked out once."""

    def __init__(
        self,
        k: int,
        relation: str,
        cost: Callable[[Ints], Floats],
        label: Callable[[Ints], pa.Array],
    ) -> None:
        self.k, self.relation, self.cost, self.label = k, relation, cost, label
        self._codes: Ints = np.zeros(0, np.int64)
        self._costs: Floats = np.zeros(0)

    def of_windows(self, codes: Ints) -> Floats:
        if len(self._codes) > MAX_TABLE_CELLS // 16:  # memory must not grow with the input
            self._codes, self._costs = self._codes[:0], self._costs[:0]
        places = pc.index_in(codes, pa.array(self._codes.astype(codes.dtype)))
        if places.null_count:
            new = to_numpy(pc.unique(codes[to_numpy(places.is_null())]))
            self._codes = np.concatenate([self._codes, new])
            self._costs = np.concatenate([self._costs, self.cost(new)])
            places = pc.index_in(codes, pa.array(self._codes.astype(codes.dtype)))
        return self._costs.take(to_numpy(places))

    def of_words(self, corpus: Corpus) -> Floats:
        totals = np.zeros(len(corpus))
        for words, codes in windows(corpus, self.k, self.relation):
            totals += np.bincount(words, self.of_windows(codes), len(corpus))
        return totals

    def reasons(self, corpus: Corpus) -> list[tuple[Ints, pa.Array]]:
        """Pairs of (word, label) arrays for the windows that cost something."""
        reasons = []
        for words, codes in windows(corpus, self.k, self.relation):
            costly = self.of_windows(codes) != 0
            seen, places = distinct(pa.array(codes[costly]))
            reasons.append((words[costly], self.label(to_numpy(seen)).take(places)))
        return reasons


def explanations(reasons: list[tuple[Ints, pa.Array]], words: int) -> pa.Array:
    """Each word's labels, in the order given, joined into one text."""
    owners = np.concatenate([np.zeros(0, int), *(owners for owners, _ in reasons)])
    labels = pa.concat_arrays([pa.array([], pa.string()), *(labels for _, labels in reasons)])
    offsets = offsets_of(np.bincount(owners, minlength=words))
    return join_runs(labels.take(np.argsort(owners, kind="stable")), offsets, "; ")


def on_tier(labels: pa.Array, tier: str | None) -> pa.Array:
    """Labels with their tier in front, for a grammar that has several; empty ones stay empty."""
    if tier is None:
        return labels
    named = pc.binary_join_element_wise(tier, labels, ": ")
    return pc.if_else(pc.equal(labels, ""), "", named)
