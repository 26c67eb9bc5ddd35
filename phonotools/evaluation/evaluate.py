"""Scored words against judgements, as one table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa

from phonotools.evaluation.design import Analysis, Design, plan_analysis
from phonotools.evaluation.items import Group, groups_of, item_codes
from phonotools.evaluation.metrics.thresholds import holding_out
from phonotools.evaluation.resampling import draw_folds
from phonotools.evaluation.results import MOST_MODELS_COMPARED, model_results
from phonotools.evaluation.selection import selection_results
from phonotools.evaluation.settings import settings_of, unit_of
from phonotools.evaluation.subjects import ceiling_results, split_half
from phonotools.evaluation.trials import Trials, read_trials
from phonotools.messages import (
    DataError,
    UsageError,
    check_choice,
    listing,
    note,
    progress,
    several,
    warn,
)
from phonotools.phonology.words import as_stream
from phonotools.streams.columns import Column
from phonotools.streams.reader import Tabular

Columns = Column | Sequence[Column]

MAX_RESAMPLED_FIGURES = 100_000_000
MAX_DRAWN_FOLDS = 1_000_000_000
SCHEMA = pa.schema(
    dict.fromkeys(("model", "metric"), pa.string())
    | {"value": pa.float64(), "n": pa.int64()}
    | dict.fromkeys(("low", "high", "p"), pa.float64())
    | dict.fromkeys(("kind", "group", "unit", "settings", "note"), pa.string())
)


def evaluate(
    words: Tabular,
    gold: Column | None = None,
    *,
    form: Column | None = None,
    count: Column | None = None,
    weight: str | None = None,
    score: Columns = (),
    penalty: Columns = (),
    where: str | Sequence[str] = (),
    by: Columns = (),
    group: Column | None = None,
    subject: Column | None = None,
    zscore: bool = True,
    positive: str | int | Sequence[str | int] = (),
    threshold: float | str | None = None,
    pair: Columns = (),
    pairing: str | None = None,
    control: Columns = (),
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
    the share of choices predicted. With no `gold`, the words are held-out data, and get `bits`
    and the share that is accepted. The rows of one form are averaged, unless `by` says otherwise;
    `subject` z-scores first and adds a ceiling, and `control` makes the correlations partial.
    `bootstrap` adds intervals and paired differences, and `select` chooses among the models by
    cross-validation. An undefined value is null, with the reason in `note`.
    The options are those of pt-eval(1).
    """
    design = Design(
        gold=gold, score=several(score), penalty=several(penalty), where=several(where),
        by=several(by), group=group, subject=subject, zscore=zscore,
        positive=[str(label) for label in several(positive)], threshold=threshold,
        temperature=temperature, pair=several(pair), pairing=pairing, control=several(control),
        form=form, count=count, weight=weight,
    )  # fmt: skip
    analysis = plan_analysis(
        design, several(metric), regression, bootstrap=bootstrap, confidence=confidence,
        baseline=baseline, select=select, folds=folds, repeats=repeats, seed=seed,
    )  # fmt: skip
    trials = read_trials(as_stream(words, *design.columns), design)
    _check_models(trials, design, analysis)
    if not (rows := list(_rows(trials, design, analysis))):
        raise DataError("no model has that metric; drop --metric, or for bits run pt-score --logp")
    return pa.Table.from_pylist(rows, SCHEMA)


def _check_models(trials: Trials, design: Design, analysis: Analysis) -> None:
    models = trials.models
    if design.temperature is not None and trials.are_categorical:
        raise UsageError("--temperature is for gradient scores, and these are categorical; drop it")
    if design.gold is None:
        _check_unjudged(trials, design)
    has_folds = analysis.select or design.holds_out
    if has_folds and analysis.repeats * len(trials.gold) > MAX_DRAWN_FOLDS:
        raise UsageError("too many repeats to hold for so many rows; lower --repeats")
    figures = len(analysis.metrics) + (len(trials.labels.values) if trials.labels else 0)
    if (analysis.bootstrap or 0) * len(models) * figures > MAX_RESAMPLED_FIGURES:
        raise UsageError("too many resamples to hold for so many models; lower --bootstrap")
    if analysis.baseline is not None:
        check_choice("--baseline", analysis.baseline, models)
        if len(models) == 1:
            raise UsageError("--baseline needs a second model to compare with it; drop it")
    elif analysis.bootstrap and len(models) > MOST_MODELS_COMPARED:
        note(f"for differences among over {MOST_MODELS_COMPARED} models, give --baseline NAME")


def _check_unjudged(trials: Trials, design: Design) -> None:
    if design.threshold is not None:
        return
    models = trials.models
    idle = [name for name, model in models.items() if model.top is None and model.logp is None]
    if len(idle) == len(models):
        raise UsageError(
            "there is nothing to measure; name the judgements with --gold, or for the likelihood "
            "of these words run pt-score --logp"
        )
    for name, model in models.items():
        if model.top == 1 and not model.scores.any():
            warn(
                f"{name} scores every word 0, read as illicit; if 0 is its best, give --threshold 0"
            )
    if idle:
        warn(f"left out {listing(idle, 5, ', ')}, for want of logp; run pt-score --logp")


def _with_folds(group: Group, analysis: Analysis) -> Group:
    """The same folds serve every model whose threshold is to be fitted."""
    gold = next(iter(group.samples.values())).gold
    folds = draw_folds(gold, analysis.folds, analysis.repeats, analysis.seed)
    samples = {name: holding_out(sample, folds) for name, sample in group.samples.items()}
    return replace(group, samples=samples)


def _rows(trials: Trials, design: Design, analysis: Analysis) -> Iterator[dict[str, Any]]:
    has_ceiling = design.subject is not None and design.task == "ratings" and trials.keys["by"]
    item = item_codes(trials) if has_ceiling else None
    for group in progress(groups_of(trials, design), "groups"):
        if design.holds_out and not trials.are_categorical:
            group = _with_folds(group, analysis)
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
