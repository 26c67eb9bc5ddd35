"""The kinds of grammar."""

from importlib import import_module
from typing import NamedTuple

from phonotools.grammars.grammar import Grammar, Judge


class Kind(NamedTuple):
    module: str  # its `judge(grammar)` gives a Judge
    columns: tuple[str, ...]  # those that scoring needs


KINDS = {
    "factor": Kind("factor", ("factor", "status")),
    "weighted": Kind("weighted", ("factor", "weight")),
    "syllable": Kind("syllable", ("part", "factor", "status")),
    "neighbours": Kind("neighbours", ("factor",)),
}


def judge_of(grammar: Grammar) -> Judge:
    judge: Judge = import_module(f"{__name__}.{KINDS[grammar.kind].module}").judge(grammar)
    return judge
