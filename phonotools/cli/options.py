"""The options that commands share. Heavy imports wait for use, so that --help is instant."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from phonotools.streams.endings import TABLES, chosen_format

if TYPE_CHECKING:
    from phonotools.streams.stream import Stream

STATUSES = "licit|marginal|illicit"


def choice(values: str, help: str, *flags: str, **settings: Any) -> Any:
    """An option whose values, written a|b, the shell can complete. The library checks them."""
    settings.setdefault("metavar", values)
    return Option(*flags, help=help, autocompletion=lambda: values.split("|"), **settings)


File = Annotated[
    str, Argument(metavar="FILE", help="The input; - or nothing is stdin.", show_default=False)
]
Form = Annotated[str | None, Option(metavar="COL", help="The column that holds the words.")]
Count = Annotated[
    str | None, Option(metavar="COL", help="The column that says how often a row counts.")
]
Features = Annotated[
    str | None, Option(metavar="FILE|ipa|arpabet", help="A feature table, or a built-in one.")
]
Vowels = Annotated[
    str | None, Option(metavar="'a e i'", help="The vowels, for a notation that is not built in.")
]
Unknown = Annotated[str | None, choice("error|skip", "What to do with an unclassifiable segment.")]
Output = Annotated[
    str | None, Option("-o", "--output", metavar="FILE", help="Write FILE, whole or not at all.")
]


@dataclass(frozen=True)
class Reading:
    """How to read a table. A command that takes this gets each field as an option."""

    sep: Annotated[
        str | None,
        choice(
            "tab|comma|semicolon", "tab, comma, semicolon or a character.", "--sep", metavar="SEP"
        ),
    ] = None
    header: Annotated[
        bool | None, Option("--header/--no-header", help="Whether the first row names the columns.")
    ] = None
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="The input's encoding, if not UTF-8.")
    ] = None
    decimal: Annotated[
        str | None, choice("point|comma", "The decimal mark, where 1.200 or 1,200 is in doubt.")
    ] = None
    segmented: Annotated[
        bool, Option("--segmented", help="Long tokens are segments, not unsplit words.")
    ] = False

    def of(self, file: str) -> "Callable[..., Stream]":
        """A table that the library opens once it has checked its options and knows its columns."""
        from phonotools.phonology.words import as_stream

        return partial(as_stream, file, **vars(self))


@dataclass
class Writing:
    """Where and how to write a table. A command that takes this gets each field as an option."""

    output: Output = None
    to: Annotated[
        str | None,
        choice("|".join(TABLES), "The format; by default as FILE's ending says, or tsv."),
    ] = None
    format: str = field(init=False)

    def __post_init__(self) -> None:
        self.format = chosen_format(self.output, self.to) or "tsv"

    def write(self, table: Any) -> None:
        from phonotools.streams.writer import write_table

        write_table(table, self.output, self.format)


def given(**options: Any) -> dict[str, Any]:
    """The options that the user gave, so that the library's defaults are the only ones."""
    return {name: value for name, value in options.items() if value is not None}
