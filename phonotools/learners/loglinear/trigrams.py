"""P(c | a b), log-linear in pairs of segments, with weights that similar segments share.

The cost of c after a b is the sum of four tables' cells, in which `kind` is edge, vowel or other:

    pair[b, c] + after[kind(a), b, c] + across[kind(b), a, c] + before[kind(c), a, b]

So every two of the three segments meet, in the light of what the third one is.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import sparse

from phonotools.factors.windows import EDGE, successor_windows, symbols_of
from phonotools.learners.shared.fitting import minimise
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.classes import natural_classes
from phonotools.phonology.features.table import Features
from phonotools.streams.arrays import Floats, Ints, Mask

TOLERANCE = 1e-4
MAX_STEPS = 10_000
MAX_COST = 150  # a wild trial step must not overflow


def similarity(features: Features) -> Floats:
    """The prior covariance of symbols' weights: 1 for being the same, plus shared classes.

    The classes are those of one feature value. Together they weigh as much as a segment's
    identity does, however many features the table has.
    """
    members = natural_classes(features, 1).members.astype(float)
    members = members[members.sum(axis=1) > 1]
    shared = members.T @ members
    shared /= shared.diagonal().mean() or 1
    return np.asarray(np.pad(shared, (1, 0)) + np.eye(len(shared) + 1))


@dataclass(frozen=True, eq=False)
class Trigrams:
    """The model over symbols of these kinds. Its tables are stacked: `pair`, then the others."""

    kind: Ints  # of each symbol; the edge alone has kind 0

    @classmethod
    def of(cls, kinds: Sequence[Mask]) -> "Trigrams":
        """The model for sets of segments that divide the inventory."""
        return cls(np.append(0, 1 + np.argmax(kinds, axis=0)))

    @property
    def shape(self) -> tuple[int, int, int]:
        return 1 + 3 * (int(self.kind.max()) + 1), len(self.kind), len(self.kind)

    def split(self, tables: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Views of `pair`, `after`, `across` and `before`."""
        after, across, before = np.split(tables[1:], 3)
        return tables[0], after, across, before

    def observed(self, corpus: Corpus) -> Floats:
        """How often the words use each cell."""
        codes, offsets = successor_windows(corpus, 3)
        a, b, c = symbols_of(codes, len(corpus.segments), 3).T
        counts = np.repeat(corpus.counts, np.diff(offsets))
        tables = np.zeros(self.shape)
        pair, after, across, before = self.split(tables)
        np.add.at(pair, (b, c), counts)
        np.add.at(after, (self.kind[a], b, c), counts)
        np.add.at(across, (self.kind[b], a, c), counts)
        np.add.at(before, (self.kind[c], a, b), counts)
        return tables

    def expected(self, costs: Floats, contexts: Floats) -> tuple[Floats, Floats]:
        """ln Z[a, b], and each cell's expected uses if a b is continued `contexts[a, b]` times.

        Once the three kinds are fixed, a sum over one of the symbols is a matrix product, so no
        table of all the trigrams is ever made.
        """
        pair, after, across, before = self.split(np.exp(-costs.clip(-MAX_COST, MAX_COST)))
        after *= pair
        kinds = [np.flatnonzero(self.kind == kind) for kind in range(len(after))]
        totals, uses = np.zeros(pair.shape), np.zeros(self.shape)
        pair_uses, after_uses, across_uses, before_uses = self.split(uses)
        for (i, a), (j, b) in product(enumerate(kinds), repeat=2):
            cells = np.ix_(a, b)
            bc, ac = after[i, b], across[j, a]
            ab = before[:, a[:, None], b]
            by_kind = ab * [ac[:, c] @ bc[:, c].T for c in kinds]
            totals[cells] = by_kind.sum(axis=0)
            share = contexts[cells] / totals[cells]
            before_uses[:, a[:, None], b] = by_kind * share
            for c, flow in zip(kinds, ab * share, strict=True):
                after_uses[i, b[:, None], c] = bc[:, c] * (flow.T @ ac[:, c])
                across_uses[j, a[:, None], c] = ac[:, c] * (flow @ bc[:, c])
        pair_uses += after_uses.sum(axis=0)
        return np.log(totals), uses

    def fit(self, corpus: Corpus, covariance: Floats, sigma: float, k: int) -> Floats:
        """The most probable costs, if those of (a, b) and (a′, b′) in a table have the prior
        covariance σ² · covariance[a, a′] · covariance[b, b′]. With k = 2 only `pair` is used.
        """
        observed = self.observed(corpus)
        contexts = self.split(observed)[3].sum(axis=0)
        precision = np.linalg.inv(covariance) / sigma
        moves = self._moves(observed, np.outer(precision.diagonal(), precision.diagonal()), k)
        back = moves.T.tocsr()

        def loss(point: Floats) -> tuple[float, Floats]:
            costs = (moves @ point).reshape(self.shape)
            log_totals, expected = self.expected(costs, contexts)
            prior = precision @ costs @ precision
            value = np.vdot(costs, observed + prior / 2) + np.vdot(contexts, log_totals)
            return float(value), back @ (observed - expected + prior).ravel()

        best = minimise(loss, np.zeros(moves.shape[1]), tolerance=TOLERANCE, steps=MAX_STEPS)
        return np.asarray(moves @ best).reshape(self.shape)

    def _moves(self, observed: Floats, precision: Floats, k: int) -> sparse.csr_array:
        """The directions of the search, `[cell, direction]`, each about a standard error long.

        Each cell can move alone. But some costs can pass between tables and change no
        probability; only the prior resists that, so such trades get long strides of their own.
        Without them the search takes over ten times as many steps.
        """
        cells = np.arange(observed.size).reshape(self.shape)
        pair, after, across, before = cells[0], *np.split(cells[1:], 3)
        kinds, symbols, _ = after.shape
        i, x, y = np.unravel_index(cells[:kinds], after.shape)

        def group(table: Ints, labels: Ints) -> sparse.csr_array:
            places = table.ravel(), labels.ravel()
            shape = cells.size, int(labels.max()) + 1
            return sparse.csr_array((np.ones(table.size), places), shape)

        def by(symbol: Ints, first_kind: Ints, second_kind: Ints) -> Ints:
            return np.asarray((symbol * kinds + first_kind) * kinds + second_kind)

        kind_x, kind_y, cell = self.kind[x], self.kind[y], x * symbols + y
        trades = [group(pair, x[0])]
        if k == 3:
            trades += [
                group(before, cell),
                group(after, cell) - group(pair, cell[0]),
                group(across, by(x, i, kind_y)) - group(before, by(x, kind_y, i)),
                group(after, by(x, i, kind_y)) - group(before, by(y, kind_x, i)),
                group(after, by(y, i, kind_x)) - group(across, by(y, kind_x, i)),
            ]
        free, traded = cells if k == 3 else pair, sparse.hstack(trades)
        curvature = np.append(
            (observed + precision).ravel()[: free.size],
            np.broadcast_to(precision, self.shape).ravel() @ abs(traded),
        )
        return (sparse.hstack([group(free, free), traded]) * curvature**-0.5).tocsr()

    def frequencies(self, costs: Floats, corpus: Corpus) -> Floats:
        """Each symbol's share of what the model expects in the corpus's contexts; none is 0."""
        contexts = self.split(self.observed(corpus))[3].sum(axis=0)
        uses = self.expected(costs, contexts)[1][0].sum(axis=0)
        return np.asarray(uses / uses.sum())

    def normalised(self, costs: Floats) -> Floats:
        """Costs whose sum over a word is exactly -ln P(word).

        ln Z[a, b] is charged to the pair a b, which always has a successor. All that the first
        symbol of a word costs is moved to `pair` too, so no other cell with b an edge is needed.
        """
        log_totals, _ = self.expected(costs, np.zeros(costs.shape[1:]))
        costs = costs.copy()
        pair, after, across, before = self.split(costs)
        pair[EDGE] += after[0, EDGE] + across[0, EDGE] + before[self.kind, EDGE, EDGE]
        pair[EDGE] += log_totals[EDGE, EDGE]
        pair[:, 1:] += log_totals[:, 1:]
        after[:, EDGE] = across[0] = before[:, :, EDGE] = 0
        return costs
