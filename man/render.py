"""The build backend: setuptools, once the manual has been rendered as man pages in build/man."""

import re
import shutil
from pathlib import Path

from docutils import nodes
from docutils.core import publish_doctree, publish_from_doctree
from setuptools.build_meta import *  # noqa: F403

SOURCES = Path(__file__).parent
PAGES = SOURCES.parent / "build/man"
SETTINGS = {"halt_level": 2, "syntax_highlight": "none", "output_encoding": "utf-8"}


def render(source: Path) -> bytes:
    """The page NAME.SECTION.rst as roff."""
    tree = publish_doctree(source.read_text("utf-8"), str(source), settings_overrides=SETTINGS)
    # A link to another page is written as man writes it.
    for link in list(tree.findall(nodes.reference)):
        if link.get("refuri", "").endswith(".rst"):
            link.replace_self(nodes.strong(text=link.astext()))
    # These fields would only clutter the page in a browser.
    fields = {"Manual section": source.suffixes[0][1:], "Manual group": "phonotools"}
    tree.insert(2, nodes.docinfo("", *(_field(*each) for each in fields.items())))
    roff = publish_from_doctree(tree, writer="manpage", settings_overrides=SETTINGS)
    # Hyphenation would break up options, and rules between rows would double a table's length.
    roff = roff.replace(b"\n.SH ", b"\n.nr HY 0\n.nh\n.ad l\n.SH ", 1)
    return re.sub(rb"(?s)\n\.TS\n.*?\n\.TE\n", _plain_table, roff)


def _plain_table(table: re.Match[bytes]) -> bytes:
    """One rule, under the header, and cells that are as wide as their text unless it is long."""
    head, rule, body = table[0].replace(b"box center;\n", b"").partition(b"\n_\n")
    roff = head.replace(b"l|", b"l ") + rule + body.replace(rule, b"\n")
    return re.sub(rb"T\{\n(?:((?!T\})[^.'\n].{0,40})\n)?T\}", rb"\1", roff)


def _field(name: str, text: str) -> nodes.field:
    body = nodes.field_body("", nodes.paragraph(text=text))
    return nodes.field("", nodes.field_name(text=name), body)


# On import, as setuptools looks for the pages whichever of its hooks is called.
shutil.rmtree(PAGES, ignore_errors=True)
for source in SOURCES.glob("*.rst"):
    page = PAGES / f"man{source.stem[-1]}" / source.stem
    page.parent.mkdir(parents=True, exist_ok=True)
    page.write_bytes(render(source))
