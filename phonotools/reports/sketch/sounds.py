"""The section on the inventory, with the charts that open a grammar."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, chain

import pyarrow as pa

from phonotools.factors.syntax import unescape
from phonotools.messages import plural
from phonotools.phonology.features.articulation import (
    BACKNESSES,
    DIPHTHONG,
    HEIGHTS,
    MANNERS,
    PLACES,
    articulation,
)
from phonotools.phonology.features.charts import features_for, find_notation
from phonotools.phonology.features.table import Features
from phonotools.phonology.tiers import TierSpec
from phonotools.reports.contents.ordering import by_sonority
from phonotools.reports.sketch.pipeline import Pipeline
from phonotools.reports.sketch.wording import percent, tied
from phonotools.reports.text.document import Block, Chart, Section

ONCE_IN = 500  # words: a segment that is seen less often than this is rare
CORE, MOSTLY_CORE = 0.9, 1 / 2  # a long tail of symbols is worth a remark: many will be variants
MOST_NAMED, MOST_SPELT_OUT = 5, 6
_SHORT = {
    "bilabial": "bilab.", "labiodental": "labiod.", "postalveolar": "postalv.",
    "retroflex": "retrofl.", "alveolo-palatal": "alv.-pal.", "labial-velar": "lab.-vel.",
    "pharyngeal": "pharyng.",
}  # fmt: skip


def inventory(
    words: Pipeline, consonants: Sequence[str], vowels: Sequence[str], offglides: Sequence[str]
) -> Section:
    counted = words.count(k=1)
    counts = {unescape(row["factor"]): row["observed"] for row in counted.result.to_pylist()}
    rare = {each for each in counts if counts[each] * ONCE_IN < len(words.result)}
    notation = find_notation([*consonants, *vowels])
    # The letters of a user's own notation need not have their values in the IPA.
    is_charted = "vowels" not in words.notation and (
        not isinstance(words.notation.get("features"), Features)
        or _fits_chart(consonants, vowels, notation)
    )
    blocks: list[Block] = []
    for kind, segments, rows, columns in (
        ("consonant", consonants, MANNERS, PLACES),
        ("vowel", vowels, HEIGHTS, BACKNESSES),
    ):
        ordered = chain(*by_sonority(segments, features_for(segments, notation)))
        labels = {each: f"({each})" if each in rare else each for each in ordered}
        blocks.append(_summary(kind, {each: counts[each] for each in segments}, rare))
        if is_charted:
            blocks += _chart(labels, notation, rows, columns)
        elif labels:
            blocks.append(f"As they are written: {', '.join(sorted(labels.values()))}.")
    if listed := ", ".join(offglides):
        blocks.append(
            f"Non-syllabic, as in diphthongs (the bans count them as consonants): {listed}."
        )
    sizes = plural(len({*consonants} - rare), "consonant"), plural(len({*vowels} - rare), "vowel")
    gist = f"the transcription has symbols for {' and '.join(sizes)}"
    gist += ", rare ones aside" * bool(rare)
    return Section("Inventory", blocks, counted.text, counted.result, gist)


def _fits_chart(consonants: Sequence[str], vowels: Sequence[str], notation: str) -> bool:
    """Whether a chart knows all the segments, and agrees on which are vowels."""
    found, unknown = TierSpec("vowels").resolve([*consonants, *vowels], notation)
    return not unknown and set(found.members) == set(vowels)


def _summary(kind: str, counts: Mapping[str, float], rare: set[str]) -> str:
    common = sorted(set(counts) - rare, key=lambda each: (-counts[each], each))
    text = f"There are symbols for {plural(len(common), kind)}"
    if seldom := len(counts) - len(common):
        text += f", and {seldom} more (in parentheses) seen less than once in {ONCE_IN} words"
    total = sum(counts.values())
    running = accumulate(counts[each] for each in common)
    core = 1 + sum(so_far < CORE * total for so_far in running)
    if core < MOSTLY_CORE * len(common):
        text += f". Just {core} of them make up {CORE:.0%} of the {kind}s in words"
    named = [tied(f"{each} ({percent(counts[each], total)})") for each in common[:MOST_NAMED]]
    return f"{text}. The commonest: {', '.join(named)}." if named else f"{text}."


def _chart(
    labels: Mapping[str, str], notation: str, rows: Sequence[str], columns: Sequence[str]
) -> Iterator[Block]:
    """The rows and columns that have a segment, and then the segments that have no place."""
    cells, others = defaultdict(list), defaultdict(list)
    for segment, label in labels.items():
        row, column = articulation(segment, notation) or ("", "")
        if row in rows:
            cells[row, column].append(label)
        else:
            others[_heading_outside(row)].append(label)
    rows = [row for row in rows if any(row == each for each, _ in cells)]
    columns = [column for column in columns if any(column == each for _, each in cells)]
    short = _SHORT if len(columns) > MOST_SPELT_OUT else {}
    if cells:
        grid = {short.get(at, at): [" ".join(cells[row, at]) for row in rows] for at in columns}
        yield Chart(pa.table({"": rows} | grid))
    for heading, listed in others.items():
        yield f"{heading}: {', '.join(listed)}."


def _heading_outside(row: str) -> str:
    """What to call the segments of a row that belongs to the other chart, or to neither."""
    if row == DIPHTHONG:
        return "Diphthongs"
    return "Syllabic consonants, which count as vowels here" if row else "With no place in a chart"
