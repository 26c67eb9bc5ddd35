"""Where features come from: the user's table, or the built-in chart of a notation."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from phonotools.phonology.features import arpabet, ipa
from phonotools.phonology.features.file import read_features
from phonotools.phonology.features.table import Features
from phonotools.streams.sources import FilePath

CHARTS = {"ipa": ipa, "arpabet": arpabet}
NOTATION_NAMES = {"ipa": "IPA", "arpabet": "ARPABET"}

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
    segments = list(segments)
    return max(CHARTS, key=lambda name: sum(bool(CHARTS[name].features_of(s)) for s in segments))


def features_for(segments: Iterable[str], source: FeatureSource = None) -> Features:
    """The user's table, or a chart's rows for those of these segments that it can classify.

    Follow with `.over(segments)` to insist on all of them.
    """
    if isinstance(source, Features):
        return source
    segments = list(segments)
    notation = source or find_notation(segments)
    chart = CHARTS[notation]
    rows = {each: row for each in segments if (row := _row(notation, each)) is not None}
    values = np.frombuffer(bytearray().join(rows.values()), np.int8)
    name = f"the built-in {NOTATION_NAMES[notation]} chart"
    return Features(tuple(rows), chart.NAMES, values.reshape(-1, len(chart.NAMES)), name)


@cache  # a stream asks again for each batch
def _row(notation: str, segment: str) -> bytes | None:
    chart = CHARTS[notation]
    if (features := chart.features_of(segment)) is None:
        return None
    return np.array([features.get(name, 0) for name in chart.NAMES], np.int8).tobytes()
