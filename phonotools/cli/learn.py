"""pt-learn: learn a grammar from words."""

from dataclasses import dataclass
from typing import Annotated, Any

from typer import Option

from phonotools.cli.command import Command
from phonotools.cli.options import Count, Features, File, Form, Reading, Writing, given
from phonotools.messages import UsageError


@dataclass(frozen=True)
class ModelOptions:
    """The options of all the models. Each model's `learn` says which it takes, and the defaults."""

    k: Annotated[int | None, Option("-k", metavar="N", help="The length of factors.")] = None
    edges: Annotated[
        bool | None, Option("--edges/--no-edges", help="Whether factors include word edges.")
    ] = None
    theta_max: Annotated[
        float | None, Option(metavar="θ", help="filter, maxent: the last threshold on O/E.")
    ] = None
    schedule: Annotated[
        str | None, Option(metavar="θ,θ,…", help="filter: the thresholds to step through.")
    ] = None
    ban_weight: Annotated[
        float | None, Option(metavar="W", help="filter: count banned factors at e^-W, not 0.")
    ] = None
    expect: Annotated[
        str | None, Option(metavar="uniform|initial", help="filter: what expectation is given.")
    ] = None
    relation: Annotated[
        str | None,
        Option(metavar="successor|precedence", help="attested, bufia: substrings or subsequences."),
    ] = None

    def given(self) -> dict[str, Any]:
        options = given(**vars(self))
        if self.schedule is not None:
            options["schedule"] = number_list(self.schedule, "--schedule")
        return options


def number_list(text: str, option: str) -> list[float]:
    try:
        return [float(part) for part in text.replace(",", " ").split()]
    except ValueError:
        raise UsageError(f"{option} takes numbers, as in 0.01,0.1,0.5; not '{text}'") from None


def learn(
    file: File = "-",
    *,
    model: Annotated[
        str,
        Option(
            metavar="NAME",
            help="filter, attested, gross, swg, bufia, maxent, loglinear, ngram or neighbours.",
        ),
    ] = "filter",
    options: ModelOptions,
    features: Features = None,
    form: Form = None,
    count: Count = None,
    reading: Reading,
    writing: Writing,
) -> None:
    """Learn a grammar from the tier: columns of a word list, or else from its forms."""
    from phonotools.grammars.file import grammar_stream
    from phonotools.learners import models

    models.check_options(model, options.given())
    words = reading.open(file, form, count)
    chosen = given(form=form, count=count, features=features) | options.given()
    writing.write(grammar_stream(models.learn(words, model, **chosen)))


main = Command(learn, "pt-tier vowels words.txt | pt-learn --theta-max 0.5 > g.tsv")
