"""The sections on stress and tone, from each word's pattern on those tiers."""

from collections.abc import Sequence

import pyarrow as pa

from phonotools.reports.sketch.pipeline import Pipeline
from phonotools.reports.sketch.wording import (
    Citations,
    Row,
    joined,
    percent,
    shares,
    size_of,
    table_of,
    tied,
    totals,
)
from phonotools.reports.text.document import Block, Section

UNMARKED, MAIN = "0", "1"
LONGEST, MOST_PATTERNS = 4, 4
RARE_TONE = 0.005  # of the syllables
_PLACES = {"the first syllable": 0, "the antepenult": -3, "the penult": -2, "the last syllable": -1}
STRAYS = 0.05  # so few words with marks, or without them, are oversights


def describe(words: Pipeline, tier: str, cite: Citations) -> Section | None:
    """The section on `stress` or `tone`, if the transcriptions mark it."""
    counted = words.tier(tier).count(part="word")
    rows = [row | {"symbols": row["factor"].split()} for row in counted.result.to_pylist()]
    total = sum(row["observed"] for row in rows)
    rows = [row for row in rows if set(row["symbols"]) - {UNMARKED}]
    marked = sum(row["observed"] for row in rows)
    if marked < STRAYS * total:
        return None
    blocks: list[Block] = []
    if marked < (1 - STRAYS) * total:
        share = percent(marked, total)
        blocks.append(f"Only {share} of the words mark {tier}, and these figures are of those.")
    blocks += [_stress(rows) if tier == "stress" else _tones(rows), _patterns(rows, cite)]
    return Section(tier.capitalize(), blocks, counted.text, counted.result)


def _stress(rows: Sequence[Row]) -> str:
    """Only long words tell the places apart."""
    key = "In a pattern, 1 is main stress, 2 secondary stress and 0 none."
    for shortest in (4, 3, 2):
        long = [row for row in rows if size_of(row) >= shortest]
        if (total := sum(row["observed"] for row in long)) >= 50:
            break
    if not total:
        return key
    counts = {
        name: sum(row["observed"] for row in long if row["symbols"][place] == MAIN)
        for name, place in _PLACES.items()
        if place >= -shortest
    }
    places = sorted(filter(counts.__getitem__, counts), key=lambda name: -counts[name])
    found = joined([f"on {name} in {percent(counts[name], total)}" for name in places])
    return (
        f"In words of {shortest} syllables or more, main stress falls {found or 'elsewhere'}. {key}"
    )


def _tones(rows: Sequence[Row]) -> str:
    counts = totals((tone, row["observed"]) for row in rows for tone in row["symbols"])
    least = sum(counts.values()) * RARE_TONE
    common = sorted((tone for tone in counts if counts[tone] >= least), key=lambda t: -counts[t])
    named = {"unmarked, here 0" if tone == UNMARKED else tone: counts[tone] for tone in common}
    if rest := [tone for tone in counts if tone not in common]:
        named[f"a rarer one, such as {max(rest, key=counts.__getitem__)}"] = sum(
            counts[tone] for tone in rest
        )
    return f"A syllable's tone is {shares(named, 'or')}."


def _patterns(rows: Sequence[Row], cite: Citations) -> pa.Table:
    lines = []
    for size in range(1, LONGEST + 1):
        if own := [row for row in rows if size_of(row) == size]:
            total = sum(row["observed"] for row in own)
            common = [tied(f"{row['factor']} ({percent(row['observed'], total)})") for row in own]
            lines.append(
                (size, int(total), ", ".join(common[:MOST_PATTERNS]), cite(own[0]["examples"]))
            )
    return table_of(("syllables", "words", "commonest patterns", "the first, as in"), lines)
