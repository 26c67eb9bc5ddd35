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
from phonotools.streams.columns import first_named

SEPARATOR = "; "
MOST = 3
# Shorter entries are often affixes and the names of letters, and longer ones compounds.
_SHORTEST, _LONGEST = 4, 6
_STEM_BYTES = 24
_UNUSUAL_SPELLING = (
    r"[\p{Lu}\p{P}\p{N}\s]"  # names, abbreviations, affixes and phrases
    "|^(fuck|shit|cunt|nigg|negr|bitch|whore|slut|fag|dick|cock|piss|rape|se(x|ks)|porn|sperm|peni)"
)


def spelling_column(names: Sequence[str]) -> int | None:
    return first_named(names, ("spelling", "word"))


def best_first(forms: Corpus, counts: Floats, spellings: pa.Array | None) -> Ints:
    """The words by merit: plainly spelt, frequent, of middling length, with many relatives."""
    misfit = np.abs(forms.lengths - np.clip(forms.lengths, _SHORTEST, _LONGEST))
    unusual, relatives = np.zeros(len(forms), bool), _relatives(forms.strings)
    if spellings is not None:
        unusual = to_numpy(pc.match_substring_regex(spellings, _UNUSUAL_SPELLING))
        relatives = np.minimum(relatives, _relatives(spellings))  # either may be an accident
    return np.lexsort((-relatives, misfit, -counts, unusual))


def _relatives(words: pa.Array) -> Ints:
    """How many words begin with each one. A familiar word has derivatives and compounds."""
    starts = pc.binary_slice(words.cast(pa.binary()), 0, _STEM_BYTES)
    keys = to_numpy(starts).astype(f"S{_STEM_BYTES}")
    order = np.argsort(keys)
    ordered, counts = keys[order], np.zeros(len(keys), int)
    # No text has the byte 255, so the words that begin with `ka` lie between `ka` and `ka\xff`.
    ends = np.strings.add(ordered, b"\xff")
    counts[order] = np.searchsorted(ordered, ends) - np.searchsorted(ordered, ordered)
    return counts


def examples(cells: Ints, words: Ints, size: int, forms: pa.Array, order: Ints) -> pa.Array:
    """For each of `size` cells, the first few different forms, by `order`, that occur in it."""
    ranked, ranks = distinct(forms.take(order))
    rank_of_word = ranks[np.argsort(order)]
    pairs = distinct_sorted(cells.astype(np.int64) * len(ranked) + rank_of_word[words])
    cells, ranks = np.divmod(pairs, len(ranked))
    sizes = np.bincount(cells, minlength=size)
    chosen = np.arange(len(cells)) - offsets_of(sizes)[cells] < MOST
    return join_runs(ranked.take(ranks[chosen]), offsets_of(np.minimum(sizes, MOST)), SEPARATOR)
