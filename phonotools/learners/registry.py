"""The models, and the options that they declare. Nothing here imports one, so --help is instant."""

from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from typing import Any

from phonotools.learners.declaration import Declaration, Option, read_declaration
from phonotools.messages import check_choice

# Each is a module of this package with a function `learn`: see phonotools-extending(7).
MODELS = [
    "gaps",
    "filter",
    "attested",
    "gross",
    "swg",
    "bufia",
    "maxent",
    "loglinear",
    "ngram",
    "positional",
    "neighbours",
]
DEFAULT = "gaps"


def implied(options: Iterable[str]) -> str:
    """The model for a user who names none: Dai's, given an option of his that the default lacks."""
    only_his = declaration("filter").options.keys() - declaration(DEFAULT).options.keys()
    return "filter" if only_his.intersection(options) else DEFAULT


@cache
def declaration(model: str) -> Declaration:
    """What a model says of itself and its options."""
    spec: Any = find_spec(module_of(model))
    return read_declaration(spec.loader.get_source(spec.name))


def all_options() -> dict[str, dict[str, Option]]:
    """For the name of each option, the models that have it, and how each declares it."""
    options: dict[str, dict[str, Option]] = {}
    for model in MODELS:
        for name, option in declaration(model).options.items():
            options.setdefault(name, {})[model] = option
    return options


def option_help(uses: dict[str, Option]) -> str:
    """One option's help: `The length of factors. [ngram, bufia: 2; loglinear: 3]`.

    A model that gives no description of its own shares the shortest, which claims the least.
    """
    shortest = min((each.help for each in uses.values() if each.help), key=len, default="")
    meanings: dict[str, dict[str, list[str]]] = {}
    for model, option in uses.items():
        defaults = meanings.setdefault(option.help or shortest, {})
        defaults.setdefault(option.shown_default, []).append(model)

    def note(defaults: dict[str, list[str]]) -> str:
        lists = (", ".join(models) + (shown and f": {shown}") for shown, models in defaults.items())
        return "; ".join(lists)

    return " ".join(f"{text} [{note(defaults)}]" for text, defaults in meanings.items()).strip()


def module_of(model: str) -> str:
    check_choice("--model", model, MODELS)
    return f"{__package__}.{model}"
