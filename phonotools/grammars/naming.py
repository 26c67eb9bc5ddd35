"""The segments that rows name, and those that seem meant as something else.

A hand-written grammar has no inventory, so any token could be a segment that these words happen
to lack. But `# ŋ`, `bn` and `V V` are far more likely to be rows that will never match.
"""

from collections.abc import Collection, Iterable

import pyarrow as pa
import pyarrow.compute as pc

from phonotools.factors.syntax import END, START, escape, factor_tokens, literals, unescape
from phonotools.grammars.grammar import Grammar
from phonotools.messages import DataError, listing, shorten
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.charts import FeatureSource, features_for, find_notation
from phonotools.phonology.features.table import Features
from phonotools.phonology.marks import mark_kind
from phonotools.phonology.segments import appearance
from phonotools.syllables.structure import quality

_OTHER_EDGES = ("#", "##", "_", "$", "^", "<", ">", "<s>", "</s>", "⊢", "⊣")
# What other notations write, and what a row needs instead.
_INSTEAD = {
    **dict.fromkeys(_OTHER_EDGES, f"{START} and {END} for the edges of a word"),
    **dict.fromkeys(("...", "…", ".*"), "a line ##relation precedence, for any distance"),
    "C": "[-syllabic] for any consonant",
    "V": "[+syllabic] for any vowel",
}
NEARLY_ALL = 0.9  # words are in a chart's notation if it knows this much of their inventory


def named_tokens(rows: pa.Table, segments: Collection[str] = ()) -> set[str]:
    """The segments that rows spell out, as they are written."""
    tokens = factor_tokens(rows["factor"], segments).segments
    return {each for token in tokens for each in literals(token)}


def named_segments(rows: pa.Table, segments: Collection[str] = ()) -> set[str]:
    return set(map(unescape, named_tokens(rows, segments)))


def named_marks(grammar: Grammar) -> set[str]:
    """The marks that a bound grammar's rows name, though their tiers do not show them."""
    named = (named_segments(grammar.rows_of(t), t.members) - {*t.members} for t in grammar.tiers)
    return set().union(*named) if grammar.has_patterns else set()


def check_absent(
    tokens: Iterable[str], segments: set[str], features: FeatureSource, stresses_matter: bool
) -> None:
    """Refuse a token that is none of the words' `segments`, and hardly could be."""
    sounds = {each for each in segments if not mark_kind(each)}
    absent = _absent(tokens, segments)
    if not sounds or not absent:
        return
    table = features_for(sounds, features)
    is_charted = len(sounds.intersection(table.segments)) >= NEARLY_ALL * len(sounds)
    notation = features or find_notation(sounds)
    for token in absent:
        is_known = token in features_for([token], notation).sounds()
        if token in _INSTEAD and not is_known:
            raise _never(token, f"write {_INSTEAD[token]}")
        if is_charted and not is_known and not mark_kind(token):
            raise _never(
                token,
                f"{table.source} lacks it too; write segments as the words do, with spaces "
                "between them",
            )
        if stresses_matter and (variants := _stress_variants(token, sounds, table)):
            raise _never(token, f"write {{{listing(map(escape, variants))}}}, as the words do")


def check_spacing(tokens: Iterable[str], segments: set[str], words: Corpus) -> None:
    """Refuse a token, such as `ts`, that the words have only as several segments."""
    for token in _absent(tokens, segments):
        letters = " ?".join(f"\\x{{{ord(letter):x}}}" for letter in token)
        pattern = f"(^| ){letters}( |$)"
        if len(token) > 1 and pc.any(pc.match_substring_regex(words.strings, pattern)).as_py():
            raise _never(token, "they write it as several segments, so put spaces between those")


def _absent(tokens: Iterable[str], segments: set[str]) -> list[str]:
    """A backslash vouches for a segment, and a look-alike gets a message of its own."""
    looks = set(map(appearance, segments))
    return sorted(each for each in tokens if each[0] != "\\" and appearance(each) not in looks)


def _stress_variants(token: str, sounds: set[str], table: Features) -> list[str]:
    """The words' spellings of a vowel, if they mark stress or tone always and the token does not,
    or never and it does.
    """
    variants = sorted(each for each in sounds if quality(each) == quality(token))
    if not variants or token != quality(token):
        return variants if all(each == quality(each) for each in sounds) else []
    vowels = sounds.intersection(table.segments_where(table.having("+syllabic")))
    return [] if any(each == quality(each) for each in vowels) else variants


def _never(token: str, advice: str) -> DataError:
    return DataError(
        f"a row names '{shorten(token)}', which no word has; {advice} "
        f"(or \\{shorten(token)} if it is a segment)"
    )
