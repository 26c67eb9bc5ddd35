"""Automata over whole words that follow what stands on a tier."""

from collections.abc import Sequence

import numpy as np

from phonotools.automata.automaton import Automaton, check_size
from phonotools.factors.windows import EDGE
from phonotools.messages import DataError
from phonotools.phonology.tiers import Tier

_OFF_TIER = -1


def symbols_on(tier: Tier, segments: Sequence[str]) -> dict[str, str]:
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
    symbol |= {each: place[member] for each, member in symbols_on(tier, segments).items()}
    symbols = np.array([EDGE, *(symbol.get(segment, _OFF_TIER) for segment in segments)])
    staying = np.arange(len(inner))[:, None]
    targets = np.where(symbols == _OFF_TIER, staying, inner.targets[:, symbols])
    costs = np.where(symbols == _OFF_TIER, 0, inner.costs[:, symbols])
    if (symbols[1:] == EDGE).any():  # the first vowel ends an onset; nothing after it matters
        targets = np.pad(targets, ((0, 1), (0, 0)), constant_values=len(inner))
        targets[:, symbols == EDGE], targets[:, EDGE] = len(inner), 0
        costs = np.pad(costs, ((0, 1), (0, 0)))
    return Automaton(targets, costs)
