"""An Arrow table for people: aligned text, Markdown or LaTeX."""

import math
import re
from collections.abc import Callable, Iterable
from typing import Any, Literal

import pyarrow as pa
from tabulate import tabulate

Style = Literal["text", "markdown", "latex"]

_NUMBER = re.compile(r"[-+<]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf)|NA|", re.IGNORECASE)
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
_LATEX_ADVICE = (
    "% For IPA, compile with xelatex or lualatex, \\usepackage{amssymb,fontspec}\n"
    "% and a font that has it, such as \\setmainfont{DejaVu Serif}.\n"
)


def _escape_markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", text)


def _escape_latex(text: str) -> str:
    # Doubled hyphens and commas would be set as dashes and quotation marks.
    return re.sub(r"([-,])(?=\1)", r"\1{}", text.translate(_LATEX))


_STYLES: dict[Style, tuple[str, Callable[[str], str]]] = {
    "text": ("simple", str),
    "markdown": ("pipe", _escape_markdown),
    "latex": ("latex_raw", _escape_latex),
}


def escape(text: str, style: Style) -> str:
    """Text as one line that stays text in the style."""
    return _STYLES[style][1](re.sub(r"[\t\r\n]+", " ", text))


def format_number(value: float, digits: int = 3) -> str:
    """Round to `digits` decimals, but never show a small number as 0."""
    if 0 < abs(value) < 10**-digits:
        return f"{value:.1e}"
    return f"{value + 0.0:.{digits}f}"


def _cells(column: pa.ChunkedArray, digits: int) -> list[str]:
    values: list[Any] = column.to_pylist()
    if pa.types.is_floating(column.type):
        return [
            "NA" if value is None or math.isnan(value) else format_number(value, digits)
            for value in values
        ]
    missing = "NA" if pa.types.is_integer(column.type) else ""
    return [missing if value is None else str(value) for value in values]


def format_table(table: pa.Table, style: Style = "text", *, digits: int = 3) -> str:
    """Lay out a table, with a final newline.

    Floating-point columns are rounded to `digits` decimals, and a missing number is
    NA. Text is never reinterpreted (`01` stays `01`) and is escaped for the style.
    Columns of numbers, typed or written, are aligned on the right. The LaTeX is one
    `tabular`, which needs no package unless the cells go beyond ASCII.
    """
    columns = [_cells(column, digits) for column in table.columns]
    text = tabulate(
        [[escape(cell, style) for cell in row] for row in zip(*columns, strict=True)],
        headers=[escape(name, style) for name in table.column_names],
        tablefmt=_STYLES[style][0],
        disable_numparse=True,
        colalign=[
            "right" if all(map(_NUMBER.fullmatch, cells)) else "left" for cells in columns if cells
        ],
    )
    needs_advice = style == "latex" and (not text.isascii() or r"times$" in text)
    lines = "".join(line.rstrip(" ") + "\n" for line in text.split("\n"))
    return _LATEX_ADVICE + lines if needs_advice else lines


def format_notes(notes: Iterable[str], style: Style = "text") -> str:
    """Lines of text to stand below a table."""
    before, after = {"latex": (r"\par{\footnotesize ", r"\par}"), "markdown": ("- ", "")}.get(
        style, ("", "")
    )
    return "\n" + "".join(f"{before}{escape(note, style)}{after}\n" for note in notes)
