"""pt-gen: make nonce words from a grammar."""

from typing import Annotated

from typer import Argument, Option

from phonotools.cli.command import Command
from phonotools.cli.options import STATUSES, Features, Form, Reading, Vowels, Writing, choice, given
from phonotools.messages import UsageError


def gen(
    grammar: Annotated[str, Argument(metavar="GRAMMAR", help="A grammar's file, or -.")],
    *,
    length: Annotated[
        str | None, Option(metavar="N|N-M", help="How many segments a word has.")
    ] = None,
    template: Annotated[
        str | None,
        Option(
            metavar="'C V C V'", help="Slots: C, V, a segment, {p t k}, [+son]; (C) is optional."
        ),
    ] = None,
    syllables: Annotated[
        str | None, Option(metavar="N|N-M", help="Repeat the template, as a syllable, N times.")
    ] = None,
    like: Annotated[
        str | None, Option(metavar="FILE", help="Match each of these words with a pseudoword.")
    ] = None,
    segments: Annotated[
        str | None, Option(metavar="'p t a'", help="Make words of these segments only.")
    ] = None,
    number: Annotated[
        int | None,
        Option("-n", "--number", metavar="N", help="Draw N different words; else all are listed."),
    ] = None,
    seed: Annotated[int | None, Option(metavar="S", help="The seed for -n.")] = None,
    uniform: Annotated[
        bool, Option("--uniform", help="Draw with no regard to a grammar's weights.")
    ] = False,
    status: Annotated[
        list[str] | None,
        choice(STATUSES, "licit (the default), marginal or illicit.", "--status", metavar="STATUS"),
    ] = None,
    violations: Annotated[
        str | None, Option(metavar="N|N-M", help="How many violations a word has.")
    ] = None,
    pairs: Annotated[
        bool, Option("--pairs", help="Licit words, each with a twin that has one violation.")
    ] = False,
    exclude: Annotated[
        list[str] | None, Option(metavar="FILE", help="Leave out these real words; repeat.")
    ] = None,
    features: Features = None,
    vowels: Vowels = None,
    form: Form = None,
    reading: Reading,
    writing: Writing,
) -> None:
    """List or draw a grammar's words of some shape, or match real words with pseudowords."""
    from phonotools.stimuli.generation import generate

    if [grammar, like, *(exclude or ())].count("-") > 1:
        raise UsageError("stdin can hold only one input; give the others as files")
    if like is None and not exclude and reading != Reading():
        raise UsageError("the options for reading are for --like and --exclude; drop them")
    options = given(length=length, template=template, segments=segments, number=number, seed=seed)
    options |= given(status=status, violations=violations, features=features, vowels=vowels)
    options |= {} if like is None else {"like": reading.of(like)}
    options |= {"exclude": list(map(reading.of, exclude))} if exclude else {}
    writing.write(
        generate(grammar, syllables=syllables, uniform=uniform, pairs=pairs, form=form, **options)
    )


main = Command(gen, "pt-gen g.tsv --template 'C V C V' -n 20 --exclude words.txt")
