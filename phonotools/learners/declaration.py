"""How a model declares itself: by the signature and the docstring of its function `learn`.

    def learn(lexicon: Lexicon, *, k: int = 2, smoothing: float = 1.0) -> Grammar:
        '''One line on what the model does.

        Options:
            smoothing (α): What is added to each count.
        '''

Where the default is None and the model works it out, the entry can end with it, as in `[0.3]`.
The source is parsed and not run, since running it would load numpy, pyarrow and scipy for --help.
"""

import ast
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, NamedTuple, TypeVar

from phonotools.messages import UsageError, check_choice, comma_list

Learner = TypeVar("Learner", bound=Callable[..., Any])

# An entry under "Options:", with the more deeply indented lines that continue it.
_ENTRY = re.compile(r"^( +)(\w+)(?: \((.+?)\))?: (.*(?:\n\1 .*)*)", re.M)
_UP_TO_THE_BODY = re.compile(r'(?:.*\n)*?def learn\((?:.*[^:\n]\n)*.*:\n +"""[\s\S]*?"""')


def _numbers(text: str) -> list[float]:
    return [float(part) for part in comma_list(text)]


# For each type that is not text: how to read it, its metavar, and its name in a message.
_READERS: dict[str, tuple[Callable[[str], Any], str, str]] = {
    "int": (int, "N", "a whole number"),
    "float": (float, "X", "a number"),
    "Sequence[float]": (_numbers, "X,X,…", "numbers, as in 0.01,0.1,0.5"),
}


@dataclass(frozen=True)
class Option:
    """A keyword of a model's `learn`, and so an option of pt-learn."""

    name: str
    default: Any
    types: tuple[str, ...] = ()  # `int | str | None` is ("int", "str")
    choices: tuple[str, ...] = ()  # those of a Literal
    help: str = ""
    placeholder: str = ""
    stated_default: str = ""

    @property
    def is_switch(self) -> bool:
        return self.types == ("bool",)

    @property
    def metavar(self) -> str:
        by_type = (_READERS[each][1] for each in self.types if each in _READERS)
        return self.placeholder or "|".join(self.choices) or next(by_type, "TEXT")

    @property
    def shown_default(self) -> str:
        if isinstance(self.default, bool):
            return "on" if self.default else "off"
        return self.stated_default if self.default is None else setting_text(self.default)

    def value(self, given: Any) -> Any:
        """What the model is given: text or a number is read as the first type that fits it."""
        if self.choices:
            check_choice(flag(self.name), given, self.choices)
        if self.is_switch and given not in (True, False):
            raise UsageError(f"{self.name} takes True or False, not {given!r}")
        readers = [_READERS[each] for each in self.types if each in _READERS]
        if not isinstance(given, str | Real) or not readers:
            return given
        for read, _, _ in readers:
            with suppress(ValueError):
                return read(str(given))
        if "str" in self.types and isinstance(given, str):
            return given
        raise UsageError(f"{flag(self.name)} takes {readers[-1][2]}, not '{given}'")


class Declaration(NamedTuple):
    summary: str
    options: dict[str, Option]


def read_declaration(source: str) -> Declaration:
    """Parse a model's module. A default or a type may be a constant that the module defines."""
    head = _UP_TO_THE_BODY.match(source)  # the rest would double the time to start
    module = ast.parse(head[0] if head else source).body
    learn = next(n for n in module if isinstance(n, ast.FunctionDef) and n.name == "learn")
    constants = {ast.unparse(n.targets[0]): n.value for n in module if isinstance(n, ast.Assign)}
    summary, _, entries = (ast.get_docstring(learn) or "").partition("Options:\n")
    described = {}
    for _, name, placeholder, lines in _ENTRY.findall(entries):
        help, *stated = re.split(r" ?\[([^][]*)\]$", " ".join(lines.split()))
        described[name] = help, placeholder, "".join(stated)

    def alternatives(node: ast.expr) -> list[ast.expr]:
        node = constants.get(ast.unparse(node), node)
        if isinstance(node, ast.BinOp):
            return alternatives(node.left) + alternatives(node.right)
        return [node]

    options = {}
    for keyword, node in zip(learn.args.kwonlyargs, learn.args.kw_defaults, strict=True):
        default = None
        with suppress(ValueError):  # what has to be computed is only left out of --help
            default = node and ast.literal_eval(constants.get(ast.unparse(node), node))
        annotation = keyword.annotation or ast.Name(type(default).__name__)
        types = [text for text in map(ast.unparse, alternatives(annotation)) if text != "None"]
        is_choice = all(each.startswith("Literal[") for each in types)
        choices = re.findall(r"'(.*?)'", " ".join(types)) if is_choice else []
        options[keyword.arg] = Option(
            keyword.arg, default, tuple(types), tuple(choices), *described.get(keyword.arg, ())
        )
    return Declaration(" ".join(summary.partition("\n\n")[0].split()), options)


@dataclass(frozen=True)
class Traits:
    """What a signature cannot say of a model. It decorates `learn`; most models need none."""

    # What it reads besides the tiers, where the input has them: see Lexicon.columns.
    columns: tuple[str, ...] = ()
    # From the Stream of words to one in which those columns are checked, while lines are known.
    prepare: Callable[[Any], Any] | None = None
    # For an option that names a file, what reads it: once, as a pipe cannot be read again.
    readers: Mapping[str, Callable[[Any], Any]] = field(default_factory=dict)
    # Its default for --weight, and whether `log` is ln(count) and not ln(1 + count).
    weight: str = "token"
    plain_log: bool = False
    # Whether its rows are claims that another sample might not bear out, as --stability asks.
    chooses_rows: bool = True
    # Where --sweep ends, given the user's options. Any model with `theta_max` can be swept.
    last_theta: Callable[[Mapping[str, Any]], float] = lambda options: 1.0

    def __call__(self, learner: Learner) -> Learner:
        vars(learner)["traits"] = self
        return learner


def setting_name(name: str) -> str:
    return name.replace("_", "-")


def flag(name: str) -> str:
    """An option as it is typed."""
    return "-k" if name == "k" else "--" + setting_name(name)


def setting_text(value: object) -> str:
    """An option's value as a grammar records it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Mapping):
        return ",".join(f"{key}={setting_text(each)}" for key, each in value.items())
    if isinstance(value, list | tuple):
        return ",".join(map(setting_text, value))
    return f"{value:.12g}" if isinstance(value, float) else " ".join(str(value).split())
