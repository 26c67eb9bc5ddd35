"""Payne's recursion: divide sequences by their features until a class is productive."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from phonotools.phonology.features.table import SIGN_OF, Bundle, Features
from phonotools.streams.arrays import Ints, Mask


def is_tolerated(m: int, n: int) -> bool:
    """Yang's (2016) Tolerance Principle: m cases of n suffice if n - m ≤ n / ln n."""
    return m == n or (n > 1 and n - m <= n / math.log(n))


@dataclass(frozen=True, eq=False)
class Node:
    """A class of `n` sequences, of which `m` passed the test. `path` is its place in the tree."""

    path: str
    labels: tuple[str, ...]  # a bundle, or a segment, for each position
    members: tuple[tuple[str, ...], ...]
    m: int
    rows: Ints  # the attested sequences that came down this branch
    fitting: Ints  # all the attested sequences in the class
    split: str = ""

    @property
    def n(self) -> int:
        return math.prod(map(len, self.members))

    @property
    def is_licit(self) -> bool:
        # The principle alone would pass a class of two with no evidence at all.
        return 2 * self.m > self.n and is_tolerated(self.m, self.n)


class Subdivision:
    """The tree over attested sequences of one length, some of which have `passed` the test."""

    def __init__(
        self, sequences: Sequence[Sequence[str]], passed: Collection[bool], features: Features
    ) -> None:
        code = {segment: i for i, segment in enumerate(features.segments)}
        self.grid = np.array([[code[segment] for segment in each] for each in sequences])
        self.passed, self.features = np.array(passed, bool), features
        self.values = [(sign, name) for name in features.names for sign in (1, -1)]
        # has[segment, value]
        self.has = np.stack([features.values == 1, features.values == -1], 2).reshape(len(code), -1)

    def nodes(self) -> Iterator[Node]:
        """Each class that is tried, parents first."""
        pending: list[tuple[str, Ints]] = [(str(self.grid.shape[1]), np.arange(len(self.grid)))]
        while pending:
            path, rows = pending.pop()
            shared = self.has[self.grid[rows]].all(axis=0)
            classes = np.array([self.has[:, values].all(axis=1) for values in shared])
            node = self._node(path, rows, classes, [self._label(values) for values in shared])
            if node.is_licit or not node.m:
                yield node
            elif split := self._split(rows, shared, classes):
                position, value = split
                sign, name = self.values[value]
                yield replace(node, split=f"{position + 1}:{SIGN_OF[sign]}{name}")
                having = self.has[self.grid[rows, position], value]
                pending += [(f"{path}.2", rows[~having]), (f"{path}.1", rows[having])]
            else:  # the features cannot single these out, so each answers for itself
                yield replace(node, split="segments")
                for branch, row in enumerate(rows, 1):
                    alone = np.arange(len(self.has)) == self.grid[row, :, None]
                    labels = [self.features.segments[code] for code in self.grid[row]]
                    yield self._node(f"{path}.{branch}", np.array([row]), alone, labels)

    def _node(self, path: str, rows: Ints, classes: Mask, labels: list[str]) -> Node:
        fits = classes[np.arange(len(classes)), self.grid].all(axis=1)
        members = tuple(map(self.features.segments_where, classes))
        m = int(self.passed[fits].sum())
        return Node(path, tuple(labels), members, m, rows, np.flatnonzero(fits))

    def _split(self, rows: Ints, shared: Mask, classes: Mask) -> tuple[int, int] | None:
        """The position where most segments are possible but in no passing sequence, and there the
        value that most passing sequences have. Ties go to the leftmost position, and to the value
        that most sequences have, and then that stands first in the table.
        """
        have = self.has[self.grid[rows]]  # [sequence, position, value]
        dividing = have.any(axis=0) & ~shared
        if not dividing.any():
            return None
        passing = self.passed[rows]
        observed = [len(set(column)) for column in self.grid[rows[passing]].T.tolist()]
        unobserved = classes.sum(axis=1) - observed
        position = int(np.argmax(np.where(dividing.any(axis=1), unobserved, -1)))
        of_passing, of_all = have[passing, position].sum(axis=0), have[:, position].sum(axis=0)
        values = np.flatnonzero(dividing[position]).tolist()
        return position, max(values, key=lambda value: (of_passing[value], of_all[value]))

    def _label(self, shared: Mask) -> str:
        """A short bundle for the class: each value added is the one that narrows it most."""
        size, candidates = self.has[:, shared].all(axis=1).sum(), np.flatnonzero(shared)
        members, chosen = np.ones(len(self.has), bool), []
        while members.sum() > size:
            chosen.append(int(candidates[self.has[members][:, candidates].sum(axis=0).argmin()]))
            members &= self.has[:, chosen[-1]]
        return str(Bundle(tuple(self.values[value] for value in sorted(chosen))))
