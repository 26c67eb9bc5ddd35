"""Rows that can have no effect on any word, which are surely not what their writer meant."""

from collections.abc import Collection
from functools import cache

import numpy as np
import pyarrow as pa

from phonotools.factors.patterns import Patterns
from phonotools.factors.syntax import (
    factor_tokens,
    is_bundle,
    is_featural,
    is_list,
    listed,
    parse_bundle,
    rows_with,
    tokens_of,
)
from phonotools.factors.windows import codes_of
from phonotools.grammars.grammar import ILLICIT, LICIT
from phonotools.messages import DataError, shorten
from phonotools.phonology.features import ipa
from phonotools.phonology.features.charts import CHARTS, features_for
from phonotools.phonology.features.table import Features
from phonotools.phonology.tiers import PREFIX, TierSpec
from phonotools.streams.arrays import flat, to_numpy

# What may follow a letter: diacritics, or a second letter, as in an affricate or a diphthong.
_ENDINGS = (*ipa.DIACRITICS, *"\u0301\u0300\u030b\u030f\u0302\u030csʃzʒpiuea")
_SYLLABICITY = "\u0329\u030d\u032f\u0311"


def check_classes(
    rows: pa.Table,
    members: Collection[str],
    features: Features | None,
    tier: str,
    notation: str | None = None,
) -> None:
    """Refuse a row with a bundle that fits no member of its tier.

    With a `notation`, the tier is open: it is enough that one of that chart's segments would.
    """
    tokens = factor_tokens(rows["factor"], members)
    factors = flat(rows["factor"].filter(rows_with(tokens, is_featural)))
    for factor in factors.filter(_patterns(factors, members, features).idle).to_pylist():
        if not notation or not _could_fit(factor, tier, notation):
            source = features.source if features else "the grammar"
            raise DataError(
                f"no segments of the tier {tier} fit '{shorten(factor)}' by {source}; mend the "
                "row (pt-show --view features gives each segment's values)"
            )


def check_exceptions(rows: pa.Table, members: Collection[str], features: Features | None) -> None:
    """Refuse a licit row that a ban covers: the worst status wins, so it makes no exception."""
    statuses = to_numpy(rows["status"])
    bans = Patterns(rows["factor"].filter(statuses == ILLICIT), [*members], features)
    licit = Patterns(rows["factor"].filter(statuses == LICIT), [*members], features)
    is_plain = ~rows_with(licit.tokens, lambda each: is_bundle(each) or is_list(each)) & ~licit.idle
    for length in set(licit.lengths.tolist()):
        own = np.flatnonzero(is_plain & (licit.lengths == length))
        codes = codes_of(licit.members.argmax(axis=1)[licit.grid(own, length)], len(members))
        for places, found in bans.matches(codes):
            if len(covered := np.flatnonzero(bans.lengths[found] <= length)):
                row, ban = licit.texts[own[places[covered[0]]]], bans.texts[found[covered[0]]]
                raise DataError(
                    f"the licit row '{row}' makes no exception to the ban '{ban}', as the worst "
                    "status wins; narrow the ban"
                )


@cache  # a stream asks again whenever it meets a new segment
def _could_fit(factor: str, tier: str, notation: str) -> bool:
    """Try a factor on a chart's letters, and then on all that can be made of them."""
    chart, tokens = CHARTS[notation], tokens_of(factor)
    letters = TierSpec.of_header(PREFIX + tier).resolve(chart.SEGMENTS, notation)[0].members
    if _fits(factor, letters, notation):
        return True
    table, names = features_for(letters, notation), {"syllabic", "sonorant"}
    for bundle, variables in map(parse_bundle, filter(is_bundle, tokens)):
        named = [name for _, name in bundle.values] + [each.feature for each in variables]
        names.update(table.names[table.index(name)] for name in filter(None, named))
    endings = [each for each in _ENDINGS if tier == "all" or each not in _SYLLABICITY]
    # One example is enough for each combination of the factor's features.
    examples: dict[tuple[int, ...], str] = {}
    candidates = list(letters or chart.SEGMENTS)
    for segment in candidates:  # which grows as new combinations are found
        if values := chart.features_of(segment):
            key = tuple(values.get(name, 0) for name in names)
            if examples.setdefault(key, segment) == segment or segment in letters:
                candidates += [segment + ending for ending in endings]
    return _fits(factor, {*letters, *examples.values()}, notation)


def _fits(factor: str, segments: Collection[str], notation: str) -> bool:
    table = features_for(segments, notation)
    return not _patterns(pa.array([factor]), segments, table).idle[0]


def _patterns(factors: pa.Array, segments: Collection[str], features: Features | None) -> Patterns:
    """Over these segments, and whatever else the factors name."""
    named = {s for token in factor_tokens(factors, segments).segments for s in listed(token)}
    return Patterns(factors, [*named.union(segments)], features, named.difference(segments))
