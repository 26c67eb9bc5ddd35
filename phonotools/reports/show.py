"""Recognising what a table holds, and choosing its report."""

from collections.abc import Iterable, Sequence
from typing import Any

from phonotools.grammars.file import read_grammar
from phonotools.grammars.grammar import Grammar
from phonotools.messages import UsageError, several
from phonotools.phonology.features.charts import FeatureOption, feature_table, load_features
from phonotools.phonology.words import as_stream, is_grammar
from phonotools.reports import counts, evaluation, judgements
from phonotools.reports import grammar as grammars
from phonotools.reports.inventory import take_inventory
from phonotools.reports.report import Report, RowsReport
from phonotools.streams.columns import Column
from phonotools.streams.reader import Tabular

_NAMING = ("form", "count", "gold", "score", "by", "group", "subject")
_JUDGING = ("gold", "score", "where", "by", "group", "subject", "positive", "temperature", "labels")


def show(
    data: Grammar | Tabular,
    view: str | None = None,
    *,
    tier: str | None = None,
    segments: str | Iterable[str] | None = None,
    features: FeatureOption = None,
    grammar: Grammar | Tabular | None = None,
    form: Column | None = None,
    count: Column | None = None,
    gold: Column | None = None,
    score: Column | Sequence[Column] | None = None,
    where: str | Sequence[str] | None = None,
    by: Column | Sequence[Column] | None = None,
    group: Column | None = None,
    subject: Column | None = None,
    positive: str | Sequence[str] | None = None,
    temperature: float | None = None,
    labels: bool | None = None,
    metric: str | Sequence[str] | None = None,
) -> Report:
    """A report on a grammar, words, counts, scored words or an evaluation, whichever `data` is.

    Print it, or `write` it to a file whose ending chooses a table or a picture. The options are
    those of pt-show(1).
    """
    asked = {name: value for name, value in locals().items() if value is not None}
    del asked["data"]

    def options(kind: str, views: Sequence[str], *names: str) -> dict[str, Any]:
        if view not in (None, *views):
            raise UsageError(
                f"--view cannot be '{view}' for {kind}; choose from {', '.join(views)}"
            )
        if stray := [name for name in asked if name not in ("view", *names)]:
            raise UsageError(f"--{stray[0]} does not apply to {kind}; drop it")
        return {name: asked[name] for name in names if name in asked}

    if not isinstance(data, Grammar):
        named = [str(each) for name in _NAMING for each in several(asked.get(name))]
        data = as_stream(data, *(each.rpartition("=")[2] for each in named))
    if isinstance(data, Grammar) or is_grammar(data):
        chosen = options("a grammar", grammars.VIEWS, "tier", "segments", "features")
        return grammars.GrammarReport(read_grammar(data), view, **chosen)
    if view == "rows":
        options("--view rows", ["rows"])
        return RowsReport(data.collect().table)
    if evaluation.is_evaluation(data):
        chosen = options("an evaluation", (*evaluation.VIEWS, "rows"), "metric")
        return evaluation.EvaluationReport(data, view, **chosen)
    if counts.is_counts(data):
        chosen = options("counts", (*counts.VIEWS, "rows"), "tier", "segments", "features")
        return counts.CountsReport(data, view, **chosen)
    if gold is not None:
        chosen = options("judged words", judgements.VIEWS, *_JUDGING)
        return judgements.JudgementsReport(data, view, **chosen)
    if view in judgements.VIEWS or asked.keys() & _JUDGING:
        raise UsageError("this needs the judgements; name their column with --gold")
    chosen = options(
        "words", ("inventory", "features", "rows"), "form", "count", "features", "grammar"
    )
    if not asked and any(name.startswith("score:") for name in data.names):
        return RowsReport(data.collect().table, "name the column of judgements with --gold")
    if view == "features":
        chosen = options("--view features", ["features"], "form", "features")
        chosen["features"] = source = load_features(features)
        segments = take_inventory(data, **chosen).segments["segment"].to_pylist()
        return RowsReport(feature_table(sorted(segments), source))
    if grammar is not None:
        chosen["grammar"] = read_grammar(grammar)
    return take_inventory(data, **chosen)
