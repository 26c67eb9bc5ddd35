"""Tiers for a stream of words: the one that is named, or those that a search finds."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pyarrow as pa

from phonotools.messages import DataError, UsageError, blaming, note, plural, warn
from phonotools.phonology.corpus import Corpus, word_hashes
from phonotools.phonology.diphthongs import Pair, listed_pairs
from phonotools.phonology.features.charts import UMLAUTS, FeatureOption, features_for, umlaut_advice
from phonotools.phonology.features.named import class_members, is_class_name
from phonotools.phonology.features.table import Features
from phonotools.phonology.marks import MORPHEME, WORD, marks_among
from phonotools.phonology.prosody import without_prosody
from phonotools.phonology.tiers import PREFIX, PROSODIC, TierSpec, parse_vowels
from phonotools.phonology.tiers.projection import Projector, add_tier
from phonotools.phonology.words import as_words, count_column, map_words, row_counts
from phonotools.streams.arrays import Floats, Ints
from phonotools.streams.columns import Column, locate
from phonotools.streams.reader import Tabular
from phonotools.streams.stream import Stream, spooled
from phonotools.syllables.columns import implied_diphthongs
from phonotools.tier_search.search import RankedTier, search

# The search samples a larger lexicon.
MAX_WORDS = 30_000
MAX_TOKENS = 500_000
# Each transcriber of a dictionary keeps to one of these, which would pass for harmony.
INTERCHANGEABLE = ("aɑɐɒ", "rɾɹ")

_RANKING = pa.schema(
    {"rank": pa.int64(), "tier": pa.string(), "chosen": pa.string()}
    | dict.fromkeys(["evidence", "observed", "expected"], pa.float64())
    | dict.fromkeys(["members", "avoided"], pa.string())
)


def add_tiers(
    words: Tabular,
    spec: str,
    *,
    form: Column | None = None,
    features: FeatureOption = None,
    vowels: Iterable[str] | None = None,
    diphthongs: str | Iterable[str] | None = None,
    unknown: str = "error",
) -> Stream:
    """Add the column `tier:SPEC`, which holds each word's segments on that tier.

    `spec` is a name such as `vowels`, a feature bundle, a list in braces, `onset`, `coda` or
    `all`. `stress`, `tone`, `cv` and the like of `vowels/back,round` write symbols in their place.
    `auto` adds a column for each tier that `rank_tiers` chooses, which may be none.
    A segment that cannot be classified is an error, or with `unknown="skip"` is left out.
    """
    if diphthongs is not None and spec.strip().lower() not in PROSODIC:
        raise UsageError("--diphthongs is for the tiers stress and tone; drop it")
    if spec.strip().lower() != "auto":
        projector = Projector(features, unknown)
        defined = TierSpec.define(spec, projector.source, vowels)
        stream, implied = as_words(words, form), tuple[Pair, ...]()
        if diphthongs is not None:
            defined = replace(defined, diphthongs=listed_pairs(diphthongs))
        elif defined.name in PROSODIC:
            implied = implied_diphthongs(stream, defined, projector.source)
        return add_tier(stream, defined, projector, implied)
    survey = _Survey(features, vowels, unknown)
    stream = replace(spooled(survey.watch(as_words(words, form))), trusted=True)  # checked already
    for tier in (each for each in survey.ranking(stream.source) if each.chosen):
        if locate(stream.names, PREFIX + tier.name) is None:
            listed = tier.members if is_class_name(tier.name) else None
            stream = add_tier(stream, TierSpec(tier.name, listed), Projector())
        else:
            note(f"the input already has a column {PREFIX}{tier.name}, which is left as it is")
    return stream


def rank_tiers(
    words: Tabular,
    *,
    form: Column | None = None,
    features: FeatureOption = None,
    vowels: Iterable[str] | None = None,
    unknown: str = "error",
) -> pa.Table:
    """The natural classes on which the words avoid some pairs at a distance, best first.

    Those marked as chosen are the tiers of `auto`. With no evidence for any, there are no rows.
    """
    survey = _Survey(features, vowels, unknown)
    stream = as_words(words, form)
    for _ in survey.watch(stream):
        pass
    rows = [
        {
            "rank": rank,
            "tier": each.name,
            "chosen": "yes" if each.chosen else "no",
            "evidence": round(each.evidence, 1),
            "observed": round(sum(pairs.observed for pairs in each.avoided), 1),
            "expected": round(sum(pairs.expected for pairs in each.avoided), 1),
            "members": " ".join(each.members),
            "avoided": "; ".join(map(str, each.avoided)),
        }
        for rank, each in enumerate(survey.ranking(stream.source), 1)
    ]
    return pa.Table.from_pylist(rows, _RANKING)


class _Survey:
    """A lexicon's inventory and a sample of its distinct words, with their counts.

    The sample is the words with the lowest hashes, so the order of the rows cannot change it.
    """

    def __init__(self, features: FeatureOption, vowels: Iterable[str] | None, unknown: str) -> None:
        if vowels is not None and features is not None:
            raise UsageError("--vowels stands in for --features; drop one of them")
        self.projector = Projector(features, unknown)
        self.vowels = None if vowels is None else parse_vowels(vowels)
        self.segments: set[str] = set()
        self.sample = pa.array([], pa.string())
        self.hashes: Ints = np.zeros(0, np.uint64)
        self.counts: Floats = np.zeros(0)

    def watch(self, words: Stream) -> Stream:
        counted = count_column(words, None)
        # Projecting any class meets the segments that cannot be classified.
        probe = TierSpec("[]" if self.vowels is None else "all")

        def add(table: pa.Table, corpus: Corpus) -> pa.Table:
            self.segments.update(self.projector.resolve(probe, corpus).members)
            self._admit(corpus, row_counts(table, counted))
            return table

        return map_words(words, add)

    def _admit(self, corpus: Corpus, counts: Floats) -> None:
        hashes = word_hashes(corpus)
        wanted = (counts > 0) & (corpus.lengths > 0)
        if len(self.hashes) == MAX_WORDS:
            wanted &= hashes <= self.hashes[-1]
        # Equal hashes are one word, and np.unique sorts them, so the lowest come first.
        hashes = np.append(self.hashes, hashes[wanted])
        hashes, firsts, places = np.unique(hashes, return_index=True, return_inverse=True)
        counts = np.bincount(places, np.append(self.counts, counts[wanted])).astype(float)
        strings = pa.concat_arrays([self.sample, corpus.strings.filter(wanted)])
        self.sample = strings.take(firsts[:MAX_WORDS])
        self.hashes, self.counts = hashes[:MAX_WORDS], counts[:MAX_WORDS]

    def ranking(self, source: str) -> list[RankedTier]:
        """Search the words that have gone by, and say what came of it."""
        if not len(self.sample):
            raise DataError("there are no words to find a tier in; check the input", source)
        self.projector.report_skipped()
        corpus = Corpus.of(self.sample, self.counts)
        corpus = corpus.take(corpus.offsets[1:] <= MAX_TOKENS)
        with blaming(source):
            found = self._search(corpus)
        is_sample = len(corpus) == MAX_WORDS or len(corpus) < len(self.sample)
        words = "a sample of " * is_sample + plural(len(corpus), "distinct word")
        words += self.projector.reading
        if chosen := [f"{each.name} ({each.evidence:,.0f})" for each in found if each.chosen]:
            note(f"the evidence in {words} favours {', '.join(chosen)}")
        elif found:
            warn(f"none: the evidence in {words} is too slight; --rank shows it")
        else:
            warn(f"none: there is no evidence for a tier in {words}")
        return found

    def _search(self, words: Corpus) -> list[RankedTier]:
        """Search among segments alone: stress and tone would split each vowel's counts."""
        source = self.projector.source
        marks = marks_among(self.segments | {*words.segments}, source, self.vowels)
        sounds = sorted(self.segments - marks.keys())
        plain: dict[str, list[str]] = {m: [] for m in marks if marks[m] not in (MORPHEME, WORD)}
        if not isinstance(source, str):
            return search(_substituted(words, plain), self._given_features(sounds))
        if is_spelt := umlaut_advice(sounds) is not None:
            warn("these words look like a spelling, so the search takes ä ö ü for æ ø y")
        inventory = _chart(sounds, source, is_spelt)
        plain |= {each: [without_prosody(each)] for each in class_members("vowels", inventory)}
        words = _substituted(words, plain)
        usual = _usual_symbols(words)
        words = words.substitute([[usual[each]] for each in words.segments])
        sounds = [each for each in words.segments if each not in marks]
        found = search(words, _chart(sounds, source, is_spelt), inventory)
        return [_as_written(tier, usual) for tier in found]

    def _given_features(self, segments: list[str]) -> Features:
        if self.vowels is None:
            return features_for(segments, self.projector.source)
        vowels = TierSpec("vowels", self.vowels).resolve(segments)[0].members
        consonants = TierSpec("consonants", self.vowels, True).resolve(segments)[0].members
        values = np.repeat(np.array([[1], [-1]], np.int8), [len(vowels), len(consonants)], axis=0)
        return Features(vowels + consonants, ("syllabic",), values, "--vowels")


def _substituted(words: Corpus, replacements: dict[str, list[str]]) -> Corpus:
    return words.substitute([replacements.get(each, [each]) for each in words.segments])


def _usual_symbols(words: Corpus) -> dict[str, str]:
    """Each segment, with any of the INTERCHANGEABLE letters written as the commonest of its set."""
    tokens = words.segment_counts()
    uses = Counter(dict(zip(words.segments, tokens.tolist(), strict=True)))
    commonest = {ord(c): max(each, key=uses.__getitem__) for each in INTERCHANGEABLE for c in each}
    return {each: each.translate(commonest) for each in words.segments}


def _as_written(tier: RankedTier, usual: dict[str, str]) -> RankedTier:
    def written(side: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(each for each in usual if usual[each] in side)

    avoided = (
        x._replace(firsts=written(x.firsts), seconds=written(x.seconds)) for x in tier.avoided
    )
    return replace(tier, avoided=tuple(avoided))


def _chart(segments: list[str], notation: str, is_spelt: bool) -> Features:
    table = features_for(segments, notation)
    if not is_spelt:
        return table
    read = [each.translate(str.maketrans(UMLAUTS)) for each in table.segments]
    return replace(features_for(read, notation).over(read), segments=table.segments, source="")
