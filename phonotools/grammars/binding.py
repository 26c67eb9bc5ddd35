"""Fitting a grammar to an inventory, where its file leaves that open; and checking its rows."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from phonotools.factors.syntax import needs_features
from phonotools.grammars.grammar import Grammar, rules_for
from phonotools.grammars.idle import check_classes, check_exceptions
from phonotools.grammars.naming import check_absent, named_segments, named_tokens
from phonotools.messages import DataError, UsageError, shorten, warn
from phonotools.phonology.corpus import Corpus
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
from phonotools.phonology.tiers import BUILT_ON_VOWELS, MARGINS, PREFIX, PROSODIC, Tier, TierSpec
from phonotools.streams.columns import replace_column

# The ways to write a tone. Rows may name one that the words lack, if they write it the same way.
_TONE_SCRIPTS = ("[xHML]+", "[˥-˩ꜜꜛˀ]+", "[⁰¹²³⁴-⁹⁻]+", "[0-9]+")
MANY_NEW = 1 / 5  # of a word list's tokens, if their segments occur nowhere else in it


def bind(grammar: Grammar, segments: Iterable[str] = (), features: FeatureSource = None) -> Grammar:
    """The grammar with a definite inventory, tiers and features, to judge words of `segments`.

    A learnt grammar has them already. A hand-written one takes in each segment that it can
    interpret; `features` are for its bundles and tiers. A row that cannot match is a DataError.
    """
    if grammar.is_complete:
        _check_rows(grammar)
        return _with_new_vowels(grammar, segments)
    source = grammar.features or features or grammar.notation
    specs, rows = _undefined_tiers(grammar), segmental_rows(grammar)
    named, known = _named_and_known(grammar, set(segments), source)
    if source is None:
        refuse_spelling(known, " ".join([*specs, *rows["factor"].to_pylist()]))
    source = source or find_notation(known)
    marks, table = marks_among(known, source).keys(), None
    is_needed = needs_features(rows["factor"]) or any(s.needs_features for s in specs.values())
    if is_needed or isinstance(source, Features):
        table = features_for(known, source)
        table.require(named - marks)
        known = {*table.segments, *marks}
    # A tone or a boundary is no part of a syllable's onset or coda.
    seen = known - (marks - named) if grammar.has_syllables else known
    tiers = tuple(_resolved(spec, name, grammar, seen, source) for name, spec in specs.items())
    bound = replace(
        grammar,
        rows=_renamed(grammar.rows, list(specs), [tier.name for tier in tiers]),
        inventory=tuple(sorted(known)),
        tiers=grammar.tiers or tiers,
        features=table,
    )
    is_open = isinstance(source, str) and grammar.inventory is None
    open_tiers = [name for name, spec in specs.items() if spec.needs_features or name == "all"]
    _check_rows(bound, dict.fromkeys(open_tiers, str(source)) if is_open else {})
    if bound.has_patterns and bound.is_categorical:
        for tier in bound.tiers:
            with _sparing_version_1(grammar):
                check_exceptions(bound.rows_of(tier), tier.members, tier.features or table)
    return bound


def with_new_segments(grammar: Grammar, segments: set[str]) -> Grammar:
    """A word list that is too short to show all its language's segments takes in others.

    The share of its tokens that stand alone, as m and s do in `m i t` and `s i t`, is the chance
    that the next is new (Good & Turing). In a lexicon that is about 0, and a new segment is a clash
    of notations. So is a look-alike of a known one, and so are words with no known one.
    """
    if not rules_for(grammar.kind).lists_words or [t.name for t in grammar.tiers] != ["all"]:
        return grammar
    known = set(grammar.inventory or ())
    new = segments - known - transparent_among(known | segments, grammar.features)
    looks_known = set(map(appearance, new)).intersection(map(appearance, known))
    if not new or looks_known or segments.isdisjoint(known):
        return grammar
    counts = Corpus.of(grammar.rows["factor"]).segment_counts()
    if (counts == 1).sum() < MANY_NEW * counts.sum():
        return grammar
    tier = Tier("all", tuple(sorted(new.union(grammar.tiers[0].members))))
    return replace(grammar, inventory=tuple(sorted(known | new)), tiers=(tier,))


def segmental_rows(grammar: Grammar) -> pa.Table:
    """The rows that name segments, and not the symbols of a tier that rewrites."""
    names = [tier.name for tier in grammar.tiers if tier.rewrites]
    names += [name for name, spec in _undefined_tiers(grammar).items() if spec.rewrites]
    if not names:
        return grammar.rows
    return grammar.rows.filter(pc.invert(pc.is_in(grammar.rows["tier"], pa.array(names))))


def check_features_are_wanted(grammars: Iterable[Grammar]) -> None:
    if all(grammar.is_complete or grammar.features for grammar in grammars):
        raise UsageError("--features is for hand-written grammars; this one has its own")


@contextmanager
def _sparing_version_1(grammar: Grammar) -> Iterator[None]:
    """Each row of a version 1 file means itself, so one that seems idle gets only a warning."""
    try:
        yield
    except DataError as error:
        if grammar.version != "1":
            raise
        warn(error.message)


def _undefined_tiers(grammar: Grammar) -> dict[str, TierSpec]:
    """What each name in the column `tier` asks for, if no ##tier lines define them."""
    if grammar.tiers:
        return {}
    has_column = "tier" in grammar.rows.column_names
    names = pc.unique(grammar.rows["tier"]).to_pylist() if has_column else []
    try:
        return {name: TierSpec.of_header(PREFIX + name) for name in names or ["all"]}
    except DataError:
        stray = next(name for name in names if "=" in name or not TierSpec(name).is_valid)
        raise DataError(
            f"'{shorten(stray)}' is no tier; write all, or what pt-tier takes, such as vowels"
        ) from None


def _named_and_known(
    grammar: Grammar, segments: set[str], source: FeatureSource
) -> tuple[set[str], set[str]]:
    """The segments that a grammar spells out; and its inventory, which the words may give."""
    rows = segmental_rows(grammar)
    named = named_segments(rows, segments.union(grammar.inventory or ()))
    if grammar.inventory is not None:
        return named, set(grammar.inventory)
    with _sparing_version_1(grammar):
        check_absent(named_tokens(rows, segments), segments, source, grammar.has_patterns)
    lists = (s.resolve(())[0] for s in _undefined_tiers(grammar).values() if not s.needs_features)
    named.update(*(tier.segments for tier in (*grammar.tiers, *lists)))
    # Another spelling of a segment that the rows name is a clash, not a new segment.
    spellings = set(map(appearance, named))
    return named, named | {each for each in segments if appearance(each) not in spellings}


def _renamed(rows: pa.Table, old: list[str], new: list[str]) -> pa.Table:
    if old == new:
        return rows
    if len(set(new)) < len(new):
        raise DataError(f"the tier {max(new, key=new.count)} is defined in two ways; keep one")
    names = pa.array(new).take(pc.index_in(rows["tier"], pa.array(old)))
    return replace_column(rows, "tier", names)


def _resolved(
    spec: TierSpec, name: str, grammar: Grammar, known: set[str], source: Features | str
) -> Tier:
    """A hand-written tier. If it rewrites, it has all its symbols, whichever the words use."""
    if spec.rewrites and spec.name not in PROSODIC and isinstance(source, str):
        known = known.union(CHARTS[source].SEGMENTS)
    # What `onset=a e i` does depends on its being called onset.
    own_name = spec.name if spec.name in BUILT_ON_VOWELS else name
    tier = replace(spec.resolve(known, source)[0], name=own_name)
    if spec.name != TONE:
        return tier
    tones = set(tier.members) - {"0"}
    scripts = [s for s in _TONE_SCRIPTS if not tones or any(re.fullmatch(s, t) for t in tones)]
    named = named_segments(grammar.rows_of(replace(tier, name=name)))
    return tier.showing(each for each in named if any(re.fullmatch(s, each) for s in scripts))


def _check_rows(grammar: Grammar, notations: dict[str, str] | None = None) -> None:
    """`notations` has the tiers that would take in any other segment of a chart."""
    for tier in grammar.tiers if grammar.has_patterns else ():
        rows = grammar.rows_of(tier)
        stray = named_segments(rows, tier.members).difference(tier.members)
        if stray and not tier.rewrites:  # a row may name a mark that its tier does not show
            stray -= transparent_among(stray.union(grammar.inventory or ()), grammar.features)
        if stray:
            raise DataError(
                f"a factor has {describe_unknown(stray, tier.members)}, which the tier "
                f"{tier.name} lacks; mend the row"
            )
        if "weight" in rows.column_names and not grammar.is_categorical:
            rows = rows.filter(pc.not_equal(rows["weight"], 0))  # as a fit leaves such a row
        # A restated grammar keeps the rows that were written for a wider inventory.
        if notations is not None or grammar.model != Grammar.model:
            features = tier.features or grammar.features
            notation = None if tier.rewrites else (notations or {}).get(tier.name)
            with _sparing_version_1(grammar):
                check_classes(rows, tier.members, features, tier.name, notation)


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
