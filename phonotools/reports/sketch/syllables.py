"""The sections on syllables: their shapes, the edges of words, and the clusters between vowels."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa

from phonotools.grammars.grammar import ILLICIT, LICIT, MARGINAL
from phonotools.learners.gaps.chance import FEW
from phonotools.messages import listing, plural
from phonotools.phonology.features.charts import features_for
from phonotools.phonology.features.named import named_classes
from phonotools.phonology.features.table import Features
from phonotools.reports.sketch.pipeline import Pipeline
from phonotools.reports.sketch.wording import (
    Citations,
    Row,
    is_geminate,
    percent,
    size_of,
    sums_by_key,
    table_of,
    tied,
    with_counts,
    with_shares,
)
from phonotools.reports.text.document import Block, Section
from phonotools.syllables.onsets import AFFRICATE

USUAL, ALWAYS = 0.03, 0.99  # of the syllables: a template's optional and obligatory places
MUCH_HIATUS = 0.05  # of the joins between syllables
SELDOM = 1 / 10  # of what their frequency predicts: such consonants avoid an edge
MOST_SHAPES, MOST_SINGLES, MOST_CLUSTERS, MOST_LISTED = 6, 4, 6, 16
STATUS = "status:gaps"
_EDGES = {"onset": ("initial", "begin", "with"), "coda": ("final", "end", "in")}


def shapes(words: Pipeline, cite: Citations) -> Section:
    counted = words.count(part="shape")
    rows = [row | {"factor": row["factor"].replace(" ", "")} for row in counted.result.to_pylist()]
    total = sum(row["observed"] for row in rows)
    onsets = sums_by_key((row["factor"].index("V"), row["observed"]) for row in rows)
    codas = sums_by_key((row["factor"][::-1].index("V"), row["observed"]) for row in rows)
    nuclei = sums_by_key((row["factor"].count("V") - 1, row["observed"]) for row in rows)
    before, within, after = _slots(onsets, "C"), _slots(nuclei, "V"), _slots(codas, "C")
    template = "".join([*before[::-1], "V", *within, *after])
    pattern = re.sub(r"\((.)\)", r"\1?", template)
    fitting = sum(row["observed"] for row in rows if re.fullmatch(pattern, row["factor"]))
    gist = f"{percent(fitting, total)} of syllables fit {template}"
    summary = (
        f"Of {plural(total, 'syllable')}, {percent(fitting, total)} fit {template}; "
        f"{percent(total - onsets.get(0, 0), total)} have an onset and "
        f"{percent(total - codas.get(0, 0), total)} a coda. Where a transcription does not divide "
        "a word, a syllable takes the longest onset that words commonly begin with."
    )
    if any(map(is_geminate, words.segments("consonants"))):
        summary += " A long consonant counts only as a coda, though it may begin the next syllable."
    lines = [
        {
            "shape": row["factor"],
            "syllables": int(row["observed"]),
            "share": percent(row["observed"], total),
            "as in": cite(row["examples"], 2),
        }
        for row in rows[:MOST_SHAPES]
    ]
    blocks: list[Block] = [summary, _hiatus(words), pa.Table.from_pylist(lines)]
    if rest := rows[MOST_SHAPES:]:
        blocks.append(f"Also: {with_counts(rest, 'observed', MOST_SHAPES)}.")
    return Section("Syllables", blocks, counted.text, counted.result, gist)


def _hiatus(words: Pipeline) -> str:
    """A warning, if it matters that vowels in a row were taken for two syllables."""
    rows = words.count(part="medial").result.to_pylist()
    total = sum(row["observed"] for row in rows)
    meeting = sum(row["observed"] for row in rows if not row["factor"])
    if meeting <= MUCH_HIATUS * total:
        return ""
    return (
        f"At {percent(meeting, total)} of the joins between syllables, two vowels meet, and "
        "nothing in the transcription ties them. If they are long vowels or diphthongs, there are "
        "fewer syllables than this, and fewer with no onset; to count them so, pass the words "
        f"through {tied('pt-syllabify --diphthongs all')}."
    )


def _slots(sizes: dict[int, float], symbol: str) -> list[str]:
    """Like C and (C), if nearly all have one consonant and some have two."""
    total = sum(sizes.values())
    places = range(1, max(sizes) + 1)
    filled = [sum(sizes[size] for size in sizes if size >= place) / total for place in places]
    return [symbol if share > ALWAYS else f"({symbol})" for share in filled if share >= USUAL]


def margins(words: Pipeline, part: str, consonants: Sequence[str], cite: Citations) -> Section:
    """Onsets or codas. The grammar judges those at the edge of a word, which need no guess."""
    edge, verb, preposition = _EDGES[part]
    judged = words.count(part=part)
    if any(row["factor"] and row[edge] for row in judged.result.to_pylist()):
        judged = judged.judged_by(words.tier(part).learn(), form="factor")
    rows = [row | {"inside": row["observed"] - row[edge]} for row in judged.result.to_pylist()]
    at_edge = _commonest_first(rows, edge)
    blocks: list[Block] = [f"Words {verb} {preposition} {_sizes(at_edge, edge, 'a vowel')}."]
    filled = [row for row in at_edge if row["factor"]]
    blocks += _inventory(filled, edge, (f"{edge} {part}", "words"), cite)
    untied = [tied(row["factor"]) for row in filled if AFFRICATE.fullmatch(row["factor"])]
    if untied and part == "onset":
        blocks.append(f"Counted as clusters, but perhaps affricates: {listing(untied, 3, ', ')}.")
    seen = sums_by_key((each, row[edge]) for row in filled for each in set(row["factor"].split()))
    table = features_for(consonants, words.notation.get("features"))
    usual = [each for each in cite.by_frequency if seen.get(each, 0) >= FEW]
    avoided = _avoided(seen, {each: cite.tokens[each] for each in consonants}, table)
    is_closed = sum(seen[each] for each in usual) > ALWAYS * sum(seen.values())
    if avoided and is_closed and 3 * len(usual) < len(consonants):
        blocks.append(
            f"The {edge} {part}s seldom have any consonant but {listing(usual, MOST_LISTED, ', ')}."
        )
    elif avoided:
        listed = listing([tied(f"{name} ({n:,.0f})") for name, n in avoided], MOST_LISTED, ", ")
        blocks.append(f"For their frequency, these are rare or absent in {edge} {part}s: {listed}.")
    inside = [
        row
        for row in _commonest_first(rows, "inside")
        if row["factor"] and row["inside"] >= FEW > row[edge] and not is_geminate(row["factor"])
    ]
    if inside:
        listed = with_counts(inside, "inside", MOST_LISTED // 2)
        blocks.append(f"Mostly or only inside words, as they are divided here: {listed}.")
    return Section(f"{part.capitalize()}s", blocks, judged.text, judged.result)


def _avoided(
    seen: Mapping[str, float], tokens: Mapping[str, int], table: Features
) -> list[tuple[str, float]]:
    """The classes, and then the other consonants, that are far rarer at an edge than elsewhere."""
    consonants, frequencies = list(tokens), np.array(list(tokens.values()))
    observed = np.array([seen.get(each, 0) for each in consonants])
    due = observed.sum() * frequencies / max(frequencies.sum(), 1)
    left = (due >= FEW) & (observed < SELDOM * due)
    is_usual = (observed >= FEW) & (observed > 3 * SELDOM * due)
    found = []
    classes = {
        name: np.isin(consonants, np.array(table.segments)[members])
        for name, members in named_classes(table, most_adjectives=1)
        if not name.startswith(("dorsal ", "coronal ", "labial "))  # like the dorsal coronals
    }
    for name, members in sorted(classes.items(), key=lambda each: -due[each[1]].sum()):
        is_rare = observed[members].sum() < SELDOM * due[members].sum()
        if is_rare and (members & left).sum() > 2 and not (members & is_usual).any():
            found.append((name, observed[members].sum()))
            left &= ~members
    return found + [(consonants[at], observed[at]) for at in np.argsort(-due) if left[at]]


def medials(words: Pipeline, cite: Citations) -> Section:
    judged = words.count(part="medial")
    if any(size_of(row) > 1 for row in judged.result.to_pylist()):
        pairs = words.learn(edges=False).restated("all", "negative")
        judged = judged.judged_by(pairs, form="factor")
    rows = judged.result.to_pylist()
    blocks: list[Block] = ["No word has two syllables."]
    if rows:
        lead = f"Between two vowels there is {_sizes(rows, 'observed', 'no consonant')}."
        if geminates := [row for row in rows if is_geminate(row["factor"])]:
            share = percent(*(sum(row["observed"] for row in each) for each in (geminates, rows)))
            lead += (
                f" Geminates, written long or double, are {share} of the whole: "
                f"{with_counts(geminates, 'observed', MOST_LISTED // 2)}; "
                f"as in {cite(geminates[0]['examples'])}."
            )
        clusters = [row for row in rows if size_of(row) > 1 and not is_geminate(row["factor"])]
        blocks = [lead, *_inventory(clusters, "observed", ("cluster", "times"), cite)]
    return Section("Medial clusters", blocks, judged.text, judged.result)


def _sizes(rows: Sequence[Row], column: str, none: str) -> str:
    names = (none, "one consonant", "two consonants", "three consonants", "more")
    sizes = sums_by_key((min(size_of(row), len(names) - 1), row[column]) for row in rows)
    return with_shares({names[size]: amount for size, amount in sizes.items()}, "or")


def _commonest_first(rows: Iterable[Row], column: str) -> list[Row]:
    return sorted((row for row in rows if row[column]), key=lambda row: -row[column])


def _inventory(
    rows: Sequence[Row], column: str, headings: tuple[str, str], cite: Citations
) -> Iterator[Block]:
    """A table of the commonest consonants and clusters, and then the others by their status."""
    # The grammar judges pairs, so it may pass a long cluster that is hardly ever seen.
    rows = [
        row | {STATUS: MARGINAL} if row[STATUS] == LICIT and row[column] < FEW else row
        for row in rows
    ]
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
