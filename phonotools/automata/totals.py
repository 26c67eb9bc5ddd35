"""The summed weight of all the words of each length, under several automata at once.

Their product can be too large to build: trigrams of 70 segments beside trigrams of their 25 vowels
have 90 million arcs. So the largest automaton is kept apart from the product of the others, and
only the pairs of their states that words can reach get a number. Those are few where the last
segment is a vowel, since both automata then remember it.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from phonotools.automata.automaton import Automaton, check_size
from phonotools.factors.windows import EDGE
from phonotools.messages import progress
from phonotools.streams.arrays import Floats, Ints, Mask

MAX_STATES = 1 << 27  # a gigabyte for each of two tables
_CHUNK_CELLS = 1 << 17


def log_totals(automata: Iterable[Automaton], longest: int) -> Floats:
    """For each length from 0, ln Σ e^-cost over all its words.

    `rest[member, pair]` is the weight of all ways to end a word in so many more segments. A pair
    is a block of the large automaton's states (see `Automaton.blocks`) and a state of the small.
    """
    *others, large = sorted(automata, key=len)
    small = Automaton.free(np.zeros_like(large.targets[:1])).beside(*others)
    states, targets = large.blocks
    block_of, member_of = np.zeros((2, len(large) + 1), int)
    block_of[states], member_of[states] = np.indices(states.shape)
    check_size(len(states) * len(small), MAX_STATES)
    reached = _reached(block_of[targets], small.targets[:, 1:], block_of[0])
    check_size(reached.sum() * states.shape[1], MAX_STATES)
    pair_of = (reached.cumsum() - 1).reshape(reached.shape)

    (large_weights, large_least), (small_weights, small_least) = _weights(large), _weights(small)
    large_weights = np.vstack([large_weights, 0 * large_weights[0]])  # the blocks' padding
    arcs = large_weights[states, 1:]  # [block, member, segment]
    onward, landing = small_weights[:, 1:].T.copy(), small.targets[:, 1:].T.copy()
    pair_blocks, pair_states = np.nonzero(reached)
    rest = large_weights[states, EDGE].T.take(pair_blocks, axis=1)
    rest *= small_weights[pair_states, EDGE]
    longer, scale = np.empty_like(rest), -large_least[EDGE] - small_least[EDGE]
    start = member_of[0], pair_of[block_of[0], 0]
    totals, scales = [rest[start]], [scale]
    for _ in progress(range(longest), "counting"):
        most = rest.max() or 1.0  # divided out, so that long words do not overflow
        weights = onward / most
        for blocks, beside in _chunks(reached, len(landing)):
            goals = targets[blocks].T[:, :, None]  # as all below: [segment, block, small's state]
            pairs = pair_of.take(block_of[goals] * len(small) + landing.take(beside, axis=1))
            ahead = rest.take(member_of[goals] * rest.shape[1] + pairs)
            ahead *= weights.take(beside, axis=1)
            summed = arcs[blocks] @ ahead.swapaxes(0, 1)  # [block, member, small's state]
            longer[:, pair_of[blocks[:, None], beside]] = summed.swapaxes(0, 1)
        rest, longer = longer, rest
        totals.append(rest[start])
        scales.append(np.log(most) - large_least[1] - small_least[1])
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(totals) + np.cumsum(scales))


def _reached(next_blocks: Ints, next_states: Ints, first_block: int) -> Mask:
    """`[block, state]`: whether some string leads to both. Each table is `[from, segment]`."""
    reached = np.zeros((len(next_blocks), len(next_states)), bool)
    reached[first_block, 0] = True
    done = np.zeros_like(reached)
    while (newest := reached & ~done).any():
        done |= newest
        for blocks, states in _chunks(newest, next_blocks.shape[1]):
            reached[next_blocks[blocks, None], next_states[states]] = True
    return reached


def _chunks(pairs: Mask, segments: int) -> Iterator[tuple[Ints, Ints]]:
    """The pairs in rectangles of modest size: some blocks, and a row of states for each."""
    sizes = pairs.sum(axis=1)
    for size in np.unique(sizes[sizes > 0]):
        alike = np.flatnonzero(sizes == size)
        parts = 1 + len(alike) * size * segments // _CHUNK_CELLS
        for blocks in np.array_split(alike, min(parts, len(alike))):
            states = np.nonzero(pairs[blocks])[1].reshape(-1, size)
            for some in np.array_split(states, 1 + size * segments // _CHUNK_CELLS, axis=1):
                yield blocks, some


def _weights(automaton: Automaton) -> tuple[Floats, Floats]:
    """e^-cost, once the least cost of ending and that of a segment are taken out; and those."""
    least = automaton.costs.min(axis=0)
    least[1:] = least[1:].min()
    return np.exp(least - automaton.costs), least
