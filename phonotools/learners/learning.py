"""The one way in to every model, ours or the user's own."""

import inspect
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

from phonotools.factors.windows import check_k
from phonotools.grammars.grammar import Grammar
from phonotools.learners import registry
from phonotools.learners.declaration import Learner, Traits, flag, setting_name, setting_text
from phonotools.learners.shared.lexicon import Lexicon, gather
from phonotools.learners.shared.plain import learn_plainly
from phonotools.messages import UsageError, blaming, check_choice, note
from phonotools.phonology.features.charts import FeatureOption, load_features
from phonotools.phonology.features.table import Features
from phonotools.phonology.weights import WEIGHTS, Weighing
from phonotools.phonology.words import as_words
from phonotools.streams.columns import Column
from phonotools.streams.reader import Tabular

ModelOption = str | Callable[..., Any] | None


@dataclass(frozen=True)
class Model:
    """A learner, with the options that the user has given it."""

    name: str
    learner: Callable[..., Any]
    options: dict[str, Any]

    @classmethod
    def of(cls, model: ModelOption, options: Mapping[str, Any]) -> "Model":
        """Refuse a wrong option before any input is read. One that is None was not given."""
        given = {name: value for name, value in options.items() if value is not None}
        if callable(model):
            chosen = cls(getattr(model, "__name__", "own").strip("<>"), model, given)
            declared = {}
        else:
            model = registry.implied(given) if model is None else model
            chosen = cls(model, import_module(registry.module_of(model)).learn, given)
            declared = registry.declaration(model).options
        for name, value in given.items():
            if name not in chosen.defaults:
                own = ", ".join(map(flag, chosen.defaults)) or "no options of its own"
                others = " or ".join(registry.all_options().get(name, ()))
                remedy = f"drop it, or give --model {others}" if others else f"it takes {own}"
                raise UsageError(f"--model {chosen.name} does not use {flag(name)}; {remedy}")
            given[name] = declared[name].value(value) if name in declared else value
        for name, default in chosen.defaults.items():
            if default is inspect.Parameter.empty and name not in given:
                raise UsageError(f"--model {chosen.name} needs {flag(name)}; give it")
        if isinstance(given.get("k"), int):
            check_k(given["k"])
        for name in chosen.traits.readers.keys() & given.keys():
            given[name] = chosen.traits.readers[name](given[name])
        return chosen

    @property
    def defaults(self) -> dict[str, Any]:
        _, *keywords = inspect.signature(self.learner).parameters.values()
        return {each.name: each.default for each in keywords if each.kind != each.VAR_KEYWORD}

    @property
    def traits(self) -> Traits:
        return getattr(self.learner, "traits", Traits())

    def read(
        self,
        words: Tabular,
        form: Column | None = None,
        count: Column | None = None,
        weight: str | None = None,
        features: FeatureOption = None,
    ) -> Lexicon:
        """As much of the words as this model learns from."""
        traits, table = self.traits, load_features(features)
        check_choice("--weight", weight or traits.weight, WEIGHTS)
        stream = as_words(words, form, count)
        stream = traits.prepare(stream) if traits.prepare else stream
        weigh = Weighing.of(stream, count, weight, traits.weight, traits.plain_log)
        return gather(stream, weigh, table, traits.columns)

    def learn(self, lexicon: Lexicon) -> Grammar:
        """Run the learner, and make its grammar self-sufficient."""
        with blaming(lexicon.source):
            if next(iter(inspect.signature(self.learner).parameters)) == "lexicon":
                grammar = self.learner(lexicon, **self.options)
            else:
                grammar = learn_plainly(self.learner, lexicon, self.options)
        if not isinstance(grammar, Grammar):
            raise UsageError(f"{self.name} takes a lexicon, so it must return a Grammar")
        settings = {
            setting_name(name): setting_text(value)
            for name, value in (self.defaults | self.options).items()
            if value is not None
        }
        settings |= {"weight": lexicon.weight} if lexicon.weight else {}
        # Restating, drawing and generating should use the user's table, even if learning did not.
        table = lexicon.feature_source if isinstance(lexicon.feature_source, Features) else None
        return replace(
            grammar,
            model=self.name,
            settings=settings | grammar.settings,
            tiers=grammar.tiers or tuple(lexicon.tiers),
            inventory=grammar.inventory or lexicon.inventory,
            features=grammar.features or table,
            notation=grammar.notation or lexicon.notation,
            training=lexicon.training,
        )


def with_rejected_share(grammar: Grammar, lexicon: Lexicon) -> Grammar:
    """Say what share of its training words a categorical grammar rejects, and record it."""
    if not grammar.is_categorical:
        return grammar
    rules, batches = grammar.rules(), lexicon.sample.words
    total = sum(words.counts.sum() for words in batches)
    if not total:  # the few words that count lie outside the sample
        return grammar
    rejected = sum(words.counts @ (rules.judge(words).scores == 0) for words in batches)
    share = rejected / total
    if lexicon.sample.share < 1:
        note(f"rejects about {share:.1%} of its training words, by a sample of them")
    elif lexicon.weight in ("token", "log"):
        note(f"rejects {share:.1%} of its training words, weighed by their counts")
    else:
        note(f"rejects {rejected:,.0f} of its {total:,.0f} training words ({share:.1%})")
    return replace(grammar, training=grammar.training | {"rejected": f"{share:.4g}"})


def with_model_options(function: Learner) -> Learner:
    """Spell out a function's `**options` for help(), in its signature and its docstring."""
    signature, options = inspect.signature(function), registry.all_options()
    *own, _ = signature.parameters.values()
    keyword = inspect.Parameter.KEYWORD_ONLY
    added = [inspect.Parameter(name, keyword, default=None) for name in options]
    vars(function)["__signature__"] = signature.replace(parameters=own + added)
    entries = (f"{name}: {registry.option_help(uses)}" for name, uses in options.items())
    lines = (textwrap.fill(each, 96, subsequent_indent="    ") for each in entries)
    heading = "The models' options, with each one's default; None leaves it to the model:"
    function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", heading, "", *lines])
    return function


@with_model_options
def learn(
    words: Tabular,
    model: ModelOption = None,
    *,
    form: Column | None = None,
    count: Column | None = None,
    weight: str | None = None,
    features: FeatureOption = None,
    **options: Any,
) -> Grammar:
    """Learn a grammar from the `tier:` columns, or else from the forms.

    `model` is a name, as for pt-learn, or a function of your own. That is given each tier's words,
    as a Counter of tuples of segments, and any options. It returns a dict from factors to statuses
    or to weights: see phonotools-extending(7).

    `weight` is how a column of counts is used: `token` (but for neighbours), `type` or `log`.
    """
    chosen = Model.of(model, options)
    lexicon = chosen.read(words, form, count, weight, features)
    return with_rejected_share(chosen.learn(lexicon), lexicon)
