"""pt-tier: project words onto a tier."""

from typing import Annotated

from typer import Argument, Option

from phonotools.cli.command import Command
from phonotools.cli.options import Features, File, Form, Reading, Vowels, Writing, given


def tier(
    spec: Annotated[
        str,
        Argument(
            metavar="SPEC",
            help="vowels, consonants, sibilants, stops..., '[+syll,-long]', '{s ʃ}', onset, coda "
            "or all.",
        ),
    ],
    file: File = "-",
    *,
    features: Features = None,
    vowels: Vowels = None,
    unknown: Annotated[
        str | None, Option(metavar="error|skip", help="What to do with an unclassifiable segment.")
    ] = None,
    form: Form = None,
    reading: Reading,
    writing: Writing,
) -> None:
    """Add a column tier:SPEC with each word's segments on that tier."""
    from phonotools.phonology.projection import add_tier

    options = given(form=form, features=features, vowels=vowels, unknown=unknown)
    writing.write(add_tier(reading.open(file, form), spec, **options))


main = Command(tier, "pt-tier vowels words.txt | pt-learn > g.tsv")
