"""A pseudoword for each real word, in the manner of Keuleers & Brysbaert (2010).

A third of a word's segments are replaced by others that the lexicon has in such places. Of the
variants that divide into the same syllables, the one that the grammar scores closest wins.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.grammars.binding import bind
from phonotools.grammars.grammar import Grammar
from phonotools.grammars.scorer import Scorer
from phonotools.messages import DataError, listing, note, plural, progress, warn
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.charts import FeatureSource, features_for
from phonotools.phonology.marks import TRANSPARENT
from phonotools.phonology.prosody import stress_of, tone_of
from phonotools.phonology.words import map_words
from phonotools.stimuli.drawing import real_words
from phonotools.stimuli.filling import Classifier, free_segments
from phonotools.stimuli.transitions import Transitions
from phonotools.streams.arrays import (
    Floats,
    Ints,
    Mask,
    distinct,
    first_rows,
    row_numbers,
    to_numpy,
)
from phonotools.streams.columns import locate, texts
from phonotools.streams.reader import Tabular
from phonotools.streams.stream import Stream
from phonotools.syllables.columns import with_checked_syllables
from phonotools.syllables.sounds import Marked
from phonotools.syllables.structure import BOUNDARY, quality
from phonotools.syllables.syllabifier import Choices, Syllabifier
from phonotools.syllables.tables import with_syllables

# Each round is for the words that have no close match yet: how many variants it tries, and how
# often it takes a transition to have been seen that never was.
ROUNDS = ((100, 0.0), (400, 0.0), (1600, 0.1))
CLOSE = 0.02  # standard deviations of the real words' scores
_TOKENS_AT_ONCE = 1 << 19


def pseudowords(
    grammar: Grammar,
    like: Stream,
    exclude: Tabular | None,
    chosen: Sequence[str] | None,
    features: FeatureSource,
    vowels: tuple[str, ...] | None,
    seed: int,
) -> pa.Table:
    """`form` and `like`, for each row of `as_words`. `form` is empty where there is no match."""
    batch = map_words(with_checked_syllables(like), lambda table, _: table).collect()
    words, real = Corpus.of(batch.table["form"]), Corpus.of([])
    if exclude is not None:
        real = real_words(exclude, None, grammar, {*(grammar.inventory or ()), *words.segments})
    with batch.locating():
        if not words.segments:
            raise DataError("there are no words to match; check the file")
        bound = bind(grammar, {*words.segments, *real.segments, *(chosen or ())}, features)
        free = free_segments(bound.rules(), chosen, set())
        vowels = vowels or Classifier(bound, free, features).own_vowels() or None
        choices = Choices(features=features, vowels=vowels, skip_unknown=True)  # as `real` may have
        lexicon = _lexicon(words, real, free)
        syllabifier = _syllabifier(choices, lexicon, batch.table)
        scorer = Scorer(grammar.model, grammar, features)
        search = _Search(words, lexicon, scorer, syllabifier, free, seed)
    close = 0 if grammar.is_categorical else CLOSE * search.scores.std()
    for tries, unseen in ROUNDS:
        for group in progress(list(search.batches(search.gaps > close, tries)), "matching"):
            search.improve(group, tries, unseen)
    _report(words, search.gaps, grammar.is_categorical)
    if exclude is None:
        warn("a match may be a real word; give the lexicon as --exclude, which also guides it")
    return pa.table({"form": pa.array(search.forms, pa.string()), "like": words.strings})


def _lexicon(words: Corpus, real: Corpus, free: Collection[str]) -> Corpus:
    """All the distinct real words, coded over every segment that a variant may have."""
    segments = sorted({*words.segments, *real.segments, *free})
    return Corpus.of(pa.concat_arrays([words.strings, real.strings]).unique()).over(segments)


def _syllabifier(choices: Choices, lexicon: Corpus, like: pa.Table) -> Syllabifier:
    """The default rules, unless the words to match have a column that divides them otherwise."""
    syllabifier = Syllabifier(choices, lexicon.used_segments())
    syllabifier.observe(lexicon)
    if (at := locate(like.column_names, "syllables")) is None:
        return syllabifier
    given = Corpus.of(texts(like[at]))
    ours = with_syllables(like.select(["form"]), *syllabifier(Corpus.of(like["form"])))
    if BOUNDARY not in given.segments or texts(ours["syllables"]).equals(given.strings):
        return syllabifier
    note("words are divided as in the column syllables")
    syllabifier = Syllabifier(replace(choices, onsets="weighed"), lexicon.used_segments())
    syllabifier.imitate(given)
    syllabifier.observe(lexicon)
    return syllabifier


def _report(words: Corpus, gaps: Floats, is_categorical: bool) -> None:
    def named(chosen: Mask) -> str:
        examples = listing(words.strings.filter(chosen).to_pylist(), 10, ", ")
        return f"{plural(chosen.sum(), 'word')} ({examples})"

    matched = np.isfinite(gaps)
    if (lacking := ~matched & (words.lengths > 0)).any():
        if not matched.any():
            raise DataError(f"no match for {named(lacking)}; give longer words, or more segments")
        warn(f"no match for {named(lacking)}, so the form is empty there")
    if not is_categorical:
        mean, most = gaps[matched].mean(), gaps[matched].max()
        note(f"a match's score differs by {mean:.2g} on average, and by at most {most:.2g}")
    elif gaps[matched].any():
        warn(f"the match has another status for {named(matched & (gaps > 0))}")


class _Search:
    """The best match so far for each word, and how far its score is from the word's."""

    def __init__(
        self,
        words: Corpus,
        lexicon: Corpus,
        scorer: Scorer,
        syllabifier: Syllabifier,
        free: Collection[str],
        seed: int,
    ) -> None:
        self.scorer, self.random = scorer, np.random.default_rng(seed)
        self.scores = scorer(words).scores
        self.forms, self.gaps = [""] * len(words), np.full(len(words), np.inf)
        self.syllabify = syllabifier
        parse, marked = self.syllabify(lexicon)
        self.words = Marked(words.over(lexicon.segments), marked.sounds)
        marked.sounds.require_known(self.words.corpus, self.syllabify.features)
        self.transitions = Transitions(parse)
        self.swaps = _swaps(marked, self.syllabify, free)
        self.real = self._sounding(lexicon).unique()
        self.taken: set[str] = set()

    def batches(self, wanted: Mask, tries: int) -> Iterator[Ints]:
        """The wanted words, in groups of one length."""
        lengths = self.words.words.lengths
        for length in sorted(set(lengths[wanted].tolist()) - {0}):
            group = np.flatnonzero(wanted & (lengths == length))
            parts = 1 + len(group) * tries * length // _TOKENS_AT_ONCE
            yield from np.array_split(group, min(parts, len(group)))

    def improve(self, batch: Ints, tries: int, unseen: float) -> None:
        """Give each word its best variant that no other has, if that is closer than its match."""
        owners, variants, unlikeness = self._variants(batch, tries, unseen)
        gaps = np.abs(self.scorer(variants).scores - self.scores[owners])
        order = np.lexsort((unlikeness, gaps, owners))
        forms, sounds = variants.strings.to_pylist(), self._sounding(variants).to_pylist()
        for row in order[gaps[order] < self.gaps[owners[order]]].tolist():
            word, gap = owners[row], gaps[row]
            if gap < self.gaps[word] and sounds[row] not in self.taken:
                self.taken.add(sounds[row])
                self.forms[word], self.gaps[word] = forms[row], gap

    def _variants(self, batch: Ints, tries: int, unseen: float) -> tuple[Ints, Corpus, Floats]:
        """Nonce variants of the same shape: whose they are, and how their transitions differ."""
        parse, _ = self.syllabify(self.words.corpus.take(batch))
        originals = self.transitions.rows(parse)
        length = originals.shape[1] - 2
        owners = np.repeat(np.arange(len(batch)), tries)
        rows, is_whole = self.transitions.varied(
            originals[owners], max(1, round(length / 3)), self.swaps, unseen, self.random
        )
        owners, rows = owners[is_whole], rows[is_whole]
        once = first_rows(row_numbers(np.column_stack([owners, rows])))
        owners, rows = owners[once], rows[once]
        variants = self.words.corpus.take(batch[owners])  # the marks stay where they are
        is_sound = Marked(variants, self.words.sounds).is_sound
        variants.values[is_sound] = self.transitions.segments(rows).ravel()
        divided, _ = self.syllabify(variants)
        fits = ~to_numpy(pc.is_in(self._sounding(variants), self.real))
        for ours, theirs in (divided.roles, parse.roles), (divided.breaks, parse.breaks):
            fits &= (ours.reshape(-1, length) == theirs.reshape(-1, length)[owners]).all(axis=1)
        profiles = self.transitions.profiles(rows) - self.transitions.profiles(originals)[owners]
        return batch[owners[fits]], variants.take(fits), np.abs(profiles[fits]).sum(axis=1)

    def _sounding(self, words: Corpus) -> pa.Array:
        """The words without stress or dots: a real word is still one if those are moved."""
        marks = self.words.sounds.marks
        sounds = words.without(each for each in marks if marks[each] in TRANSPARENT)
        return sounds.substitute(
            [[s if tone_of(s) else quality(s)] for s in words.segments]
        ).strings


def _swaps(marked: Marked, syllabifier: Syllabifier, free: Collection[str]) -> Mask:
    """`[old, new]`: both are vowels or both consonants, of the same length, stress and tone."""
    segments: Sequence[str] = marked.corpus.segments
    vowels, consonants = marked.sounds.vowels, marked.sounds.consonants
    table = features_for(segments, syllabifier.features)
    long = table.segments_where(table.having("+long"))
    kinds = [f"{s in vowels} {s in long} {stress_of(s)} {tone_of(s)}" for s in segments]
    kind = distinct(pa.array(kinds))[1]
    usable = np.isin(segments, [each for each in vowels + consonants if each in free])
    return np.asarray((kind[:, None] == kind) & usable & ~np.eye(len(segments), dtype=bool))
