"""Reading the manual's pages."""

from functools import cache

from docutils import nodes
from docutils.core import publish_doctree

from helpers import CHECKOUT

MANUAL = CHECKOUT / "man"


@cache
def parsed(page):
    """A page as docutils sees it. Faulty markup is an error."""
    settings = {"halt_level": 2, "syntax_highlight": "none"}
    return publish_doctree(page.read_text("utf-8"), str(page), settings_overrides=settings)


def section(page, title):
    """The section of this title, or an empty one."""
    found = (each for each in parsed(page).findall(nodes.section) if each[0].astext() == title)
    return next(found, nodes.section())


def prose(page):
    """A page's text on one line."""
    return " ".join(parsed(page).astext().split())


def examples(page, title=None):
    """The blocks of code in a page, or in one of its sections."""
    blocks = (section(page, title) if title else parsed(page)).findall(nodes.literal_block)
    return [block.astext() + "\n" for block in blocks if "code" in block["classes"]]


def outputs(page):
    """The blocks that show what a command prints."""
    blocks = parsed(page).findall(nodes.literal_block)
    return [block.astext() for block in blocks if "code" not in block["classes"]]
