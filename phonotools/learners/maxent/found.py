"""What is recorded of a constraint beside its weight."""

from typing import NamedTuple

import numpy as np

from phonotools.factors.syntax import escape, spell
from phonotools.learners.maxent.likelihood import shortened
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats, Ints, Mask


class Found(NamedTuple):
    """A constraint that a search has added, as things stood just before."""

    tier: int
    pattern: Ints  # of terms
    observed: float
    expected: float
    reason: float  # the θ that it passed, or its gain
    example: Ints  # of symbols


def most_missed(violating: Mask, observed: Floats, expected: Floats) -> Ints:
    """Of the factors that violate a constraint, the one that falls furthest short of its E."""
    shortfall = shortened(expected - observed, violating.ndim).round(6)  # so that ties are ties
    worst = np.where(violating, shortfall, -np.inf).argmax()
    return np.array(np.unravel_index(worst, shortfall.shape))


def example_text(symbols: Ints, tier: Tier) -> str:
    return str(spell(symbols[None], [escape(each) for each in tier.members])[0])
