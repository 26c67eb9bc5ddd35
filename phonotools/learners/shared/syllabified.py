"""The columns that pt-syllabify adds, on their way to a learner."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.messages import DataError, note, shorten, warn
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.tiers import PREFIX
from phonotools.streams.arrays import look_up, to_numpy
from phonotools.streams.columns import is_number_or_missing, locate, texts
from phonotools.streams.stream import Stream
from phonotools.syllables.structure import BOUNDARY, ROLE_SYMBOLS, ROLES, Syllables, breaks_at

SAMPLE_ROWS = 100
NUCLEAR, BREAK = 1, 2


def with_parses(words: Stream) -> Stream:
    """Check the column `syllables` against the forms, before a tally parts the two.

    If there are `roles` too, that column becomes the segments, each after a digit that sums
    NUCLEAR and BREAK. Columns that have these names but other contents are set aside.
    """
    if any(name.startswith(PREFIX) for name in words.names):
        warn("syllable grammars are learnt from whole words, so the tier: columns are not used")
    with words.first.locating():
        found = at, roles_at = [locate(words.names, name) for name in ("syllables", "roles")]
        sample = words.first.table.slice(0, SAMPLE_ROWS)
        if (
            at is not None
            and len(sample)
            and all(map(is_number_or_missing, texts(sample[at]).to_pylist()))
        ):
            note(f"{words.source}: the column syllables holds no segments, so it is not used")
            at = None
        if roles_at is not None and set(Corpus.of(texts(sample[roles_at])).segments) - {
            *ROLE_SYMBOLS
        }:
            roles_at = None
    used = at if at is None or roles_at is None else roles_at
    names = [name + ".orig" * (i in found and i != used) for i, name in enumerate(words.names)]

    def paired(table: pa.Table) -> pa.Table:
        if at is not None:
            syllables = texts(table[at])
            _check_same(texts(table["form"]), syllables)
            if roles_at is not None:
                tagged = _tagged(Corpus.of(syllables), Corpus.of(texts(table[roles_at])))
                table = table.set_column(roles_at, "roles", tagged.strings)
        return table.rename_columns(names)

    return words.map(paired)


def untagged(tagged: Corpus) -> Syllables:
    """The parse in the column `roles` of `with_parses`."""
    tags = look_up(np.array([int(each[0]) for each in tagged.segments], np.int8), tagged.values)
    words = tagged.substitute([[each[1:]] for each in tagged.segments])
    return Syllables(words, tags & BREAK > 0, tags & NUCLEAR > 0)


def _undotted(words: Corpus) -> Corpus:
    return words.keep_tokens(~words.tokens_in([BOUNDARY]))


def _check_same(forms: pa.Array, syllables: pa.Array) -> None:
    plain = pc.replace_substring(syllables, f" {BOUNDARY} ", " ")
    rows = np.flatnonzero(to_numpy(pc.not_equal(forms, plain)))  # perhaps only in spacing or dots
    tidy = (_undotted(Corpus.of(column.take(rows))).strings for column in (forms, syllables))
    for row in rows[to_numpy(pc.not_equal(*tidy))][:1].tolist():
        raise DataError(
            f"the syllables '{shorten(str(syllables[row]))}' are not the segments of the form "
            f"with {BOUNDARY} between; mend the row, or cut the column out",
            row=row,
        )


def _tagged(syllables: Corpus, roles: Corpus) -> Corpus:
    dots = syllables.tokens_in([BOUNDARY])
    roles = roles.keep_tokens(roles.tokens_in(set(ROLE_SYMBOLS) - {BOUNDARY}))
    for row in np.flatnonzero(roles.lengths != syllables.keep_tokens(~dots).lengths)[:1].tolist():
        raise DataError(
            "the roles are not one of O, N and C for each segment of the form; mend the row, "
            "or cut the column out",
            row=row,
        )
    is_sound, sounding = ~dots, roles.tokens_in(ROLES)
    is_sound[~dots] = sounding
    words = syllables.keep_tokens(is_sound)
    tags = NUCLEAR * roles.tokens_in("N").view(np.int8)[sounding]
    tags += BREAK * breaks_at(dots, is_sound, words).view(np.int8)
    segments = tuple(f"{tag}{segment}" for segment in words.segments for tag in range(4))
    return replace(words, segments=segments, values=4 * words.values + tags)
