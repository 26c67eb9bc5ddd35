"""Syllables as columns of a table: a row for each word, or for each syllable."""

import numpy as np
import pyarrow as pa

from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.charts import FeatureSource, features_for
from phonotools.phonology.features.ipa import LENGTH_MARKS
from phonotools.phonology.marks import STRESS, SYLLABLE, TONE
from phonotools.phonology.prosody import stresses, tones
from phonotools.streams.arrays import Mask, count_before, join_runs
from phonotools.streams.columns import with_column
from phonotools.syllables.sounds import Marked
from phonotools.syllables.structure import BOUNDARY, ROLE_SYMBOLS, Syllables, cut, mask_at


def with_syllables(table: pa.Table, parse: Syllables, marked: Marked) -> pa.Table:
    """Add `syllables` and `roles`."""
    corpus, roles = marked.corpus, parse.roles
    syllables = join_runs(_texts(parse, marked), parse.offsets, f" {BOUNDARY} ")
    if marked.words is not corpus:
        dot, other_mark = ROLE_SYMBOLS.index(BOUNDARY), ROLE_SYMBOLS.index("-")
        roles = np.where(marked.marks(SYLLABLE), dot, other_mark)
        roles[marked.is_sound] = parse.roles
    letters = Corpus(ROLE_SYMBOLS, roles, corpus.offsets, corpus.counts).strings
    return with_column(with_column(table, "syllables", syllables), "roles", letters)


def row_for_each_syllable(
    table: pa.Table, parse: Syllables, marked: Marked, features: FeatureSource, written: set[str]
) -> pa.Table:
    """The words' columns, and each syllable's. Of stress and tone, only the `written` are given."""
    rows = np.repeat(np.arange(len(table)), np.diff(parse.offsets))
    parts = {name: parse.part(name) for name in ("onset", "nucleus", "coda")}
    has_nucleus = parts["nucleus"].lengths > 0
    nuclear, starts = _nuclei_as_written(parse, marked, parts["onset"], has_nucleus)
    columns = {
        "position": pa.array(np.arange(len(rows)) - parse.offsets[rows] + 1),
        "syllable": _texts(parse, marked),
        **{name: part.strings for name, part in parts.items()},
    }
    for name, symbols_of in (STRESS, stresses), (TONE, tones):
        cells = np.full(len(rows), "", object)
        if name in written:
            symbols = symbols_of(marked.corpus, nuclear, starts)
            cells[has_nucleus] = np.array(symbols.segments, object)[symbols.values]
        columns[name] = pa.array(cells, pa.string())
    heavy = _is_heavy(parse, marked, features)
    columns["weight"] = pa.array(["", "light", "heavy"]).take(has_nucleus * (1 + heavy))
    table = table.take(rows)
    for name, column in columns.items():
        table = with_column(table, name, column)
    return table


def _texts(parse: Syllables, marked: Marked) -> pa.Array:
    """Syllables with their marks: stress goes with what follows, the rest with what precedes."""
    corpus, is_sound = marked.corpus, marked.is_sound
    if marked.words is corpus:
        return parse.each.strings
    marks, undotted = np.flatnonzero(marked.marks(SYLLABLE, STRESS)), ~marked.marks(SYLLABLE)
    # A syllable that begins with a sound would be cut there, or at the first such mark before it.
    cuts = np.append(np.flatnonzero(is_sound), 0)
    np.minimum.at(cuts, count_before(is_sound, marks), marks)
    places = count_before(undotted, cuts[:-1][parse.breaks])
    return cut(corpus.keep_tokens(undotted), places).strings


def _nuclei_as_written(
    parse: Syllables, marked: Marked, onsets: Corpus, has_nucleus: Mask
) -> tuple[Mask, Mask]:
    """Which tokens of the words with their marks are in a nucleus, and which begin one."""
    places, size = np.flatnonzero(marked.is_sound), len(marked.is_sound)
    firsts = (parse.each.offsets[:-1] + onsets.lengths)[has_nucleus]
    return mask_at(places[parse.tokens_as("N")], size), mask_at(places[firsts], size)


def _is_heavy(parse: Syllables, marked: Marked, features: FeatureSource) -> Mask:
    """Whether a syllable has a long vowel or a diphthong, or anything after its first vowel."""
    vowels = marked.sounds.vowels
    table = features_for(vowels, features)
    falling = table.having("+diphthong") & ~table.having("+glide_first")
    two_moras = set(table.segments_where(table.having("+long") | falling))
    two_moras.update(each for each in vowels if set(each) & set(LENGTH_MARKS))
    is_vowel = parse.words.tokens_in(vowels)
    # An onglide has no weight; a syllabic consonant, with no vowel to follow, has one mora.
    from_vowel = Syllables(parse.words, parse.breaks, is_vowel).part("rime")
    rime = parse.part("rime")
    sizes = np.where(from_vowel.lengths > 0, from_vowel.lengths, rime.lengths)
    return (sizes > 1) | rime.words_with(rime.tokens_in(two_moras))
