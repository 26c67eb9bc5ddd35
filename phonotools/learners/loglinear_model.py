"""P(c | a b), log-linear in pairs of segments, with weights that similar segments share.

The cost of c after a b is the sum of four tables' cells, in which `kind` is edge, vowel or other:

    pair[b, c] + after[kind(a), b, c] + across[kind(b), a, c] + before[kind(c), a, b]

So every two of the three segments meet, in the light of what the third one is.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from phonotools.grammars.windows import EDGE, successor_windows, symbols_of
from phonotools.learners.fitting import fit_weights
from phonotools.phonology.classes import natural_classes
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features import Features
from phonotools.streams.arrays import Floats, Ints

TOLERANCE = 1e-3
MAX_STEPS = 250
MAX_COST = 150  # a wild trial step must not overflow


def similarity(features: Features) -> Floats:
    """The prior covariance of symbols' weights: 1 for being the same, plus shared classes.

    Each class of one feature value counts inversely to its size, and together they weigh as
    much as a segment's identity does, however many features the table has.
    """
    members = natural_classes(features, 1).members.astype(float)
    members = members[members.sum(axis=1) > 1]
    shared = members.T @ (members / members.sum(axis=1, keepdims=True))
    shared /= shared.diagonal().mean() or 1
    return np.asarray(np.pad(shared, (1, 0)) + np.eye(len(shared) + 1))


@dataclass(frozen=True, eq=False)
class Trigrams:
    """The model over symbols of these kinds. Its tables are stacked: `pair`, then the others."""

    kind: Ints  # of each symbol; the edge alone has kind 0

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
        used = len(observed) if k == 3 else 1
        values, vectors = np.linalg.eigh(covariance)
        root = (vectors * np.sqrt(values)) @ vectors.T

        def costs_of(weights: Floats) -> Floats:
            costs = np.zeros(self.shape)
            costs[:used] = root @ weights.reshape(used, *root.shape) @ root
            return costs

        def loss(weights: Floats) -> tuple[float, Floats]:
            costs = costs_of(weights)
            log_totals, expected = self.expected(costs, contexts)
            value = np.vdot(costs, observed) + np.vdot(contexts, log_totals)
            return float(value), (root @ (observed - expected)[:used] @ root).ravel()

        evidence = (root**2 @ observed[:used] @ root**2).ravel()
        start = np.zeros(len(evidence))
        return costs_of(
            fit_weights(
                loss, start, sigma=sigma, evidence=evidence, tolerance=TOLERANCE, steps=MAX_STEPS
            )
        )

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
