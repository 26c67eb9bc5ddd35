"""pt-show: a table or a picture for people."""

from typing import Annotated, Any

from typer import Option

from phonotools.cli.command import Command
from phonotools.cli.options import File, Output, Reading
from phonotools.messages import check_choice


def show(
    file: File = "-",
    *,
    to: Annotated[str, Option(metavar="FORMAT", help="text, markdown or latex.")] = "text",
    output: Output = None,
    reading: Reading,
) -> None:
    """Show a grammar, words, scored words or an evaluation as a table or a picture."""
    from phonotools.reports.show import show as shown
    from phonotools.streams.writer import open_output

    check_choice("--to", to, ("text", "markdown", "latex"))
    style: Any = to
    text = shown(reading.open(file), style)
    with open_output(output) as out:
        out.write(text.encode())


main = Command(show, "pt-tier vowels words.txt | pt-learn | pt-show")
