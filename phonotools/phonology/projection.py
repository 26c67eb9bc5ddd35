"""Adding a tier to a stream of words."""

import numpy as np
import pyarrow as pa

from phonotools.messages import DataError, UsageError, check_choice, listing, note, plural, warn
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features import charts
from phonotools.phonology.features.charts import NOTATION_NAMES, FeatureOption, features_for
from phonotools.phonology.segments import describe_unknown
from phonotools.phonology.tiers import Tier, TierSpec
from phonotools.phonology.words import map_words
from phonotools.streams.columns import short_name
from phonotools.streams.stream import Stream


class Projector:
    """Finds a tier in batch after batch, with a policy for segments that have no features."""

    def __init__(self, features: FeatureOption = None, unknown: str = "error") -> None:
        check_choice("--unknown", unknown, ("error", "skip"))
        self.source, self.unknown = charts.load_features(features), unknown
        self._skipped: set[str] = set()
        self._skipped_tokens = 0

    def resolve(self, spec: TierSpec, corpus: Corpus) -> Tier:
        """The tier over a batch's segments. The first words decide the notation."""
        if self.source is None and spec.needs_features and corpus.segments:
            self.source = charts.find_notation(corpus.segments)
        tier, unclassified = spec.resolve(corpus.segments, self.source)
        if unclassified and (bad := corpus.tokens_in(unclassified) & tier.examined(corpus)).any():
            if self.unknown == "error":
                chart = features_for(corpus.segments, self.source)
                raise DataError(
                    f"{chart.source} cannot classify "
                    f"{describe_unknown(corpus.used_segments(bad), chart.segments)}; give --vowels "
                    "or --features, rename with pt-read --map, or leave out with --unknown skip",
                    row=int(corpus.word_of_token[np.argmax(bad)]),
                )
            self._skipped.update(corpus.used_segments(bad))
            self._skipped_tokens += int(bad.sum())
        return tier

    @property
    def reading(self) -> str:
        """The notation, as the end of a message."""
        return f" (read as {NOTATION_NAMES[self.source]})" if isinstance(self.source, str) else ""

    def report_skipped(self) -> None:
        if self._skipped:
            tokens = plural(self._skipped_tokens, "token")
            warn(f"skipped {tokens} of {listing(sorted(self._skipped))}")


def add_tier(stream: Stream, spec: TierSpec, projector: Projector) -> Stream:
    """Add the column `tier:SPEC` to a stream from `as_words`."""
    name = short_name(spec.header)
    if name in map(short_name, stream.names):
        raise UsageError(f"the input already has a column {name}; cut it out first")
    kept: set[str] = set()

    def project(table: pa.Table, corpus: Corpus) -> pa.Table:
        projected = projector.resolve(spec, corpus).project(corpus)
        kept.update(projected.used_segments())
        return table.append_column(spec.header, projected.strings)

    def report() -> None:
        say = note if kept else warn
        say(f"{name} kept {listing(sorted(kept), 200) or 'no segment'}{projector.reading}")
        projector.report_skipped()

    return map_words(stream, project).finally_(report)
