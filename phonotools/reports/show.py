"""Recognising what a table holds, and showing it."""

from phonotools.grammars.file import read_grammar
from phonotools.grammars.grammar import Grammar
from phonotools.phonology.words import is_grammar
from phonotools.reports.grammar import GrammarReport
from phonotools.reports.inventory import take_inventory
from phonotools.reports.report import Report
from phonotools.streams.reader import Tabular, as_stream


def show(data: Grammar | Tabular, view: str | None = None) -> Report:
    """A grammar or a word list as text for people."""
    if not isinstance(data, Grammar):
        data = as_stream(data)
        if not is_grammar(data):
            return take_inventory(data)
    return GrammarReport(read_grammar(data), view)
