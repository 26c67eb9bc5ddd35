"""How often one segment follows another in a lexicon, given their places in the syllable."""

import numpy as np

from phonotools.streams.arrays import Floats, Ints, Mask
from phonotools.syllables.structure import ROLES, Syllables


class Transitions:
    """Counts of pairs of states. A state is a segment in a role, or else the edge of a word.

    Roles keep apart what mere pairs would confuse: T L is in *atlas*, but in no English onset.
    Words of one length come as rows of states, with an edge at each end.
    """

    def __init__(self, lexicon: Syllables) -> None:
        self._size = len(lexicon.words.segments)
        self._edge = len(ROLES) * self._size
        states = np.insert(self._states(lexicon), lexicon.words.offsets, self._edge)
        self._counts = np.zeros((self._edge + 1, self._edge + 1), np.float32)
        np.add.at(self._counts, (states[:-1], states[1:]), np.float32(1))

    def rows(self, words: Syllables) -> Ints:
        rows = self._states(words).reshape(len(words.words), -1)
        return np.pad(rows, ((0, 0), (1, 1)), constant_values=self._edge)

    def segments(self, rows: Ints) -> Ints:
        return rows[:, 1:-1] % self._size

    def profiles(self, rows: Ints) -> Floats:
        """The log frequency of each transition in each word."""
        return np.asarray(np.log1p(self._counts[rows[:, :-1], rows[:, 1:]]), float)

    def varied(
        self, rows: Ints, changes: int, swaps: Mask, unseen: float, random: np.random.Generator
    ) -> tuple[Ints, Mask]:
        """The words with segments replaced at so many random places, and which of them could be.

        `swaps[old, new]` says what may replace what. A transition counts `unseen` times more
        than it was seen; the square root of that gives the rarer ones their turn.
        """
        rows, words = rows.copy(), np.arange(len(rows))
        is_whole = np.ones(len(rows), bool)
        shuffled = np.argsort(random.random((len(rows), rows.shape[1] - 2)), axis=1) + 1
        for place in shuffled.T[:changes]:
            shape = (self._edge + 1,) * 3
            around = [rows[words, place + step] for step in (-1, 0, 1)]
            contexts, context = np.unique(np.ravel_multi_index(around, shape), return_inverse=True)
            before, old, after = (each[:, None] for each in np.unravel_index(contexts, shape))
            new = old - old % self._size + np.arange(self._size)  # each segment in the same role
            counts = (self._counts[before, new] + unseen) * (self._counts[new, after] + unseen)
            weights = np.sqrt(counts) * swaps[old[:, 0] % self._size]
            drawn = _drawn(weights, context, random)
            rows[words, place] = new[context, drawn]
            is_whole &= weights[context, drawn] > 0
        return rows, is_whole

    def _states(self, words: Syllables) -> Ints:
        return words.roles.astype(np.int64) * self._size + words.words.values


def _drawn(weights: Floats, rows: Ints, random: np.random.Generator) -> Ints:
    """For each of `rows`, a column in proportion to that row's weights.

    The rows are laid end to end on one line: [1, 3] and [2, 2] divide it at 0, 1, 4, 6 and 8.
    """
    line = np.append(0, np.cumsum(weights, dtype=float))
    bounds = line[:: weights.shape[1]]
    points = random.uniform(bounds[rows], bounds[rows + 1])
    return np.asarray((np.searchsorted(line, points, side="right") - 1) % weights.shape[1])
