"""pt-tier: project words onto a tier."""

from typing import Annotated

from typer import Argument, Option

from phonotools.cli.command import Command
from phonotools.cli.options import Features, File, Form, Reading, Unknown, Vowels, Writing, given
from phonotools.messages import UsageError


def _tier_names() -> list[str]:
    from phonotools.phonology.tiers import TIER_NAMES

    return [*TIER_NAMES, "auto"]


def tier(
    spec: Annotated[
        str,
        Argument(
            metavar="SPEC",
            help="vowels, sibilants, 'voiced stops'..., '[+syll,-long]', '{s ʃ}', onset, coda, "
            "stress, tone, cv, vowels/back,round, all, or auto to search for tiers.",
            autocompletion=_tier_names,
        ),
    ],
    file: File = "-",
    *,
    features: Features = None,
    vowels: Vowels = None,
    diphthongs: Annotated[
        str | None,
        Option(metavar="'a i,a u'|all", help="With stress or tone: vowels that are one nucleus."),
    ] = None,
    unknown: Unknown = None,
    rank: Annotated[
        bool, Option("--rank", help="With auto: list the candidate tiers and their evidence.")
    ] = False,
    form: Form = None,
    reading: Reading,
    writing: Writing,
) -> None:
    """Add a column tier:SPEC with each word's segments on that tier."""
    from phonotools.tier_search.finding import add_tiers, rank_tiers

    if rank and spec.strip().lower() != "auto":
        raise UsageError("--rank lists the candidates of a search; give auto as the tier")
    if diphthongs and rank:
        raise UsageError("--diphthongs is for the tiers stress and tone; drop it")
    options = given(form=form, features=features, vowels=vowels, unknown=unknown)
    options |= given(diphthongs=diphthongs)
    words = reading.of(file)
    writing.write(rank_tiers(words, **options) if rank else add_tiers(words, spec, **options))


main = Command(tier, "pt-tier vowels words.txt | pt-learn > g.tsv")
