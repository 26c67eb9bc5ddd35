"""Reading the rows of a study: one judgement each, with every model's score."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from phonotools.evaluation.design import EACH_ROW, Design
from phonotools.evaluation.keys import (
    Key,
    combined,
    find_items,
    holds_segments,
    read_key,
    read_labels,
    tidy,
)
from phonotools.evaluation.models import Cells, ModelScores, model_columns, read_model
from phonotools.evaluation.subjects import z_scores
from phonotools.messages import DataError, UsageError, listing, note, plural, warn
from phonotools.phonology.measures import SCORE, find_measures, named_form
from phonotools.phonology.weights import Weighing
from phonotools.phonology.words import as_words, is_grammar
from phonotools.streams.arrays import Floats, Mask
from phonotools.streams.columns import Column, find_column, locate, numbers, short_name
from phonotools.streams.stream import Batch, Stream


@dataclass(frozen=True)
class Trials:
    """The rows that --where leaves. `gold` is NaN in those that cannot be used.

    Without judgements, `gold` is how often a row counts.
    """

    batch: Batch
    gold: Floats
    labels: Key | None
    models: dict[str, ModelScores]
    controls: dict[str, Floats]
    keys: dict[str, list[Key]]
    """The columns of `by`, `group`, `pair` and `subject`; and of `form`, if there is no `by`."""
    names: dict[str, str]
    """The headings of those columns, and of `gold` and `count`."""

    @property
    def are_categorical(self) -> bool:
        return all(model.top is not None for model in self.models.values())

    def takes_threshold(self, name: str) -> bool:
        """A threshold meant for gradient scores would make a categorical model accept anything."""
        return self.models[name].top is None or self.are_categorical


def read_trials(stream: Stream, design: Design) -> Trials:
    """Read the columns that the design names. The others are held only to find the words among."""
    if design.form is not None:  # which may hold spellings, unless their length is wanted
        stream = as_words(replace(stream, trusted=True), design.form)
    headings = stream.names
    with stream.first.locating():
        if is_grammar(stream):
            raise DataError("this is a grammar, not scored words; run pt-score with it first")
        roles = _roles(headings, design)
        measures = find_measures(headings, design.control, "--control")
        columns = model_columns(headings, design, roles["gold"], [each.place for each in measures])
        form = named_form(headings)
    taken = {each.score for each in columns.values()}.union(roles["gold"], roles["subject"])
    is_named = form is not None and form not in taken and not _is_headless(headings)
    is_named |= design.form is not None
    if roles["count"] or design.weight:
        Weighing.of(stream, design.count, design.weight)  # says how the counts are used
    spare = [] if is_named or roles["by"] else sorted(set(range(len(headings))) - taken)
    wanted = {form, *taken, *spare, *(each.place for each in measures)}
    wanted.update(*roles.values(), *((each.logp, each.length) for each in columns.values()))
    used = sorted(place for place in wanted if place is not None)
    batch = stream.map(lambda table: table.select(used)).collect()

    def cells(place: int) -> pa.ChunkedArray:
        return batch.table.column(used.index(place))

    def keys_of(role: str) -> list[Key]:
        return [read_key(cells(place), headings[place]) for place in roles[role]]

    with batch.locating():
        if not len(batch.table):
            raise DataError("the table has no rows; check the file or the command before")
        batch = batch.filter(_chosen(keys_of("where"), design)) if roles["where"] else batch
    with batch.locating():
        models = {name: read_model(name, each, form, cells) for name, each in columns.items()}
        if not is_named:
            scores = [model.scores for model in models.values()]
            form = find_items({place: (headings[place], cells(place)) for place in spare}, scores)
        roles["form"] = [] if roles["by"] or form is None else [form]
        names = {
            role: ",".join(short_name(headings[place]) for place in places)
            for role, places in roles.items()
        }
        keys = {role: keys_of(role) for role in ("by", "group", "pair", "subject")}
        keys["form"] = [Key.of(cells(place)) for place in roles["form"]]
        labels, gold = _judgements(design, roles, names, cells, len(batch.table))
        if keys["subject"] and design.zscore:
            gold = z_scores(gold, keys["subject"][0])
        controls = {each.name: each.values(cells(each.place)) for each in measures}
        trials = Trials(batch, gold, labels, models, controls, keys, names)
        trials = replace(trials, gold=np.where(_usable(trials), gold, np.nan))
        if not design.by:
            trials = _by_form(trials, design)
        _check_blanks(trials.keys, trials.names, trials.gold)
        return trials


def _is_headless(headings: list[str]) -> bool:
    """With no header, the first column is called form whatever it holds."""
    return "col2" in headings and not any(each.startswith(SCORE) for each in headings)


def _roles(names: list[str], design: Design) -> dict[str, list[int]]:
    by = [each for each in design.by if each != EACH_ROW or EACH_ROW in names]
    if by and len(by) < len(design.by):
        raise UsageError(f"--by {EACH_ROW} keeps every row; give no other --by with it")
    has_counts = design.takes_counts and not by and locate(names, "count") is not None
    asked: dict[str, Sequence[Column | None]] = {
        "gold": [design.gold],
        "count": [design.count or ("count" if has_counts else None)],
        "where": [condition.column for condition in design.conditions],
        "by": by,
        "group": [design.group],
        "pair": design.pair,
        "subject": [design.subject],
    }
    return {
        role: [find_column(names, each, f"--{role}") for each in columns if each is not None]
        for role, columns in asked.items()
    }


def _by_form(trials: Trials, design: Design) -> Trials:
    """The default items: judgements of one form are not independent, so they are averaged."""
    forms, name = trials.keys["form"], trials.names["form"]
    if design.subject is not None and not forms:
        raise UsageError("--subject needs to know the items; name their column with --by")
    if design.subject is None:
        if not forms or design.task in ("pairs", "words"):
            return trials
        usable = ~np.isnan(trials.gold)
        items = combined(*(key.codes for key in (*forms, *trials.keys["group"])))[usable]
        if (distinct := len(np.unique(items))) == len(items):
            return trials
        note(
            f"averaged {len(items):,} rows into {plural(distinct, 'item')}, by {name}; "
            f"--by {EACH_ROW} keeps the rows"
        )
    return replace(trials, keys=trials.keys | {"by": forms}, names=trials.names | {"by": name})


def _judgements(
    design: Design, roles: dict[str, list[int]], names: dict[str, str], cells: Cells, rows: int
) -> tuple[Key | None, Floats]:
    if roles["count"]:
        weigh = Weighing(0, design.weight or "token")
        counts = weigh(pa.table({names["count"]: cells(roles["count"][0])}))
        return None, np.where(counts > 0, counts, np.nan)
    if design.gold is None:
        return None, np.ones(rows)
    column, name = cells(roles["gold"][0]), names["gold"]
    if design.positive:
        labels, gold = read_labels(column, name, design.positive)
    else:
        labels, gold = None, _ratings(column, name)
    if unjudged := int(np.isnan(gold).sum()):
        warn(f"left out {plural(unjudged, 'row')} with no value in {name}")
    return labels, gold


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


def _check_blanks(keys: dict[str, list[Key]], names: dict[str, str], gold: Floats) -> None:
    """Rows with no name would pass for one item, pair or subject. An empty onset is an onset."""
    for role in ("by", "pair", "subject"):
        if keys[role] and not holds_segments(names[role]):
            blank = np.all([key.rows_with("") for key in keys[role]], axis=0)
            blank &= ~np.isnan(gold) | (role == "pair")
            if blank.any():
                raise DataError(
                    f"this row has nothing in {names[role]} for --{role}; fill it in, "
                    f"or skip such rows with --where '{names[role].split(',')[0]}!='",
                    row=int(blank.argmax()),
                )


def _usable(trials: Trials) -> Mask:
    """The rows that are judged and that every model scores, so that all face the same test."""
    judged = ~np.isnan(trials.gold)
    gaps = {name: judged & np.isnan(model.scores) for name, model in trials.models.items()}
    for name, model in trials.models.items():
        gaps[name] |= model.logp is not None and judged & np.isnan(model.logp)
    unscored = np.any(list(gaps.values()), axis=0)
    usable: Mask = judged & ~unscored
    for name, values in trials.controls.items():
        if (lacking := usable & ~np.isfinite(values)).any():
            warn(f"left out {plural(int(lacking.sum()), 'row')} with no finite value in {name}")
            usable &= ~lacking
    if not usable.any():
        raise DataError("no row has both a judgement and every score; check --gold and --score")
    if unscored.any():
        culprits = listing((name for name, rows in gaps.items() if rows.any()), 5, ", ")
        scope = ", for every model" if len(gaps) > 1 else ""
        warn(f"left out {plural(int(unscored.sum()), 'row')} with no score from {culprits}{scope}")
    return usable
