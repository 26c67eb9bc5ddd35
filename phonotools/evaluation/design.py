"""The design of a study: which columns hold the judgements and the scores, and what an item is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import NamedTuple

from phonotools.messages import DataError, UsageError, check_choice, note
from phonotools.streams.columns import Column, find_column, locate

PREFIX = "score:"
PAIRINGS = ("adjacent", "halves")


class ScoreColumn(NamedTuple):
    place: int
    is_penalty: bool


class Condition(NamedTuple):
    column: str
    value: str
    equal: bool

    @classmethod
    def parse(cls, text: str) -> "Condition":
        column, sign, value = text.partition("=")
        if not sign or not column.removesuffix("!"):
            raise UsageError(f"--where cannot be '{text}'; write COL=VALUE or COL!=VALUE")
        return cls(column.removesuffix("!"), value, not column.endswith("!"))


@dataclass(frozen=True)
class Design:
    """The options of `evaluate` that turn rows into items."""

    gold: Column
    score: Sequence[Column] = ()
    penalty: Sequence[Column] = ()
    where: Sequence[str] = ()
    by: Sequence[Column] = ()
    group: Column | None = None
    subject: Column | None = None
    zscore: bool = True
    positive: Sequence[str] = ()
    threshold: float | None = None
    temperature: float | None = None
    pair: Sequence[Column] = ()
    pairing: str | None = None

    def __post_init__(self) -> None:
        for text in self.where:
            Condition.parse(text)
        if self.pairing is not None:
            check_choice("--pairing", self.pairing, PAIRINGS)
        if self.threshold is not None and (not self.positive or self.is_paired):
            raise UsageError("--threshold is for classifying; give --positive and no pairs")
        if self.threshold is not None and math.isnan(self.threshold):
            raise UsageError("--threshold cannot be nan; give a score")
        if self.temperature is not None and not 0 < self.temperature < math.inf:
            raise UsageError(f"--temperature cannot be {self.temperature}; give a number above 0")
        if self.subject is not None and self.positive:
            raise UsageError("--subject needs numbers, not labels; code the answers as 0 and 1")
        if self.subject is None and not self.zscore:
            raise UsageError("--no-zscore has no effect without --subject; drop it")

    @property
    def is_paired(self) -> bool:
        return bool(self.pair or self.pairing)

    @property
    def conditions(self) -> list[Condition]:
        return [Condition.parse(text) for text in self.where]

    @property
    def columns(self) -> list[Column | None]:
        """The columns named, which help to find a table's header."""
        scores = [str(each).rpartition("=")[2] for each in (*self.score, *self.penalty)]
        tested = [condition.column for condition in self.conditions]
        return [self.gold, self.group, self.subject, *self.by, *self.pair, *scores, *tested]

    def models(self, names: Sequence[str]) -> dict[str, ScoreColumn]:
        """Each model's name and column: those asked for, or else every `score:` column."""
        gold = find_column(names, self.gold, "--gold")
        asked = [(each, "--score") for each in self.score]
        asked += [(each, "--penalty") for each in self.penalty]
        if not asked and not _matching(names, PREFIX + "*", gold):
            raise DataError(
                "no column is called score:NAME; run pt-score first, or name one with --score"
            )
        models: dict[str, ScoreColumn] = {}
        for wanted, option in asked or [(PREFIX + "*", "--score")]:
            for name, place in _named_columns(names, wanted, option, gold):
                if name in models:
                    raise DataError(f"two models are called '{name}'; write {option} NAME=COL")
                models[name] = ScoreColumn(place, option == "--penalty")
        ours = _matching(names, PREFIX + "*", gold)
        if ours and not any(each.place in ours for each in models.values()):
            note(f"the {PREFIX} columns are left out; --score '{PREFIX}*' adds them")
        return models


def _named_columns(
    names: Sequence[str], wanted: Column, option: str, gold: int
) -> list[tuple[str, int]]:
    """The columns meant by COL, by a model's name, by NAME=COL or by a pattern with `*`."""

    def find(column: Column) -> int | None:
        place = locate(names, column)
        return locate(names, f"{PREFIX}{column}") if place is None else place

    name, place = "", find(wanted)
    if place is None and "=" in str(wanted):
        name, _, wanted = str(wanted).partition("=")
        place = find(wanted)
    places = _matching(names, str(wanted), gold) if place is None else [place]
    places = places or [find_column(names, wanted, option)]
    if gold in places:
        raise UsageError(f"--gold and {option} are both column {gold + 1}; name another")
    return [(name or names[place].removeprefix(PREFIX), place) for place in places]


def _matching(names: Sequence[str], pattern: str, besides: int) -> list[int]:
    return [i for i, name in enumerate(names) if fnmatchcase(name, pattern) and i != besides]
