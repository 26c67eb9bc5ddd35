"""What is asked of the items: the metrics, the bootstrap and cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from phonotools.evaluation.design import Design
from phonotools.evaluation.metrics import METRICS, Sample
from phonotools.messages import UsageError, check_choice, warn

RANGES = {"bootstrap": (2, 10**6), "folds": (2, 10**4), "repeats": (1, 10**4), "seed": (0, 2**64)}
FEW_IN_A_TAIL = 5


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
