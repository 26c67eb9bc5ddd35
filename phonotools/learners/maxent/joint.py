"""Words seen through the windows of several tiers at once.

A joint automaton that remembers all of each tier's last symbols is large: 70,000 states for
trigrams on Wargamay's segments and vowels. But a grammar tells few of them apart, so a tier can
be `abridged` to what its constraints need to know.
"""

from collections.abc import Sequence
from functools import reduce
from operator import imul

import numpy as np

from phonotools.automata.automaton import Automaton, contexts, product
from phonotools.automata.counting import Language
from phonotools.automata.tiers import through
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats

MAX_PENALTY = 100  # a wild trial step must not leave a length with no words


def view(alphabet: Sequence[str], tier: Tier, k: int) -> Automaton:
    """The automaton over whole words whose arcs cost the number of the window that they make on
    the tier. Windows count from 1 here, and 0 is for an arc that leaves the tier as it is.
    """
    targets = contexts(len(tier.members), k).targets
    numbers = np.arange(1.0, targets.size + 1).reshape(targets.shape)
    return through(alphabet, tier, Automaton(targets, numbers))


def abridged(view: Automaton, kinds: Floats) -> Automaton:
    """The smallest view in which one window stands for all those of its kind."""
    _, examples, kind = np.unique(np.append(0, kinds), return_index=True, return_inverse=True)
    return Automaton(view.targets, examples[kind][view.costs.astype(int)].astype(float)).minimal()


class Joint:
    """Views side by side."""

    def __init__(self, views: Sequence[Automaton]) -> None:
        self._automaton, states = product(views)
        self._windows = [v.costs.astype(int)[own] for v, own in zip(views, states, strict=True)]

    def expected(self, penalties: Sequence[Floats], lengths: Floats) -> tuple[float, list[Floats]]:
        """Given each tier's table of penalties, and how many words have each length: Σ ln Z over
        the words, and each tier's table of how often its windows are expected.
        """
        tiers = list(zip(penalties, self._windows, strict=True))
        weights = (
            np.exp(-np.append(0, table).clip(-MAX_PENALTY, MAX_PENALTY))[at] for table, at in tiers
        )
        log_partition, uses = Language(self._automaton, reduce(imul, weights)).occurrences(lengths)
        expected = []
        for table, at in tiers:
            by_window = np.bincount(at.ravel(), uses.ravel(), table.size + 1)[1:]
            expected.append(by_window.astype(float).reshape(table.shape))
        return log_partition, expected
