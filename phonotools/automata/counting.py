"""The counting engine: exact sums over all the words of a weighted automaton, length by length.

A word's weight is the product of its arcs' weights, and words of one length share that length's
count in proportion to their weights. Two questions are asked of this distribution:
how many *occurrences* an arc has, and how many *words contain* it.
"""

from collections.abc import Mapping

import numpy as np

from phonotools.automata.automaton import Automaton
from phonotools.messages import DataError
from phonotools.streams.arrays import Floats, first_rows, row_numbers

MAX_WORK = 3e11  # multiplications for one answer
MAX_CELLS = 1 << 26


class Language:
    """An automaton with a weight of at least 0 for each (state, symbol); symbol 0 ends the word."""

    def __init__(self, automaton: Automaton, weights: Floats) -> None:
        self.automaton = automaton
        self.size = len(automaton)
        self.states, self.targets = automaton.blocks
        # Every vector over states has a spare last cell, always 0, for the blocks' padding.
        shape = automaton.targets.shape
        weights = np.vstack([weights.reshape(shape), np.zeros(shape[1])])
        self.stop = weights[:, 0].copy()
        self.arcs = weights[self.states, 1:]  # [block, member, segment]

    def step_forward(self, mass: Floats) -> Floats:
        """Move the mass on each state along its arcs."""
        moved = mass[self.states][:, None, :] @ self.arcs
        return np.asarray(np.bincount(self.targets.ravel(), moved.ravel(), self.size + 1), float)

    def step_back(self, values: Floats) -> Floats:
        """For each state, the weighted sum of `values[target, :]` over its arcs."""
        result = np.empty_like(values)
        result[self.states] = self.arcs @ values[self.targets]
        result[-1] = 0
        return result

    def forward(
        self, longest: int, start: int = 0, scale: float | None = None
    ) -> tuple[Floats, Floats]:
        """The weight of the prefixes of each length that end in each state, and the scales.

        Row t has been divided by scales[1] … scales[t], so that long words do not overflow.
        """
        prefixes, scales = np.zeros((longest + 1, self.size + 1)), np.ones(longest + 1)
        prefixes[0, start] = 1
        for t in range(1, longest + 1):
            moved = self.step_forward(prefixes[t - 1])
            scales[t] = scale or moved.sum() or 1
            prefixes[t] = moved / scales[t]
        return prefixes, scales

    def backward(self, prefixes: Floats, scales: Floats, lengths: Floats) -> tuple[Floats, Floats]:
        """For all lengths at once: what a unit of `prefixes[t]` is worth in words.

        The first result is its worth as it ends a word; the second, `[t, state]`, is the worth of
        arriving in a state from row t - 1.
        """
        totals = prefixes @ self.stop
        ending = np.divide(lengths, totals, out=np.zeros(len(totals)), where=totals > 0)
        arriving = np.zeros((len(totals) + 1, self.size + 1))
        for t in reversed(range(len(totals))):
            onward = self.step_back(arriving[t + 1, :, None])[:, 0]
            arriving[t] = (ending[t] * self.stop + onward) / scales[t]
        return ending, arriving[:-1]

    def log_totals(self, longest: int) -> Floats:
        """ln Z for each length from 0: the summed weight of all the words of that length."""
        return self._log_totals(*self.forward(longest))

    def occurrences(self, lengths: Floats) -> tuple[float, Floats]:
        """Σ lengths[ℓ] · ln Z(ℓ), and the expected number of uses of each (state, symbol)."""
        prefixes, scales = self.forward(len(lengths) - 1)
        ending, arriving = self.backward(prefixes, scales, lengths)
        uses = self._pairings(prefixes[:-1], arriving[1:]) * self.arcs
        log_partition = self._log_totals(prefixes, scales)[lengths > 0] @ lengths[lengths > 0]
        return float(log_partition), self._by_state(ending @ prefixes, uses)

    def words_containing(self, lengths: Mapping[int, Floats], leak: float = 0.0) -> Floats:
        """The expected number of words that use each (state, symbol) at least once.

        `lengths[start]` counts, by length, the words that set out from a state. With a `leak` q,
        it is the mass that would be lost if the arc's weight were multiplied by q.

        A use is the first unless an earlier one returns to the arc. So the first uses are the
        uses convolved with g = 1 / (1 + (1 - q) w z R(z)), where R counts the returning paths.
        """
        longest = max(map(len, lengths.values())) - 1
        self.check_cost(longest)
        # One scale for all steps, so that a path weighs the same wherever it stands in a word.
        scale = float(np.exp(np.log(self.forward(longest + 1)[1][1:]).mean()))
        prefixes = np.zeros((longest + 1, len(lengths), self.size + 1))
        arriving, endings = np.zeros_like(prefixes), np.zeros(self.size + 1)
        for group, (start, counts) in enumerate(lengths.items()):
            ahead, scales = self.forward(len(counts) - 1, start, scale)
            ending, arriving[: len(counts), group] = self.backward(ahead, scales, counts)
            prefixes[: len(counts), group] = ahead
            endings += ending @ ahead
        lost = (1 - leak) * self.arcs
        returns = self._returns(longest - 1, scale) * (lost / scale)
        g = np.ones((max(longest, 1), *lost.shape))
        uses = np.zeros(lost.shape)
        for lag in range(longest):
            if lag:
                g[lag] = -np.einsum("t...,t...->...", g[:lag], returns[:lag][::-1])
            before = prefixes[: longest - lag].reshape(-1, self.size + 1)
            after = arriving[lag + 1 :].reshape(-1, self.size + 1)
            uses += g[lag] * self._pairings(before, after)
        expected = self._by_state((1 - leak) * endings, uses * lost)
        if not np.isfinite(expected).all():
            raise DataError("the words are too long to be counted exactly; use a smaller tier")
        return np.maximum(expected, 0)

    def check_cost(self, longest: int) -> None:
        cells = self.arcs.size * longest
        if cells > MAX_CELLS or cells * max(self.size, 4 * longest) > MAX_WORK:
            raise DataError(
                f"{self.arcs.size:,} factors in words of up to {longest} segments are too many "
                "to count; lower -k, or use a smaller tier"
            )

    def _returns(self, steps: int, scale: float) -> Floats:
        """`[m, block, member, segment]`: the paths of m arcs from an arc's target to its source."""
        returns = np.zeros((max(steps, 0), *self.arcs.shape))
        returns[:1] = self.targets[:, None, :] == self.states[:, :, None]
        # States with the same arcs in have the same paths in, so one is followed for them all.
        # They are those that get the same mass from an arbitrary spread of it.
        arbitrary = np.sin(np.arange(self.size + 1) ** 2) + 2
        twins = row_numbers(self.step_forward(arbitrary)[:, None])
        followed, twins = first_rows(twins), twins[self.states]
        chunk = 1 + (1 << 18) // self.size
        for first in range(0, len(followed), chunk):
            sources = followed[first : first + chunk]
            block, member = np.nonzero((first <= twins) & (twins < first + chunk))
            cells = self.targets[block] * len(sources) + twins[block, member, None] - first
            paths = np.zeros((self.size + 1, len(sources)))
            paths[sources, np.arange(len(sources))] = 1
            for m in range(1, steps):
                paths = self.step_back(paths)
                paths *= 1 / scale
                returns[m, block, member] = paths.take(cells)
        return returns

    def _pairings(self, before: Floats, after: Floats) -> Floats:
        """For each arc, Σ over rows of `before[row, source] * after[row, target]`."""
        return np.asarray(before.T[self.states] @ after.T[self.targets].transpose(0, 2, 1))

    def _by_state(self, endings: Floats, arcs: Floats) -> Floats:
        table = np.zeros((self.size + 1, arcs.shape[2] + 1))
        table[:, 0] = endings * self.stop
        table[self.states, 1:] = arcs
        return table[:-1]

    def _log_totals(self, prefixes: Floats, scales: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(prefixes @ self.stop) + np.cumsum(np.log(scales)))
