"""The real words that must not come out as nonce words."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.grammars.grammar import Grammar
from phonotools.messages import DataError, listing, note, plural, warn
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.segments import appearance, describe_unknown
from phonotools.phonology.words import as_words, map_words
from phonotools.streams.arrays import Mask
from phonotools.streams.columns import Column
from phonotools.streams.reader import Tabular


def real_words(
    words: Tabular,
    form: Column | None,
    grammar: Grammar,
    choices: Sequence[set[str]],
    shortest: int,
) -> pa.Array:
    """The distinct words that fit these slots. A list in another notation would leave out
    nothing, and is an error.
    """
    stream = as_words(words, form)
    known = set(grammar.inventory or ()).union(*choices)
    looks = set(map(appearance, known))
    strangers: set[str] = set()
    total = strange = 0

    def keep_fitting(table: pa.Table, corpus: Corpus) -> pa.Table:
        nonlocal total, strange
        unknown = set(corpus.segments) - known
        if twins := {each for each in unknown if appearance(each) in looks}:
            raise DataError(
                f"the grammar does not know {describe_unknown(twins, known)}; rename them",
                row=int(corpus.word_of_token[np.argmax(corpus.tokens_in(twins))]),
            )
        strangers.update(unknown)
        total += int(np.count_nonzero(corpus.lengths))
        strange += int(np.count_nonzero(corpus.keep_tokens(corpus.tokens_in(unknown)).lengths))
        return table.select(["form"]).filter(_fits(corpus, choices, shortest))

    forms = pc.unique(map_words(stream, keep_fitting).collect().table["form"])
    if not total:
        raise DataError("there are no words to leave out; check the file", stream.source)
    if strange and grammar.inventory is not None:
        problem = f"the grammar does not know {listing(sorted(strangers), 12)}"
        if 2 * strange > total:
            raise DataError(
                f"{problem}, so most of these words could never be left out; "
                "write them as the grammar does, with pt-read --map or --strip",
                stream.source,
            )
        warn(f"{stream.source}: {problem}; no nonce word can equal {plural(strange, 'word')} here")
    if not len(forms):
        note(f"{stream.source}: none of its words has the shape and segments asked for")
    return forms


def _fits(corpus: Corpus, choices: Sequence[set[str]], shortest: int) -> Mask:
    allowed = np.array(
        [[each in slot for each in corpus.segments] for slot in [*choices, ()]], bool
    )
    places = np.arange(len(corpus.values)) - corpus.offsets[corpus.word_of_token]
    misfits = corpus.keep_tokens(~allowed[np.minimum(places, len(choices)), corpus.values])
    return np.asarray((misfits.lengths == 0) & (corpus.lengths >= shortest))
