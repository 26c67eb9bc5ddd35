"""How a pattern is written, in a grammar, a list of constraints or a template.

Its tokens are segments, word edges, lists such as `{p b}` and bundles such as `[+son,αback]`.
"""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.factors.windows import EDGE, symbols_of
from phonotools.messages import DataError, shorten
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.table import Bundle
from phonotools.phonology.segments import split_segments
from phonotools.streams.arrays import Ints, Mask, distinct, join_runs, offsets_of

START, END = "⋊", "⋉"

# A list's braces touch its members, so X-SAMPA's `{ t }` is three segments.
_LIST = r"\{\S(?:.*?\S)??\}(?![^\s\[{])"
_TOKEN = re.compile(rf"\[[^\]]*\]|{_LIST}|\S+")
_VARIABLE = re.compile(r"(?<=[\[,\s^])([-−+]?)([αβγδ])([^,\s\]]*)")


class Variable(NamedTuple):
    """`αback` or `-αback`. With no feature, it stands for a whole segment."""

    letter: str
    feature: str
    is_negated: bool


def escape(segment: str) -> str:
    """A segment as it stands in a factor: a backslash keeps it from being read as syntax."""
    return "\\" + segment if segment in (START, END) or segment[0] in "[\\" else segment


def unescape(token: str) -> str:
    return token.removeprefix("\\") or token


def is_bundle(token: str) -> bool:
    return token.startswith("[")


def is_list(token: str) -> bool:
    return token.startswith("{") and bool(re.fullmatch(_LIST, token))


def is_literal(token: str) -> bool:
    return token not in (START, END) and not is_bundle(token) and not is_list(token)


def literals(token: str) -> list[str]:
    """The segments that a token spells out, still escaped: itself, or the members of a list."""
    if not is_list(token):
        return [token] * is_literal(token)
    members = token[1:-1].split()
    if not all(map(is_literal, members)):
        raise DataError(
            f"the list {shorten(token)} can hold only segments; give a bundle or an edge a row "
            "of its own"
        )
    return members


def listed(token: str) -> list[str]:
    """The segments that a token names."""
    return list(map(unescape, literals(token)))


def parse_bundle(token: str) -> tuple[Bundle, list[Variable]]:
    """A bundle's fixed values, and its variables."""
    found = _VARIABLE.findall(token)
    variables = [Variable(letter, name, sign in ("-", "−")) for sign, letter, name in found]
    return Bundle.parse(_VARIABLE.sub("", token)), variables


def has_variables(token: str) -> bool:
    return is_bundle(token) and bool(_VARIABLE.search(token))


def is_featural(token: str) -> bool:
    """Whether a token names a feature, as `[]` and `[α]` do not."""
    if not is_bundle(token):
        return False
    bundle, variables = parse_bundle(token)
    return bool(bundle.values) or any(each.feature for each in variables)


def needs_features(factors: pa.Array | pa.ChunkedArray) -> bool:
    return any(map(is_featural, factor_tokens(factors).segments))


def tokens_of(text: str, segments: Collection[str] = ()) -> list[str]:
    """One pattern's tokens. Any of `segments` means itself, though it seems to open a list."""
    words = split_segments(text)
    words = ["\\" + word if word[0] == "{" and word in segments else word for word in words]
    return _TOKEN.findall(" ".join(words))


def factor_tokens(factors: pa.Array | pa.ChunkedArray, segments: Collection[str] = ()) -> Corpus:
    """`tokens_of` for many factors. Most grammars need only be split at their spaces."""
    words = Corpus.of(factors)
    if all(re.fullmatch(r"\[[^\]]*\]|[^\[{].*|\{", word) for word in words.segments):
        return words
    known = set(segments)
    rows = pa.array([tokens_of(text, known) for text in factors.to_pylist()], pa.list_(pa.string()))
    tokens, values = distinct(pc.list_flatten(rows))
    return Corpus(tuple(tokens.to_pylist()), values, np.asarray(rows.offsets, int), words.counts)


def rows_with(tokens: Corpus, test: Callable[[str], bool]) -> Mask:
    """Which factors have a token that passes the test."""
    return tokens.words_with(tokens.tokens_in(filter(test, tokens.segments)))


def factor_texts(codes: Ints, segments: Sequence[str], k: int) -> pa.Array:
    """Windows as factors, such as `⋊ s t`."""
    return spell(symbols_of(codes, len(segments), k), list(map(escape, segments)))


def spell(symbols: Ints, texts: Sequence[str]) -> pa.Array:
    """A factor for each row of symbols, where symbol i + 1 is written `texts[i]`."""
    shown = np.ones(symbols.shape, bool)
    shown[:, :-2] = symbols[:, 1:-1] != EDGE  # one initial edge stands for all the padding
    symbols = symbols.copy()
    symbols[symbols[:, -1] == EDGE, -1] = len(texts) + 1
    tokens = pa.array([START, *texts, END]).take(symbols[shown])
    return join_runs(tokens, offsets_of(shown.sum(axis=1)), " ")
