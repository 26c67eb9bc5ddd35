"""Scoring a stream of words by grammars of any kind."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.grammars.binding import check_features_are_wanted
from phonotools.grammars.file import read_grammar
from phonotools.grammars.grammar import STATUS_SCORES, Grammar, Verdicts, statuses_of
from phonotools.grammars.scorer import Scorer
from phonotools.messages import UsageError, check_choice, comma_list, listing, note, plural, warn
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.charts import FeatureOption, load_features
from phonotools.phonology.words import as_stream, as_words, map_words
from phonotools.streams.columns import Column, find_column, texts, with_column
from phonotools.streams.endings import FilePath
from phonotools.streams.reader import Tabular
from phonotools.streams.stream import Stream, spooled

GrammarOption = Grammar | FilePath


def add_scores(
    words: Tabular,
    grammars: GrammarOption | Sequence[GrammarOption] | Mapping[str, GrammarOption],
    *,
    form: Column | None = None,
    on: Column | None = None,
    features: FeatureOption = None,
    unknown: str = "error",
    explain: bool = False,
    cumulative: bool = False,
    logp: bool = False,
    keep: str | Iterable[str] | None = None,
) -> Stream:
    """Add a column `score:NAME` for each grammar. Higher is better.

    A grammar is named by its key, its file's stem or its model. `on` scores a column as it
    stands. `unknown` is `error`, `reject` or `skip`. `keep` leaves only the rows that have one
    of these statuses under every grammar. `logp` adds `logp:NAME`, ln P(word | its length), for
    each weighted grammar; and `length:NAME`, where that need not be the length of the form.
    """
    check_choice("--unknown", unknown, ("error", "reject", "skip"))
    kept = _kept_scores(keep)
    named = name_grammars(grammars)
    if features is not None:
        check_features_are_wanted(named.values())
    gradient = [name for name, grammar in named.items() if not grammar.is_categorical]
    if kept and gradient:
        raise UsageError(f"--keep needs statuses, and the grammar {gradient[0]} has none; drop it")
    if cumulative and len(gradient) == len(named):
        raise UsageError("--cumulative is for categorical grammars; drop it")
    weighted = [name for name in gradient if logp and named[name].has_automaton]
    if logp and not weighted:
        raise UsageError(
            "--logp is for weighted grammars, such as ngram, maxent or loglinear; drop it"
        )
    if logp and (others := [name for name in gradient if name not in weighted]):
        note(f"no logp for {listing(others)}, whose scores are no weights of strings")
    if on is not None and form is not None:
        raise UsageError("--on and --form both name the column to score; give one")
    source = load_features(features)
    stream = as_words(words, form) if on is None else as_stream(words, on)
    with stream.first.locating():
        index = find_column(stream.names, "form" if on is None else on, "--on")
    stream, read_ahead = _with_read_ahead(stream, index)
    scorers = [
        Scorer(name, each, source, unknown, on is not None, name in weighted, read_ahead)
        for name, each in named.items()
    ]
    blanks = 0

    def score(table: pa.Table, corpus: Corpus) -> pa.Table:
        nonlocal blanks
        # A row with no form has no word to judge, whereas an empty onset is an onset.
        blank = (corpus.lengths == 0) & (on is None)
        blanks += int(blank.sum())
        wanted = ~blank
        for scorer in scorers:
            verdicts = scorer(corpus, explain)
            for title, column in _columns(verdicts, cumulative).items():
                column = pc.if_else(blank, None, column) if blank.any() else column
                table = with_column(table, f"{title}:{scorer.name}", column)
            if kept:
                wanted &= np.isin(verdicts.scores, kept)
        return table.filter(wanted) if kept else table

    def report() -> None:
        for scorer in scorers:
            scorer.report()
        if blanks:
            warn(f"no score for {plural(blanks, 'row')} with an empty form")

    if on is None:
        return map_words(stream, score, as_written=True).finally_(report)
    scored = stream.map(lambda table: score(table, Corpus.of(texts(table[index])).check_limits()))
    return scored.finally_(report)


def name_grammars(
    grammars: GrammarOption | Sequence[GrammarOption] | Mapping[str, GrammarOption],
) -> dict[str, Grammar]:
    """Read grammars and name them. A path may be written NAME=FILE."""
    if isinstance(grammars, Mapping):
        return {name: read_grammar(each) for name, each in grammars.items()}
    named: dict[str, Grammar] = {}
    for each in [grammars] if isinstance(grammars, Grammar | str | os.PathLike) else grammars:
        name = ""
        if isinstance(each, str) and "=" in each and not Path(each).exists():
            name, _, each = each.partition("=")
        grammar = read_grammar(each)
        name = name or _stem(each) or grammar.model
        if name in named:
            raise UsageError(f"two grammars are called '{name}'; name them, as in NAME=FILE")
        named[name] = grammar
    if not named:
        raise UsageError("there is no grammar; give at least one")
    return named


def _with_read_ahead(stream: Stream, column: int) -> tuple[Stream, Callable[[], set[str]]]:
    """The same stream, and a way to learn the segments of its unread rows, which wait on disk."""
    unread, segments = iter(stream.rest), set[str]()

    def noted(table: pa.Table) -> pa.Table:
        segments.update(Corpus.of(texts(table[column])).segments)
        return table

    def read_ahead() -> set[str]:
        nonlocal unread
        unread = iter(spooled(replace(stream, rest=unread).map(noted)).rest)
        return segments

    return replace(stream, rest=iter(lambda: next(unread, None), None)), read_ahead


def _columns(verdicts: Verdicts, cumulative: bool) -> dict[str, pa.Array]:
    counts = verdicts.violations
    scores = 0.0 - counts if cumulative and counts is not None else verdicts.scores
    columns = {"score": pa.array(scores)}
    if verdicts.logp is not None:
        columns["logp"] = pa.array(verdicts.logp)
    if verdicts.lengths is not None:
        columns["length"] = pa.array(verdicts.lengths)
    if verdicts.explanations is not None:
        if counts is not None:
            columns["status"] = statuses_of(verdicts.scores)
        columns["violations"] = verdicts.explanations
    return columns


def _kept_scores(keep: str | Iterable[str] | None) -> list[float]:
    statuses = comma_list(keep)
    for status in statuses:
        check_choice("--keep", status, STATUS_SCORES)
    return [STATUS_SCORES[status] for status in statuses]


def _stem(grammar: GrammarOption) -> str:
    """The name of a regular file without its endings; a pipe has none worth using."""
    if isinstance(grammar, Grammar) or not Path(grammar).is_file() or Path(grammar).match("/dev/*"):
        return ""
    return Path(os.fspath(grammar).removesuffix(".gz")).stem
