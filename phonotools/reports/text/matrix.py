"""A matrix of pairs as text, set tighter than a table so that an inventory fits across a page."""

import re

import numpy as np
import pyarrow as pa
from wcwidth import wcswidth

from phonotools.reports.contents.pairs import MARKS, QUANTITIES, Pairs
from phonotools.reports.text.tables import Style, caption, format_notes, format_number, format_table


def format_matrix(pairs: Pairs, quantity: str | None, style: Style) -> str:
    """The matrix of one of QUANTITIES, or else of the statuses, with its key."""
    if quantity:
        key, values = QUANTITIES[quantity], pairs.values[quantity]
        digits = 0 if np.all(np.nan_to_num(values) % 1 == 0) else 2
        cells = [
            ["" if np.isnan(each) else format_number(each, digits) for each in row]
            for row in values.tolist()
        ]
    else:
        counts = pairs.status_counts().items()
        key = ", ".join(f"{MARKS[status]} {status} ({count:,})" for status, count in counts)
        cells = np.array(list(MARKS.values()))[pairs.statuses].tolist()
    second = "second" if pairs.adjacent else "any later one"
    heading = f"tier {pairs.tier}, first segment down and {second} across: {key}"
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


def _aligned(lines: list[list[str]], pairs: Pairs) -> str:
    widths = [max(map(wcswidth, column)) for column in zip(*lines, strict=True)]
    for place in (0, *pairs.breaks):
        widths[place + 1] += 1

    def padded(cell: str, width: int) -> str:
        return " " * (width - wcswidth(cell)) + cell

    return "".join(" ".join(map(padded, line, widths)).rstrip() + "\n" for line in lines)
