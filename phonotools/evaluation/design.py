"""The design of a study: its columns, what an item is, and what is asked of the items."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from phonotools.evaluation.keys import as_number
from phonotools.evaluation.metrics import METRICS, Sample
from phonotools.evaluation.metrics.metric import Task
from phonotools.messages import UsageError, check_choice, comma_list, warn
from phonotools.phonology.weights import WEIGHTS
from phonotools.streams.columns import Column, is_number

EACH_ROW = "row"
IN_SAMPLE = "in-sample"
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

    gold: Column | None
    score: Sequence[Column] = ()
    penalty: Sequence[Column] = ()
    where: Sequence[str] = ()
    by: Sequence[Column] = ()
    group: Column | None = None
    subject: Column | None = None
    zscore: bool = True
    positive: Sequence[str] = ()
    control: Sequence[Column] = ()
    threshold: float | str | None = None
    temperature: float | None = None
    pair: Sequence[Column] = ()
    pairing: str | None = None
    form: Column | None = None
    count: Column | None = None
    weight: str | None = None

    def __post_init__(self) -> None:
        for text in self.where:
            Condition.parse(text)
        if self.pairing is not None:
            check_choice("--pairing", self.pairing, PAIRINGS)
        for option in ("subject", "positive", "control", "pair", "pairing"):
            if self.gold is None and getattr(self, option) not in (None, (), []):
                raise UsageError(f"--{option} needs judgements; name their column with --gold")
        if self.weight is not None:
            check_choice("--weight", self.weight, WEIGHTS)
        if (self.count, self.weight) != (None, None) and not self.takes_counts:
            raise UsageError("--count and --weight are for words with no --gold or --by; drop them")
        if self.control and self.is_paired:
            raise UsageError("--control needs items that are not paired; drop it")
        if self.threshold is not None and self.task not in ("labels", "words"):
            raise UsageError("--threshold is for classifying; give --positive and no pairs")
        if self.threshold == IN_SAMPLE and self.gold is None:
            raise UsageError(f"--threshold {IN_SAMPLE} needs labels; give a score")
        if self.given_threshold is not None and math.isnan(self.given_threshold):
            raise UsageError(f"--threshold cannot be {self.threshold}; give a score or {IN_SAMPLE}")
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
    def takes_counts(self) -> bool:
        """Counts belong to a lexicon's words. Among judgements they are frequencies, not trials."""
        return self.gold is None and all(each == EACH_ROW for each in self.by)

    @property
    def task(self) -> Task:
        if self.gold is None:
            return "words"
        if self.is_paired:
            return "pairs"
        return "controlled" if self.control else "labels" if self.positive else "ratings"

    @property
    def given_threshold(self) -> float | None:
        if self.threshold in (None, IN_SAMPLE):
            return None
        return as_number(text) if is_number(text := str(self.threshold)) else math.nan

    @property
    def holds_out(self) -> bool:
        """Whether a gradient model's threshold is fitted to other items."""
        return self.task == "labels" and self.threshold is None

    @property
    def conditions(self) -> list[Condition]:
        return [Condition.parse(text) for text in self.where]

    @property
    def columns(self) -> list[Column | None]:
        """The columns named, which help to find a table's header."""
        scores = [str(each).rpartition("=")[2] for each in (*self.score, *self.penalty)]
        tested = [condition.column for condition in self.conditions]
        by = [each for each in self.by if each != EACH_ROW]
        keys = [self.form, self.count, self.group, self.subject, *by, *self.pair]
        return [self.gold, *keys, *self.control, *scores, *tested]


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
        return [name for name in self.metrics if METRICS[name].applies(sample)] + per_label


def plan_analysis(
    design: Design, asked: Sequence[str], regression: bool, **options: Any
) -> Analysis:
    """Choose the metrics, and refuse options that would have no effect."""
    given = {name: value for name, value in options.items() if value is not None}
    metrics = _metrics(design, asked, regression, given.get("select"))
    seen = {METRICS[name].sees for name in metrics}
    resamples = "bootstrap" in given
    has_folds = "select" in given or ("decisions" in seen and design.holds_out)
    is_random = resamples or has_folds or design.subject is not None
    for option, applies, needs in (
        ("temperature", seen & {"spacing", "line"}, "pearson or --regression"),
        ("threshold", "decisions" in seen, "a metric such as accuracy"),
        ("confidence", resamples, "--bootstrap"),
        ("baseline", resamples, "--bootstrap"),
        ("folds", has_folds, "--select, or a threshold to fit"),
        ("repeats", has_folds, "--select, or a threshold to fit"),
        ("seed", is_random, "--bootstrap, --select, --subject or a threshold to fit"),
    ):
        if (vars(design) | options)[option] is not None and not applies:
            raise UsageError(f"--{option} needs {needs}; drop it")
    return Analysis(metrics, **given)


def _metrics(design: Design, asked: Sequence[str], line: bool, select: str | None) -> list[str]:
    usual = [name for name, metric in METRICS.items() if design.task in metric.usual_for]
    possible = usual + [
        name for name in METRICS if design.task in METRICS[name].possible_for and name not in usual
    ]
    names = comma_list(asked) or usual
    for name in names:
        check_choice("--metric", name, possible)
    if line and design.task not in ("ratings", "labels"):
        raise UsageError("--regression needs --gold, and no pairs or --control; drop it")
    names += [name for name in possible if line and METRICS[name].sees == "line"]
    if select is not None:
        if design.gold is None:
            raise UsageError("--select needs --gold; compare the models with --bootstrap")
        check_choice("--select", select, [name for name in possible if METRICS[name].better])
        names.append(select)
    return list(dict.fromkeys(names))
