"""Fitting a grammar to an inventory, where its file leaves that open."""

from collections.abc import Iterable
from dataclasses import replace

import pyarrow.compute as pc

from phonotools.factors.patterns import factor_tokens, is_literal, unescape
from phonotools.grammars.grammar import Grammar
from phonotools.messages import DataError, UsageError
from phonotools.phonology.features.charts import FeatureSource, features_for, find_notation
from phonotools.phonology.features.table import Features
from phonotools.phonology.segments import appearance, describe_unknown
from phonotools.phonology.tiers import MARGINS, PREFIX, TierSpec


def named_segments(grammar: Grammar) -> set[str]:
    """The segments that the rows spell out."""
    tokens = factor_tokens(grammar.rows["factor"]).segments
    return {unescape(token) for token in tokens if is_literal(token)}


def bind(grammar: Grammar, segments: Iterable[str] = (), features: FeatureSource = None) -> Grammar:
    """The grammar with a definite inventory, tiers and features, to judge words of `segments`.

    A learnt grammar has them already. A hand-written one takes in each segment that it can
    interpret; `features` are for its bundles and tiers.
    """
    if grammar.inventory is not None and grammar.tiers:
        check_named_segments(grammar)
        return _with_new_vowels(grammar, segments)
    named = named_segments(grammar)
    # Another spelling of a segment that the rows name is a clash, not a new segment.
    spellings = set(map(appearance, named))
    known = named | {each for each in segments if appearance(each) not in spellings}
    known = known if grammar.inventory is None else set(grammar.inventory)
    listed = (
        pc.unique(grammar.rows["tier"]).to_pylist() if "tier" in grammar.rows.column_names else []
    )
    names = [] if grammar.tiers else listed or ["all"]
    specs = [TierSpec.of_header(PREFIX + name) for name in names]
    table = grammar.features or (features if isinstance(features, Features) else None)
    if table or _has_bundles(grammar) or any(spec.needs_features for spec in specs):
        table = table or features_for(known, features or find_notation(known))
        table.require(named)
        known = set(table.segments)
    tiers = grammar.tiers or tuple(
        replace(spec.resolve(known, table)[0], name=name)
        for spec, name in zip(specs, names, strict=True)
    )
    grammar = replace(grammar, inventory=tuple(sorted(known)), tiers=tiers, features=table)
    check_named_segments(grammar)
    return grammar


def check_features_are_wanted(grammars: Iterable[Grammar]) -> None:
    if all(grammar.inventory is not None and grammar.tiers for grammar in grammars):
        raise UsageError("--features is for hand-written grammars; a learnt one has its own")


def check_named_segments(grammar: Grammar) -> None:
    """An edited row that names a segment off its tier would silently match nothing."""
    if not grammar.has_patterns:
        return
    for tier in grammar.tiers:
        named = named_segments(replace(grammar, rows=grammar.rows_of(tier)))
        if stray := named.difference(tier.members):
            raise DataError(
                f"a factor has {describe_unknown(stray, tier.members)}, which the tier "
                f"{tier.name} lacks; mend the row"
            )


def _has_bundles(grammar: Grammar) -> bool:
    tokens = factor_tokens(grammar.rows["factor"]).segments
    return any(token.startswith("[") and token != "[]" for token in tokens)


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
