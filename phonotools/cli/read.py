"""pt-read: turn a dictionary or word list into a table of words."""

import os
from typing import Annotated

from typer import Option

from phonotools.cli.command import Command
from phonotools.cli.options import File, Form, Reading, Writing, choice, given


def _listed(inventory: str | None) -> str | list[str] | None:
    """A list written in place, as for --vowels, or else a path."""
    # Unlike pathlib, os.path does not mind a list that is too long for a file's name.
    if inventory and " " in inventory and "/" not in inventory and not os.path.exists(inventory):  # noqa: PTH110
        return inventory.split()
    return inventory


def read(
    file: File = "-",
    *,
    format: Annotated[
        str | None, choice("table|cmudict|wikipron|cldf", "The input's format.", "--from")
    ] = None,
    language: Annotated[
        str | None, Option(metavar="ID", help="The language to take from a CLDF table.")
    ] = None,
    segment: Annotated[
        str | None, choice("ipa|chars", "Split words into IPA segments or letters.")
    ] = None,
    inventory: Annotated[
        str | None, Option(metavar="FILE|'sh ny'", help="Split words into these segments.")
    ] = None,
    rename: Annotated[
        list[str] | None, Option("--map", metavar="OLD=NEW,...", help="Rename segments.")
    ] = None,
    strip: Annotated[
        list[str] | None,
        choice(
            "stress|length|tone|boundaries",
            "Remove marks of stress, length, tone or boundaries.",
            metavar="KIND,...",
        ),
    ] = None,
    only: Annotated[
        str | None, Option(metavar="FILE", help="Keep the words whose spelling is in FILE.")
    ] = None,
    first_variant: Annotated[
        bool, Option("--first-variant", help="Keep the first row of each spelling.")
    ] = False,
    spelling: Annotated[
        str | None, Option(metavar="COL", help="The column that holds the spellings.")
    ] = None,
    unique: Annotated[bool, Option("--unique", help="Keep the first row of each form.")] = False,
    form: Form = None,
    reading: Reading,
    writing: Writing,
) -> None:
    """Read a dictionary or word list as people keep it, and write a table of words."""
    from phonotools.dictionaries.reading import read_words

    options = given(format=format, form=form, language=language, spelling=spelling, only=only)
    options |= given(segment=segment, inventory=_listed(inventory), **vars(reading))
    options |= given(rename=",".join(rename or []), strip=",".join(strip or []))
    writing.write(read_words(file, first_variant=first_variant, unique=unique, **options))


main = Command(read, "pt-read --from cmudict cmudict.dict | pt-tier onset | pt-learn > g.tsv")
