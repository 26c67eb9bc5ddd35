"""P(c | a b), log-linear in pairs of segments, with weights that similar segments share.

The cost of c after a b is the sum of four tables' cells, in which `kind` is edge, vowel or other:

    pair[b, c] + after[kind(a), b, c] + across[kind(b), a, c] + before[kind(c), a, b]

So every two of the three segments meet, in the light of what the third one is.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from phonotools.factors.windows import EDGE, successor_windows, symbols_of
from phonotools.learners.loglinear.descent import Slope, descend
from phonotools.learners.loglinear.prior import Prior
from phonotools.phonology.corpus import Corpus
from phonotools.streams.arrays import Floats, Ints, Mask

MAX_COST = 150  # a wild trial step must not overflow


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
        prior = Prior(sigma * covariance)

        def survey(costs: Floats) -> Slope:
            log_totals, expected = self.expected(costs, contexts)
            pull = prior.pull(costs)
            loss = np.vdot(costs, observed + pull / 2) + np.vdot(contexts, log_totals)
            step_for = prior.stepper(np.maximum(observed, expected))

            def guess(gradient: Floats) -> Floats:
                if k == 2:
                    return np.concatenate([step_for(gradient)[:1], np.zeros_like(gradient[1:])])
                gradient = self._balanced(gradient.copy())
                step = step_for(gradient)
                self._add_trades(step, gradient, prior)
                return self._balanced(step)

            # Past this cost `expected` clips, and so no longer holds the search back.
            is_wild = np.abs(costs).max() > MAX_COST
            return Slope(np.inf if is_wild else float(loss), observed - expected + pull, guess)

        return descend(survey, np.zeros(self.shape))

    # Some costs can pass between tables and change no probability. Only the prior resists that, so
    # a search that moved each cell by itself would take over ten times as many steps.

    def _balanced(self, tables: Floats) -> Floats:
        """Settle two such trades in place, as the prior would.

        What all the `before` tables share at [a, b] is the same for every c, so it is best 0.
        What all the `after` tables share may as well be in `pair`, which is best their sum.
        """
        pair, after, _, before = self.split(tables)
        before -= before.mean(axis=0)
        excess = (after.sum(axis=0) - pair) / (len(after) + 1)
        after -= excess
        pair += excess
        return tables

    def _add_trades(self, step: Floats, gradient: Floats, prior: Prior) -> None:
        """Add a long stride for the other trades: a cost for one symbol, given the kinds of the
        other two, can stand in either of the tables that have that symbol.
        """
        members = np.eye(self.kind.max() + 1)[self.kind]  # [symbol, kind]
        stiffness = (members.T @ prior.precision @ members).diagonal()

        def views(tables: Floats) -> list[tuple[Floats, Floats]]:
            """For a, b and c, its two tables as [kind of one other, it, the other other]."""
            _, after, across, before = self.split(tables)
            return [(across, before), (after, before.mT), (after.mT, across.mT)]

        for (one, other), (one_step, other_step) in zip(views(gradient), views(step), strict=True):
            slope = one @ members - (other @ members).T  # [kind, symbol, kind]
            trade = prior.covariance @ slope / (stiffness[:, None, None] + stiffness)
            one_step += trade @ members.T
            other_step -= trade.T @ members.T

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
