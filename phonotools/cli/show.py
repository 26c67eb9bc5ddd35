"""pt-show: a table or a picture for people."""

import logging
import sys
from dataclasses import dataclass
from typing import Annotated

from typer import Option

from phonotools.cli.command import Command
from phonotools.cli.eval import Judging
from phonotools.cli.options import Count, Features, File, Form, Output, Reading, choice, given
from phonotools.messages import UsageError


@dataclass(frozen=True)
class Showing(Judging):
    """The options that go to `show` as they are."""

    view: Annotated[
        str | None,
        choice(
            "rows|matrix|ratio|observed|expected|inventory|features|scatter|box|wide|intervals|curve",
            "A grammar or counts: matrix, ratio, observed, expected. Words: inventory, features. "
            "With --gold: scatter, box. An evaluation: wide, intervals, curve. Anything: rows.",
            metavar="NAME",
        ),
    ] = None
    tier: Annotated[str | None, Option(metavar="NAME", help="Show only this tier.")] = None
    segments: Annotated[
        str | None, Option(metavar="'p t k'", help="A matrix of these segments, in this order.")
    ] = None
    features: Features = None
    grammar: Annotated[
        str | None, Option(metavar="FILE", help="List the segments that this grammar lacks.")
    ] = None
    form: Form = None
    count: Count = None
    gold: Annotated[
        str | None, Option(metavar="[NAME=]COL", help="Set the scores against these judgements.")
    ] = None
    labels: Annotated[bool | None, Option("--labels", help="Name a scatter plot's points.")] = None
    metric: Annotated[
        list[str] | None, Option(metavar="NAME,...", help="Only these metrics of an evaluation.")
    ] = None


def show(
    file: File = "-",
    *,
    showing: Showing,
    restate: Annotated[
        str | None,
        choice("linear|positive|negative|features|summary", "Restate a grammar.", "--as"),
    ] = None,
    max_features: Annotated[
        int | None, Option(metavar="N", help="With --as: the most features in a bundle.")
    ] = None,
    reading: Reading,
    output: Output = None,
    to: Annotated[
        str | None,
        choice(
            "text|markdown|latex|html|tsv|csv|arrow|parquet|xlsx|png|svg|pdf",
            "text, markdown, latex, html; a table: tsv, csv, arrow, parquet, xlsx; png, svg, pdf.",
            metavar="FORMAT",
        ),
    ] = None,
    font: Annotated[str | None, Option(metavar="NAME", help="A picture's font.")] = None,
) -> None:
    """Show a grammar, words, counts, scores or an evaluation as a table or a picture.

    The format follows the ending of -o FILE, and is otherwise text.
    """
    from phonotools.reports import show as library
    from phonotools.reports.report import PICTURES, output_format

    logging.getLogger("fontTools").setLevel(logging.ERROR)  # it remarks on fonts' timestamps
    to, options = output_format(output, to, font), given(**vars(showing))
    on_terminal = output in (None, "-") and sys.stdout.isatty()
    if to in PICTURES and on_terminal:
        raise UsageError(f"a terminal cannot show a picture; give -o FILE.{to}")
    if file == showing.grammar == "-":
        raise UsageError("stdin can hold only one input; give the words as FILE")
    if showing.view == "features" and to is None and not on_terminal:
        to = "tsv"  # for --features to read
    if restate is None and max_features is None:
        library.show(reading.of(file), **options).write(output, to, font)
        return
    from phonotools.grammars.file import read_grammar, write_grammar
    from phonotools.reports.grammar import one_tier
    from phonotools.restating import forms
    from phonotools.streams.endings import TABLES

    forms.check_restating(restate, max_features)
    is_file = to in TABLES or (to is None and not on_terminal)
    features, tier = options.pop("features", None), options.pop("tier", None)
    if is_file and options:
        raise UsageError(f"--{next(iter(options))} does not apply to a grammar file; drop it")
    grammar = read_grammar(reading.of(file))
    grammar = grammar if tier is None else one_tier(grammar, tier)
    grammar = forms.restate(grammar, str(restate), features, max_features)
    if is_file:
        write_grammar(grammar, output, to)
    else:
        library.show(grammar, **options).write(output, to, font)


main = Command(
    show,
    """
    pt-tier vowels words.txt | pt-learn | pt-show
    pt-show g.tsv --view ratio -o ratios.pdf
    pt-score g.tsv < judged.tsv | pt-show --gold rating -o ratings.pdf
    """,
)
