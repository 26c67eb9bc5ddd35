"""From rows to the items that are counted: averaged by a column, paired, and split by group."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from phonotools.evaluation.design import Design
from phonotools.evaluation.keys import Key, combined
from phonotools.evaluation.metrics import Sample
from phonotools.evaluation.trials import Trials
from phonotools.messages import DataError, listing, note, plural, warn
from phonotools.streams.arrays import Floats, Ints, first_rows, offsets_of

MAX_GROUPS = 10_000
ROUNDING_ERROR = 1e-12


@dataclass(frozen=True)
class Items:
    """A row that stands for each item, its judgement (NaN if it has none) and its scores."""

    rows: Ints
    gold: Floats
    scores: dict[str, Floats]


@dataclass(frozen=True)
class Group:
    """Items that are evaluated together, a row for each, and all the usable rows behind them."""

    name: str
    samples: dict[str, Sample]
    examples: Ints
    rows: Ints


def item_codes(trials: Trials) -> Ints:
    """Each row's item. An item never spans groups or pairs."""
    if not trials.keys["by"]:
        return np.arange(len(trials.gold))
    return combined(*(key.codes for role in ("by", "group", "pair") for key in trials.keys[role]))


def groups_of(trials: Trials, design: Design) -> Iterator[Group]:
    """The groups in order of appearance; without --group there is one, with no name."""
    key = next(iter(trials.keys["group"]), None)
    group = key.codes if key else np.zeros(len(trials.gold), int)
    names = [value or "(empty)" for value in key.values] if key else [""]
    with trials.batch.locating():
        if len(names) > MAX_GROUPS:
            raise DataError(f"--group makes over {MAX_GROUPS:,} groups; did you mean --by?")
        items = _averaged(trials) if trials.keys["by"] else _each_row(trials, design)
        if design.is_paired:
            items = _choices(items, *_pairs(items, trials, group, design.pairing))

    def split(codes: Ints, gold: Floats) -> list[Ints]:
        usable = np.flatnonzero(~np.isnan(gold))
        ends = np.bincount(codes[usable], minlength=len(names)).cumsum()
        return np.split(usable[np.argsort(codes[usable], kind="stable")], ends[:-1])

    parts = zip(names, split(group[items.rows], items.gold), split(group, trials.gold), strict=True)
    for name, members, rows in parts:
        shared = Sample(np.zeros(0), items.gold[members])
        if trials.labels and not design.is_paired:
            label = trials.labels.codes[items.rows[members]]
            flags = {trials.labels.values[code]: label == code for code in np.unique(label)}
            shared = replace(shared, labels=flags)
        samples = {
            model: _sample(shared, scores[members], trials, model, design)
            for model, scores in items.scores.items()
        }
        yield Group(name, samples, items.rows[members], rows)


def _sample(shared: Sample, scores: Floats, trials: Trials, name: str, design: Design) -> Sample:
    model = trials.models[name]
    threshold = model.top
    if design.threshold is not None and trials.takes_threshold(name):
        threshold = -design.threshold if model.is_penalty else design.threshold
    temperature = design.temperature if model.top is None else None
    return replace(shared, score=scores, threshold=threshold, temperature=temperature)


def _each_row(trials: Trials, design: Design) -> Items:
    for form in trials.keys["form"]:
        judged = ~np.isnan(trials.gold)
        words = combined(form.codes, *(key.codes for key in trials.keys["group"]))[judged]
        if (distinct := len(np.unique(words))) < len(words) and not design.is_paired:
            warn(
                f"{len(words):,} rows hold {plural(distinct, 'form')}, and each row counts as "
                "independent; --by form averages them"
            )
    scores = {name: model.scores for name, model in trials.models.items()}
    return Items(np.arange(len(trials.gold)), trials.gold, scores)


def _averaged(trials: Trials) -> Items:
    item = item_codes(trials)
    rows, usable = first_rows(item), np.flatnonzero(~np.isnan(trials.gold))
    item = item[usable]
    present, first = np.unique(item, return_index=True)
    rows[present] = usable[first]
    if trials.labels:
        _check_labels(trials, trials.labels, usable, rows[item])
    scores, varying = {}, []
    for name, model in trials.models.items():
        scores[name] = _means(model.scores[usable], item, len(rows))
        if len(both := rows[present[np.isnan(scores[name][present])]]):
            raise DataError(f"{name} scores this item inf and -inf; correct one", row=int(both[0]))
        if (model.scores[usable] != model.scores[rows[item]]).any():
            varying.append(name)
    if varying:
        note(f"the scores of {listing(varying, 5, ', ')} differ within items, and are averaged too")
    return Items(rows, _means(trials.gold[usable], item, len(rows)), scores)


def _check_labels(trials: Trials, labels: Key, rows: Ints, firsts: Ints) -> None:
    if (differs := labels.codes[rows] != labels.codes[firsts]).any():
        row, first = int(rows[differs][0]), int(firsts[differs][0])
        raise DataError(
            f"'{trials.keys['by'][0].text(row)}' is labelled {labels.text(row)} here but "
            f"{labels.text(first)} on line {trials.batch.lines[first]}; "
            "correct one, or leave out --by",
            row=row,
        )


def _means(values: Floats, item: Ints, size: int) -> Floats:
    """Each item's mean. Means that differ only by rounding tie, as ranks would tell them apart."""
    with np.errstate(invalid="ignore"):
        counts = np.bincount(item, minlength=size)
        means = np.bincount(item, values, size) / counts
        # A constant item keeps its value exactly, which a threshold may depend on.
        some = np.full(size, np.nan)
        some[item] = values
        means = np.where(np.bincount(item, values != some[item], size) == 0, some, means)
        order = np.argsort(means)
        error = (ROUNDING_ERROR * np.bincount(item, np.abs(values), size) / counts)[order]
        same = np.diff(means[order]) < np.minimum(error[1:], error[:-1])
    starts = np.append(True, ~same)
    means[order] = means[order][starts][starts.cumsum() - 1]
    return means


def _pairs(items: Items, trials: Trials, group: Ints, pairing: str | None) -> tuple[Ints, Ints]:
    """The two items of each pair. Pairs are made before any unusable row is dropped."""
    block = combined(group, *(key.codes for key in trials.keys["pair"]))[items.rows]
    sizes = np.bincount(block)
    wrong = sizes % 2 == 1 if pairing else sizes != 2
    if wrong.any():
        index = wrong[block].argmax()
        advice = "check for a missing row" if pairing else "add --by, another --pair, or --pairing"
        raise DataError(
            f"this row is in a set of {plural(int(sizes[block[index]]), 'item')}, "
            f"which is not {'a set of pairs' if pairing else 'a pair'}; {advice}",
            row=int(items.rows[index]),
        )
    order = np.argsort(block, kind="stable")
    if pairing != "halves":
        return order[0::2], order[1::2]
    early = np.arange(len(order)) < (offsets_of(sizes)[:-1] + sizes // 2)[block[order]]
    return order[early], order[~early]


def _choices(items: Items, a: Ints, b: Ints) -> Items:
    """Pairs as items: a model scores 1 if it prefers what speakers do, and a half for a tie."""
    preference = np.sign(items.gold[a] - items.gold[b])
    for rows, reason in (
        (np.isnan(preference), "that lack a judgement or a score"),
        (preference == 0, "whose two items are judged alike"),
    ):
        if rows.any():
            warn(f"left out the pairs {reason}: {int(rows.sum()):,} of {len(rows):,}")
    scores = {
        name: 0.5 + preference * ((score[a] > score[b]) * 0.5 - (score[a] < score[b]) * 0.5)
        for name, score in items.scores.items()
    }
    return Items(items.rows[a], np.where(np.abs(preference) == 1, 1.0, np.nan), scores)
