"""Sections of prose, tables and commands, set as a document of its own."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import pyarrow as pa

from phonotools.reports.text.tables import LATEX_ADVICE, Style, escape, format_table

TIE = "\u00a0"  # a space at which prose is not broken
WIDTH = 96
_TIED, _UNBROKEN = re.compile(f"[^ ]*{TIE}[^ ]*"), r"<span>\g<0></span>"  # also at a slash

_CSS = """
:root { color-scheme: light dark; --ink: #1f4e79; --rule: #8885; --shade: #8881; }
@media (prefers-color-scheme: dark) { :root { --ink: #9cc3e6; } }
body { font: 17px/1.5 "Charis SIL", "Gentium Plus", "Noto Serif", "DejaVu Serif", serif;
  max-width: 54em; margin: 2em auto; padding: 0 1em; }
h1, h2 { color: var(--ink); line-height: 1.2; }
h2 { font-size: 1.25em; margin-top: 2em; border-bottom: 1px solid var(--rule); break-after: avoid; }
table { display: block; width: fit-content; max-width: 100%; overflow-x: auto; margin: 1em 0;
  border-collapse: collapse; font-size: 0.9em; font-variant-numeric: tabular-nums; }
th, td { padding: 0.15em 0.7em; text-align: left; vertical-align: baseline; }
p span { white-space: nowrap; }
th { border-bottom: 1px solid; }
tbody tr:nth-child(even) { background: var(--shade); }
.chart th, .chart td { border: 1px solid var(--rule); padding: 0.25em 0.4em; text-align: center; }
.chart th, .chart td:first-child { font: 0.75em sans-serif; vertical-align: middle; }
.chart td:first-child { text-align: right; }
.chart td + td { word-spacing: 0.3em; }
.chart tbody tr { background: none; }
pre { font-size: 0.72em; white-space: pre-wrap; padding: 0.6em 0.9em; background: var(--shade);
  border-left: 3px solid var(--rule); }
summary { font: 0.75em sans-serif; color: var(--ink); cursor: pointer; }
@media print { body { font-size: 10pt; } }
"""
_LATEX_START = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{amssymb,fontspec,graphicx}
\IfFontExistsTF{Charis SIL}{\setmainfont{Charis SIL}}{\setmainfont{DejaVu Sans}[Scale=0.9]}
\setmonofont{DejaVu Sans Mono}[Scale=0.9]
\setlength{\parindent}{0pt}\setlength{\parskip}{1ex}\raggedright
\renewcommand{\arraystretch}{1.2}
% A table shrinks if it is wider than the page.
\newcommand{\fitted}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}
\begin{document}
"""


@dataclass(frozen=True)
class Chart:
    """A table whose cells are places in a grid, as in the IPA's charts."""

    cells: pa.Table


Block: TypeAlias = str | pa.Table | Chart  # a string is a paragraph


@dataclass(frozen=True)
class Section:
    """`pipeline` is a shell command that writes `table`, of which the `blocks` are a digest."""

    title: str
    blocks: Sequence[Block]
    pipeline: str = ""
    table: pa.Table | None = None
    gist: str = ""  # a clause for the summary of the whole


def format_document(
    title: str, opening: Sequence[str], sections: Sequence[Section], style: Style
) -> str:
    """In LaTeX it is a whole document; in HTML, a body for `html_page`."""
    parts = [_heading(title, 1, style), *(_block(each, style) for each in opening)]
    for section in sections:
        parts.append(_heading(section.title, 2, style))
        parts += [_block(block, style) for block in section.blocks if block]
        parts += [_command(section.pipeline, style)] if section.pipeline else []
    body = "\n\n".join(part.rstrip("\n") for part in parts) + "\n"
    if style == "latex":
        body = body.replace(LATEX_ADVICE, "").replace(TIE, "~")
        return f"% Compile with xelatex or lualatex.\n{_LATEX_START}\n{body}\n\\end{{document}}\n"
    return body if style == "html" else body.replace(TIE, " ")


def html_page(title: str, body: str) -> str:
    """A page that needs no other file."""
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8"/>\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1"/>\n'
        f"<title>{escape(title, 'html')}</title>\n<style>{_CSS}</style>\n</head>\n"
        f"<body>\n{body}</body>\n</html>\n"
    )


def _heading(title: str, level: int, style: Style) -> str:
    title = escape(title, style)
    return {
        "text": f"{title}\n{'=-'[level - 1] * len(title)}",
        "markdown": f"{'#' * level} {title}",
        "latex": f"\\{'sub' * (level - 1)}section*{{{title}}}",
        "html": f"<h{level}>{title}</h{level}>",
    }[style]


def _block(block: Block, style: Style) -> str:
    if isinstance(block, str):
        text = escape(block, style)
        if style == "text":
            return textwrap.fill(text, WIDTH, break_long_words=False, break_on_hyphens=False)
        return f"<p>{_TIED.sub(_UNBROKEN, text)}</p>" if style == "html" else text
    table = format_table(block.cells if isinstance(block, Chart) else block, style)
    if style == "html" and isinstance(block, Chart):
        return table.replace("<table>", '<table class="chart">', 1)
    return f"\\fitted{{%\n{table.rstrip()}}}" if style == "latex" else table


def _command(pipeline: str, style: Style) -> str:
    lines = list(_folded(pipeline))
    if style == "text":
        return "\n".join(f"  {'  ' if number else '$ '}{line}" for number, line in enumerate(lines))
    if style == "markdown":
        fence = "`" * (3 + pipeline.count("`"))
        return "\n".join([f"{fence}sh", *lines, fence])
    escaped = [escape(line, style) for line in lines]
    if style == "html":
        code = "\n".join(escaped)
        return f"<details><summary>The full table</summary><pre><code>{code}</code></pre></details>"
    return "{\\footnotesize\\ttfamily " + "\\\\\n".join(escaped) + "\\par}"


def _folded(pipeline: str) -> Iterator[str]:
    """Lines that a shell reads as one: each but the last ends in a bar or a backslash."""
    line, *pieces = re.split(r" (?=\| pt-|<\(pt-)", pipeline)
    indent = "  "
    for piece in pieces:
        if piece.startswith("<("):
            yield f"{line} \\"
            line, indent = f"  {piece}", "    "
        elif len(line) + len(piece) > WIDTH - 8:
            yield f"{line} |"
            line = indent + piece.removeprefix("| ")
        else:
            line += f" {piece}"
    yield line
