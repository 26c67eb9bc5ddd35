"""Observed over expected (Pierrehumbert 1993), and how sure a ratio is."""

import numpy as np
from scipy.special import betainc, gammaincinv

from phonotools.phonology.corpus import Corpus
from phonotools.streams.arrays import Floats, ratio

CONFIDENCE = 0.95


def expected_counts(factors: Corpus, observed: Floats) -> Floats:
    """The counts if the members of a factor were independent, among the factors of its length.

    For pairs this is row total × column total / N. If `s t` is seen 6 times, `s p` twice and
    `f t` twice, then 8 in 10 begin with s and 8 in 10 end in t, and 6.4 are expected of `s t`.
    """
    factor = factors.word_of_token
    length = factors.lengths[factor]
    slot = length * (length - 1) // 2 + factors.positions  # numbers each place in each length
    filler = slot * len(factors.segments) + factors.values
    totals = np.bincount(factors.lengths, observed).astype(float)
    expected = totals[factors.lengths]
    margins = np.bincount(filler, observed[factor]).astype(float)
    shares = ratio(margins[filler], totals[length])
    np.multiply.at(expected, factor, np.nan_to_num(shares))
    return expected


def worth(totals: Floats, squares: Floats) -> Floats:
    """How many independent events a count of 1 is worth, from sums of counts and of their squares.

    Counts of 90 and 10 are worth 100² / (90² + 10²) = 1.2 events, Kish's effective number, so each
    of the 100 is worth 0.012. Counts that are all 1 are worth themselves.
    """
    return np.nan_to_num(ratio(totals, squares), nan=1)


def poisson_limits(observed: Floats) -> tuple[Floats, Floats]:
    """The exact interval for the mean of a Poisson count: 0 to 3.69 where none was seen."""
    tail = (1 - CONFIDENCE) / 2
    counts, places = np.unique(observed, return_inverse=True)  # few are distinct, and each is slow
    low = np.where(counts > 0, gammaincinv(counts, tail), 0)
    return low[places], gammaincinv(counts + 1, 1 - tail)[places]


def differences(observed: Floats, exposure: Floats) -> Floats:
    """For each group (a row), the p-value that observed / exposure is as in the other groups.

    If it is, a factor's occurrences fall into the group as often as its share of the exposure
    says. This is the exact binomial test of that: twice the smaller tail.
    """
    others, share = observed.sum(axis=0) - observed, ratio(exposure, exposure.sum(axis=0))
    at_least = np.where(observed > 0, betainc(observed, others + 1, share), 1)
    at_most = np.where(others > 0, betainc(others, observed + 1, 1 - share), 1)
    p = np.clip(2 * np.minimum(at_least, at_most), 1e-300, 1)  # a p-value is never 0
    return np.where((share > 0) & (share < 1), p, np.nan)
