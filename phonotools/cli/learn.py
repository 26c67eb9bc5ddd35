"""pt-learn: learn a grammar from words."""

from dataclasses import field, make_dataclass
from textwrap import shorten
from typing import Annotated, Any

from typer import Option

from phonotools.cli.command import Command
from phonotools.cli.options import Count, Features, File, Form, Reading, Writing, choice, given
from phonotools.learners import registry
from phonotools.learners.declaration import flag
from phonotools.messages import UsageError


def _model_option(name: str) -> Any:
    """An option of one or more models. It stays text until the chosen model reads it."""
    uses = OPTIONS[name]
    first, help = next(iter(uses.values())), registry.option_help(uses)
    heading = {} if registry.DEFAULT in uses else OF_OTHER_MODELS
    if first.is_switch:
        is_ever_on = any(each.default is not False for each in uses.values())
        negation = f"/--no-{flag(name)[2:]}" if is_ever_on else ""
        return Annotated[bool | None, Option(flag(name) + negation, help=help, **heading)]
    if "|" in first.metavar:
        return Annotated[str | None, choice(first.metavar, help, flag(name), **heading)]
    return Annotated[str | None, Option(flag(name), metavar=first.metavar, help=help, **heading)]


OF_OTHER_MODELS: dict[str, Any] = {"rich_help_panel": "Options of the other models"}
OPTIONS = registry.all_options()
ModelOptions = make_dataclass(
    "ModelOptions", [(name, _model_option(name), field(default=None)) for name in OPTIONS]
)
MODEL_HELP = f"One of the above: by default {registry.DEFAULT}, or filter if given its own options."
ModelName = Annotated[str | None, choice("|".join(registry.MODELS), MODEL_HELP, metavar="NAME")]
Weight = Annotated[
    str | None,
    choice("type|token|log", "Weigh a row as 1, its count, or the log. [token; neighbours: type]"),
]
SWEEP_HELP = f"Write a grammar per θ into DIR. [{', '.join(OPTIONS['theta_max'])}]"


def learn(
    file: File = "-",
    *,
    model: ModelName = None,
    options: ModelOptions,  # type: ignore[valid-type]
    sweep: Annotated[str | None, Option(metavar="DIR", help=SWEEP_HELP, **OF_OTHER_MODELS)] = None,
    stability: Annotated[
        int | None, Option(metavar="N", help="Add each row's stability over N resampled lexicons.")
    ] = None,
    seed: Annotated[int | None, Option(metavar="S", help="The seed for --stability.")] = None,
    features: Features = None,
    form: Form = None,
    count: Count = None,
    weight: Weight = None,
    reading: Reading,
    writing: Writing,
) -> None:
    """Learn a grammar from the tier: columns of a word list, or else from its forms."""
    from phonotools.grammars.file import grammar_stream
    from phonotools.learners import learning

    if seed is not None and stability is None:
        raise UsageError("--seed is for --stability; add that, or drop it")
    if sweep is not None and writing.output is not None:
        raise UsageError("--sweep writes into its folder; drop -o")
    words = reading.of(file)
    chosen = given(form=form, count=count, weight=weight, features=features, **vars(options))
    if sweep is None and stability is None:
        return writing.write(grammar_stream(learning.learn(words, model, **chosen)))

    from phonotools.learners import relearning
    from phonotools.learners.sweep_folder import SweepFolder

    chosen |= given(resamples=stability, seed=seed)
    if sweep is None:
        return writing.write(grammar_stream(relearning.stability(words, model, **chosen)))
    folder = SweepFolder(sweep)
    return folder.write(relearning.sweep(words, model, name=folder.name, **chosen), writing.format)


SUMMARIES = (f"{m:<11} {shorten(registry.declaration(m).summary, 90)}" for m in registry.MODELS)
learn.__doc__ = "\n".join([f"{learn.__doc__}\n\n\b", *SUMMARIES])
main = Command(learn, "pt-tier vowels words.txt | pt-learn > g.tsv")
