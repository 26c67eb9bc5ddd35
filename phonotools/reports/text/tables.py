"""An Arrow table for people: aligned text, Markdown, LaTeX or HTML."""

import html
import math
import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Literal, NamedTuple, get_args

import pyarrow as pa
import pyarrow.compute as pc
from tabulate import tabulate

from phonotools.messages import warn
from phonotools.streams.columns import replace_column

Style = Literal["text", "markdown", "latex", "html"]
STYLES = get_args(Style)
MAX_ROWS = 5000

_NUMBER = re.compile(
    r"\(?[-+<]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf)[%)]?|under\s0\.1%|NA|", re.IGNORECASE
)
# An underscore inside a word, as in a column's name, is not emphasis.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|$&~^]|(?<![^\W_])_|_(?![^\W_])")
_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    # After the previous row's \\, a bare [ or * would be read as its argument.
    | {character: "{" + character + "}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "|": r"\textbar{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "'": r"\textquotesingle{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "⋊": r"$\rtimes$",
        "⋉": r"$\ltimes$",
    }
)
LATEX_ADVICE = (
    "% For IPA, compile with xelatex or lualatex, \\usepackage{amssymb,fontspec}\n"
    "% and a font that has it, such as \\setmainfont{DejaVu Serif}.\n"
)


def _escape_latex(text: str) -> str:
    # Doubled hyphens and commas would be set as dashes and quotation marks.
    return re.sub(r"([-,])(?=\1)", r"\1{}", text.translate(_LATEX))


class _Markup(NamedTuple):
    table: str  # tabulate's name for it
    escape: Callable[[str], str]
    note: str


_MARKUP: dict[Style, _Markup] = {
    "text": _Markup("simple", str, "%s"),
    "markdown": _Markup("pipe", partial(_MARKDOWN.sub, r"\\\g<0>"), "- %s"),
    "latex": _Markup("latex_raw", _escape_latex, r"\par{\footnotesize %s\par}"),
    "html": _Markup("unsafehtml", html.escape, "<p><small>%s</small></p>"),
}


def escape(text: str, style: Style) -> str:
    """Text as one line that stays text in the style."""
    return _MARKUP[style].escape(re.sub(r"[\t\r\n]+", " ", text))


def format_number(value: float, digits: int = 3) -> str:
    """Round to `digits` decimals, but never show a small number as 0."""
    if 0 < abs(value) < 10**-digits:
        return f"{value:.1e}"
    return f"{value + 0.0:.{digits}f}"


def whole_numbers(values: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """Counts as integers, unless some are fractional or too large."""
    try:
        return values.cast(pa.int64())
    except pa.ArrowInvalid:
        return values


def with_whole_numbers(rows: pa.Table, names: Iterable[str]) -> pa.Table:
    """The table with `whole_numbers` in those of these columns that it has."""
    for name in set(names).intersection(rows.column_names):
        rows = replace_column(rows, name, whole_numbers(rows[name]))
    return rows


def with_visible_factors(rows: pa.Table) -> pa.Table:
    """The table with ∅ for an empty onset or coda."""
    factors = rows["factor"]
    return replace_column(rows, "factor", pc.if_else(pc.equal(factors, ""), "∅", factors))


def _cells(column: pa.ChunkedArray) -> list[str]:
    values: list[Any] = column.to_pylist()
    if pa.types.is_floating(column.type):
        values = [None if each is None or math.isnan(each) else each for each in values]
        return ["NA" if each is None else format_number(each) for each in values]
    missing = "NA" if pa.types.is_integer(column.type) else ""
    return [missing if value is None else str(value) for value in values]


def format_table(table: pa.Table, style: Style = "text") -> str:
    """Lay out a table, with a final newline.

    Floating-point columns are rounded to three decimals, and a missing number is
    NA. Text is never reinterpreted (`01` stays `01`) and is escaped for the style.
    Columns of numbers, typed or written, are aligned on the right. The LaTeX is one
    `tabular`, which needs no package unless the cells go beyond ASCII.
    """
    columns = [_cells(column) for column in table.columns]
    text = tabulate(
        [[escape(cell, style) for cell in row] for row in zip(*columns, strict=True)],
        headers=[escape(name, style) for name in table.column_names],
        tablefmt=_MARKUP[style].table,
        disable_numparse=True,
        colalign=[
            "right" if all(map(_NUMBER.fullmatch, cells)) else "left" for cells in columns if cells
        ],
    )
    needs_advice = style == "latex" and (not text.isascii() or r"times$" in text)
    lines = "".join(line.rstrip(" ") + "\n" for line in text.split("\n"))
    return LATEX_ADVICE + lines if needs_advice else lines


def format_notes(notes: Iterable[str], style: Style = "text") -> str:
    """Lines of text to stand below a table."""
    return "\n" + "".join(_MARKUP[style].note % escape(note, style) + "\n" for note in notes)


def caption(text: str, style: Style) -> str:
    """A line of prose between tables. In LaTeX it is a comment, as authors write their own."""
    if style == "latex":
        return f"% {escape(text, 'text')}\n"
    return f"<p>{escape(text, style)}</p>\n" if style == "html" else f"{escape(text, style)}\n"


def section(title: str, rows: pa.Table, style: Style) -> str:
    """A table under its caption. Nobody reads past MAX_ROWS, and laying more out takes long."""
    if len(rows) > MAX_ROWS:
        warn(f"showing the first {MAX_ROWS:,} of {len(rows):,} rows; --to tsv gives all")
        title = f"{title} (the first {MAX_ROWS:,} of {len(rows):,} rows)".lstrip()
    if title and not len(rows):
        return caption(title, style)
    table = format_table(rows[:MAX_ROWS], style)
    return f"{caption(title, style)}\n{table}" if title else table
