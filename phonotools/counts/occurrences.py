"""Finding what is to be counted: k-factors, the parts of syllables, or whole words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.factors.syntax import END, START, escape
from phonotools.factors.windows import EDGE, codes_of, symbols_of, table_size
from phonotools.phonology.corpus import Corpus
from phonotools.streams.arrays import Ints, Mask, distinct, offsets_of, ranges
from phonotools.syllables.structure import ROLES, Syllables

MAX_FACTORS = 1 << 21


@dataclass(frozen=True)
class Occurrences:
    """Occurrence i is of the factor `which[i]`, in the word `words[i]`."""

    factors: Corpus
    which: Ints
    words: Ints
    at_edge: Mask | None = None  # for onsets and codas: whether it begins or ends its word

    @classmethod
    def of(cls, found: Corpus, words: Ints, at_edge: Mask | None = None) -> "Occurrences":
        strings, which = distinct(found.strings)
        return cls(Corpus.of(strings), which, words, at_edge)


def k_factors(
    words: Corpus, listed: Sequence[str], k: int, distance: int, edges: bool
) -> Occurrences:
    """Every k of the `listed` segments, attested or not, each `distance` after the last.

    A segment that is not listed takes up its place, but is in no factor.
    """
    unlisted = -1
    symbol_of = {segment: symbol for symbol, segment in enumerate(listed, 1)}
    symbols = np.array([symbol_of.get(each, unlisted) for each in words.segments], np.int32)
    lengths = words.lengths + 2 * edges
    starts = offsets_of(lengths)[:-1]
    text = np.full(lengths.sum(), EDGE, np.int32)
    text[ranges(starts + edges, words.lengths)] = symbols[words.values]

    fitting = np.maximum(lengths - (k - 1) * distance, 0)  # how many factors each word has
    found = text[ranges(starts, fitting)[:, None] + distance * np.arange(k)]
    counted = (found != unlisted).all(axis=1)

    grid = symbols_of(np.arange(table_size(len(listed), k, MAX_FACTORS)), len(listed), k)
    possible = ((grid[:, 1:-1] if edges else grid) != EDGE).all(axis=1)
    row_of_code = np.cumsum(possible) - 1
    grid = grid[possible]
    grid[grid[:, -1] == EDGE, -1] = len(listed) + 1
    names = (START, *map(escape, listed), END)
    return Occurrences(
        Corpus(names, grid.ravel(), k * np.arange(len(grid) + 1), np.ones(len(grid))),
        row_of_code[codes_of(found[counted], len(listed))],
        np.repeat(np.arange(len(words)), fitting)[counted],
    )


def whole_words(words: Corpus) -> Occurrences:
    return Occurrences.of(words, np.arange(len(words)))


def syllable_parts(parse: Syllables, part: str) -> Occurrences:
    """Each syllable's `onset`, `coda` or `shape`, or the `medial` cluster that follows its vowel.

    What has no nucleus is no syllable.
    """
    word = np.repeat(np.arange(len(parse.words)), np.diff(parse.offsets))
    is_first, is_last = np.diff(word, prepend=-1) > 0, np.diff(word, append=len(parse.words)) > 0
    real = parse.part("nucleus").lengths > 0
    if part == "shape":
        return _shapes(parse, real, word)
    if part == "medial":
        joints = np.flatnonzero(real & ~is_last & np.roll(real, -1))
        codas, onsets = parse.part("coda").strings, parse.part("onset").strings
        clusters = pc.binary_join_element_wise(codas.take(joints), onsets.take(joints + 1), " ")
        return Occurrences.of(Corpus.of(clusters), word[joints])
    at_edge = is_first if part == "onset" else is_last
    return Occurrences.of(parse.part(part).take(real), word[real], at_edge[real])


def _shapes(parse: Syllables, real: Mask, word: Ints) -> Occurrences:
    """A shape has two members, the onset and the rime: chance would combine them freely."""
    is_vowel = (parse.roles == ROLES.index("N")).astype(np.int32)
    skeletons = replace(parse.each, segments=("C", "V"), values=is_vowel).take(real)
    shapes, which = distinct(skeletons.strings)
    halves = []
    for shape in shapes.to_pylist():
        onset, _, rest = shape.partition("V")
        halves += [onset.strip(), f"V{rest}"]
    names, values = distinct(pa.array(halves, pa.string()))
    offsets = np.arange(0, len(halves) + 1, 2)
    factors = Corpus(tuple(names.to_pylist()), values, offsets, np.ones(len(shapes)))
    return Occurrences(factors, which, word[real])
