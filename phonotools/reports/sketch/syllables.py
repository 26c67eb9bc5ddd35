"""The sections on syllables: their shapes, the edges of words, and the clusters between vowels."""

from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa

from phonotools.grammars.grammar import ILLICIT, LICIT, MARGINAL
from phonotools.messages import listing, plural
from phonotools.reports.sketch.pipeline import Pipeline
from phonotools.reports.sketch.wording import (
    Citations,
    Row,
    percent,
    shares,
    size_of,
    table_of,
    totals,
    with_counts,
)
from phonotools.reports.text.document import Block, Section

USUAL = 0.01  # the template leaves out what fewer syllables than this have
MOST_SHAPES, MOST_SINGLES, MOST_CLUSTERS, MOST_LISTED = 8, 4, 8, 24
STATUS = "status:gaps"
_EDGES = {"onset": ("initial", "begin", "with", 0), "coda": ("final", "end", "in", -1)}


def shapes(words: Pipeline, cite: Citations) -> Section:
    counted = words.count(part="shape")
    rows = [row | {"factor": row["factor"].replace(" ", "")} for row in counted.result.to_pylist()]
    total = sum(row["observed"] for row in rows)
    onsets = totals((row["factor"].index("V"), row["observed"]) for row in rows)
    codas = totals((row["factor"][::-1].index("V"), row["observed"]) for row in rows)
    nuclei = totals((row["factor"].count("V") - 1, row["observed"]) for row in rows)
    template = "".join([*_slots(onsets, "C")[::-1], "V", *_slots(nuclei, "V"), *_slots(codas, "C")])
    summary = (
        f"The usual syllable is {template}, leaving aside what under {USUAL:.0%} of them have. "
        f"Of {plural(total, 'syllable')} ({total / len(words.result):.1f} to a word), "
        f"{percent(total - onsets.get(0, 0), total)} have an onset and "
        f"{percent(total - codas.get(0, 0), total)} a coda."
    )
    lines = [
        {
            "shape": row["factor"],
            "syllables": int(row["observed"]),
            "share": percent(row["observed"], total),
            "as in": cite(row["examples"], 2),
        }
        for row in rows[:MOST_SHAPES]
    ]
    blocks: list[Block] = [summary, pa.Table.from_pylist(lines)]
    if rest := rows[MOST_SHAPES:]:
        blocks.append(f"Also: {with_counts(rest, 'observed', MOST_SHAPES)}.")
    return Section("Syllables", blocks, counted.text, counted.result, f"syllables are {template}")


def _slots(sizes: dict[int, float], symbol: str) -> list[str]:
    """Like C and (C), if nearly all have one consonant and some have two."""
    total = sum(sizes.values())
    places = range(1, max(sizes) + 1)
    filled = [sum(sizes[size] for size in sizes if size >= place) / total for place in places]
    return [symbol if share > 1 - USUAL else f"({symbol})" for share in filled if share >= USUAL]


def margins(words: Pipeline, part: str, consonants: Sequence[str], cite: Citations) -> Section:
    """Onsets or codas. The grammar judges those at the edge of a word, which need no guess."""
    edge, verb, preposition, outermost = _EDGES[part]
    judged = words.count(part=part)
    if any(row["factor"] and row[edge] for row in judged.result.to_pylist()):
        judged = judged.judged_by(words.tier(part).learn(), form="factor")
    rows = [row | {"inside": row["observed"] - row[edge]} for row in judged.result.to_pylist()]
    at_edge = _commonest_first(rows, edge)
    blocks: list[Block] = [f"Words {verb} {preposition} {_sizes(at_edge, edge, 'a vowel')}."]
    filled = [row for row in at_edge if row["factor"]]
    blocks += _inventory(filled, edge, (f"{edge} {part}", "words"), cite)
    seen = {row["factor"].split()[outermost] for row in filled}
    if 0 < len(missing := [each for each in consonants if each not in seen]) < len(seen):
        blocks.append(f"No word {verb}s {preposition} {listing(missing, MOST_LISTED, ', ')}.")
    inside = [
        row
        for row in _commonest_first(rows, "inside")
        if row["factor"] and row["inside"] > row[edge] and (not row[edge] or row[STATUS] != LICIT)
    ]
    if inside:
        listed = with_counts(inside, "inside", MOST_LISTED // 2)
        blocks.append(f"{part.capitalize()}s that are mostly or only inside words: {listed}.")
    return Section(f"{part.capitalize()}s", blocks, judged.text, judged.result)


def medials(words: Pipeline, cite: Citations) -> Section:
    judged = words.count(part="medial")
    if any(size_of(row) > 1 for row in judged.result.to_pylist()):
        pairs = words.learn(edges=False).restated("all", "negative")
        judged = judged.judged_by(pairs, form="factor")
    rows = judged.result.to_pylist()
    blocks: list[Block] = ["No word has two syllables."]
    if rows:
        lead = f"Between two vowels there is {_sizes(rows, 'observed', 'no consonant')}."
        if any(not row["factor"] for row in rows):
            lead += " Adjacent vowels count as two syllables unless the transcription joins them."
        clusters = [row for row in rows if size_of(row) > 1]
        blocks = [lead, *_inventory(clusters, "observed", ("cluster", "times"), cite)]
    return Section("Medial clusters", blocks, judged.text, judged.result)


def _sizes(rows: Sequence[Row], column: str, none: str) -> str:
    names = (none, "one consonant", "two consonants", "three consonants", "more")
    sizes = totals((min(size_of(row), len(names) - 1), row[column]) for row in rows)
    return shares({names[size]: amount for size, amount in sizes.items()}, "or")


def _commonest_first(rows: Iterable[Row], column: str) -> list[Row]:
    return sorted((row for row in rows if row[column]), key=lambda row: -row[column])


def _inventory(
    rows: Sequence[Row], column: str, headings: tuple[str, str], cite: Citations
) -> Iterator[Block]:
    """A table of the commonest consonants and clusters, and then the others by their status."""
    singles = [row for row in rows if size_of(row) == 1]
    clusters = [row for row in rows if size_of(row) > 1]
    # Where clusters are mere accidents, single consonants have the table to themselves.
    if singles and not any(row[STATUS] == LICIT for row in clusters):
        shown = singles[:MOST_CLUSTERS]
    else:
        shown = singles[:MOST_SINGLES] + clusters[:MOST_CLUSTERS]
    lines = [(r["factor"], int(r[column]), r[STATUS], cite(r["examples"], 2)) for r in shown]
    if lines:
        yield table_of((*headings, "status", "as in"), lines)
    for lead, candidates, status in (
        ("Other licit consonants", singles, LICIT),
        ("Other licit clusters", clusters, LICIT),
        ("Marginal", rows, MARGINAL),
        ("Illicit, but found in exceptions", rows, ILLICIT),
    ):
        listed = [row for row in candidates if row[STATUS] == status and row not in shown]
        if listed and status == LICIT:
            yield f"{lead}: {with_counts(listed, column, MOST_LISTED)}."
        elif listed:
            example = cite(listed[0]["examples"])
            yield f"{lead}: {with_counts(listed, column, MOST_LISTED // 2)}; as in {example}."
