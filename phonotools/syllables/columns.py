"""Reading back the columns that pt-syllabify adds, which a user may have written or edited."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.messages import DataError, note, shorten
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.diphthongs import ALL_PAIRS, Pair, diphthongs_in
from phonotools.phonology.features.charts import FeatureSource
from phonotools.phonology.marks import SYLLABLE, with_marks_apart
from phonotools.phonology.tiers import TierSpec
from phonotools.streams.columns import is_number_or_missing, locate, texts
from phonotools.streams.stream import Stream
from phonotools.syllables.sounds import Boundaries, Marked, Sounds
from phonotools.syllables.structure import BOUNDARY, ROLE_SYMBOLS, ROLES, Syllables, breaks_at
from phonotools.syllables.syllabifier import Choices, Syllabifier

COLUMNS = ("form", "syllables", "roles")
CHECKED_ROWS = 100


def with_checked_syllables(words: Stream) -> Stream:
    """Check `syllables` and `roles` against the forms; set aside columns that share only a name."""
    with words.first.locating():
        found = at, roles_at = [locate(words.names, name) for name in ("syllables", "roles")]
        sample = words.first.table.slice(0, CHECKED_ROWS)
        cells = [] if at is None else texts(sample[at]).to_pylist()
        if cells and all(map(is_number_or_missing, cells)):
            note(f"{words.source}: the column syllables holds no segments, so it is not used")
            at = None
        symbols = () if roles_at is None else Corpus.of(texts(sample[roles_at])).segments
        if at is None or not set(symbols) <= set(ROLE_SYMBOLS):
            roles_at = None
    unused = set(found) - {at, roles_at}
    names = [name + ".orig" * (i in unused) for i, name in enumerate(words.names)]

    def checked(table: pa.Table) -> pa.Table:
        if at is not None:
            _check_segments(texts(table["form"]), texts(table[at]))
            if roles_at is not None:
                _check_roles(Corpus.of(texts(table[at])), Corpus.of(texts(table[roles_at])))
        return table.rename_columns(names)

    return words.map(checked)


def syllables_of(
    columns: Mapping[str, Corpus],
    features: FeatureSource = None,
    vowels: tuple[str, ...] | None = None,
) -> Syllables:
    """The words' syllables: as far as the checked COLUMNS give them, and otherwise by default."""
    given = "syllables" in columns
    words = columns["syllables" if given else "form"]
    dots = words.tokens_in([BOUNDARY])
    if "roles" in columns:
        roles = columns["roles"].without([BOUNDARY])
        has_role, is_sound = roles.tokens_in(ROLES), ~dots
        is_sound[~dots] = has_role
        sounds = words.keep_tokens(is_sound)
        return Syllables(sounds, breaks_at(dots, is_sound, sounds), roles.tokens_in("N")[has_role])
    choices = Choices(features=features, vowels=vowels, diphthongs=None if given else ())
    syllabifier = Syllabifier(choices, words.segments)
    syllabifier.observe(words)
    parse, marked = syllabifier(words)
    if given:
        return replace(parse, breaks=marked.after(SYLLABLE))
    syllabifier.report()
    return parse


def implied_diphthongs(words: Stream, tier: TierSpec, features: FeatureSource) -> tuple[Pair, ...]:
    """The vowels that the first rows show to be one nucleus, for the tier of stress or tone.

    They are those that the column `syllables` joins, or all if marks divide the forms throughout.
    """
    given = "syllables" in words.names
    with words.first.locating():
        written = Corpus.of(texts(words.first.table["syllables" if given else "form"]))
    sample = with_marks_apart(written)
    vowels = tier.resolve(sample.segments, features)[0].vowels
    if given:
        return tuple(diphthongs_in(sample, vowels))
    boundaries = Boundaries()
    boundaries.observe(Marked(sample, Sounds.among(sample.segments, features, tier.listed)))
    return ALL_PAIRS if boundaries.are_complete else ()


def _check_segments(forms: pa.Array, syllables: pa.Array) -> None:
    plain = (Corpus.of(column).without([BOUNDARY]).strings for column in (forms, syllables))
    if (row := pc.index(pc.equal(*plain), False).as_py()) >= 0:
        raise DataError(
            f"the syllables '{shorten(str(syllables[row]))}' are not the segments of the form "
            f"with {BOUNDARY} between; mend the row, or cut the column out",
            row=row,
        )


def _check_roles(syllables: Corpus, roles: Corpus) -> None:
    wrong = roles.without([BOUNDARY]).lengths != syllables.without([BOUNDARY]).lengths
    wrong |= roles.words_with(~roles.tokens_in(ROLE_SYMBOLS))
    if wrong.any():
        raise DataError(
            "the roles are not one of O, N and C for each segment of the form; mend the row, "
            "or cut the column out",
            row=int(np.argmax(wrong)),
        )
