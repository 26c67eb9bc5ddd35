"""pt-learn: learn a grammar from words."""

from dataclasses import dataclass
from typing import Annotated, Any

from typer import Option

from phonotools.cli.command import Command
from phonotools.cli.options import Count, Features, File, Form, Reading, Writing, choice, given
from phonotools.messages import UsageError

MODELS = "filter|attested|gross|swg|bufia|maxent|loglinear|ngram|neighbours"


@dataclass(frozen=True)
class ModelOptions:
    """The options of all the models. Each model's `learn` says which it takes, and the defaults."""

    k: Annotated[
        int | None, Option("-k", metavar="N", help="The length of factors (2; loglinear 3).")
    ] = None
    edges: Annotated[
        bool | None,
        Option(
            "--edges/--no-edges", help="Let factors include word edges (on, except for filter)."
        ),
    ] = None
    theta_max: Annotated[
        float | None,
        Option(
            metavar="θ",
            help="filter (0.1), maxent (0.3): the last threshold on O/E; higher bans more.",
        ),
    ] = None
    schedule: Annotated[
        str | None, Option(metavar="θ,θ,…", help="filter: the thresholds to step through.")
    ] = None
    ban_weight: Annotated[
        float | None, Option(metavar="W", help="filter: count banned factors at e^-W, not 0.")
    ] = None
    expect: Annotated[
        str | None,
        choice("uniform|initial", "filter: expect words evenly, or given their first segment."),
    ] = None
    relation: Annotated[
        str | None,
        choice("successor|precedence", "attested, bufia: substrings or subsequences."),
    ] = None
    classes: Annotated[
        bool | None, Option("--classes", help="filter: ban pairs of natural classes.")
    ] = None
    polarity: Annotated[
        str | None,
        choice("negative|positive", "bufia: list banned or allowed patterns."),
    ] = None
    max_features: Annotated[
        int | None,
        Option(metavar="N", help="bufia, maxent, --classes: the most features in a bundle."),
    ] = None
    prune: Annotated[
        bool | None, Option("--prune/--no-prune", help="bufia: drop patterns that add nothing.")
    ] = None
    parts: Annotated[
        str | None, choice("onset|coda|onset,coda", "swg: what is put to the tolerance test.")
    ] = None
    generalize: Annotated[
        bool | None, Option("--generalize", help="swg: admit a licit class's unattested members.")
    ] = None
    segmental: Annotated[
        bool | None, Option("--segmental", help="swg: test each sequence alone, with no features.")
    ] = None
    vowels: Annotated[
        str | None,
        Option(metavar="'a e i'", help="swg, gross: the vowels; for the others, see pt-tier."),
    ] = None
    max_constraints: Annotated[
        int | None, Option(metavar="N", help="maxent: stop at this many constraints.")
    ] = None
    sigma: Annotated[
        float | None,
        Option(metavar="σ", help="maxent, loglinear: the width of the weights' prior."),
    ] = None
    constraints: Annotated[
        str | None, Option(metavar="FILE", help="maxent: only fit the weights of these factors.")
    ] = None
    filter_theta: Annotated[
        float | None, Option(metavar="θ", help="maxent: first drop the exceptions found at this θ.")
    ] = None
    smoothing: Annotated[
        float | None, Option(metavar="α", help="ngram: what is added to each count.")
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
        choice(MODELS, MODELS.replace("|", ", ") + ".", metavar="NAME"),
    ] = "filter",
    options: ModelOptions,
    sweep: Annotated[
        str | None, Option(metavar="DIR", help="filter, maxent: write a grammar per θ into DIR.")
    ] = None,
    stability: Annotated[
        int | None, Option(metavar="N", help="Add each row's stability over N resampled lexicons.")
    ] = None,
    seed: Annotated[int | None, Option(metavar="S", help="The seed for --stability.")] = None,
    features: Features = None,
    form: Form = None,
    count: Count = None,
    reading: Reading,
    writing: Writing,
) -> None:
    """Learn a grammar from the tier: columns of a word list, or else from its forms."""
    from phonotools.grammars.file import grammar_stream
    from phonotools.learners import registry as models
    from phonotools.learners import sweeps
    from phonotools.learners.stability import check_stability
    from phonotools.learners.stability import stability as with_stability

    models.check_options(model, options.given())
    check_stability(model, stability, seed)
    chosen = given(form=form, count=count, features=features, resamples=stability, seed=seed)
    chosen |= options.given()
    if sweep is None:
        learner = models.learn if stability is None else with_stability
        writing.write(grammar_stream(learner(reading.open(file, form, count), model, **chosen)))
        return
    if writing.output is not None:
        raise UsageError("--sweep writes into its folder; drop -o")
    sweeps.swept_thresholds(model, options.given())
    folder = sweeps.SweepFolder(sweep)
    words = reading.open(file, form, count)
    folder.write(sweeps.sweep(words, model, name=folder.name, **chosen), writing.format)


main = Command(learn, "pt-tier vowels words.txt | pt-learn --theta-max 0.5 > g.tsv")
