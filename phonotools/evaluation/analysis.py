"""What is asked of the items: the metrics, the bootstrap and cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass

from phonotools.evaluation.design import Design
from phonotools.evaluation.metrics import (
    CLASSIFICATION,
    CORRELATIONS,
    FORCED_CHOICE,
    PER_LABEL,
    REGRESSION,
    Sample,
)
from phonotools.messages import UsageError, check_choice, warn

MAX_RESAMPLES = 1_000_000
MAX_REPEATS = 10_000
FEW_IN_A_TAIL = 5


@dataclass(frozen=True)
class Analysis:
    """The statistical options of `evaluate`, checked and with their defaults filled in."""

    metrics: Sequence[str]
    per_label: bool
    bootstrap: int | None
    confidence: float
    baseline: str | None
    select: str | None
    folds: int
    repeats: int
    seed: int

    def metrics_of(self, sample: Sample) -> list[str]:
        return [*self.metrics, *(PER_LABEL + label for label in sample.labels if self.per_label)]


def plan_analysis(
    design: Design,
    *,
    metric: Sequence[str],
    regression: bool,
    bootstrap: int | None,
    confidence: float | None,
    baseline: str | None,
    select: str | None,
    folds: int | None,
    repeats: int | None,
    seed: int | None,
) -> Analysis:
    """Refuse options that are out of range or would have no effect."""
    usual: Sequence[str] = CLASSIFICATION if design.positive else CORRELATIONS
    usual = FORCED_CHOICE if design.is_paired else usual
    possible = usual if design.is_paired else (*usual, *CORRELATIONS, *REGRESSION)
    metrics = ",".join(metric).replace(",", " ").split() or list(usual)
    for name in metrics:
        check_choice("--metric", name, dict.fromkeys(possible))
    metrics = list(dict.fromkeys([*metrics, *(REGRESSION if regression else ())]))
    if select is not None:
        criteria = (name for name in possible if name not in (*REGRESSION, "ties"))
        check_choice("--select", select, dict.fromkeys(criteria))
        metrics += [] if select in metrics else [select]
    is_random = any(each is not None for each in (bootstrap, select, design.subject))
    is_linear = bool({"pearson", *REGRESSION}.intersection(metrics))
    classifies = bool(set(CLASSIFICATION).intersection(metrics))
    for option, value, applies, needs in (
        ("--regression", regression or None, not design.is_paired, "items that are not paired"),
        ("--temperature", design.temperature, is_linear, "pearson or --regression"),
        ("--threshold", design.threshold, classifies, "a metric such as accuracy"),
        ("--confidence", confidence, bootstrap is not None, "--bootstrap"),
        ("--baseline", baseline, bootstrap is not None, "--bootstrap"),
        ("--folds", folds, select is not None, "--select"),
        ("--repeats", repeats, select is not None, "--select"),
        ("--seed", seed, is_random, "--bootstrap, --select or --subject"),
    ):
        if value is not None and not applies:
            raise UsageError(f"{option} needs {needs}; drop it")
    for option, number, least, most in (
        ("--bootstrap", bootstrap, 2, MAX_RESAMPLES),
        ("--folds", folds, 2, MAX_REPEATS),
        ("--repeats", repeats, 1, MAX_REPEATS),
        ("--seed", seed, 0, 2**64),
    ):
        if number is not None and not least <= number <= most:
            raise UsageError(f"{option} cannot be {number}; give from {least} to {most:,}")
    confidence = 0.95 if confidence is None else confidence
    if not 0 < confidence < 1:
        raise UsageError(f"--confidence cannot be {confidence:g}; give a share, such as 0.95")
    if bootstrap and bootstrap * (1 - confidence) / 2 < FEW_IN_A_TAIL:
        warn(f"{bootstrap:,} resamples are too few to place the ends of an interval; give more")
    per_label = not metric or "accuracy" in metrics
    return Analysis(
        metrics, per_label, bootstrap, confidence, baseline, select,
        folds or 5, repeats or 20, seed or 0,
    )  # fmt: skip
