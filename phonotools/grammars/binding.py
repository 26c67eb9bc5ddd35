"""Fitting a grammar to an inventory, where its file leaves that open; and checking its rows."""

import re
from collections.abc import Iterable
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from phonotools.factors.syntax import needs_features
from phonotools.grammars.grammar import Grammar
from phonotools.grammars.idle import check_classes, check_exceptions
from phonotools.grammars.naming import check_absent, named_segments, named_tokens
from phonotools.messages import DataError, UsageError
from phonotools.phonology.features.charts import (
    CHARTS,
    FeatureSource,
    features_for,
    find_notation,
    refuse_spelling,
)
from phonotools.phonology.features.table import Features
from phonotools.phonology.marks import TONE, marks_among, transparent_among
from phonotools.phonology.segments import appearance, describe_unknown
from phonotools.phonology.tiers import MARGINS, PREFIX, PROSODIC, Tier, TierSpec

# The ways to write a tone. Rows may name one that the words lack, if they write it the same way.
_TONE_SCRIPTS = ("[xHML]+", "[˥-˩ꜜꜛˀ]+", "[⁰¹²³⁴-⁹⁻]+", "[0-9]+")


def bind(grammar: Grammar, segments: Iterable[str] = (), features: FeatureSource = None) -> Grammar:
    """The grammar with a definite inventory, tiers and features, to judge words of `segments`.

    A learnt grammar has them already. A hand-written one takes in each segment that it can
    interpret; `features` are for its bundles and tiers. A row that cannot match is a DataError.
    """
    if grammar.is_complete:
        _check_rows(grammar)
        return _with_new_vowels(grammar, segments)
    segments = set(segments)
    source = grammar.features or features or grammar.notation
    specs = {name: TierSpec.of_header(PREFIX + name) for name in _undefined_tiers(grammar)}
    rows = segmental_rows(grammar)
    named = named_segments(rows, segments.union(grammar.inventory or ()))
    if grammar.inventory is None:
        check_absent(named_tokens(rows, segments), segments, source, grammar.has_patterns)
        named.update(*(tier.segments for tier in grammar.tiers))
        named.update(*(s.resolve(())[0].segments for s in specs.values() if not s.needs_features))
        # Another spelling of a segment that the rows name is a clash, not a new segment.
        spellings = set(map(appearance, named))
        known = named | {each for each in segments if appearance(each) not in spellings}
    else:
        known = set(grammar.inventory)
    if source is None:
        refuse_spelling(known, " ".join([*specs, *rows["factor"].to_pylist()]))
    source = source or find_notation(known)
    table = None
    is_needed = needs_features(rows["factor"]) or any(s.needs_features for s in specs.values())
    if is_needed or isinstance(source, Features):
        marks = marks_among(known, source)
        table = features_for(known, source)
        table.require(named - marks.keys())
        known = {*table.segments, *marks}
    tiers = tuple(_resolved(spec, name, grammar, known, source) for name, spec in specs.items())
    bound = replace(
        grammar, inventory=tuple(sorted(known)), tiers=grammar.tiers or tiers, features=table
    )
    is_open = isinstance(source, str) and grammar.inventory is None
    open_tiers = [name for name, spec in specs.items() if spec.needs_features or name == "all"]
    _check_rows(bound, dict.fromkeys(open_tiers, str(source)) if is_open else {})
    if bound.has_patterns and bound.is_categorical:
        for tier in bound.tiers:
            check_exceptions(bound.rows_of(tier), tier.members, tier.features or table)
    return bound


def segmental_rows(grammar: Grammar) -> pa.Table:
    """The rows that name segments, and not the symbols of a tier that rewrites."""
    names = [tier.name for tier in grammar.tiers if tier.rewrites]
    names += [n for n in _undefined_tiers(grammar) if TierSpec.of_header(PREFIX + n).rewrites]
    if not names:
        return grammar.rows
    return grammar.rows.filter(pc.invert(pc.is_in(grammar.rows["tier"], pa.array(names))))


def check_features_are_wanted(grammars: Iterable[Grammar]) -> None:
    if all(grammar.is_complete or grammar.features for grammar in grammars):
        raise UsageError("--features is for hand-written grammars; this one has its own")


def check_named_segments(grammar: Grammar) -> None:
    _check_rows(grammar)


def _undefined_tiers(grammar: Grammar) -> list[str]:
    if grammar.tiers:
        return []
    has_column = "tier" in grammar.rows.column_names
    return (pc.unique(grammar.rows["tier"]).to_pylist() if has_column else []) or ["all"]


def _resolved(
    spec: TierSpec, name: str, grammar: Grammar, known: set[str], source: Features | str
) -> Tier:
    """A hand-written tier. If it rewrites, it has all its symbols, whichever the words use."""
    if spec.rewrites and spec.name not in PROSODIC and isinstance(source, str):
        known = known.union(CHARTS[source].SEGMENTS)
    tier = replace(spec.resolve(known, source)[0], name=name)
    if spec.name != TONE:
        return tier
    tones = set(tier.members) - {"0"}
    scripts = [s for s in _TONE_SCRIPTS if not tones or any(re.fullmatch(s, t) for t in tones)]
    named = named_segments(grammar.rows_of(tier))
    return tier.showing(each for each in named if any(re.fullmatch(s, each) for s in scripts))


def _check_rows(grammar: Grammar, notations: dict[str, str] | None = None) -> None:
    """`notations` has the tiers that would take in any other segment of a chart."""
    for tier in grammar.tiers if grammar.has_patterns else ():
        rows = grammar.rows_of(tier)
        if stray := named_segments(rows, tier.members).difference(tier.members):
            inventory = stray.union(grammar.inventory or ())
            stray -= set() if tier.rewrites else transparent_among(inventory, grammar.features)
        if stray:
            raise DataError(
                f"a factor has {describe_unknown(stray, tier.members)}, which the tier "
                f"{tier.name} lacks; mend the row"
            )
        if not grammar.is_categorical:  # the fit gives a constraint that nothing fits no weight
            rows = (
                rows.filter(pc.not_equal(rows["weight"], 0))
                if "weight" in rows.column_names
                else rows
            )
        # A restated grammar keeps the rows that were written for a wider inventory.
        if notations is not None or grammar.model != Grammar.model:
            notation = None if tier.rewrites else (notations or {}).get(tier.name)
            check_classes(
                rows, tier.members, tier.features or grammar.features, tier.name, notation
            )


def _with_new_vowels(grammar: Grammar, segments: Iterable[str]) -> Grammar:
    """Any vowel of the notation ends an onset or begins a coda, even one new to the grammar."""
    if not grammar.notation or any(tier.name not in MARGINS for tier in grammar.tiers):
        return grammar
    new = set(segments).difference(grammar.inventory or ())
    vowels = TierSpec("vowels").resolve(new, grammar.notation)[0].members
    if not vowels:
        return grammar
    return replace(
        grammar,
        inventory=(*(grammar.inventory or ()), *vowels),
        tiers=tuple(replace(tier, vowels=tier.vowels + vowels) for tier in grammar.tiers),
    )
