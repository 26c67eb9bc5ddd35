"""Sets of words that differ in one measure and are alike in others."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from phonotools.messages import (
    DataError,
    UsageError,
    check_at_least,
    listing,
    note,
    plural,
    progress,
    several,
    warn,
)
from phonotools.phonology.measures import Measure, find_measures, named_form
from phonotools.phonology.words import as_stream, as_words, is_grammar
from phonotools.stimuli.balance import Measured, RowPool, balanced_sets, describe_balance
from phonotools.streams.arrays import Ints, distinct, first_rows
from phonotools.streams.columns import Column, is_number_or_missing, texts, with_column
from phonotools.streams.reader import Tabular

MAX_SETS = 1000
MAX_CONDITIONS = 20
# How far apart low and high begin, in standard deviations: the widest gap that works is taken.
GAPS = (1, 0.5, 0)


def match(
    words: Tabular,
    contrast: Column,
    match: Column | Sequence[Column],
    number: int,
    *,
    form: Column | None = None,
    tolerance: float = 0.1,
    seed: int = 0,
) -> pa.Table:
    """Pick `number` sets of rows that differ in `contrast` and are alike in `match`.

    A set has a row for `low` and `high` if `contrast` holds numbers, and else for each label.
    `length` needs no column, and a column of labels is matched exactly. The rows gain `set` and
    `condition`, and the balance is logged. It is a DataError if the conditions' means cannot be
    brought within `tolerance` standard deviations. The options are those of pt-match(1).
    """
    if not 1 <= number <= MAX_SETS:
        raise UsageError(f"-n cannot be {number}; give from 1 to {MAX_SETS:,}")
    if not 0 < tolerance < np.inf:
        raise UsageError(f"--tolerance cannot be {tolerance:g}; give a number above 0, such as 0.2")
    check_at_least("--seed", seed, 0)
    if not (wanted := several(match)):
        raise UsageError("there is nothing to match; name columns, or length, with --match")
    named = [part for each in wanted for part in str(each).split(",")]
    stream = as_stream(words, form, contrast, *named)
    if form is not None:  # which may hold spellings, unless their length is wanted
        stream = as_words(replace(stream, trusted=True), form)
    with stream.first.locating():
        if is_grammar(stream):
            raise DataError("this is a grammar, not scored words; run pt-score with it first")
        measures = [Measure.find(stream.names, contrast, "--contrast")]
        measures += find_measures(stream.names, wanted, "--match")
    if measures[0] in measures[1:]:
        raise UsageError(f"{measures[0].name} cannot both differ and match; drop it from --match")
    batch = replace(stream, metadata={}).collect()
    with batch.locating():
        variables = [_variable(measure, batch.table) for measure in measures]
        rows = _usable_rows(batch.table, variables)
        differing, *alike = (replace(each, values=each.values[rows]) for each in variables)
        conditions, sets = _search(differing, RowPool(alike, seed), number, tolerance)
    for line in describe_balance([differing, *alike], conditions, sets):
        note(line)
    table = batch.table.take(rows[sets.ravel()])
    table = with_column(table, "set", pa.array(np.arange(1, number + 1).repeat(len(conditions))))
    return with_column(table, "condition", pa.array(conditions * number))


def _variable(measure: Measure, table: pa.Table) -> Measured:
    """Labels become their numbers. A few words among numbers are slips, and so an error."""
    column = table.column(measure.place)
    cells, places = distinct(texts(column))
    written = [" ".join(cell.split()) for cell in cells.to_pylist()]
    is_number = np.array([is_number_or_missing(cell) for cell in written], bool)
    is_missing = np.array([cell.upper() in ("", "NA") for cell in written], bool)
    if measure.is_length or 2 * is_number[places].sum() >= len(places) + is_missing[places].sum():
        return Measured(measure.name, measure.values(column))
    labels, merged = distinct(pa.array(written))
    return Measured(measure.name, np.where(is_missing, np.nan, merged)[places], labels.to_pylist())


def _usable_rows(table: pa.Table, variables: list[Measured]) -> Ints:
    """The rows with every value, and only the first of each word, as none may be used twice."""
    rows = np.arange(len(table))
    for variable in variables:
        if (lacking := ~np.isfinite(variable.values[rows])).any():
            number = plural(int(lacking.sum()), "row")
            warn(f"left out {number} with no finite value in {variable.name}")
            rows = rows[~lacking]
    if not len(rows):
        raise DataError("no row has every value; check the columns, or the command before")
    if (form := named_form(table.column_names)) is not None:
        firsts = first_rows(distinct(texts(table.column(form)).take(rows))[1])
        if len(firsts) < len(rows):
            warn(f"left out {plural(len(rows) - len(firsts), 'row')} whose form came before")
        rows = rows[firsts]
    return rows


def _search(contrast: Measured, pool: RowPool, n: int, tolerance: float) -> tuple[list[str], Ints]:
    """The conditions, and a row of the pool for each set and condition."""
    if contrast.values.min() == contrast.values.max():
        raise DataError(f"every row has the same {contrast.name}; name another --contrast")
    if contrast.labels is None:
        conditions, divisions = ["low", "high"], _divisions(contrast, n)
    else:
        conditions, members = _labelled(contrast, contrast.labels, n)
        divisions = [members]
    faults = []
    for members in progress(divisions, "matching"):
        sets = balanced_sets(pool, members, n, tolerance)
        imbalance, name = pool.imbalance(sets)
        apart = np.ptp(contrast.values[sets].mean(axis=0)) / contrast.values.std()
        if imbalance == np.inf:
            fault = f"too few rows agree in {name}"
        elif imbalance > tolerance:
            fault = f"{name} still differs by {imbalance:.2f} standard deviations"
        elif contrast.labels is None and apart < 1:
            fault = f"{contrast.name} then differs by under a standard deviation"
        else:
            return conditions, sets
        faults.append((imbalance, fault))
    raise DataError(
        f"could not balance {plural(n, 'set')} from these {len(contrast.values):,} rows: "
        f"{min(faults)[1]}; give more rows, a lower -n, fewer --match columns or more --tolerance"
    )


def _labelled(contrast: Measured, labels: list[str], n: int) -> tuple[list[str], list[Ints]]:
    codes = np.unique(contrast.values).astype(int)
    conditions = [labels[code] for code in codes]
    if len(codes) > MAX_CONDITIONS:
        raise DataError(
            f"{contrast.name} has over {MAX_CONDITIONS} labels, such as "
            f"{listing(conditions[:3], separator=', ')}; name a column of conditions or numbers"
        )
    members: list[Ints] = [np.flatnonzero(contrast.values == code) for code in codes]
    for label, rows in zip(conditions, members, strict=True):
        if len(rows) < n:
            raise DataError(
                f"'{label}' in {contrast.name} has only {plural(len(rows), 'row')}; "
                "give more, lower -n, or leave that label's rows out"
            )
    return conditions, members


def _divisions(contrast: Measured, n: int) -> list[list[Ints]]:
    """For each gap, the low and high rows, with as many as can be on the smaller side."""
    values, ordered = contrast.values, np.sort(contrast.values)
    tops = np.unique(ordered)[:-1]
    below = np.searchsorted(ordered, tops, "right")
    divisions: dict[tuple[float, float], list[Ints]] = {}
    for gap in GAPS:
        first_high = np.maximum(np.searchsorted(ordered, tops + gap * values.std()), below)
        smaller = np.minimum(below, len(values) - first_high)
        if smaller[best := smaller.argmax()] >= n:
            low, high = tops[best], ordered[first_high[best]]
            divisions[low, high] = [np.flatnonzero(values <= low), np.flatnonzero(values >= high)]
    if not divisions:
        raise DataError(
            f"{contrast.name} is low in too few rows, or high in too few, for {plural(n, 'set')}; "
            f"give more rows, or -n {smaller.max()} at most"
        )
    return list(divisions.values())
