"""What `import phonotools` offers."""

import inspect
from collections.abc import Callable
from functools import partial, wraps
from typing import Any, ParamSpec, Protocol, TypeVar, overload

import pyarrow as pa

from phonotools.counts.counting import count as _count
from phonotools.dictionaries.reading import read_words
from phonotools.evaluation.evaluate import evaluate as _evaluate
from phonotools.grammars.file import read_grammar, write_grammar
from phonotools.grammars.grammar import Grammar
from phonotools.grammars.scoring import add_scores
from phonotools.learners.learning import learn as _learn
from phonotools.learners.relearning import stability as _stability
from phonotools.learners.relearning import sweep as _sweep
from phonotools.messages import DataError, PhonotoolsError, UsageError
from phonotools.phonology.features.file import read_features
from phonotools.phonology.words import as_stream
from phonotools.reports.report import Report
from phonotools.reports.show import show as _show
from phonotools.reports.sketch.writing import sketch as _sketch
from phonotools.restating.forms import restate as _restate
from phonotools.stimuli.generation import generate as _generate
from phonotools.stimuli.matching import match as _match
from phonotools.streams.stream import Stream
from phonotools.streams.writer import write_table
from phonotools.syllables.syllabification import add_syllables
from phonotools.tier_search.finding import add_tiers
from phonotools.tier_search.finding import rank_tiers as _rank_tiers

P = ParamSpec("P")
R = TypeVar("R", covariant=True)

_READING = {
    name: each
    for name, each in inspect.signature(as_stream).parameters.items()
    if each.kind is each.KEYWORD_ONLY
}

# The options whose keywords are not their flags.
_KEYWORDS = {"map": "rename", "from": "format", "class": "classes", "n": "number"}


class _Offered(Protocol[P, R]):
    """What a type checker sees. It cannot add keywords to `P`, so each of reading stands apart."""

    @overload
    def __call__(self, *arguments: P.args, **options: P.kwargs) -> R: ...
    @overload
    def __call__(self, *arguments: Any, sep: str | None, **options: Any) -> R: ...
    @overload
    def __call__(self, *arguments: Any, header: bool | None, **options: Any) -> R: ...
    @overload
    def __call__(self, *arguments: Any, encoding: str | None, **options: Any) -> R: ...
    @overload
    def __call__(self, *arguments: Any, decimal: str | None, **options: Any) -> R: ...
    @overload
    def __call__(self, *arguments: Any, segmented: bool, **options: Any) -> R: ...


@overload
def _offer(name: str, function: Callable[P, Stream], *tables: str) -> _Offered[P, pa.Table]: ...
@overload
def _offer(name: str, function: Callable[P, R], *tables: str) -> _Offered[P, R]: ...
def _offer(name: str, function: Callable[..., Any], *tables: str) -> Any:
    """A library function as users get it: with the options of reading, and no streams.

    Those options apply to the parameters named in `tables`, or else to the first.
    """
    own = inspect.signature(function)
    tables = tables or (next(iter(own.parameters)),)
    added = {key: each for key, each in _READING.items() if key not in own.parameters}

    @wraps(function)
    def offered(*arguments: Any, **options: Any) -> Any:
        reading = {key: options.pop(key) for key in added if key in options}
        _check_call(name, own, arguments, options)
        call = own.bind_partial(*arguments)
        for table in tables if reading else ():
            given = call.arguments if table in call.arguments else options
            if given.get(table) is not None:
                given[table] = partial(as_stream, given[table], **reading)
        result = function(*call.args, **options)
        return result.collect().table if isinstance(result, Stream) else result

    parameters = sorted([*own.parameters.values(), *added.values()], key=lambda each: each.kind)
    returned = pa.Table if own.return_annotation is Stream else own.return_annotation
    vars(offered)["__signature__"] = inspect.Signature(parameters, return_annotation=returned)
    offered.__module__, offered.__name__, offered.__qualname__ = "phonotools", name, name
    return offered


def _check_call(
    name: str, own: inspect.Signature, arguments: tuple[Any, ...], options: dict[str, Any]
) -> None:
    """A TypeError in the user's terms, for an option that is not one or arguments out of order."""
    leading = [key for key, each in own.parameters.items() if each.kind is not each.KEYWORD_ONLY]
    usage = f"call {name}({', '.join(leading)}, ...)"
    takes_any = "model" in own.parameters  # a model checks its own options
    for key in () if takes_any else options:
        if key not in own.parameters:
            meant = _KEYWORDS.get(key)
            remedy = f"write {meant}=" if meant in own.parameters else f"see help({name})"
            raise TypeError(f"{name}() has no option {key}; {remedy}")
    try:
        given = own.bind(*arguments, **{k: options[k] for k in leading if k in options}).arguments
    except TypeError as error:
        raise TypeError(f"{name}(): {error}; {usage}") from None
    for key, value in given.items():
        is_not_text = own.parameters[key].annotation is str and not isinstance(value, str)
        if is_not_text or (key == "words" and isinstance(value, Grammar)):
            raise TypeError(f"{key} cannot be a {type(value).__name__}; {usage}")


read = _offer("read", read_words)
syllabify = _offer("syllabify", add_syllables)
tier = _offer("tier", add_tiers)
rank_tiers = _offer("rank_tiers", _rank_tiers)
count = _offer("count", _count)
learn = _offer("learn", _learn)
stability = _offer("stability", _stability)
sweep = _offer("sweep", _sweep)
score = _offer("score", add_scores)
evaluate = _offer("evaluate", _evaluate)
show = _offer("show", _show)
sketch = _offer("sketch", _sketch)
restate = _offer("restate", _restate)
generate = _offer("generate", _generate, "like", "exclude")
match = _offer("match", _match)

__all__ = [
    "DataError", "Grammar", "PhonotoolsError", "Report", "UsageError", "count", "evaluate",
    "generate", "learn", "match", "rank_tiers", "read", "read_features", "read_grammar", "restate",
    "score", "show", "sketch", "stability", "sweep", "syllabify", "tier", "write_grammar",
    "write_table",
]  # fmt: skip
