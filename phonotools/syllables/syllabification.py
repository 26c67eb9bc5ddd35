"""Adding syllables to a stream of words."""

import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa

from phonotools.dictionaries.reading import Listed, read_items
from phonotools.messages import UsageError, check_choice, listing, plural, warn
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.charts import FeatureOption, load_features
from phonotools.phonology.features.ipa import STRESS_MARKS
from phonotools.phonology.segments import split_segments
from phonotools.phonology.tiers import parse_vowels
from phonotools.phonology.words import as_words, map_words, read_ahead
from phonotools.streams.arrays import Mask, count_before, join_runs
from phonotools.streams.columns import Column, with_column
from phonotools.streams.reader import Tabular
from phonotools.streams.stream import Stream
from phonotools.syllables.nuclei import parse_diphthongs
from phonotools.syllables.onsets import Cluster, parse_clusters
from phonotools.syllables.structure import BOUNDARY, ROLE_SYMBOLS, Syllables, cut
from phonotools.syllables.syllabifier import METHODS, Rules, Syllabifier


def add_syllables(
    words: Tabular,
    *,
    form: Column | None = None,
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

    `onsets` is `english` (the default for ARPABET), `lexicon` (the default otherwise: those that
    begin at least `floor` words), `sonority`, or a file or list of onsets. `diphthongs` is a list
    such as `a i,a u`, or `all`. A `syllabic` consonant is a nucleus where it is not next to one.
    """
    check_choice("--unknown", unknown, ("error", "skip"))
    if floor is not None and (floor < 1 or onsets not in (None, "lexicon")):
        raise UsageError("--floor is a number of words, at least 1, for --onsets lexicon only")
    if vowels is not None and features is not None and onsets != "sonority":
        raise UsageError("with --vowels, only --onsets sonority uses --features; drop one")
    if vowels is not None and unknown == "skip":
        raise UsageError("with --vowels no segment is unknown; drop --unknown")
    rules = Rules(
        _chosen_onsets(onsets),
        floor,
        load_features(features),
        None if vowels is None else parse_vowels(vowels),
        parse_diphthongs(diphthongs) if diphthongs else (),
        split_segments(syllabic if isinstance(syllabic, str) else " ".join(syllabic)),
        unknown == "skip",
    )
    stream, syllabifier = _fitted(as_words(words, form), rules)
    vowelless, examples, total = 0, list[str](), 0

    def divide(table: pa.Table, corpus: Corpus) -> pa.Table:
        nonlocal vowelless, total
        parse, is_sound = syllabifier(corpus)
        lacking = ~parse.has_nucleus & (corpus.lengths > 0)
        vowelless, total = vowelless + int(lacking.sum()), total + len(table)
        examples.extend(corpus.strings.filter(lacking)[: 3 - len(examples)].to_pylist())
        return (_long if long else _wide)(table, corpus, parse, is_sound)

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


def _fitted(words: Stream, rules: Rules) -> tuple[Stream, Syllabifier]:
    """The same words, all read once if their onsets must be known first, and their syllabifier."""
    with words.first.locating():
        sample = Corpus.of(words.first.table["form"]).check_limits()
        syllabifier = Syllabifier(rules, sample.segments)
        if syllabifier.method != "lexicon":
            syllabifier.observe(sample)
            return words, syllabifier

    def observe(table: pa.Table, corpus: Corpus) -> pa.Table:
        syllabifier.observe(corpus)
        return table

    return read_ahead(map_words(words, observe)), syllabifier


def _texts(corpus: Corpus, parse: Syllables, is_sound: Mask) -> pa.Array:
    """Syllables with their marks: stress goes with what follows, the rest with what precedes."""
    if is_sound.all():
        return parse.each.strings
    dots = corpus.tokens_in([BOUNDARY]) & ~is_sound
    marks = np.flatnonzero(dots | corpus.tokens_in(STRESS_MARKS) & ~is_sound)
    # A syllable that begins with a sound would be cut there, or at the first such mark before it.
    cuts = np.append(np.flatnonzero(is_sound), 0)
    np.minimum.at(cuts, count_before(is_sound, marks), marks)
    return cut(corpus.keep_tokens(~dots), count_before(~dots, cuts[:-1][parse.breaks])).strings


def _wide(table: pa.Table, corpus: Corpus, parse: Syllables, is_sound: Mask) -> pa.Table:
    syllables = join_runs(_texts(corpus, parse, is_sound), parse.offsets, f" {BOUNDARY} ")
    roles = np.where(corpus.tokens_in([BOUNDARY]), *map(ROLE_SYMBOLS.index, (BOUNDARY, "-")))
    roles[is_sound] = parse.roles
    letters = Corpus(ROLE_SYMBOLS, roles, corpus.offsets, corpus.counts).strings
    return with_column(with_column(table, "syllables", syllables), "roles", letters)


def _long(table: pa.Table, corpus: Corpus, parse: Syllables, is_sound: Mask) -> pa.Table:
    sizes = np.diff(parse.offsets)
    rows = np.repeat(np.arange(len(table)), sizes)
    columns = {
        "position": pa.array(np.arange(len(rows)) - parse.offsets[rows] + 1),
        "syllable": _texts(corpus, parse, is_sound),
        **{name: parse.part(name).strings for name in ("onset", "nucleus", "coda")},
    }
    table = table.take(rows)
    for name, column in columns.items():
        table = with_column(table, name, column)
    return table
