"""The design of a study: its columns, what an item is, and what is asked of the items."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from phonotools.evaluation.metrics import METRICS, Sample
from phonotools.messages import DataError, UsageError, check_choice, note, warn
from phonotools.streams.columns import Column, find_column, locate

PREFIX = "score:"
PAIRINGS = ("adjacent", "halves")
RANGES = {"bootstrap": (2, 10**6), "folds": (2, 10**4), "repeats": (1, 10**4), "seed": (0, 2**64)}
FEW_IN_A_TAIL = 5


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

    def models(self, names: Sequence[str]) -> dict[str, tuple[int, bool]]:
        """Each model's column, and whether it is a penalty; by default every `score:` column."""
        gold = find_column(names, self.gold, "--gold")
        asked = [(each, "--score") for each in self.score]
        asked += [(each, "--penalty") for each in self.penalty]
        ours = _matching(names, PREFIX + "*", gold)
        if not asked and not ours:
            raise DataError(
                "no column is called score:NAME; run pt-score first, or name one with --score"
            )
        models: dict[str, tuple[int, bool]] = {}
        for wanted, option in asked or [(PREFIX + "*", "--score")]:
            for name, place in _named_columns(names, wanted, option, gold):
                if name in models:
                    raise DataError(f"two models are called '{name}'; write {option} NAME=COL")
                models[name] = place, option == "--penalty"
        if ours and not any(place in ours for place, _ in models.values()):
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


@dataclass(frozen=True)
class Analysis:
    """The statistical options of `evaluate`, with their defaults."""

    metrics: Sequence[str]
    bootstrap: int | None = None
    confidence: float = 0.95
    baseline: str | None = None
    select: str | None = None
    folds: int = 5
    repeats: int = 20
    seed: int = 0

    def __post_init__(self) -> None:
        for option, (least, most) in RANGES.items():
            if (number := getattr(self, option)) is not None and not least <= number <= most:
                raise UsageError(f"--{option} cannot be {number}; give from {least} to {most:,}")
        if not 0 < (level := self.confidence) < 1:
            raise UsageError(f"--confidence cannot be {level:g}; give a share, such as 0.95")
        if (times := self.bootstrap) and times * (1 - level) / 2 < FEW_IN_A_TAIL:
            warn(f"{times:,} resamples are too few to place the ends of an interval; give more")

    def metrics_of(self, sample: Sample) -> list[str]:
        per_label = [f"accuracy:{label}" for label in sample.labels if "accuracy" in self.metrics]
        return [*self.metrics, *per_label]


def plan_analysis(
    design: Design, asked: Sequence[str], regression: bool, **options: Any
) -> Analysis:
    """Choose the metrics, and refuse options that would have no effect."""
    given = {name: value for name, value in options.items() if value is not None}
    metrics = _metrics(design, asked, regression, given.get("select"))
    seen = {METRICS[name].sees for name in metrics}
    resamples, selects = "bootstrap" in given, "select" in given
    is_random = resamples or selects or design.subject is not None
    for option, applies, needs in (
        ("temperature", seen & {"spacing", "line"}, "pearson or --regression"),
        ("threshold", "decisions" in seen, "a metric such as accuracy"),
        ("confidence", resamples, "--bootstrap"),
        ("baseline", resamples, "--bootstrap"),
        ("folds", selects, "--select"),
        ("repeats", selects, "--select"),
        ("seed", is_random, "--bootstrap, --select or --subject"),
    ):
        if (vars(design) | options)[option] is not None and not applies:
            raise UsageError(f"--{option} needs {needs}; drop it")
    return Analysis(metrics, **given)


def _metrics(design: Design, asked: Sequence[str], line: bool, select: str | None) -> list[str]:
    judged = "pairs" if design.is_paired else "labels" if design.positive else "ratings"
    served = ("labels", "ratings") if judged == "labels" else (judged,)
    possible = {name: metric for name, metric in METRICS.items() if metric.needs in served}
    usual = [name for name, each in possible.items() if each.is_default and each.needs == judged]
    names = ",".join(asked).replace(",", " ").split() or usual
    for name in names:
        check_choice("--metric", name, possible)
    if line and design.is_paired:
        raise UsageError("--regression needs items that are not paired; drop it")
    names += [name for name, metric in possible.items() if line and metric.sees == "line"]
    if select is not None:
        check_choice("--select", select, [name for name in possible if possible[name].better])
        names.append(select)
    return list(dict.fromkeys(names))
