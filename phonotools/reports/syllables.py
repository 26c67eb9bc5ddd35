"""A syllable grammar as text for people."""

import pyarrow as pa
import pyarrow.compute as pc

from phonotools.grammars.grammar import STATUS_SCORES, Grammar
from phonotools.reports.text.tables import (
    Style,
    caption,
    section,
    with_visible_factors,
    with_whole_numbers,
)
from phonotools.streams.columns import numbers, typed
from phonotools.syllables.structure import PARTS

_PLURALS = {"onset": "onsets", "nucleus": "nuclei", "coda": "codas", "rime": "rimes"}
_COUNTS = ("observed", "M", "N", "class_M", "class_N", "stability")


def describe_syllable_grammar(grammar: Grammar, style: Style = "text") -> str:
    """Each part's sequences by status: with M and N and the tree of splits, if it was tested."""
    settings = [f"{k} {value}" for k, value in grammar.settings.items()]
    words = grammar.training.get("words")
    title = f"{grammar.model} grammar" + (f" from {words} words" if words else "")
    blocks = [caption(f"{title}: {', '.join(settings)}" if settings else title, style)]
    for part in PARTS:
        rows = with_visible_factors(grammar.rows.filter(pc.equal(grammar.rows["part"], part)))
        statuses = (each for each in STATUS_SCORES if each in rows["status"].to_pylist())
        groups = {each: rows.filter(pc.equal(rows["status"], each)) for each in statuses}
        if "M" in rows.column_names and (numbers(rows["M"], "M") >= 0).any():
            blocks.append(_evidence(part, groups, style))
        else:
            blocks += [_list(f"{each} {_PLURALS[part]}", groups[each], style) for each in groups]
        if len(tree := _tree(grammar, part, style)):
            heading = f"the tree of {part} classes: M of a class's N sequences pass the test"
            blocks.append(section(heading, tree, style))
    return "\n".join([*blocks, caption("whatever is not listed is illicit", style)])


def _list(title: str, rows: pa.Table, style: Style) -> str:
    if style == "latex":  # where a caption is only a comment
        return section(title, rows.select(["factor"]), style)
    return caption(f"{title} ({len(rows)}): {', '.join(rows['factor'].to_pylist())}", style)


def _evidence(part: str, groups: dict[str, pa.Table], style: Style) -> str:
    rows = typed(pa.concat_tables(groups.values()).drop_columns("part"), _COUNTS)
    rows = with_whole_numbers(rows, _COUNTS).rename_columns({"factor": part})
    tally = ", ".join(f"{len(group)} {status}" for status, group in groups.items())
    heading = f"{_PLURALS[part]} ({tally}): each occurs with M of the N nuclei"
    return section(heading, rows, style)


def _tree(grammar: Grammar, part: str, style: Style) -> pa.Table:
    """The lines `##class:PART:PATH<TAB>M/N OUTCOME: CLASS`, where a path is like 2.1.2."""
    prefix = f"{part}:"
    nodes = {k.removeprefix(prefix): v for k, v in grammar.tree.items() if k.startswith(prefix)}
    last_children = {path.rpartition(".")[0]: path for path in nodes}
    lasts = set(last_children.values())
    rows = []
    for path, line in nodes.items():
        evidence, _, label = line.partition(": ")
        counts, _, outcome = evidence.partition(" ")
        steps = path.split(".")
        ends = [".".join(steps[:depth]) in lasts for depth in range(2, len(steps) + 1)]
        branches = ["  " if end else "│ " for end in ends[:-1]]
        branches += ["└ " if end else "├ " for end in ends[-1:]]
        place, _, value = outcome.partition(":")
        if outcome not in STATUS_SCORES:
            outcome = f"split {place} on {value}" if value else f"split into {outcome}"
        # Tables strip plain spaces from the front of a cell, and LaTeX has no box characters.
        indent = "".join(branches).replace(" ", "\u00a0") if style == "text" else "- " * len(ends)
        rows.append({"M/N": counts, "outcome": outcome, "class": indent + label})
    return pa.Table.from_pylist(rows)
