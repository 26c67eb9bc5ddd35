"""Scores against labels (Dai 2025, section 4.2): a score at or above a threshold is accepted."""

from collections.abc import Callable
from functools import partial

from phonotools.evaluation.metrics.metric import Metric, Sample, Share, dot, mean
from phonotools.evaluation.metrics.thresholds import can_classify, decisions
from phonotools.streams.arrays import Floats, ratio


def _right(accepted: Floats, positive: Floats) -> Floats:
    return accepted * positive + (1 - accepted) * (1 - positive)


def accuracy(sample: Sample, weights: Floats) -> dict[str, Floats]:
    """Accuracy is flat near the best threshold, so a resample need not fit that again."""
    right = _right(decisions(sample, weights), sample.gold)
    return {"accuracy": mean(right, weights * can_classify(sample))}


def by_class(sample: Sample, weights: Floats) -> dict[str, Floats]:
    """Precision, recall, F1 and each label's accuracy, all of which move with the threshold."""
    accepted = decisions(sample, weights, refit=True)
    weights = weights * can_classify(sample)
    hits = dot(weights * accepted, sample.gold)
    guessed, wanted = dot(weights, accepted), dot(weights, sample.gold)
    found = {
        "precision": ratio(hits, guessed),
        "recall": ratio(hits, wanted),
        "f1": ratio(2 * hits, guessed + wanted),
        "guessed": guessed,
        "wanted": wanted,
        "either": guessed + wanted - hits,
    }
    for label, rows in sample.labels.items():
        right = accepted if label in sample.positive else 1 - accepted
        found[f"accuracy:{label}"] = mean(right, weights * rows)
    return found


def _count(name: str, sample: Sample) -> float:
    return float(by_class(sample, sample.whole)[name].item())


def _outcomes(sample: Sample) -> Floats | None:
    """Items that fit each other's thresholds are not independent, as an exact test needs."""
    if sample.threshold is None:
        return None
    return _right(decisions(sample, sample.whole)[0], sample.gold)


def _hits(sample: Sample) -> Floats | None:
    return None if (right := _outcomes(sample)) is None else right * sample.gold


def _why_undefined(reason: str, sample: Sample) -> str:
    too_few = "too few items of one class to fit a threshold; give --threshold"
    return reason if can_classify(sample) else too_few


def _metric(
    name: str, compute: Callable[[Sample, Floats], dict[str, Floats]], share: Share, reason: str
) -> Metric:
    return Metric(
        name, compute, "higher", usual_for=["labels"], possible_for=(), sees="decisions",
        share=share, why_undefined=partial(_why_undefined, reason),
    )  # fmt: skip


METRICS = (
    _metric("accuracy", accuracy, Share(outcomes=_outcomes), "no items"),
    _metric("precision", by_class, Share(partial(_count, "guessed")), "nothing is accepted"),
    _metric("recall", by_class, Share(partial(_count, "wanted"), _hits), "no positive items"),
    _metric("f1", by_class, Share(partial(_count, "either")), "no positive items"),
)
LABEL_ACCURACY = _metric("accuracy:LABEL", by_class, Share(outcomes=_outcomes), "no items")
