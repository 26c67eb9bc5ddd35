"""The forms in which a grammar can be restated."""

from phonotools.grammars.binding import bind, check_features_are_wanted
from phonotools.grammars.file import read_grammar
from phonotools.grammars.grammar import Grammar
from phonotools.messages import UsageError, check_choice
from phonotools.phonology.features.charts import FeatureOption, load_features
from phonotools.restating.features import to_features
from phonotools.restating.linear import to_linear
from phonotools.restating.polarity import to_negative, to_positive
from phonotools.restating.summary import to_summary
from phonotools.streams.reader import Tabular

_OVER_SEGMENTS = {"linear": to_linear, "positive": to_positive, "negative": to_negative}
_OVER_FEATURES = {"features": to_features, "summary": to_summary}


def restate(
    grammar: Grammar | Tabular,
    form: str,
    features: FeatureOption = None,
    max_features: int | None = None,
) -> Grammar:
    """A grammar for the same language: `linear`, `positive`, `negative` or over `features`.

    A `summary` is shorter than `features`, and only roughly the same language.
    """
    check_restating(form, max_features)
    grammar = read_grammar(grammar)
    if form in _OVER_FEATURES:
        return _OVER_FEATURES[form](grammar, features, max_features)
    if features is not None:
        check_features_are_wanted([grammar])
        grammar = bind(grammar, features=load_features(features))
    return _OVER_SEGMENTS[form](grammar)


def check_restating(form: str | None, max_features: int | None) -> None:
    if max_features is not None and form not in _OVER_FEATURES:
        raise UsageError("--max-features is for --as features or summary; drop it")
    check_choice("--as", str(form), (*_OVER_SEGMENTS, *_OVER_FEATURES))
