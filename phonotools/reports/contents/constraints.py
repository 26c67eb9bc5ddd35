"""Constraints over classes, spelt out for a reader who does not know the feature table by heart."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
import pyarrow as pa

from phonotools.factors.patterns import Patterns
from phonotools.factors.syntax import factor_tokens, has_variables, is_bundle
from phonotools.grammars.grammar import Grammar
from phonotools.streams.arrays import Mask, to_numpy

_ALWAYS_LISTED = 6


def has_classes(grammar: Grammar) -> bool:
    tokens = factor_tokens(grammar.rows["factor"]).segments if grammar.has_patterns else ()
    return any(map(is_bundle, tokens))


def spelt_out(grammar: Grammar) -> pa.Array:
    """The factors of a bound grammar, with each class as a list of its members."""
    rows = grammar.rows
    cells = np.full(len(rows), "", object)
    for tier in grammar.tiers:
        own = to_numpy(rows["tier"]) == tier.name
        table = tier.features or grammar.features
        patterns = Patterns(rows["factor"].filter(own), tier.members, table)
        classes = [
            [_members(fits[1:], tier.members) if _is_fixed_class(token) else token]
            for token, fits in zip(patterns.tokens.segments, patterns.members, strict=True)
        ]
        cells[own] = patterns.tokens.substitute(classes).strings.to_pylist()
    return pa.array(cells, pa.string())


def _is_fixed_class(token: str) -> bool:
    """What [αback] stands for depends on its partner, so it is left as it is."""
    return is_bundle(token) and not has_variables(token)


def _members(fits: Mask, segments: Sequence[str]) -> str:
    if fits.all() and len(fits) > 1:
        return "{any}"
    if fits.sum() > max(_ALWAYS_LISTED, 2 * (~fits).sum()):
        return "{all but " + " ".join(compress(segments, ~fits)) + "}"
    listed = " ".join(compress(segments, fits))
    return listed if fits.sum() == 1 else "{" + listed + "}"
