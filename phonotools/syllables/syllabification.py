"""Adding syllables to a stream of words."""

import os
from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa

from phonotools.dictionaries.choosing import Listed, read_items
from phonotools.messages import DataError, UsageError, check_choice, listing, plural, warn
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.diphthongs import parse_diphthongs
from phonotools.phonology.features.charts import FeatureOption, load_features
from phonotools.phonology.prosody import written_prosody
from phonotools.phonology.segments import distinct_segments
from phonotools.phonology.tiers import parse_vowels
from phonotools.phonology.words import as_words, map_words, read_ahead
from phonotools.streams.columns import Column, locate, texts
from phonotools.streams.reader import Tabular
from phonotools.streams.stream import Stream
from phonotools.syllables.columns import with_checked_syllables
from phonotools.syllables.structure import Cluster, parse_clusters
from phonotools.syllables.syllabifier import METHODS, Choices, Syllabifier
from phonotools.syllables.tables import row_for_each_syllable, with_syllables


def add_syllables(
    words: Tabular,
    *,
    form: Column | None = None,
    like: Tabular | None = None,
    onsets: Listed | None = None,
    floor: int | None = None,
    diphthongs: str | Iterable[str] = (),
    syllabic: str | Iterable[str] = (),
    features: FeatureOption = None,
    vowels: Iterable[str] | None = None,
    unknown: str = "error",
    long: bool = False,
) -> Stream:
    """Add the columns `syllables` and `roles`; with `long`, give a row to each syllable instead.

    `onsets` is `english` (the default for ARPABET), `weighed` (the default otherwise), `lexicon`
    (those that begin at least `floor` words), `sonority`, or a file or list of onsets. Or else
    the words are divided `like` some that have dots. `diphthongs` is a list such as `a i,a u`, or
    `all`. A `syllabic` consonant is a nucleus where it is not next to one.
    """
    if like is not None and (onsets is not None or floor is not None):
        raise UsageError("--like takes the onsets from its words; drop --onsets and --floor")
    check_choice("--unknown", unknown, ("error", "skip"))
    if floor is not None and (floor < 1 or onsets not in (None, "lexicon")):
        raise UsageError("--floor is a number of words, at least 1, for --onsets lexicon only")
    if vowels is not None and features is not None and onsets not in (None, "weighed", "sonority"):
        raise UsageError("with --vowels, only sonority needs --features; drop one")
    if vowels is not None and unknown == "skip":
        raise UsageError("with --vowels no segment is unknown; drop --unknown")
    choices = Choices(
        _chosen_onsets(onsets) if like is None else "weighed",
        floor,
        load_features(features),
        None if vowels is None else parse_vowels(vowels),
        parse_diphthongs(diphthongs) if diphthongs else (),
        distinct_segments(syllabic),
        unknown == "skip",
    )
    stream, syllabifier = _fitted(as_words(words, form), choices, like)
    vowelless, examples, total = 0, list[str](), 0
    written: set[str] = set()

    def divide(table: pa.Table, corpus: Corpus) -> pa.Table:
        nonlocal vowelless, total, written
        parse, marked = syllabifier(corpus)
        lacking = ~parse.has_nucleus & (corpus.lengths > 0)
        vowelless, total = vowelless + int(lacking.sum()), total + len(table)
        examples.extend(corpus.strings.filter(lacking)[: 3 - len(examples)].to_pylist())
        if long:
            written = written or written_prosody(corpus)
            return row_for_each_syllable(table, parse, marked, syllabifier.features, written)
        return with_syllables(table, parse, marked)

    def report() -> None:
        syllabifier.report()
        if vowelless:
            warn(
                f"no vowel in {vowelless:,} of {plural(total, 'word')}, left undivided with the "
                f"role ? ({listing(examples, 3, ', ')}); see --syllabic and --vowels"
            )

    return map_words(stream, divide).finally_(report)


def _chosen_onsets(onsets: Listed | None) -> str | set[Cluster] | None:
    if onsets is None or (isinstance(onsets, str) and onsets in METHODS):
        return onsets
    if isinstance(onsets, str | os.PathLike) and not Path(onsets).exists():
        raise UsageError(
            f"--onsets cannot be '{onsets}'; give {', '.join(METHODS)} or a file of onsets"
        )
    return parse_clusters(read_items(onsets))


def _fitted(words: Stream, choices: Choices, like: Tabular | None) -> tuple[Stream, Syllabifier]:
    """The same words, all read once if their onsets must be known first, and their syllabifier."""
    with words.first.locating():
        sample = Corpus.of(words.first.table["form"]).check_limits()
        if like is None:
            syllabifier = Syllabifier(choices, sample.segments)
        else:
            syllabifier = _imitating(as_words(like), choices, sample)
        if not syllabifier.needs_all_words:
            syllabifier.observe(sample)
            return words, syllabifier

    return read_ahead(words, syllabifier.observe), syllabifier


def _imitating(examples: Stream, choices: Choices, sample: Corpus) -> Syllabifier:
    """A syllabifier fitted to the examples' column `syllables`, or else to their forms."""
    batch = with_checked_syllables(examples).collect()
    with batch.locating():
        at = locate(batch.table.column_names, "syllables")
        divided = Corpus.of(texts(batch.table["form" if at is None else at])).check_limits()
        ours, theirs = set(sample.segments), set(divided.segments)
        if ours and theirs and ours.isdisjoint(theirs):
            raise DataError(
                f"these words have none of the input's segments, such as "
                f"{listing(sample.segments, 5)}; write both in one notation"
            )
        syllabifier = Syllabifier(choices, divided.segments)
        syllabifier.imitate(divided)
    return syllabifier
