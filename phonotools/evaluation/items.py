"""From rows to the items that are counted: averaged by a column, paired, and split by group."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from phonotools.evaluation.design import Design
from phonotools.evaluation.keys import Key, combined, positive_labels
from phonotools.evaluation.metrics import Sample
from phonotools.evaluation.trials import Trials
from phonotools.messages import DataError, listing, plural, warn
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
        averaging = _Averaging(trials)
        items = averaging.items()
        if design.is_paired:
            items = _choices(items, *_pairs(items, trials, group, design.pairing))
    labels = averaging.label_shares(trials.labels) if trials.labels and not design.is_paired else {}
    positive = positive_labels(labels, design.positive)
    controls = [averaging.means(each) for each in trials.controls.values()]
    logps, lengths = {}, {}
    for name, each in trials.models.items():
        if each.logp is not None and each.length is not None:
            logps[name], lengths[name] = averaging.means(each.logp), averaging.means(each.length)

    def split(codes: Ints, gold: Floats) -> list[Ints]:
        usable = np.flatnonzero(~np.isnan(gold))
        ends = np.bincount(codes[usable], minlength=len(names)).cumsum()
        return np.split(usable[np.argsort(codes[usable], kind="stable")], ends[:-1])

    parts = zip(names, split(group[items.rows], items.gold), split(group, trials.gold), strict=True)
    for name, members, rows in parts:
        samples = {
            model: Sample(
                scores[members],
                items.gold[members],
                {label: each[members] for label, each in labels.items() if each[members].any()},
                positive,
                threshold=_threshold(trials, model, design),
                temperature=design.temperature if trials.models[model].top is None else None,
                controls=tuple(each[members] for each in controls),
                logp=logps[model][members] if model in logps else None,
                length=lengths[model][members] if model in lengths else None,
            )
            for model, scores in items.scores.items()
        }
        yield Group(name, samples, items.rows[members], rows)


def _threshold(trials: Trials, name: str, design: Design) -> float | None:
    """Against labels only a licit word is positive, but a grammar accepts a marginal one too."""
    model, given = trials.models[name], design.given_threshold
    if given is not None and trials.takes_threshold(name):
        return -given if model.is_penalty else given
    return model.top - 0.5 if model.top is not None and design.gold is None else model.top


class _Averaging:
    """The usable rows of each item."""

    def __init__(self, trials: Trials) -> None:
        item = item_codes(trials)
        self.trials, self.usable = trials, np.flatnonzero(~np.isnan(trials.gold))
        self.item, self.examples = item[self.usable], first_rows(item)
        self.present, first = np.unique(self.item, return_index=True)
        self.examples[self.present] = self.usable[first]

    def means(self, values: Floats) -> Floats:
        if not self.trials.keys["by"]:
            return values
        return _means(values[self.usable], self.item, len(self.examples))

    def varying(self, values: Floats | Ints) -> Ints:
        """The items whose rows differ in this."""
        return np.unique(self.item[values[self.usable] != values[self.examples[self.item]]])

    def items(self) -> Items:
        models = self.trials.models
        scores = {name: self.means(model.scores) for name, model in models.items()}
        for name, means in scores.items():
            if len(both := self.examples[self.present[np.isnan(means[self.present])]]):
                message = f"{name} scores this item inf and -inf; correct one"
                raise DataError(message, row=int(both[0]))
        if varying := [name for name in models if len(self.varying(models[name].scores))]:
            culprits = listing(varying, 5, ", ")
            warn(f"the scores of {culprits} differ within items, and are averaged too")
        return Items(self.examples, self.means(self.trials.gold), scores)

    def label_shares(self, labels: Key) -> dict[str, Floats]:
        """For each label, the share of each item's rows that have it."""
        if len(mixed := self.varying(labels.codes)):
            example = self.trials.keys["by"][0].text(self.examples[mixed[0]])
            warn(
                f"the labels differ within {plural(len(mixed), 'item')}, such as '{example}'; "
                "a model is right about an item as often as it agrees with its rows"
            )
        return {
            label: self.means((labels.codes == code) * 1.0)
            for code, label in enumerate(labels.values)
        }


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
