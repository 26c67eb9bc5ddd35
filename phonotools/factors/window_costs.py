"""Summing a cost over each word's windows, which is how factor grammars of all kinds judge."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.factors.windows import windows
from phonotools.phonology.corpus import Corpus
from phonotools.streams.arrays import (
    Floats,
    Ints,
    distinct,
    join_runs,
    look_up,
    offsets_of,
    to_numpy,
)

CACHE_SLOTS = 1 << 18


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
        # A cache of fixed size: each slot holds the last window whose code ends in those bits.
        # It makes a stream's trigrams three times as fast to cost.
        self._codes: Ints = np.full(CACHE_SLOTS, -1, np.int64)
        self._costs: Floats = np.zeros(CACHE_SLOTS)

    def of_windows(self, codes: Ints) -> Floats:
        slots = codes & (CACHE_SLOTS - 1)
        costs: Floats = look_up(self._costs, slots)
        missed = np.flatnonzero(look_up(self._codes, slots) != codes)
        if len(missed):
            new, places = distinct(pa.array(codes[missed]))
            new = to_numpy(new).astype(np.int64)
            found = self.cost(new)
            costs[missed] = found[places]
            free, first = np.unique(new & (CACHE_SLOTS - 1), return_index=True)
            self._codes[free], self._costs[free] = new[first], found[first]
        return costs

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
