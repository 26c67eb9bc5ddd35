"""The summed weight of all the words of each length, under several automata at once.

Their product can be too large to build: trigrams of 70 segments beside trigrams of their 25 vowels
have 90 million arcs. So the largest automaton is kept apart from the product of the others, and
the weight of the prefixes is a matrix, with an axis for the states of each.
"""

from collections.abc import Iterable

import numpy as np

from phonotools.automata.automaton import Automaton, check_size
from phonotools.factors.windows import EDGE
from phonotools.messages import progress
from phonotools.streams.arrays import Floats

MAX_STATES = 1 << 27  # a gigabyte for each of two matrices
_CHUNK_CELLS = 1 << 17


def log_totals(automata: Iterable[Automaton], longest: int) -> Floats:
    """For each length from 0, ln Σ e^-cost over all its words."""
    *others, large = sorted(automata, key=len)
    small = Automaton.free(np.zeros_like(large.targets[:1])).beside(*others)
    check_size(len(large) * len(small), MAX_STATES)
    (large_weights, large_least), (small_weights, small_least) = _weights(large), _weights(small)
    states, targets = large.blocks
    # The last state is the blocks' padding, and never has any weight.
    arcs = np.vstack([large_weights, large_weights[:1]])[states, 1:].transpose(0, 2, 1)
    mass, after = np.zeros((2, len(large) + 1, len(small)))
    mass[0, 0], scale, totals = 1, 0.0, []
    step = 1 + _CHUNK_CELLS // (arcs.shape[1] * len(small))
    for length in progress(range(longest + 1), "counting"):
        ending = large_weights[:, EDGE] @ mass[:-1] @ small_weights[:, EDGE]
        with np.errstate(divide="ignore"):
            totals.append(np.log(ending) + scale - large_least[EDGE] - small_least[EDGE])
        if length == longest:
            break
        total = mass.sum() or 1.0  # divided out, so that long words do not overflow
        scale += np.log(total) - large_least[1] - small_least[1]
        onward, landing = small_weights[:, 1:].T.copy() / total, small.targets[:, 1:].T.copy()
        after[:] = 0
        for blocks in (slice(first, first + step) for first in range(0, len(states), step)):
            before = mass[states[blocks]]
            live = np.flatnonzero(before.any(axis=(0, 1)))
            moved = arcs[blocks] @ before.take(live, axis=2)  # [block, segment, small's state]
            moved *= onward.take(live, axis=1)
            cells = targets[blocks, :, None] * len(small) + landing.take(live, axis=1)
            np.add.at(after.ravel(), cells.ravel(), moved.ravel())
        mass, after = after, mass
    return np.array(totals)


def _weights(automaton: Automaton) -> tuple[Floats, Floats]:
    """e^-cost, once the least cost of ending and that of a segment are taken out; and those."""
    least = automaton.costs.min(axis=0)
    least[1:] = least[1:].min()
    return np.exp(least - automaton.costs), least
