"""The models, and the one way in to all of them."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from typing import Any, NamedTuple

from phonotools.factors.windows import check_k
from phonotools.grammars.grammar import Grammar
from phonotools.learners.shared.lexicon import Lexicon, gather
from phonotools.messages import UsageError, blaming, check_choice
from phonotools.phonology.features.charts import FeatureOption, load_features
from phonotools.phonology.features.table import Features
from phonotools.phonology.words import as_words
from phonotools.streams.columns import Column
from phonotools.streams.reader import Tabular


class Model(NamedTuple):
    """A module with `learn(lexicon, *, options)`, whose signature gives the options' defaults."""

    module: str
    columns: tuple[str, ...] = ()  # what it reads besides the tiers, where the input has them


MODELS = {
    "filter": Model("filter"),
    "attested": Model("attested"),
    "gross": Model("gross", ("form", "syllables", "roles")),
    "swg": Model("swg", ("form", "syllables", "roles")),
    "bufia": Model("bufia"),
    "maxent": Model("maxent", ("form",)),
    "loglinear": Model("loglinear"),
    "ngram": Model("ngram"),
    "neighbours": Model("neighbours"),
}


def learn(
    words: Tabular,
    model: str = "filter",
    *,
    form: Column | None = None,
    count: Column | None = None,
    features: FeatureOption = None,
    **options: Any,
) -> Grammar:
    """Learn a grammar from the `tier:` columns, or else from the forms.

    The options are the model's own, named as for pt-learn: `k`, `edges`, `theta_max` and so on.
    """
    check_options(model, options)
    return learn_from(read_lexicon(words, model, form, count, features), model, **options)


def read_lexicon(
    words: Tabular, model: str, form: Column | None, count: Column | None, features: FeatureOption
) -> Lexicon:
    table = load_features(features)
    stream = as_words(words, form, count)
    if "syllables" in MODELS[model].columns:  # imported here, as other models need none of it
        from phonotools.learners.shared.syllabified import with_parses

        stream = with_parses(stream)
    return gather(stream, count=count, features=table, columns=MODELS[model].columns)


def learn_from(lexicon: Lexicon, model: str, **options: Any) -> Grammar:
    """Run a learner, and make its grammar self-sufficient."""
    with blaming(lexicon.source):
        grammar = _learner(model)(lexicon, **options)
    chosen = defaults(model) | options
    settings = {_flag(name): _text(value) for name, value in chosen.items() if value is not None}
    # Restating, drawing and generating should use the user's table, even if learning did not.
    table = lexicon.feature_source if isinstance(lexicon.feature_source, Features) else None
    return replace(
        grammar,
        model=model,
        settings=settings | grammar.settings,
        tiers=grammar.tiers or tuple(lexicon.tiers),
        inventory=grammar.inventory or lexicon.inventory,
        features=grammar.features or table,
        notation=grammar.notation or lexicon.notation,
        training=lexicon.training,
    )


def defaults(model: str) -> dict[str, Any]:
    """A model's own options, with their defaults."""
    _, *parameters = inspect.signature(_learner(model)).parameters.values()
    return {parameter.name: parameter.default for parameter in parameters}


def check_options(model: str, options: dict[str, Any]) -> None:
    """Refuse options that the model would ignore, before any input is read."""
    own = defaults(model)
    for name in options:
        if name not in own:
            accepted = ", ".join(map(_option, own)) or "no options of its own"
            raise UsageError(f"--model {model} does not use {_option(name)}; it takes {accepted}")
    if options.get("k") is not None:
        check_k(options["k"])


def _learner(model: str) -> Callable[..., Grammar]:
    check_choice("--model", model, MODELS)
    learner: Callable[..., Grammar] = import_module(
        f"phonotools.learners.{MODELS[model].module}"
    ).learn
    return learner


def _flag(name: str) -> str:
    return name.replace("_", "-")


def _option(name: str) -> str:
    return "-k" if name == "k" else "--" + _flag(name)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        return ",".join(map(_text, value))
    return f"{value:.12g}" if isinstance(value, float) else " ".join(str(value).split())
