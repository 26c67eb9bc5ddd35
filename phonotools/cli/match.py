"""pt-match: pick matched sets of stimuli."""

from typing import Annotated

from typer import Option

from phonotools.cli.command import Command
from phonotools.cli.options import File, Form, Reading, Writing, given


def run(
    file: File = "-",
    *,
    contrast: Annotated[
        str, Option(metavar="COL", help="What differs: low and high for numbers, else its labels.")
    ],
    match: Annotated[
        list[str], Option(metavar="COL,...", help="What is alike; length needs no column.")
    ],
    number: Annotated[int, Option("-n", "--number", metavar="N", help="How many sets.")],
    tolerance: Annotated[
        float | None,
        Option(metavar="D", help="How far the means may differ, in standard deviations (0.1)."),
    ] = None,
    seed: Annotated[int | None, Option(metavar="S", help="The seed that breaks ties (0).")] = None,
    form: Form = None,
    reading: Reading,
    writing: Writing,
) -> None:
    """Pick sets of rows that differ in one column and are alike in others."""
    from phonotools.stimuli import matching

    options = given(form=form, tolerance=tolerance, seed=seed)
    writing.write(matching.match(reading.of(file), contrast, match, number, **options))


main = Command(run, "pt-match --contrast neighbours --match length,ngram -n 40 scored.tsv")
