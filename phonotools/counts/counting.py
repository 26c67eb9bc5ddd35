"""The table of pt-count: a row for each factor, on each tier and in each group."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.counts.chance import differences, expected_counts, poisson_limits, worth
from phonotools.counts.classes import NamedClasses
from phonotools.counts.examples import examples
from phonotools.counts.occurrences import Occurrences, k_factors, syllable_parts, whole_words
from phonotools.counts.word_list import WordList, read_word_list
from phonotools.factors.windows import check_k
from phonotools.messages import DataError, UsageError, blaming, check_choice
from phonotools.phonology.corpus import MAX_WORD_LENGTH
from phonotools.phonology.features.charts import FeatureOption, load_features
from phonotools.phonology.tiers import parse_vowels
from phonotools.streams.arrays import Floats, ratio, with_nulls
from phonotools.streams.columns import Column
from phonotools.streams.reader import Tabular
from phonotools.syllables.columns import syllables_of

PARTS = ("onset", "coda", "medial", "shape", "word")
_EDGE_COLUMNS = {"onset": "initial", "coda": "final"}


def count(
    words: Tabular,
    *,
    k: int | None = None,
    edges: bool = False,
    distance: int = 1,
    classes: Mapping[str, str] | str | Sequence[str] = (),
    part: str | None = None,
    group: Column | None = None,
    form: Column | None = None,
    count: Column | None = None,
    weight: str | None = None,
    features: FeatureOption = None,
    vowels: Iterable[str] | None = None,
) -> pa.Table:
    """Observed and expected counts, and their ratio with its interval, and example words.

    The factors are every `k` segments (by default 2) that stand `distance` apart on each tier,
    or every `k` of the named `classes`, such as `{"labial": "labials", "sibilant": "{s z}"}`.
    With `part`, they are the attested onsets, codas, medial clusters or shapes of syllables, or
    whole words. With `group`, each value of that column is counted by itself, and `p` tests it
    against the others.
    """
    _check_options(k, edges, distance, part)
    k = 2 if k is None else k
    source = load_features(features)
    listed = None if vowels is None else parse_vowels(vowels)
    named = NamedClasses.define(classes, source, listed)
    of_syllables = part not in (None, "word")
    if not classes and not of_syllables and (features, vowels) != (None, None):
        raise UsageError("--features and --vowels define a --class or a syllable; drop them")
    if classes and part == "shape":
        raise UsageError("a shape has only C and V; drop --class")
    lexicon = read_word_list(words, form, count, weight, group, of_syllables)
    tables = []
    with blaming(lexicon.source):
        if of_syllables:
            parse = syllables_of(lexicon.columns, source, listed)
            parse = replace(parse, words=named.apply(parse.words))
            return _table(syllable_parts(parse, str(part)), lexicon, {"part": str(part)})
        for tier, projected in lexicon.tiers.items():
            corpus = named.apply(projected)
            if part:
                tables.append(_table(whole_words(corpus), lexicon, {"tier": tier, "part": part}))
                continue
            found = k_factors(corpus, named.counted(corpus), k, distance, edges)
            if not len(found.which):
                raise DataError(
                    f"no word has a factor to count on the tier {tier}; "
                    "check the tier, -k, --distance and --class"
                )
            tables.append(_table(found, lexicon, {"tier": tier}))
    return pa.concat_tables(tables)


def _check_options(k: int | None, edges: bool, distance: int, part: str | None) -> None:
    if k is not None:
        check_k(k)
    if not 1 <= distance <= MAX_WORD_LENGTH:
        raise UsageError(f"--distance must be from 1, for neighbours, to {MAX_WORD_LENGTH}")
    if part is not None:
        check_choice("--part", part, PARTS)
        if k is not None or edges or distance != 1:
            raise UsageError("a --part is counted whole; drop -k, --edges and --distance")
    if k == 1 and (edges or distance != 1):
        raise UsageError("-k 1 counts single segments; drop --edges and --distance")


def _table(found: Occurrences, lexicon: WordList, labels: dict[str, str]) -> pa.Table:
    """A row for each factor and group. Parts go by falling count."""
    factors, groups = found.factors, lexicon.groups
    shape = len(groups), len(factors)
    in_group = lexicon.group_of_word[found.words]
    cells = in_group * len(factors) + found.which
    weights = lexicon.counts[found.words]
    observed = np.bincount(cells, weights, np.prod(shape)).astype(float).reshape(shape)
    expected = np.array([expected_counts(factors, each) for each in observed])
    totals = observed.sum(axis=1, keepdims=True)
    squares = np.bincount(in_group, lexicon.squares[found.words], len(groups)).astype(float)
    scale = worth(totals, squares[:, None])  # for each group, from counts to evidence
    low, high = poisson_limits((scale * observed).ravel())
    figures = {
        "observed": observed,
        "expected": expected,
        "ratio": ratio(observed, expected),
        "low": ratio(low, (scale * expected).ravel()),
        "high": ratio(high, (scale * expected).ravel()),
    }
    if lexicon.is_grouped:
        # One segment's ratio is always 1, so segments and parts are compared by their shares.
        by_share = "part" in labels or factors.lengths.max() == 1
        exposure = np.broadcast_to(totals, shape) if by_share else expected
        figures["p"] = differences(scale * observed, scale * exposure)
    shown = np.ones(len(cells), bool)
    if found.at_edge is not None:
        at_edge = np.bincount(cells, weights * found.at_edge, observed.size).astype(float)
        figures[_EDGE_COLUMNS[labels["part"]]] = at_edge
        shown = found.at_edge | (at_edge[cells] == 0)  # at an edge, no guess divided the syllables

    group, factor = np.divmod(np.arange(observed.size), len(factors))
    columns = {name: pa.repeat(label, observed.size) for name, label in labels.items()}
    if lexicon.is_grouped:
        columns["group"] = pa.array(groups).take(group)
    columns["factor"] = pc.utf8_trim(factors.strings, " ").take(factor)
    columns |= {name: _numbers(name, values.ravel()) for name, values in figures.items()}
    columns["examples"] = examples(
        cells[shown], found.words[shown], observed.size, lexicon.forms.strings, lexicon.best_first
    )
    rank = -observed.sum(axis=0)[factor] * ("part" in labels)
    return pa.table(columns).take(np.lexsort((group, factor, rank)))


def _numbers(name: str, values: Floats) -> pa.Array:
    """Missing in place of NaN, and with no digits that are only rounding error."""
    return with_nulls(values if name == "p" else values.round(9))
