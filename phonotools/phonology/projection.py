"""Adding a tier to a stream of words."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from phonotools.messages import DataError, UsageError, check_choice, listing, note, plural, warn
from phonotools.phonology.charts import (
    NOTATION_NAMES,
    FeatureOption,
    features_for,
    find_notation,
    load_features,
)
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.segments import describe_unknown
from phonotools.phonology.tiers import TierSpec
from phonotools.phonology.words import as_words, map_words
from phonotools.streams.columns import Column, short_name
from phonotools.streams.reader import Tabular
from phonotools.streams.stream import Stream


def add_tier(
    words: Tabular,
    spec: str | TierSpec,
    *,
    form: Column | None = None,
    features: FeatureOption = None,
    vowels: Iterable[str] | None = None,
    unknown: str = "error",
) -> Stream:
    """Add the column `tier:SPEC`, which holds each word's segments on that tier.

    `spec` is a name such as `vowels`, a feature bundle, a list in braces, `onset`, `coda` or
    `all`. A segment that cannot be classified is an error, or with `unknown="skip"` is left out.
    """
    check_choice("--unknown", unknown, ("error", "skip"))
    source = load_features(features)
    definition = spec if isinstance(spec, TierSpec) else TierSpec.define(spec, source, vowels)
    stream = as_words(words, form)
    name = short_name(definition.header)
    if name in map(short_name, stream.names):
        raise UsageError(f"the input already has a column {name}; cut it out first")
    kept: set[str] = set()
    skipped: set[str] = set()
    skipped_tokens = 0

    def project(table: pa.Table, corpus: Corpus) -> pa.Table:
        nonlocal source, skipped_tokens
        if source is None and definition.needs_features and corpus.segments:
            source = find_notation(corpus.segments)
        tier, unclassified = definition.resolve(corpus.segments, source)
        if unclassified and (bad := corpus.tokens_in(unclassified) & tier.examined(corpus)).any():
            if unknown == "error":
                chart = features_for(corpus.segments, source)
                raise DataError(
                    f"{chart.source} cannot classify "
                    f"{describe_unknown(corpus.used_segments(bad), chart.segments)}; give --vowels "
                    "or --features, rename with pt-read --map, or leave out with --unknown skip",
                    row=int(corpus.word_of_token[np.argmax(bad)]),
                )
            skipped.update(corpus.used_segments(bad))
            skipped_tokens += int(bad.sum())
        projected = tier.project(corpus)
        kept.update(projected.used_segments())
        return table.append_column(definition.header, projected.strings)

    def report() -> None:
        notation = f" (read as {NOTATION_NAMES[source]})" if isinstance(source, str) else ""
        say = note if kept else warn
        say(f"{name} kept {listing(sorted(kept), 200) or 'no segment'}{notation}")
        if skipped:
            warn(f"skipped {plural(skipped_tokens, 'token')} of {listing(sorted(skipped))}")

    return map_words(stream, project).finally_(report)
