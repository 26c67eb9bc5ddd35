"""Telling a systematic gap from an accidental one.

A factor's count is a noisy measure of its true O/E. The other factors of its shape (CV, CC,
⋊C and so on) show how true O/Es are spread: if nearly every CV occurs, a missing one is probably
an accident, and if most CCs are missing, it is probably not.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammainc, gammaln, pdtr, softmax, xlogy

from phonotools.streams.arrays import Floats, Ints, Mask

# phonotools-models(7) gives the reason for each constant, and the data that chose it.
GAP = 1 / 40  # a gap has a true O/E below this
ODDS = 3  # a ban must be this many times likelier right than wrong
LOSS = 1 / 100  # the share of new words that a table's gaps may be expected to reject
FEW = 10  # a count under this settles nothing
EXCEPTIONAL, ORDINARY = 1 / 8, 3 / 8  # an O/E between these is neither
LUCK = 1 / 1000  # the chance that is allowed to a false find of an exceptional factor

_SHAPES = 2 ** np.arange(-5, 8, 0.5)  # from nearly all gaps to nearly no spread


def by_chance(counts: Floats) -> Floats:
    """The field's E: for pairs, row total × column total / N.

    A longer factor's two ends are independent given its middle: E(abc) = O(ab) O(bc) / O(b).
    """
    before, after = counts.sum(-1, keepdims=True), counts.sum(0, keepdims=True)
    middle = before.sum(0, keepdims=True)
    return counts if counts.ndim == 1 else before * after / np.where(middle > 0, middle, 1)


@dataclass(frozen=True)
class Factors:
    """Some factors' counts, and the gamma distribution of true O/Es among each one's peers."""

    observed: Floats
    expected: Floats
    mean: Floats
    shape: Floats
    lines: tuple[Ints, Ints]  # numbers for the peers that share its first symbol, and its last

    @classmethod
    def of(cls, counts: Floats, chance: Floats, listed: Mask, is_vowel: Mask) -> "Factors":
        """The `listed` cells of a table. Peers have edges, vowels and consonants in one order."""
        observed, expected = counts[listed], chance[listed]
        symbols = np.argwhere(listed)
        skeletons: Ints = np.append(0, 1 + is_vowel)[symbols] @ 3 ** np.arange(counts.ndim)
        first, last = skeletons * len(counts) + symbols[:, [0, -1]].T
        mean, shape = np.ones((2, len(observed)))
        for skeleton in np.flatnonzero(np.bincount(skeletons)):
            peers = skeletons == skeleton
            mean[peers] = (observed[peers].sum() + 0.5) / (expected[peers].sum() + 0.5)
            shape[peers] = _fit_shape(observed[peers], expected[peers] * mean[peers])
        # Over 1, the distribution has next to nothing near 0, and would hide a lone gap.
        return cls(observed, expected, mean, np.minimum(shape, 1), (first, last))

    def gaps(self, words: float) -> Mask:
        """The factors whose true O/E is probably under GAP, the lowest first, as far as LOSS goes.

        A small lexicon has many probable gaps, and new words would fill too many of them.
        """
        estimate = self._if_gap(self.observed, self.expected)
        # A factor that never occurs may borrow the evidence of its row or column: in Quechua no
        # stop at all comes before k', so neither does a rare one.
        for line in self.lines:
            totals = np.array([np.bincount(line, each) for each in (self.observed, self.expected)])
            pooled = self._if_gap(*totals[:, line])
            estimate = np.where(self.observed == 0, np.minimum(estimate, pooled), estimate)
        order = np.argsort(estimate)
        shape, rate = self._given(self.observed, self.expected)
        lost = np.cumsum((shape / rate * self.expected)[order])  # by a new lexicon of this size
        return np.asarray(estimate < estimate[order][lost > LOSS * words].min(initial=np.inf))

    def exceptional(self) -> Mask:
        """If the factors fall into two classes with nothing between, those of the lower one."""
        due = self.expected * self.mean
        ratio = self.observed / due
        clear = ratio[due >= 2 * FEW]  # a lesser count could fall between the two by luck
        if (clear >= ORDINARY).sum() < FEW or ((clear >= EXCEPTIONAL) & (clear < ORDINARY)).any():
            return np.zeros(len(due), bool)
        luck = pdtr(self.observed, due) * len(due)  # that any factor is as low as this one
        return np.asarray((ratio < EXCEPTIONAL) & (luck < LUCK))

    def _if_gap(self, observed: Floats, expected: Floats) -> Floats:
        """The best guess at the true O/E where that is probably under GAP; elsewhere infinity."""
        shape, rate = self._given(observed, expected)
        return np.where(gammainc(shape, rate * GAP) > ODDS / (ODDS + 1), shape / rate, np.inf)

    def _given(self, observed: Floats, expected: Floats) -> tuple[Floats, Floats]:
        """The shape and rate of the true O/E's gamma distribution, once these counts are known."""
        return self.shape + observed, self.shape / self.mean + expected


def _fit_shape(observed: Floats, means: Floats) -> float:
    """The shape of the gamma distribution under which these counts are negative binomial.

    The candidates are averaged by their likelihoods, as a few counts cannot single one out.
    """
    counts, times = np.unique(observed, return_counts=True)
    likelihoods = [
        times @ (gammaln(counts + shape) - gammaln(shape))
        - shape * np.log1p(means / shape).sum()
        - xlogy(observed, shape + means).sum()
        for shape in _SHAPES
    ]
    return float(np.exp(softmax(likelihoods) @ np.log(_SHAPES)))
