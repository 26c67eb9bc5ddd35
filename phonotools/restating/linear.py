"""A syllable grammar restated as bans on sequences of segments."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from phonotools.automata.forbidden import forbidden_factors
from phonotools.factors.syntax import END, START, escape
from phonotools.factors.windows import EDGE
from phonotools.grammars.binding import bind
from phonotools.grammars.grammar import ILLICIT, LICIT, MARGINAL, Grammar
from phonotools.grammars.kinds.syllable import SyllableRules
from phonotools.messages import DataError
from phonotools.phonology.features.table import Features
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import first_rows, row_numbers


def to_linear(grammar: Grammar) -> Grammar:
    """The same statuses, for words with no dots in them.

    Segments that the grammar does not tell apart are one class, `[+set1]`, `[+set2]` and so on.
    """
    if not grammar.has_syllables:
        raise DataError(f"this {grammar.kind} grammar has no syllables to convert; drop --as")
    rules = SyllableRules(grammar := bind(grammar))
    acceptors = {ILLICIT: rules.acceptor(MARGINAL), MARGINAL: rules.acceptor(LICIT)}
    classes = row_numbers(np.vstack([each.targets for each in acceptors.values()]).T[1:])
    firsts, sets = first_rows(classes), np.flatnonzero(np.bincount(classes) > 1)
    names = {each: f"set{number}" for number, each in enumerate(sets.tolist(), 1)}
    tokens = [
        f"[+{names[each]}]" if each in names else escape(rules.segments[first])
        for each, first in enumerate(firsts)
    ]
    inner, final = [START, *tokens], [END, *tokens]
    statuses: dict[str, str] = {}
    for status, acceptor in acceptors.items():
        factors = forbidden_factors(acceptor.over([EDGE, *firsts + 1]))
        for *context, last in sorted(factors, key=lambda each: (len(each), each)):
            statuses.setdefault(" ".join([*(inner[s] for s in context), final[last]]), status)
    rows = {"tier": ["all"] * len(statuses), "factor": [*statuses], "status": [*statuses.values()]}
    values = (classes[:, None] == sets).astype(np.int8)
    return replace(
        grammar,
        kind="factor",
        rows=pa.table(rows, pa.schema(dict.fromkeys(rows, pa.string()))),
        settings={"polarity": "negative"},
        features=Features(rules.segments, tuple(names.values()), values) if names else None,
        tiers=(Tier("all", rules.segments),),
        inventory=rules.segments,
        tree={},
    )
