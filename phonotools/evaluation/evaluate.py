"""Scored words against judgements, as one table."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa

from phonotools.evaluation.analysis import Analysis, plan_analysis
from phonotools.evaluation.design import Design
from phonotools.evaluation.items import groups_of, item_codes
from phonotools.evaluation.results import (
    MOST_MODELS_COMPARED,
    ceiling_results,
    model_results,
    selection_results,
)
from phonotools.evaluation.settings import settings_of, unit_of
from phonotools.evaluation.subjects import split_half
from phonotools.evaluation.trials import Trials, read_trials
from phonotools.messages import UsageError, check_choice, note
from phonotools.phonology.words import as_stream
from phonotools.streams.columns import Column
from phonotools.streams.reader import Tabular

Columns = Column | Sequence[Column]

MAX_RESAMPLED_FIGURES = 100_000_000
SCHEMA = pa.schema(
    dict.fromkeys(("model", "metric"), pa.string())
    | {"value": pa.float64(), "n": pa.int64()}
    | dict.fromkeys(("low", "high", "p"), pa.float64())
    | dict.fromkeys(("kind", "group", "unit", "settings", "note"), pa.string())
)


def evaluate(
    words: Tabular,
    gold: Column,
    *,
    score: Columns = (),
    penalty: Columns = (),
    where: str | Sequence[str] = (),
    by: Columns = (),
    group: Column | None = None,
    subject: Column | None = None,
    zscore: bool = True,
    positive: str | int | Sequence[str | int] = (),
    threshold: float | None = None,
    pair: Columns = (),
    pairing: str | None = None,
    metric: str | Sequence[str] = (),
    regression: bool = False,
    temperature: float | None = None,
    bootstrap: int | None = None,
    confidence: float | None = None,
    baseline: str | None = None,
    select: str | None = None,
    folds: int | None = None,
    repeats: int | None = None,
    seed: int | None = None,
) -> pa.Table:
    """Compare scores with the judgements in column `gold`: a row per model and metric.

    The models are the `score:` columns, or those named by `score` and, where lower is better,
    by `penalty`. Ratings get correlations, labels (`positive`) accuracy and the like, and pairs
    the share of choices predicted. `by` averages rows into items; `subject` z-scores first and
    adds a ceiling. `bootstrap` adds intervals and paired differences, and `select` chooses among
    the models by cross-validation. An undefined value is null, with the reason in `note`.
    The options are those of pt-eval(1).
    """
    design = Design(
        gold=gold, score=_several(score), penalty=_several(penalty), where=_several(where),
        by=_several(by), group=group, subject=subject, zscore=zscore,
        positive=[str(label) for label in _several(positive)], threshold=threshold,
        temperature=temperature, pair=_several(pair), pairing=pairing,
    )  # fmt: skip
    analysis = plan_analysis(
        design, _several(metric), regression, bootstrap=bootstrap, confidence=confidence,
        baseline=baseline, select=select, folds=folds, repeats=repeats, seed=seed,
    )  # fmt: skip
    trials = read_trials(as_stream(words, *design.columns), design)
    _check_models(trials, design, analysis)
    return pa.Table.from_pylist(list(_rows(trials, design, analysis)), SCHEMA)


def _several(value: Column | Iterable[Column]) -> list[Any]:
    return [value] if isinstance(value, str | int) else list(value)


def _check_models(trials: Trials, design: Design, analysis: Analysis) -> None:
    models = trials.models
    if design.temperature is not None and trials.are_categorical:
        raise UsageError("--temperature is for gradient scores, and these are categorical; drop it")
    figures = len(analysis.metrics) + (len(trials.labels.values) if trials.labels else 0)
    if (analysis.bootstrap or 0) * len(models) * figures > MAX_RESAMPLED_FIGURES:
        raise UsageError("too many resamples to hold for so many models; lower --bootstrap")
    if analysis.baseline is not None:
        check_choice("--baseline", analysis.baseline, models)
        if len(models) == 1:
            raise UsageError("--baseline needs a second model to compare with it; drop it")
    elif analysis.bootstrap and len(models) > MOST_MODELS_COMPARED:
        note(f"for differences among over {MOST_MODELS_COMPARED} models, give --baseline NAME")


def _rows(trials: Trials, design: Design, analysis: Analysis) -> Iterator[dict[str, Any]]:
    item = item_codes(trials) if design.subject is not None and not design.is_paired else None
    for group in groups_of(trials, design):
        describe = settings_of(trials, design, analysis, group)
        results = [*model_results(group.samples, analysis)]
        results += selection_results(group.samples, analysis)
        if item is not None:
            rows, subject = group.rows, trials.keys["subject"][0].codes
            halves = split_half(trials.gold[rows], item[rows], subject[rows], analysis.seed)
            results += ceiling_results(halves, len(group.examples))
        for result in results:
            # Only NaN differs from itself; it becomes null.
            row = {name: cell if cell == cell else None for name, cell in vars(result).items()}
            unit = "fold" if result.kind == "wins" else unit_of(trials, design)
            yield row | {"group": group.name, "unit": unit, "settings": describe(result)}
