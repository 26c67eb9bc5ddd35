"""Where features come from: the user's table, or the built-in chart of a notation."""

import re
from collections.abc import Iterable
from functools import cache

import numpy as np
import pyarrow as pa

from phonotools.messages import DataError, listing, warn
from phonotools.phonology.features import arpabet, ipa
from phonotools.phonology.features.file import read_features
from phonotools.phonology.features.table import LARGEST_INVENTORY, SIGN_OF, Features
from phonotools.phonology.marks import mark_kind, transparent_among
from phonotools.streams.endings import FilePath

CHARTS = {"ipa": ipa, "arpabet": arpabet}
NOTATION_NAMES = {"ipa": "IPA", "arpabet": "ARPABET"}
UMLAUTS = {"ä": "æ", "ö": "ø", "ü": "y"}
_IN_SPELLINGS = "äöüåõáéíóúőűšžçşğıßŋː"

# What callers may give: a table, its path, a notation's name, or None to decide the notation.
FeatureOption = Features | FilePath | None
# The same once any file has been read.
FeatureSource = Features | str | None


def load_features(option: FeatureOption) -> FeatureSource:
    if option is None or isinstance(option, Features):
        return option
    if isinstance(option, str) and option.lower() in CHARTS:
        return option.lower()
    return read_features(option)


def find_notation(segments: Iterable[str]) -> str:
    """The notation that explains more of an inventory. It is decided for all, never per token."""
    sounds = [each for each in segments if not mark_kind(each)]
    return max(CHARTS, key=lambda name: sum(_row(name, each) is not None for each in sounds))


def is_universal(source: FeatureSource) -> bool:
    """Whether a table covers all languages, as PanPhon's does, and so is no inventory."""
    return isinstance(source, Features) and len(source.segments) > LARGEST_INVENTORY


def features_for(segments: Iterable[str], source: FeatureSource = None) -> Features:
    """The user's table; or of a chart or a universal table, the rows that it has for these.

    Follow with `.over(segments)` to insist on all of them.
    """
    segments = list(dict.fromkeys(segments))
    if isinstance(source, Features):
        if not is_universal(source):
            return source
        known = set(source.segments)
        return source.over([each for each in segments if each in known]).with_twins_apart()
    notation = source or find_notation(segments)
    names = CHARTS[notation].NAMES
    rows = {each: row for each in segments if (row := _row(notation, each)) is not None}
    values = np.frombuffer(bytearray().join(rows.values()), np.int8).reshape(-1, len(names))
    name = f"the built-in {NOTATION_NAMES[notation]} chart"
    privative = arpabet.PRIVATIVE if notation == "arpabet" else ()
    return Features(tuple(rows), names, values, name, privative).with_twins_apart()


def feature_table(segments: Iterable[str], features: FeatureOption = None) -> pa.Table:
    """The features of an inventory, as a table that --features reads.

    A segment that cannot be classified has empty cells to fill in, and is warned of.
    """
    segments, source = list(segments), load_features(features)
    hidden = transparent_among(segments, source)
    segments = [each for each in segments if each not in hidden]
    table = features_for(segments, source)
    rows = dict(zip(table.segments, table.values.tolist(), strict=True))
    if unknown := [each for each in segments if each not in rows]:
        warn(f"{table.source} cannot classify {listing(unknown)}; fill in their rows")
    columns = {
        name: [SIGN_OF[rows[each][i]] if each in rows else "" for each in segments]
        for i, name in enumerate(table.names)
    }
    return pa.table({"segment": segments} | columns)


def umlaut_advice(segments: Iterable[str]) -> str | None:
    """What to say if ä, ö or ü seem to be a spelling's front vowels, not IPA's central ones."""
    letters = set("".join(segments))
    umlauts = [each for each in UMLAUTS if each in letters]
    if not umlauts or not all(each.isascii() or each in _IN_SPELLINGS for each in letters):
        return None
    if umlauts == ["ä"] and letters <= set("äaeiouː"):  # may be the vowels of a narrow IPA
        return None
    return (
        f"the IPA reads {' '.join(umlauts)} as central, but these words look like a spelling; "
        f"rename with pt-read --map {umlaut_renaming(letters)}"
    )


def umlaut_renaming(segments: Iterable[str]) -> str:
    """The --map that turns a spelling's umlauts into IPA."""
    letters = "".join(segments)
    return ",".join(f"{each}={UMLAUTS[each]}" for each in UMLAUTS if each in letters)


def refuse_spelling(segments: Iterable[str], text: str) -> None:
    """Stop if this tier or factor asks the IPA chart how far back a spelling's umlauts are."""
    if re.search(r"\b0?(fr(o|\b)|bac?|cen)", text.lower()) and (advice := umlaut_advice(segments)):
        raise DataError(f"{advice}, or insist with --features ipa")


@cache  # a stream asks again for each batch
def _row(notation: str, segment: str) -> bytes | None:
    chart = CHARTS[notation]
    features = chart.features_of(segment)
    if features is None and not (mark_kind(segment) and not segment.isdecimal()):
        return None
    return np.array([(features or {}).get(name, 0) for name in chart.NAMES], np.int8).tobytes()
