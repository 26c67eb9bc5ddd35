"""Automata over whole words that follow what stands on a tier."""

from collections.abc import Sequence
from math import prod

import numpy as np

from phonotools.automata.automaton import Automaton, check_size, contexts, product
from phonotools.factors.windows import EDGE
from phonotools.messages import DataError
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats, Ints

_OFF_TIER = -1


def members_of(tier: Tier, segments: Sequence[str]) -> dict[str, str]:
    """What each of these segments becomes, if it is on the tier."""
    if (symbols := tier.symbols) is None:
        raise DataError(
            f"on the tier {tier.name} a vowel's symbol depends on the marks or vowels beside it, "
            "so whole words cannot be counted or drawn; write each nucleus as one segment that "
            f"bears its own {tier.name}, or learn from the tier's column with --form"
        )
    return {each: symbols[each] for each in segments if each in symbols}


def through(segments: Sequence[str], tier: Tier, inner: Automaton) -> Automaton:
    """An automaton over a tier's members as one over words of these segments."""
    if tier.name == "coda" and set(segments).intersection(tier.vowels):
        raise DataError("a coda tier cannot be counted together with others; use it alone")
    check_size(len(inner) * len(segments))
    place = {member: i for i, member in enumerate(tier.members, 1)}
    symbol = dict.fromkeys(tier.vowels, EDGE)
    symbol |= {each: place[member] for each, member in members_of(tier, segments).items()}
    symbols = np.array([EDGE, *(symbol.get(segment, _OFF_TIER) for segment in segments)])
    targets = np.where(
        symbols == _OFF_TIER, np.arange(len(inner))[:, None], inner.targets[:, symbols]
    )
    costs = np.where(symbols == _OFF_TIER, 0, inner.costs[:, symbols])
    if (symbols[1:] == EDGE).any():  # the first vowel ends an onset; nothing after it matters
        targets = np.pad(targets, ((0, 1), (0, 0)), constant_values=len(inner))
        targets[:, symbols == EDGE], targets[:, EDGE] = len(inner), 0
        costs = np.pad(costs, ((0, 1), (0, 0)))
    return Automaton(targets, costs)


class TierProduct:
    """Words over an alphabet, seen through windows on several tiers at once."""

    def __init__(self, alphabet: Sequence[str], tiers: Sequence[tuple[Tier, int]]) -> None:
        parts = [through(alphabet, tier, _numbered(len(tier.members), k)) for tier, k in tiers]
        self.automaton, states = product(parts)
        self.shapes = [(len(tier.members) + 1,) * k for tier, k in tiers]
        pairs = zip(parts, states, strict=True)
        self._cells: list[Ints] = [part.costs.astype(int)[state] for part, state in pairs]

    def on_arcs(self, tables: Sequence[Floats]) -> Floats:
        """For each arc, the sum over the tiers of its window's cell in that tier's table."""
        pairs = zip(tables, self._cells, strict=True)
        return np.asarray(sum(np.append(0.0, table).take(cells) for table, cells in pairs))

    def on_windows(self, arcs: Floats) -> list[Floats]:
        """For each tier, a table of the sums over the arcs that have each window."""
        return [
            np.bincount(cells.ravel(), arcs.ravel(), prod(shape) + 1)[1:]
            .astype(float)
            .reshape(shape)
            for cells, shape in zip(self._cells, self.shapes, strict=True)
        ]


def _numbered(segments: int, k: int) -> Automaton:
    """Each arc costs its window's number, counted from 1; so 0 is left for an arc off the tier."""
    targets = contexts(segments, k).targets
    return Automaton(targets, np.arange(1.0, targets.size + 1).reshape(targets.shape))
