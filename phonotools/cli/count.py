"""pt-count: observed over expected."""

from typing import Annotated

from typer import Option

from phonotools.cli.command import Command
from phonotools.cli.options import (
    Count,
    Features,
    File,
    Form,
    Reading,
    Vowels,
    Writing,
    choice,
    given,
)


def count(
    file: File = "-",
    *,
    k: Annotated[
        int | None, Option("-k", metavar="N", help="The length of a factor; by default 2.")
    ] = None,
    edges: Annotated[
        bool, Option("--edges/--no-edges", help="Count the word edges ⋊ ⋉ too.", show_default=False)
    ] = False,
    distance: Annotated[
        int | None, Option(metavar="N", help="How far apart the members stand; 1 is adjacent.")
    ] = None,
    classes: Annotated[
        list[str] | None,
        Option("--class", metavar="NAME=SPEC", help="Count this class, not its segments; repeat."),
    ] = None,
    part: Annotated[
        str | None,
        choice("onset|coda|medial|shape|word", "Count parts of syllables, or whole words."),
    ] = None,
    group: Annotated[
        str | None, Option(metavar="COL", help="Count each group apart, and test the difference.")
    ] = None,
    form: Form = None,
    count: Count = None,
    weight: Annotated[str | None, choice("type|token|log", "How a count is used.")] = None,
    features: Features = None,
    vowels: Vowels = None,
    reading: Reading,
    writing: Writing,
) -> None:
    """Count pairs, longer factors or parts of syllables, against what chance would give.

    They are counted on the tier: columns if there are any, or else on the forms.
    """
    from phonotools.counts import counting

    options = given(k=k, distance=distance, classes=classes, part=part, group=group, form=form)
    options |= given(count=count, weight=weight, features=features, vowels=vowels)
    writing.write(counting.count(reading.of(file), edges=edges, **options))


main = Command(
    count,
    """
    pt-tier vowels words.txt | pt-count | pt-show
    pt-tier consonants words.txt | pt-count --class labials --class coronals --class dorsals
    pt-count --part onset --group origin words.tsv
    """,
)
