"""pt-show: a table or a picture for people."""

from typing import Annotated

from typer import Option

from phonotools.cli.command import Command
from phonotools.cli.options import File, Output, Reading


def show(
    file: File = "-",
    *,
    view: str | None = None,
    to: Annotated[str | None, Option(metavar="FORMAT", help="text, markdown or latex.")] = None,
    output: Output = None,
    reading: Reading,
) -> None:
    """Show a grammar, words, scored words or an evaluation as a table or a picture."""
    from phonotools.reports.show import show as shown

    shown(reading.open(file), view).write(output, to)


main = Command(show, "pt-tier vowels words.txt | pt-learn | pt-show")
