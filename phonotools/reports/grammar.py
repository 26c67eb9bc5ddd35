"""A grammar as text for people."""

import numpy as np
import pyarrow as pa

from phonotools.grammars.binding import bind
from phonotools.grammars.grammar import Grammar
from phonotools.grammars.patterns import factor_tokens
from phonotools.messages import plural
from phonotools.reports.pairs import Pairs, pairs_of
from phonotools.reports.tables import Style, format_table

LICIT, MARGINAL, EXCEPTION, GAP = "+", "?", "x", "."
_MEANINGS = {LICIT: "licit", MARGINAL: "marginal", EXCEPTION: "attested but banned"}


def describe_grammar(grammar: Grammar, style: Style = "text") -> str:
    """A matrix for each tier of a categorical grammar over pairs of segments; else its rows."""
    if grammar.kind == "syllable":
        from phonotools.reports.syllables import describe_syllable_grammar

        return describe_syllable_grammar(grammar, style)
    words = grammar.training.get("words")
    settings = ", ".join(f"{key} {value}" for key, value in grammar.settings.items())
    title = f"{grammar.model} grammar" + (f" from {plural(float(words), 'word')}" if words else "")
    parts = [caption(f"{title}: {settings}" if settings else title, style)]
    tokens = factor_tokens(grammar.rows["factor"]).segments
    if grammar.kind != "factor" or any(token.startswith("[") for token in tokens):
        return "\n".join([*parts, format_table(grammar.rows, style)])
    grammar = bind(grammar)
    for tier in grammar.tiers:
        if pairs := pairs_of(grammar, tier):
            parts.append(_matrix(pairs, tier.name, style))
        else:
            parts.append(format_table(grammar.rows_of(tier), style))
    return "\n".join(parts)


def caption(text: str, style: Style) -> str:
    """A line of prose between tables."""
    return f"{'% ' if style == 'latex' else ''}{text}\n"


def _matrix(pairs: Pairs, tier: str, style: Style) -> str:
    attested = pairs.evidence.get("observed", np.zeros(pairs.costs.shape)) > 0
    marks = np.select(
        [pairs.costs == 0, pairs.costs < 1, attested], [LICIT, MARGINAL, EXCEPTION], GAP
    )
    shown = slice(0 if pairs.has_edges else 1, None)
    marks = marks[shown, shown]
    meanings = _MEANINGS | {GAP: "unattested" if pairs.evidence else "banned"}
    key = ", ".join(
        f"{mark} {meaning} ({np.count_nonzero(marks == mark)})"
        for mark, meaning in meanings.items()
        if mark in marks
    )
    table = pa.table([pairs.firsts[shown], *marks.T.tolist()], ["", *pairs.seconds[shown]])
    heading = caption(f"tier {tier}, first segment down and second across: {key}", style)
    return f"{heading}\n{format_table(table, style)}"
