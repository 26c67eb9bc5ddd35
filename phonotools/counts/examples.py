"""Choosing the words that illustrate a factor."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.phonology.corpus import Corpus
from phonotools.streams.arrays import (
    Floats,
    Ints,
    distinct,
    distinct_sorted,
    join_runs,
    offsets_of,
    to_numpy,
)
from phonotools.streams.columns import locate

SEPARATOR = "; "
MOST = 3
# Shorter entries are often affixes and the names of letters, and longer ones compounds.
_SHORTEST, _LONGEST = 4, 6
_STEM = 5  # segments
_UNUSUAL_SPELLING = r"[\p{Lu}\p{P}\p{N}\s]"  # names, abbreviations, affixes and phrases


def spelling_column(names: Sequence[str]) -> int | None:
    places = (locate(names, name) for name in ("spelling", "word"))
    return next((place for place in places if place is not None), None)


def best_first(forms: Corpus, counts: Floats, spellings: pa.Array | None) -> Ints:
    """The words by merit: plainly spelt, frequent, of middling length, with many relatives."""
    unusual = np.zeros(len(forms), bool)
    if spellings is not None:
        unusual = to_numpy(pc.match_substring_regex(spellings, _UNUSUAL_SPELLING))
    misfit = np.abs(forms.lengths - np.clip(forms.lengths, _SHORTEST, _LONGEST))
    return np.lexsort((-_relatives(forms), misfit, -counts, unusual))


def _relatives(forms: Corpus) -> Ints:
    """How many words begin as each one does. A familiar word has derivatives and compounds.

    A word's first segments are the digits of a number, so those that begin with `k a` lie
    between k a 0 0 0 and the next such number.
    """
    base, early = len(forms.segments) + 1, forms.positions < _STEM
    keys = np.zeros(len(forms), np.int64)
    digits = (forms.values[early] + 1) * base ** (
        _STEM - 1 - forms.positions[early].astype(np.int64)
    )
    np.add.at(keys, forms.word_of_token[early], digits)
    ends, ordered = (
        keys + base ** np.maximum(_STEM - forms.lengths.astype(np.int64), 0),
        np.sort(keys),
    )
    return np.searchsorted(ordered, ends) - np.searchsorted(ordered, keys)


def examples(cells: Ints, words: Ints, size: int, forms: pa.Array, order: Ints) -> pa.Array:
    """For each of `size` cells, the first few different forms, by `order`, that occur in it."""
    ranked, ranks = distinct(forms.take(order))
    rank_of_word = ranks[np.argsort(order)]
    pairs = distinct_sorted(cells.astype(np.int64) * len(ranked) + rank_of_word[words])
    cells, ranks = np.divmod(pairs, len(ranked))
    sizes = np.bincount(cells, minlength=size)
    chosen = np.arange(len(cells)) - offsets_of(sizes)[cells] < MOST
    return join_runs(ranked.take(ranks[chosen]), offsets_of(np.minimum(sizes, MOST)), SEPARATOR)
