"""Adding a tier to a stream of words."""

from dataclasses import replace

import pyarrow as pa

from phonotools.messages import DataError, UsageError, check_choice, listing, note, plural, warn
from phonotools.phonology import prosody
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.diphthongs import Pair
from phonotools.phonology.features import charts
from phonotools.phonology.features.charts import NOTATION_NAMES, FeatureOption
from phonotools.phonology.segments import describe_unknown
from phonotools.phonology.tiers import PROSODIC, Tier, TierSpec
from phonotools.phonology.words import map_words, read_ahead
from phonotools.streams.columns import short_name
from phonotools.streams.stream import Stream


class Projector:
    """Finds a tier in batch after batch, with a policy for segments that have no features."""

    def __init__(self, features: FeatureOption = None, unknown: str = "error") -> None:
        check_choice("--unknown", unknown, ("error", "skip"))
        self.source, self.unknown = charts.load_features(features), unknown
        self._is_guessed = features is None
        self._seen: set[str] = set()
        self._skipped: set[str] = set()
        self._skipped_tokens = 0

    def resolve(self, spec: TierSpec, corpus: Corpus) -> Tier:
        """The tier over the segments so far. The first words decide the notation."""
        self._seen.update(corpus.segments)
        if self.source is None and spec.needs_features and corpus.segments:
            self.source = charts.find_notation(corpus.segments)
        if self._is_guessed and spec.needs_features:
            charts.refuse_spelling(self._seen, spec.name)
        tier, unclassified = spec.resolve(self._seen, self.source)
        if unclassified and (bad := corpus.tokens_in(unclassified) & tier.examined(corpus)).any():
            if self.unknown == "error":
                chart = charts.features_for(corpus.segments, self.source)
                raise DataError(
                    f"{chart.source} cannot classify "
                    f"{describe_unknown(corpus.used_segments(bad), chart.segments)}; give --vowels "
                    "or --features, rename with pt-read --map, or leave out with --unknown skip",
                    row=corpus.first_word_with(bad),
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


def add_tier(
    stream: Stream, tier: TierSpec, projector: Projector, implied: tuple[Pair, ...] = ()
) -> Stream:
    """Add the column `tier:SPEC` to a stream from `as_words`.

    The diphthongs that the words have `implied` stay out of the header, which only options shape.
    """
    name = short_name(tier.header)
    if name in map(short_name, stream.names):
        raise UsageError(f"the input already has a column {name}; cut it out first")
    if charts.is_universal(projector.source):
        # The header is to list this language's segments alone.
        inventory: set[str] = set()
        stream = read_ahead(stream, lambda words: inventory.update(words.segments))
        table = charts.features_for(sorted(inventory), projector.source)
        tier = replace(tier, listed=None).listing(table)
    header, tier = tier.header, replace(tier, diphthongs=tier.diphthongs + implied)
    kept: set[str] = set()

    def project(table: pa.Table, corpus: Corpus) -> pa.Table:
        resolved = projector.resolve(tier, corpus)
        projected = resolved.rewrite(corpus) if resolved.rewrites else resolved.project(corpus)
        kept.update(projected.used_segments())
        return table.append_column(header, projected.strings)

    def report() -> None:
        if tier.name in PROSODIC and kept <= {prosody.UNMARKED}:
            warn(f"no word marks {tier.name}, so {name} only counts syllables{projector.reading}")
        else:
            say = note if kept else warn
            say(f"{name} kept {listing(sorted(kept), 200) or 'no segment'}{projector.reading}")
        projector.report_skipped()

    return map_words(stream, project).finally_(report)
