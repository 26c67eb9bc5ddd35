"""pt-syllabify: divide words into syllables."""

from typing import Annotated

from typer import Option

from phonotools.cli.command import Command
from phonotools.cli.options import (
    Features,
    File,
    Form,
    Reading,
    Unknown,
    Vowels,
    Writing,
    choice,
    given,
)


def syllabify(
    file: File = "-",
    *,
    like: Annotated[
        str | None,
        Option(metavar="FILE", help="Divide as these words are, by dots or by pt-syllabify."),
    ] = None,
    onsets: Annotated[
        str | None,
        choice(
            "english|weighed|lexicon|sonority",
            "The legal onsets: by default english for ARPABET, and otherwise weighed.",
            metavar="english|weighed|lexicon|sonority|FILE",
        ),
    ] = None,
    floor: Annotated[
        int | None, Option(metavar="N", help="lexicon: how many words a cluster must begin.")
    ] = None,
    diphthongs: Annotated[
        str | None, Option(metavar="'a i,a u'|all", help="Sequences that are one nucleus.")
    ] = None,
    syllabic: Annotated[
        str | None, Option(metavar="'r l'", help="Consonants that are nuclei away from vowels.")
    ] = None,
    long: Annotated[
        bool, Option("--long", help="A row per syllable, with its parts, stress, tone and weight.")
    ] = False,
    features: Features = None,
    vowels: Vowels = None,
    unknown: Unknown = None,
    form: Form = None,
    reading: Reading,
    writing: Writing,
) -> None:
    """Add the columns syllables, with . between them, and roles: O, N or C for each segment."""
    from phonotools.syllables.syllabification import add_syllables

    options = given(onsets=onsets, floor=floor, diphthongs=diphthongs, syllabic=syllabic)
    options |= given(like=like, form=form, features=features, vowels=vowels, unknown=unknown)
    writing.write(add_syllables(reading.of(file), long=long, **options))


main = Command(syllabify, "pt-read --from cmudict cmudict.dict | pt-syllabify")
