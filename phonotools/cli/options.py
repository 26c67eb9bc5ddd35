"""The options that commands share. Heavy imports wait for use, so that --help is instant."""

import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from phonotools.messages import check_choice, note

if TYPE_CHECKING:
    from phonotools.streams.stream import Stream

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
Output = Annotated[
    str | None, Option("-o", "--output", metavar="FILE", help="Write FILE, whole or not at all.")
]


@dataclass(frozen=True)
class Reading:
    """How to read a table. A command that takes this gets each field as an option."""

    sep: Annotated[
        str | None, Option("--sep", metavar="SEP", help="tab, comma, semicolon or a character.")
    ] = None
    header: Annotated[
        bool | None, Option("--header/--no-header", help="Whether the first row names the columns.")
    ] = None
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="The input's encoding, if not UTF-8.")
    ] = None
    segmented: Annotated[
        bool, Option("--segmented", help="Long tokens are segments, not unsplit words.")
    ] = False

    def open(self, file: str, *columns: object) -> "Stream":
        """Open a table; `columns` are those named in options, which help to find its header."""
        from phonotools.streams.reader import Dialect, read_table

        announce_wait(file)
        return read_table(file, Dialect(**vars(self)), *columns)


@dataclass(frozen=True)
class Writing:
    """Where and how to write a table. A command that takes this gets each field as an option."""

    output: Output = None
    to: Annotated[str, Option(metavar="tsv|arrow", help="The output's format.")] = "tsv"

    def __post_init__(self) -> None:
        check_choice("--to", self.to, ("tsv", "arrow"))

    def write(self, table: Any) -> None:
        from phonotools.streams.writer import write_table

        write_table(table, self.output, self.to)


def announce_wait(file: str) -> None:
    if file == "-" and sys.stdin.isatty():
        note("reading from the terminal; end with Ctrl-D, or see --help")


def given(**options: Any) -> dict[str, Any]:
    """The options that the user gave, so that the library's defaults are the only ones."""
    return {name: value for name, value in options.items() if value is not None}
