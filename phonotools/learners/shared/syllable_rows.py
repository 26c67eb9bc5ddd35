"""The training words as syllables, and the rows that syllable learners share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from phonotools.factors.syntax import escape
from phonotools.grammars.grammar import ILLICIT, LICIT, Grammar, rounded
from phonotools.learners.declaration import Traits
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.learners.shared.rows import stack
from phonotools.messages import DataError, listing, plural, warn
from phonotools.phonology.features import arpabet
from phonotools.phonology.features.charts import FeatureSource
from phonotools.phonology.features.table import Features
from phonotools.phonology.tiers import PREFIX, Tier, parse_vowels, vowels_among
from phonotools.streams.arrays import sum_by
from phonotools.streams.stream import Stream
from phonotools.syllables.columns import COLUMNS, syllables_of, with_checked_syllables
from phonotools.syllables.sounds import Sounds
from phonotools.syllables.structure import BOUNDARY, Syllables, quality


def _whole_words(words: Stream) -> Stream:
    if any(name.startswith(PREFIX) for name in words.names):
        warn("syllable grammars are learnt from whole words, so the tier: columns are not used")
    return with_checked_syllables(words)


reads_syllables = Traits(columns=COLUMNS, prepare=_whole_words)


@dataclass(frozen=True, eq=False)
class TrainingSyllables:
    """The words that have a nucleus, parsed, with stress and tone taken off their vowels."""

    parse: Syllables
    vowels: tuple[str, ...]  # also those that are known but never occur
    consonants: tuple[str, ...]
    tier: Tier
    inventory: tuple[str, ...]

    @classmethod
    def of(cls, lexicon: Lexicon, vowels: Iterable[str] | None) -> "TrainingSyllables":
        listed = None if vowels is None else parse_vowels(vowels)
        parse = syllables_of(lexicon.columns, _vowel_features(lexicon), listed)
        marks = set(lexicon.columns["form"].segments).difference(parse.words.used_segments())
        members = sorted(set(lexicon.inventory) - marks | {BOUNDARY})
        parse = _with_nuclei(parse)
        margins = set(parse.words.used_segments(~parse.nuclear))
        nuclear = set(parse.words.used_segments(parse.nuclear))
        named = vowels_among(margins | nuclear, listed or ())
        if listed and (named & margins or not named & nuclear):
            raise DataError("--vowels contradicts the column roles; drop it, or cut the column out")
        unseen = set(members) - margins - nuclear
        known = Sounds.among(unseen, _vowel_features(lexicon), listed)
        distinct_vowels = {each for each in listed or () if not arpabet.features_of(each)}
        plain = {
            each: each if each in distinct_vowels or quality(each) in margins else quality(each)
            for each in nuclear.union(known.vowels) - margins
        }
        words = parse.words.substitute([[plain.get(each, each)] for each in parse.words.segments])
        return cls(
            replace(parse, words=words),
            tuple(sorted(set(plain.values()))),
            tuple(sorted(margins.union(known.consonants, known.unknown))),
            Tier("all", tuple(members)),
            tuple(sorted({*lexicon.inventory, BOUNDARY})),
        )

    def attested(self, part: str) -> pa.Table:
        """A licit row for each onset, nucleus, coda or rime, with how often it occurs."""
        parts = self.parse.part(part)
        if part != "onset":
            parts = parts.take(self.parse.part("nucleus").lengths > 0)
        found, observed = sum_by(parts.strings, parts.counts)
        sequences = [tuple(each.split()) for each in found.to_pylist()]
        return part_rows(part, sequences, status=[LICIT] * len(found), observed=rounded(observed))

    def grammar(self, tables: Iterable[pa.Table], **fields: Any) -> Grammar:
        """The grammar of these rows, and of bans on the vowels that never occur."""
        unseen = [(each,) for each in set(self.vowels) - set(self.parse.words.used_segments())]
        bans = part_rows("nucleus", unseen, status=[ILLICIT] * len(unseen))
        rows = stack([*tables, bans])
        return Grammar("syllable", rows, tiers=(self.tier,), inventory=self.inventory, **fields)


def part_rows(part: str, sequences: Sequence[tuple[str, ...]], **columns: Any) -> pa.Table:
    """Rows for one part, the shortest sequences first."""
    factors = pa.array([" ".join(map(escape, each)) for each in sequences], pa.string())
    table = pa.table({"part": pa.repeat(part, len(factors)), "factor": factors, **columns})
    order = sorted(range(len(sequences)), key=lambda row: (len(sequences[row]), sequences[row]))
    return table.take(np.array(order, np.int64))


def _vowel_features(lexicon: Lexicon) -> FeatureSource:
    """What tells vowels from consonants: a chart, if the user's table has no [syllabic]."""
    source = lexicon.feature_source
    return None if isinstance(source, Features) and not source.has("syllabic") else source


def _with_nuclei(parse: Syllables) -> Syllables:
    has_nucleus = parse.has_nucleus
    if not has_nucleus.any():
        raise DataError("no word has a vowel; give whole words, or name the vowels with --vowels")
    if has_nucleus.all():
        return parse
    lacking = parse.words.take(~has_nucleus)
    warn(
        f"left out {plural(lacking.counts.sum(), 'word')} with no vowel: "
        f"{listing(lacking.strings.to_pylist(), 3, ', ')}"
    )
    tokens = np.repeat(has_nucleus, parse.words.lengths)
    return Syllables(parse.words.take(has_nucleus), parse.breaks[tokens], parse.nuclear[tokens])
