"""The real words that must not come out as nonce words."""

import numpy as np

from phonotools.grammars.grammar import Grammar
from phonotools.messages import DataError, listing, plural, warn
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.segments import appearance, describe_unknown
from phonotools.phonology.words import as_words, map_words
from phonotools.streams.columns import Column
from phonotools.streams.reader import Tabular


def real_words(words: Tabular, form: Column | None, grammar: Grammar, known: set[str]) -> Corpus:
    """The words of a list. One in another notation would leave out nothing, and is an error."""
    stream = as_words(words, form)
    batch = map_words(stream, lambda table, _: table.select(["form"])).collect()
    corpus = Corpus.of(batch.table["form"])
    strangers, looks = set(corpus.segments) - known, set(map(appearance, known))
    with batch.locating():
        if twins := {each for each in strangers if appearance(each) in looks}:
            raise DataError(
                f"the grammar does not know {describe_unknown(twins, known)}; rename them",
                row=int(corpus.word_of_token[np.argmax(corpus.tokens_in(twins))]),
            )
    if not (total := np.count_nonzero(corpus.lengths)):
        raise DataError("there are no words to leave out; check the file", stream.source)
    strange = int(np.count_nonzero(corpus.keep_tokens(corpus.tokens_in(strangers)).lengths))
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
