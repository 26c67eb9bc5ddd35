"""Reading the rows of a study: one judgement each, with every model's score."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from phonotools.evaluation.design import Design
from phonotools.evaluation.keys import Key, holds_segments, read_key, read_labels, tidy
from phonotools.evaluation.subjects import z_scores
from phonotools.messages import DataError, UsageError, listing, plural, warn
from phonotools.phonology.words import is_grammar
from phonotools.streams.arrays import Floats, Mask
from phonotools.streams.columns import Column, find_column, locate, numbers, short_name
from phonotools.streams.stream import Batch, Stream


@dataclass(frozen=True)
class Model:
    """A column of scores, turned so that higher is better."""

    scores: Floats
    is_penalty: bool
    top: float | None
    """For a categorical column, the one score that is accepted."""


@dataclass(frozen=True)
class Trials:
    """The rows that --where leaves. `gold` is NaN in those that cannot be used."""

    batch: Batch
    gold: Floats
    labels: Key | None
    models: dict[str, Model]
    keys: dict[str, list[Key]]
    """The columns of `by`, `group`, `pair` and `subject`; and of `form`, if there is no `by`."""
    names: dict[str, str]
    """The headings of those columns, and of `gold`."""

    @property
    def are_categorical(self) -> bool:
        return all(model.top is not None for model in self.models.values())

    def takes_threshold(self, name: str) -> bool:
        """A threshold meant for gradient scores would make a categorical model accept anything."""
        return self.models[name].top is None or self.are_categorical


def read_trials(stream: Stream, design: Design) -> Trials:
    """Read the columns that the design names; the others are never held in memory."""
    with stream.first.locating():
        if is_grammar(stream):
            raise DataError("this is a grammar, not scored words; run pt-score with it first")
        roles = _roles(stream.names, design)
        columns = design.models(stream.names)
    names = {
        role: ",".join(short_name(stream.names[place]) for place in places)
        for role, places in roles.items()
    }
    used = sorted({place for place, _ in columns.values()}.union(*roles.values()))
    batch = stream.map(lambda table: table.select(used)).collect()

    def cells(place: int) -> pa.ChunkedArray:
        return batch.table.column(used.index(place))

    def key(place: int) -> Key:
        return read_key(cells(place), stream.names[place])

    with batch.locating():
        if not len(batch.table):
            raise DataError("the table has no rows; check the file or the command before")
        tested = list(map(key, roles.pop("where")))
        batch = batch.filter(_chosen(tested, design)) if tested else batch
    with batch.locating():
        judgements = cells(roles.pop("gold")[0])
        labels = None
        if design.positive:
            labels, gold = read_labels(judgements, names["gold"], design.positive)
        else:
            gold = _ratings(judgements, names["gold"])
        keys = {role: list(map(key, each)) for role, each in roles.items()}
        _check_blanks(keys, names)
        if unjudged := int(np.isnan(gold).sum()):
            warn(f"left out {plural(unjudged, 'row')} with no value in {names['gold']}")
        if keys["subject"] and design.zscore:
            gold = z_scores(gold, keys["subject"][0])
        models = {name: _model(cells(i), name, penalty) for name, (i, penalty) in columns.items()}
        trials = Trials(batch, gold, labels, models, keys, names)
        return replace(trials, gold=np.where(_usable(trials), gold, np.nan))


def _roles(names: list[str], design: Design) -> dict[str, list[int]]:
    if design.subject is not None and not design.by and locate(names, "form") is None:
        raise UsageError("--subject needs to know the items; name their column with --by")
    by = design.by or (["form"] if design.subject is not None else [])
    asked: dict[str, Sequence[Column | None]] = {
        "gold": [design.gold],
        "where": [condition.column for condition in design.conditions],
        "by": by,
        "group": [design.group],
        "pair": design.pair,
        "subject": [design.subject],
        "form": [names.index("form") + 1] if "form" in names and not by else [],
    }
    return {
        role: [find_column(names, each, f"--{role}") for each in columns if each is not None]
        for role, columns in asked.items()
    }


def _chosen(tested: list[Key], design: Design) -> Mask:
    """The rows that meet every condition; `=` on one column twice means either value."""
    wanted: dict[str, Mask] = {}
    chosen = np.ones(len(tested[0].codes), bool)
    for key, (column, value, equal) in zip(tested, design.conditions, strict=True):
        rows = key.rows_with(tidy(value))
        if value and not rows.any():
            choices = listing(key.values, 12, ", ")
            raise DataError(f"no row has '{value}' in {column} for --where; choose from {choices}")
        if equal:
            wanted[column] = rows | wanted.get(column, False)
        else:
            chosen &= ~rows
    for rows in wanted.values():
        chosen &= rows
    if not chosen.any():
        raise DataError("no row meets every --where; drop one")
    return chosen


def _ratings(column: pa.ChunkedArray, name: str) -> Floats:
    try:
        ratings = numbers(column, name)
    except DataError as error:
        if "is not a number" in error.message:
            error.message += ", skip such rows with --where, or for labels give --positive LABEL"
        raise
    if np.isinf(ratings).any():
        row = int(np.isinf(ratings).argmax())
        raise DataError(f"the rating in column {name} is infinite; correct it", row=row)
    return ratings


def _check_blanks(keys: dict[str, list[Key]], names: dict[str, str]) -> None:
    """Rows with no name would pass for one item, pair or subject. An empty onset is an onset."""
    for role in ("by", "pair", "subject"):
        if keys[role] and not holds_segments(names[role]):
            blank = np.all([key.rows_with("") for key in keys[role]], axis=0)
            if blank.any():
                raise DataError(
                    f"this row has nothing in {names[role]} for --{role}; fill it in, "
                    f"or skip such rows with --where '{names[role].split(',')[0]}!='",
                    row=int(blank.argmax()),
                )


def _model(cells: pa.ChunkedArray, name: str, is_penalty: bool) -> Model:
    scores = numbers(cells, name)
    present = scores[~np.isnan(scores)]
    if not len(present):
        raise DataError(f"{name} has no score in any row; name the other columns with --score")
    top = float(not is_penalty) if np.isin(present, (0, 0.5, 1)).all() else None
    return Model(0.0 - scores if is_penalty else scores, is_penalty, top)


def _usable(trials: Trials) -> Mask:
    """The rows that are judged and that every model scores, so that all face the same test."""
    judged = ~np.isnan(trials.gold)
    gaps = {name: judged & np.isnan(model.scores) for name, model in trials.models.items()}
    unscored = np.any(list(gaps.values()), axis=0)
    usable: Mask = judged & ~unscored
    if not usable.any():
        raise DataError("no row has both a judgement and every score; check --gold and --score")
    if unscored.any():
        culprits = listing((name for name, rows in gaps.items() if rows.any()), 5, ", ")
        scope = ", for every model" if len(gaps) > 1 else ""
        warn(f"left out {plural(int(unscored.sum()), 'row')} with no score from {culprits}{scope}")
    return usable
