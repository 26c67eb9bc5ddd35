"""From an automaton's words to a table of stimuli: enough of them, and none of them real."""

import os
from collections.abc import Sequence
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.automata.sampling import Words
from phonotools.factors.windows import EDGE
from phonotools.grammars.grammar import ILLICIT, LICIT, Grammar
from phonotools.messages import DataError, listing, note, plural, warn
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.segments import appearance, describe_unknown
from phonotools.phonology.words import as_words, map_words
from phonotools.stimuli.selecting import pair_members
from phonotools.streams.arrays import Ints, flat, offsets_of
from phonotools.streams.columns import Column
from phonotools.streams.reader import Tabular
from phonotools.streams.stream import BATCH_ROWS

MAX_OUTPUT = 30_000_000  # segments

_TRY_ANOTHER = "try another length, template or status"


def stimuli(
    words: Words,
    total: int,
    segments: Sequence[str],
    pairs: bool,
    real: pa.Array,
    number: int | None,
    seed: int | None,
) -> pa.Table:
    """A sample of `number` of the `total` words or pairs, or else all of them in order."""
    most = MAX_OUTPUT // ((len(words.slots) - 1 - pairs) * (1 + pairs))
    amount = f"{total:,}" if total < 1 << 53 else f"about {Decimal(total):.3g}"
    fitting = f"{amount} such {'pair' if pairs else 'word'}{'s' * (total != 1)}"
    if not total:
        raise DataError(f"the grammar has {fitting}; {_TRY_ANOTHER}")
    if number is not None and number > total and not (len(real) and total <= most):
        raise DataError(f"the grammar has only {fitting}, not {number:,}; lower -n")
    if min(number or total, total) > most:
        raise DataError(f"the grammar has {fitting}; draw at most {most:,} of them with -n")
    random = None if number is None else np.random.default_rng(seed or 0)
    # A real word spoils one draw. It may spoil several pairs, but as these are all equally
    # likely, starting again with more is no bias.
    size = min((number or total) + len(real), total)
    while True:
        forms = _unreal(words.draw(size, random), segments, pairs, real)
        if size == total or len(forms) >= (number or 0):
            break
        size = min(4 * size, total)
    if len(forms) < (number or 1):
        raise DataError(
            f"the grammar has {fitting}, but only {len(forms):,} once real words are left out; "
            + ("lower -n" if len(forms) else _TRY_ANOTHER)
        )
    if number is None:
        forms = forms.sort_by([(name, "ascending") for name in forms.column_names])
    else:
        note(f"drew {number:,} of {fitting}{', leaving out real words' * bool(len(real))}")
    return _pair_table(forms[:number]) if pairs else forms[:number]


def real_words(words: Tabular, form: Column | None, grammar: Grammar, known: set[str]) -> Corpus:
    """The words of a table, or of a list of tables."""
    if isinstance(words, list | tuple) and words and all(map(_is_table, words)):
        lists = [_checked(each, form, grammar, known).strings for each in words]
        return Corpus.of(pa.concat_arrays(lists))
    return _checked(words, form, grammar, known)


def _is_table(item: object) -> bool:
    """In a list, a text is a word and not a path."""
    return isinstance(item, os.PathLike | dict) or callable(item) or hasattr(item, "columns")


def _checked(words: Tabular, form: Column | None, grammar: Grammar, known: set[str]) -> Corpus:
    """The words of a list. One in another notation would leave out nothing, and is an error."""
    stream = as_words(words, form)
    batch = map_words(stream, lambda table, _: table.select(["form"])).collect()
    corpus = Corpus.of(batch.table["form"])
    strangers, looks = set(corpus.segments) - known, set(map(appearance, known))
    with batch.locating():
        if twins := {each for each in strangers if appearance(each) in looks}:
            raise DataError(
                f"the grammar does not know {describe_unknown(twins, known)}; rename them",
                row=corpus.first_word_with(corpus.tokens_in(twins)),
            )
    if not (total := np.count_nonzero(corpus.lengths)):
        raise DataError("there are no words to leave out; check the file", stream.source)
    strange = int(corpus.words_with(corpus.tokens_in(strangers)).sum())
    if strange and grammar.inventory is not None:
        problem = f"the grammar does not know {listing(sorted(strangers), 12)}"
        if 2 * strange > total:
            raise DataError(
                f"{problem}, so most of these words could never be left out; "
                "write them as the grammar does, with pt-read --map or --strip",
                stream.source,
            )
        warn(f"{stream.source}: {problem}; no nonce word can equal {plural(strange, 'word')} here")
    return corpus


def _unreal(drawn: Ints, segments: Sequence[str], pairs: bool, real: pa.Array) -> pa.Table:
    """A row of text for each word or pair that holds no real word."""
    members = pair_members(drawn, len(segments)) if pairs else (drawn,)
    forms = pa.table([_spelt(each, segments) for each in members], ["form", "twin"][: 1 + pairs])
    for name in forms.column_names if len(real) else ():
        forms = forms.filter(pc.invert(pc.is_in(forms[name], real)))
    return forms


def _spelt(words: Ints, segments: Sequence[str]) -> pa.ChunkedArray:
    def strings(rows: Ints) -> pa.Array:
        filled = rows != EDGE
        offsets = offsets_of(filled.sum(axis=1))
        return Corpus(tuple(segments), rows[filled] - 1, offsets, np.ones(len(rows))).strings

    batches = np.array_split(words, 1 + len(words) // BATCH_ROWS)
    return pa.chunked_array([strings(batch) for batch in batches])


def _pair_table(pairs: pa.Table) -> pa.Table:
    """Two rows for each pair, the licit word first."""
    pair, member = np.divmod(np.arange(2 * len(pairs)), 2)
    forms = pa.concat_arrays(map(flat, pairs.columns)).take(member * len(pairs) + pair)
    statuses = pa.array([LICIT, ILLICIT]).take(member)
    return pa.table({"form": forms, "pair": pair + 1, "status": statuses})
