"""The sections on what may not co-occur: at a distance, and side by side."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from phonotools.counts.examples import SEPARATOR
from phonotools.factors.syntax import END, START, is_bundle
from phonotools.grammars.grammar import ILLICIT, Grammar
from phonotools.grammars.scoring import add_scores
from phonotools.messages import listing
from phonotools.phonology.features.named import class_name
from phonotools.phonology.features.table import Bundle
from phonotools.reports.sketch.pipeline import Pipeline
from phonotools.reports.sketch.wording import Citations, joined, percent, table_of, tied
from phonotools.reports.text.document import Block, Section

MOST_CONSTRAINTS, MOST_MEMBERS, MOST_ESCAPING = 8, 8, 4
_EDGES = {START: "the start", END: "the end"}


def long_distance(words: Pipeline, cite: Citations) -> list[Section]:
    """A section for each tier on which something is banned: the vowels, and any that is found."""
    ranked = words.ranked_tiers()
    found = [row["tier"] for row in ranked.result.to_pylist() if row["chosen"] == "yes"]
    sections = []
    for spec in dict.fromkeys(["vowels", *found]):
        learnt = words.tier(spec).learn(edges=True)
        (tier,) = learnt.result.tiers
        summary = learnt.restated(tier.name, "summary")
        # The edges show how common each segment is, but a ban on one is not about two segments.
        is_inner = [
            not {START, END} & set(each.split())
            for each in summary.result.rows["factor"].to_pylist()
        ]
        if any(is_inner):
            inner = replace(summary.result, rows=summary.result.rows.filter(is_inner))
            lead = (
                f"Among the {tier.name}, whatever stands between them, these sequences are "
                f"avoided.{_agreement(inner)}"
            )
            blocks = [lead, *_bans(inner, words, cite)]
            title = f"Long-distance restrictions: {tier.name}"
            sections.append(Section(title, blocks, summary.text, summary.result.rows))
    none = "No ban was found, among the vowels or in any other natural class."
    return sections or [Section("Long-distance restrictions", [none], ranked.text, ranked.result)]


def local(words: Pipeline, cite: Citations) -> Section:
    summary = words.learn().restated("all", "summary")
    blocks: list[Block] = ["No pair is too rare for chance to explain."]
    if len(summary.result.rows):
        lead = f"These are avoided side by side; {START} and {END} are the edges of the word."
        blocks = [lead, *_bans(summary.result, words, cite)]
    return Section("Local bans", blocks, summary.text, summary.result.rows)


def _agreement(summary: Grammar) -> str:
    """Bans on [+back] [-back] and on [-back] [+back] are a harmony."""
    factors = summary.rows["factor"].to_pylist()
    found = (re.fullmatch(r"\[\+(\w+)\] \[-\1\]", factor) for factor in factors)
    shared = [f"[{m[1]}]" for m in found if m and f"[-{m[1]}] [+{m[1]}]" in factors]
    return f" So they agree in {joined(shared)}." if shared else ""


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
        f"under {number}, {listing(map(tied, row['except'].split(SEPARATOR)), MOST_ESCAPING, ', ')}"
        for number, row in enumerate(rows, 1)
        if row["except"]
    ]
    if escaping:
        yield f"Licit all the same: {'; '.join(escaping)}."


def _members(token: str, summary: Grammar, by_frequency: Sequence[str]) -> str:
    """A class as its members or, if they are many, by its name or its commonest."""
    if not is_bundle(token) or summary.features is None:
        return _EDGES.get(token, token)
    table = summary.features.over(summary.tiers[0].members)
    fitting = table.members(Bundle.parse(token))
    members = [each for each in by_frequency if each in fitting]
    if len(members) == len(table.segments):
        return "any"
    if len(members) <= MOST_MEMBERS:
        return " ".join(members)
    return class_name(members, table) or " ".join([*members[:MOST_MEMBERS], "…"])
