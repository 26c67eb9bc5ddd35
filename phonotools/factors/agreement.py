"""Patterns whose parts agree, in the alpha notation of SPE.

`[αback] [αback]` is `[+back] [+back]` or `[-back] [-back]`, and `[αback] [-αback]` is the other
two. A variable with no feature is a whole segment: `[α] [α]` is `p p`, `t t` and so on, and
`[α] [-α]` is any two that differ. No factor fits two cases, so their counts add up.
"""

from collections.abc import Callable, Sequence

import numpy as np

from phonotools.factors.syntax import Variable, is_bundle, parse_bundle
from phonotools.messages import DataError, shorten
from phonotools.streams.arrays import Ints, Mask

MAX_CELLS = 1 << 26


def cases(tokens: Sequence[str], members: Mask, values: Callable[[str], Ints]) -> Mask:
    """`[case, position, symbol]`: a pattern's classes, for each value that its variables can have.

    `members[position, symbol]` are its classes without them; `values` gives a feature's column.
    """
    found = members[None]
    for uses in _uses(tokens):
        is_segment = not uses[0][1].feature
        width = members.shape[1]
        narrowed = np.ones((width if is_segment else 2, *members.shape), bool)
        for position, (_, feature, is_negated) in uses:
            if is_segment:
                narrowed[:, position] &= np.eye(width, dtype=bool) ^ is_negated
            else:
                signs = np.array([[-1], [1]] if is_negated else [[1], [-1]])
                narrowed[:, position] &= values(feature) == signs
        if len(found) * narrowed.size > MAX_CELLS:
            raise _mistake(tokens, "has too many cases; use fewer variables")
        found = (found[:, None] & narrowed).reshape(-1, *members.shape)
        found = found[np.all(found.any(axis=2), axis=1)]
    return found


def _uses(tokens: Sequence[str]) -> list[list[tuple[int, Variable]]]:
    """For each variable, the positions where it stands."""
    uses: dict[str, list[tuple[int, Variable]]] = {}
    for position, token in enumerate(tokens):
        for variable in parse_bundle(token)[1] if is_bundle(token) else ():
            if parse_bundle(token)[0].complement:
                raise _mistake(tokens, "has a variable in a complement; write -α for disagreement")
            uses.setdefault(variable.letter, []).append((position, variable))
    for letter, places in uses.items():
        variables = [variable for _, variable in places]
        if len(variables) == 1:
            raise _mistake(tokens, f"has {letter} only once, so nothing agrees with it; repeat it")
        if len({bool(each.feature) for each in variables}) > 1:
            raise _mistake(tokens, f"has {letter} for a segment and for a value; use two letters")
        if all(each.is_negated and not each.feature for each in variables):
            raise _mistake(tokens, f"has -{letter} with no {letter} to differ from; drop one minus")
    return list(uses.values())


def _mistake(tokens: Sequence[str], problem: str) -> DataError:
    return DataError(f"the factor '{shorten(' '.join(tokens))}' {problem}")
