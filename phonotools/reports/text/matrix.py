"""A matrix of pairs as text, set tighter than a table so that an inventory fits across a page."""

import re

import numpy as np
import pyarrow as pa
from wcwidth import wcswidth

from phonotools.factors.syntax import END, START
from phonotools.grammars.grammar import LICIT, MARGINAL
from phonotools.reports.contents.pairs import MARKS, QUANTITIES, Pairs
from phonotools.reports.text.tables import Style, caption, format_notes, format_table, section


def format_matrix(pairs: Pairs, quantity: str | None, style: Style) -> str:
    """The matrix of one of QUANTITIES, or else of the statuses, with its key."""
    if quantity:
        key, values = QUANTITIES[quantity], pairs.values[quantity]
        digits = 0 if np.all(np.nan_to_num(values) % 1 == 0) else 2
        doubtful = pairs.doubtful(quantity)
        cells = np.vectorize(_cell, otypes=[object])(values, doubtful, digits).tolist()
        if quantity in ("expected", "ratio") and pairs.expectation:
            key += f" ({pairs.expectation})"
        key += "; in parentheses, chance would explain it" * bool(doubtful.any())
    else:
        counts = pairs.status_counts().items()
        key = ", ".join(f"{MARKS[status]} {status} ({count:,})" for status, count in counts)
        cells = np.array(list(MARKS.values()))[pairs.statuses].tolist()
    second = "second" if pairs.adjacent else "any later one"
    title = ", ".join(filter(None, (f"tier {pairs.tier}", pairs.group)))
    heading = f"{title}, first segment down and {second} across: {key}"
    lines = [[first, *row] for first, row in zip(pairs.firsts, cells, strict=True)]
    if style == "text":
        return f"{caption(heading, style)}\n{_aligned([['', *pairs.seconds], *lines], pairs)}"
    text = format_table(pa.table(list(zip(*lines, strict=True)), ["", *pairs.seconds]), style)
    if style != "latex":
        return f"{caption(heading, style)}\n{text}"
    if not quantity:
        text = re.sub(r"(?<=\\begin\{tabular\}\{)[lr]+", "l" + "c" * len(cells), text)
    tight = r"\footnotesize\setlength{\tabcolsep}{2pt}"
    return f"{{{tight}\n{text}}}{format_notes([heading], style)}"


def format_successors(pairs: Pairs, style: Style) -> str:
    """What may follow each segment: the matrix of statuses, for a tier where most are bans."""
    statuses, seconds = np.array(list(MARKS))[pairs.statuses], np.array(pairs.seconds)
    marginal = statuses == MARGINAL
    unseen = marginal & ~(pairs.values.get("observed", np.ones(marginal.shape)) > 0)
    columns = {
        "first": pairs.firsts,
        LICIT: [" ".join(seconds[row]) for row in statuses == LICIT],
        MARGINAL: [" ".join(seconds[row]) for row in marginal & ~unseen],
        "marginal but unseen": [f"{row.sum()} more" if row.any() else "" for row in unseen],
    }
    vowel = f"{END} is the first vowel" if pairs.tier == "onset" else f"{START} is the last vowel"
    title = f"tier {pairs.tier}: what may follow each segment" + f"; {vowel}" * pairs.edge
    return section(title, pa.table({k: cells for k, cells in columns.items() if any(cells)}), style)


def _cell(value: float, is_doubtful: bool, digits: int) -> str:
    # Unlike format_number, this lets a small value be 0.00, which keeps the columns narrow.
    text = "" if np.isnan(value) else f"{value + 0.0:.{digits}f}"
    return f"({text})" if is_doubtful else text


def _aligned(lines: list[list[str]], pairs: Pairs) -> str:
    if any(cell.endswith(")") for line in lines[1:] for cell in line[1:]):  # keep digits in line
        lines = [[cell + " " * (not cell.endswith(")")) for cell in line] for line in lines]
    widths = [max(map(wcswidth, column)) for column in zip(*lines, strict=True)]
    for place in (0, *pairs.breaks):
        widths[place + 1] += 1

    def padded(cell: str, width: int) -> str:
        return " " * (width - wcswidth(cell)) + cell

    return "".join(" ".join(map(padded, line, widths)).rstrip() + "\n" for line in lines)
