"""pt-sketch: describe a language's phonotactics."""

from typing import Annotated

from typer import Option

from phonotools.cli.command import Command
from phonotools.cli.options import Features, File, Form, Output, Reading, Vowels, choice, given


def sketch(
    file: File = "-",
    *,
    format: Annotated[
        str | None,
        choice("table|cmudict|wikipron|cldf|dictionary", "The input's format.", "--from"),
    ] = None,
    clean: Annotated[
        bool | None,
        Option("--clean/--no-clean", help="Clean the words first; by default, if IPA or ARPABET."),
    ] = None,
    form: Form = None,
    features: Features = None,
    vowels: Vowels = None,
    reading: Reading,
    output: Output = None,
    to: Annotated[str | None, choice("text|markdown|latex|html", "The output's format.")] = None,
) -> None:
    """Describe a language from its words: sounds, syllables, stress or tone, and restrictions.

    The format follows the ending of -o FILE, and is otherwise text.
    """
    from phonotools.reports.sketch import writing
    from phonotools.reports.text.tables import STYLES
    from phonotools.streams.endings import chosen_format

    to = chosen_format(output, to, STYLES)
    options = given(format=format, form=form, features=features, vowels=vowels)
    writing.sketch(file, clean=clean, **options, **vars(reading)).write(output, to)


main = Command(
    sketch,
    """
    pt-sketch --from wikipron tur_latn_broad.tsv -o turkish.html
    pt-read --segment ipa words.txt | pt-sketch
    """,
)
