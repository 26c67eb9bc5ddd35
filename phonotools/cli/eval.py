"""pt-eval: test scores against judgements."""

import sys
from dataclasses import dataclass
from typing import Annotated, Any

from typer import Option

from phonotools.cli.command import Command
from phonotools.cli.options import Count, File, Form, Output, Reading, choice, given
from phonotools.messages import UsageError
from phonotools.streams.endings import TABLES, chosen_format

FORMATS = (*TABLES, "text", "markdown", "latex")


def _takes(metavar: str, help: str) -> Any:
    return Option(metavar=metavar, help=help)


@dataclass(frozen=True)
class Judging:
    """The options that turn rows into judged items, here and in pt-show."""

    score: Annotated[
        list[str] | None, _takes("[NAME=]COL", "This column, not every score:NAME.")
    ] = None
    where: Annotated[
        list[str] | None, _takes("COL=VALUE", "Use only these rows; != for the others.")
    ] = None
    by: Annotated[
        list[str] | None, _takes("COL|row", "Average by this, not by form; row keeps the rows.")
    ] = None
    group: Annotated[str | None, _takes("COL", "Take each group apart.")] = None
    subject: Annotated[str | None, _takes("COL", "Z-score each subject's ratings.")] = None
    positive: Annotated[
        list[str] | None, _takes("LABEL", "The judgements are labels, and this is good.")
    ] = None
    temperature: Annotated[float | None, _takes("T", "Use exp(score / T) for lines and r.")] = None


@dataclass(frozen=True, kw_only=True)
class Study(Judging):
    """The options that go to `evaluate` as they are."""

    gold: Annotated[
        str | None, _takes("COL", "The ratings or labels; without it, bits and the share accepted.")
    ] = None
    form: Form = None
    count: Count = None
    weight: Annotated[str | None, choice("type|token|log", "How a count is used.")] = None
    penalty: Annotated[
        list[str] | None, _takes("[NAME=]COL", "As --score, where lower is better.")
    ] = None
    threshold: Annotated[
        str | None, _takes("X|in-sample", "The worst score accepted; else fitted to other items.")
    ] = None
    pair: Annotated[
        list[str] | None, _takes("COL", "Forced choice between the two items that share COL.")
    ] = None
    pairing: Annotated[str | None, choice("adjacent|halves", "Pair items by position.")] = None
    control: Annotated[
        list[str] | None, _takes("COL,...", "Correlate with these held constant, such as length.")
    ] = None
    metric: Annotated[list[str] | None, _takes("NAME,...", "Report only these metrics.")] = None
    regression: Annotated[
        bool, Option("--regression", help="Add the line of ratings on scores.")
    ] = False
    bootstrap: Annotated[
        int | None, _takes("N", "Add intervals and paired differences from N resamples.")
    ] = None
    confidence: Annotated[float | None, _takes("P", "The intervals' level (0.95).")] = None
    baseline: Annotated[str | None, _takes("NAME", "Give differences from this model only.")] = None
    select: Annotated[
        str | None, _takes("METRIC", "Choose among the models by cross-validation.")
    ] = None
    folds: Annotated[int | None, _takes("K", "The number of folds (5).")] = None
    repeats: Annotated[int | None, _takes("R", "How often the folds are drawn (20).")] = None
    seed: Annotated[int | None, _takes("S", "The seed of all that is random (0).")] = None


def run(
    file: File = "-",
    *,
    study: Study,
    raw: Annotated[
        bool, Option("--no-zscore", help="With --subject, keep the ratings as they are.")
    ] = False,
    reading: Reading,
    output: Output = None,
    to: Annotated[
        str | None, choice("|".join(FORMATS), "By default text on a terminal, else tsv.")
    ] = None,
    wide: Annotated[bool, Option("--wide", help="A row per model, for people.")] = False,
) -> None:
    """Test scores against ratings, labels or held-out words: a row per model and metric."""
    from phonotools.evaluation.evaluate import evaluate
    from phonotools.streams.writer import open_output, write_table

    for_people = wide or (output in (None, "-") and sys.stdout.isatty())
    to = chosen_format(output, to, FORMATS) or ("text" if for_people else "tsv")
    if wide and to in TABLES:
        raise UsageError(f"--wide is for text, markdown and latex, not {to}; drop it")
    table = evaluate(reading.of(file), zscore=not raw, **given(**vars(study)))
    if to in TABLES:
        write_table(table, output, to)
        return
    from phonotools.reports.text.evaluation import format_evaluation

    style: Any = to
    with open_output(output) as sink:
        sink.write(format_evaluation(table, style, wide=wide).encode())


main = Command(run, "pt-score g.tsv < judged.tsv | pt-eval --gold rating --bootstrap 10000")
