"""pt-score: score words by grammars."""

from typing import Annotated

from typer import Argument, Option

from phonotools.cli.command import Command
from phonotools.cli.options import STATUSES, Features, Form, Reading, Writing, choice, given
from phonotools.messages import DataError, UsageError


def score(
    grammars: Annotated[
        list[str], Argument(metavar="GRAMMAR", help="A grammar's file, NAME=FILE, or -.")
    ],
    *,
    file: Annotated[
        str,
        Option("-i", "--input", metavar="FILE", help="The words, or stdin.", show_default=False),
    ] = "-",
    explain: Annotated[
        bool, Option("--explain", help="Add each word's status and violations.")
    ] = False,
    keep: Annotated[
        list[str] | None,
        choice(STATUSES, "Keep only licit, marginal or illicit words.", metavar="STATUS"),
    ] = None,
    cumulative: Annotated[
        bool, Option("--cumulative", help="Score by minus the number of violations.")
    ] = False,
    logp: Annotated[
        bool, Option("--logp", help="Add ln P(word | its length) under each weighted grammar.")
    ] = False,
    on: Annotated[str | None, Option(metavar="COL", help="Score this column as it stands.")] = None,
    unknown: Annotated[
        str | None,
        choice("error|reject|skip", "What to do with a segment new to the grammar."),
    ] = None,
    features: Features = None,
    form: Form = None,
    reading: Reading,
    writing: Writing,
) -> None:
    """Add a column score:NAME for each grammar. Higher is better."""
    from phonotools.grammars.scoring import add_scores, name_grammars

    piped = sum(each.rpartition("=")[2] == "-" for each in grammars)
    if piped + (file == "-") > 1:
        raise UsageError("stdin can hold only one input; give the words with -i FILE")
    try:
        named = name_grammars(grammars)
    except DataError as error:
        # The other commands take their words as an argument, so this slip is common.
        if file == "-" and error.source == grammars[-1] and "not a grammar" in error.message:
            error.message += "; the words to score go after -i"
        raise
    options = given(form=form, on=on, features=features, unknown=unknown, keep=keep)
    words = reading.of(file)
    writing.write(
        add_scores(words, named, explain=explain, cumulative=cumulative, logp=logp, **options)
    )


main = Command(score, "pt-score --explain g.tsv < nonce.txt")
