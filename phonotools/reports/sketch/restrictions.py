"""The sections on what may not co-occur: at a distance, and side by side."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from phonotools.counts.examples import SEPARATOR
from phonotools.factors.syntax import END, START, is_bundle, unescape
from phonotools.grammars.grammar import ILLICIT, Grammar
from phonotools.grammars.scoring import add_scores
from phonotools.messages import listing
from phonotools.phonology.features.named import class_name
from phonotools.phonology.features.table import Bundle, Features
from phonotools.reports.sketch.pipeline import Pipeline
from phonotools.reports.sketch.wording import Citations, joined, percent, table_of, tied
from phonotools.reports.text.document import Block, Section

MOST_CONSTRAINTS, MOST_MEMBERS, MOST_ESCAPING = 8, 8, 4
MOST_FOUND, LEAST_EVIDENCE = 3, 10  # of the tiers that a search finds
_EDGES = {START: "the start", END: "the end"}
# Two classes may differ in several features; a harmony is named by the first of these.
_HARMONIC = (
    "back", "round", "atr", "tense", "nasal", "anterior", "glottalized", "spread_glottis", "voice",
    "high", "low", "lateral",
)  # fmt: skip


def long_distance(words: Pipeline, cite: Citations) -> list[Section]:
    """A section for each tier on which something is banned: the vowels, and any that is found."""
    ranked = words.ranked_tiers()
    found = [
        row["tier"]
        for row in ranked.result.to_pylist()
        if row["chosen"] == "yes" and row["evidence"] >= LEAST_EVIDENCE
    ]
    specs = dict.fromkeys(["vowels", *found[:MOST_FOUND]])
    sections = [section for spec in specs if (section := _on_tier(words, spec, cite))]
    none = "No ban was found, among the vowels or in any other natural class."
    return sections or [Section("Long-distance restrictions", [none], ranked.text, ranked.result)]


def _on_tier(words: Pipeline, spec: str, cite: Citations) -> Section | None:
    # With the edges, E allows for the segments that begin words. But a ban on an edge is not a
    # restriction between two segments, so it is left to the full table.
    learnt = words.tier(spec).learn(edges=True)
    name = learnt.result.tiers[0].name
    summary = learnt.restated(name, "summary")
    rows = summary.result.rows
    factors = rows["factor"].to_pylist()
    trivial = "[] []" if name == "vowels" else None  # this says only that words are short
    is_inner = [_EDGES.keys().isdisjoint(each.split()) and each != trivial for each in factors]
    if not any(is_inner):
        return None
    inner = replace(summary.result, rows=rows.filter(is_inner)[:MOST_CONSTRAINTS])
    members = name if name.startswith("{") else f"the {name}"
    lead = f"From one of {members} to the next, whatever stands between, these are avoided."
    gist = f"{members} avoid some sequences at a distance"
    if shared := joined([f"[{feature}]" for feature in _agreeing(inner)]):
        gist = f"{members} tend to agree in {shared}"
        lead += f" So they tend to agree in {shared}."
    blocks = [lead, *_bans(inner, words, cite)]
    return Section(f"Long-distance restrictions: {name}", blocks, summary.text, rows, gist)


def local(words: Pipeline, cite: Citations) -> Section:
    summary = words.learn().restated("all", "summary")
    blocks: list[Block] = ["No pair is too rare for chance to explain."]
    if len(summary.result.rows):
        lead = f"These are avoided side by side; {START} and {END} are the edges of the word."
        blocks = [lead, *_bans(summary.result, words, cite)]
    return Section("Local bans", blocks, summary.text, summary.result.rows)


def _agreeing(summary: Grammar) -> list[str]:
    """The features for which + is banned before -, and - before +."""
    table = _table_of(summary)
    directions: dict[str, set[int]] = defaultdict(set)
    for factor in summary.rows["factor"].to_pylist():
        first, second = (table.over(_fitting(token, table)).values for token in factor.split())
        if len(first) == len(second) == 1:  # two segments do not show which feature matters
            continue
        for feature in (each for each in _HARMONIC if each in table.names):
            at = table.index(feature)
            values = set(first[:, at].tolist()), set(second[:, at].tolist())
            if values in (({1}, {-1}), ({-1}, {1})):
                directions[feature] |= values[0]
                break
    return [feature for feature in directions if len(directions[feature]) == 2]


def _bans(summary: Grammar, words: Pipeline, cite: Citations) -> Iterator[Block]:
    summary = replace(summary, rows=summary.rows[:MOST_CONSTRAINTS])
    rows = summary.rows.to_pylist()
    forms = words.result.select(["form"]).take(cite.best_first)
    breaking = add_scores(forms, {"g": summary}, explain=True, keep=ILLICIT).collect().table
    example: dict[str, str] = {}
    for row in reversed(breaking.to_pylist()):
        example |= dict.fromkeys(row["violations:g"].split(SEPARATOR), row["form"])
    yield table_of(
        ("", "constraint", "first", "second", "seen", "by chance", "an exception"),
        (
            (
                number,
                f"*{row['factor']}",
                *(_members(token, summary, cite.by_frequency) for token in row["factor"].split()),
                round(row["observed"]),
                round(row["expected"]),
                cite(example.get(row["factor"], "")),
            )
            for number, row in enumerate(rows, 1)
        ),
    )
    yield f"In all, {percent(len(breaking), len(forms))} of the words break one of these."
    escaping = [
        f"under {number}: {listing(map(tied, row['except'].split(SEPARATOR)), MOST_ESCAPING, ', ')}"
        for number, row in enumerate(rows, 1)
        if row["except"]
    ]
    if escaping:
        yield f"Licit all the same, {'; '.join(escaping)}."


def _table_of(summary: Grammar) -> Features:
    assert summary.features is not None
    return summary.features.over(summary.tiers[0].members)


def _fitting(token: str, table: Features) -> tuple[str, ...]:
    return table.members(Bundle.parse(token)) if is_bundle(token) else (unescape(token),)


def _members(token: str, summary: Grammar, by_frequency: Sequence[str]) -> str:
    """A class as its members or, if they are many, by its name or its commonest."""
    if token in _EDGES:
        return _EDGES[token]
    table = _table_of(summary)
    members = [each for each in by_frequency if each in _fitting(token, table)]
    if len(members) <= MOST_MEMBERS:
        return " ".join(members)
    if len(members) == len(table.segments):
        return "any"
    return class_name(members, table) or " ".join([*members[:MOST_MEMBERS], "…"])
