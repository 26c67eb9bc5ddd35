"""The sections on stress and tone, from each word's pattern on those tiers."""

from collections.abc import Mapping, Sequence

import pyarrow as pa

from phonotools.phonology.prosody import stress_of, tone_of
from phonotools.reports.sketch.pipeline import Pipeline
from phonotools.reports.sketch.wording import (
    Citations,
    Row,
    joined,
    percent,
    size_of,
    sums_by_key,
    table_of,
    tied,
    with_shares,
)
from phonotools.reports.text.document import Block, Section

UNMARKED, MAIN = "0", "1"
LONGEST, MOST_PATTERNS = 4, 4
ENOUGH_WORDS, USUAL = 50, 2 / 3
RARE_TONE = 0.005  # of the syllables
_PLACES = {"the first syllable": 0, "the antepenult": -3, "the penult": -2, "the last syllable": -1}
STRAYS = 0.05  # so few words with marks, or without them, are oversights


def stress_or_tone(words: Pipeline, tier: str, cite: Citations) -> Section | None:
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
        # Every word has a stress, so an accent that many lack may write something else.
        if tier == "stress" and all(tone_of(each) for each in cite.tokens if stress_of(each)):
            lead = (
                f"Only {share} of the words have an accent, so it may mark a high tone, or stress "
                "where that is irregular. In a pattern, 1 is an acute, 2 a grave and 0 neither."
            )
            return Section("Accents", [lead, _patterns(rows, cite)], counted.text, counted.result)
        blocks.append(f"Only {share} of the words mark {tier}, and these figures are of those.")
    statement, gist = _stress(rows) if tier == "stress" else _tones(rows)
    if gist and blocks and tier == "stress":
        gist = f"where it is marked, {gist}"
    blocks += [statement, _patterns(rows, cite)]
    return Section(tier.capitalize(), blocks, counted.text, counted.result, gist)


def _stress(rows: Sequence[Row]) -> tuple[str, str]:
    """Where main stress falls, in a sentence and in a clause. Only long words tell places apart."""
    key = "In a pattern, 1 is main stress, 2 secondary stress and 0 none."
    for shortest in (4, 3, 2):
        long = [row for row in rows if size_of(row) >= shortest]
        if (total := sum(row["observed"] for row in long)) >= ENOUGH_WORDS:
            break
    counts = {
        name: sum(row["observed"] for row in long if row["symbols"][place] == MAIN)
        for name, place in _PLACES.items()
        if place >= -shortest
    }
    if not (places := _commonest_first(counts, least=1)):
        return key, ""
    found = joined([f"on {name} in {percent(counts[name], total)}" for name in places])
    is_usual = counts[places[0]] > USUAL * total
    gist = f"stress is mostly on {places[0]}" if is_usual else "the place of stress varies"
    return f"In words of {shortest} syllables or more, main stress falls {found}. {key}", gist


def _tones(rows: Sequence[Row]) -> tuple[str, str]:
    counts = sums_by_key((tone, row["observed"]) for row in rows for tone in row["symbols"])
    common = _commonest_first(counts, least=RARE_TONE * sum(counts.values()))
    named = {"unmarked, here 0" if tone == UNMARKED else tone: counts[tone] for tone in common}
    if rest := {tone: counts[tone] for tone in counts if tone not in common}:
        named[f"a rarer one, such as {_commonest_first(rest)[0]}"] = sum(rest.values())
    marks = [tone for tone in common if tone != UNMARKED]
    return (
        f"A syllable's tone is {with_shares(named, 'or')}.",
        f"tone or accent is written {joined(marks, 'or')}",
    )


def _commonest_first(counts: Mapping[str, float], least: float = 0) -> list[str]:
    return sorted((each for each in counts if counts[each] >= least), key=lambda x: -counts[x])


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
