"""The models of a study: which columns hold their scores, and what kind of scores those are."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from phonotools.evaluation.design import Design
from phonotools.messages import DataError, UsageError, note
from phonotools.phonology.measures import SCORE, lengths
from phonotools.streams.arrays import Floats
from phonotools.streams.columns import Column, find_column, first_named, numbers

LOGP, LENGTH = "logp:", "length:"

Cells = Callable[[int], pa.ChunkedArray]


class ModelColumns(NamedTuple):
    score: int
    logp: int | None
    length: int | None
    is_penalty: bool


@dataclass(frozen=True)
class ModelScores:
    """A column of scores, turned so that higher is better."""

    scores: Floats
    logp: Floats | None
    length: Floats | None
    """How many segments each `logp` is of."""
    is_penalty: bool
    top: float | None
    """For a categorical column, the score of a licit word."""


def model_columns(
    names: Sequence[str], design: Design, gold: Collection[int], controls: Collection[int]
) -> dict[str, ModelColumns]:
    """The models asked for, or else all that pt-score wrote and that are not controls."""
    prefixes = (SCORE, LOGP) if design.gold is None else (SCORE,)
    ours: dict[str, int] = {}
    for prefix in prefixes:
        for place, name in enumerate(names):
            is_ours = name.startswith(prefix) and place not in (*gold, *controls)
            if is_ours and (prefix == SCORE or SCORE + name.removeprefix(LOGP) not in names):
                _add(ours, name.removeprefix(prefix), place, "--score")
    asked: dict[str, int] = {}
    penalties = set()
    for option, columns in (("--score", design.score), ("--penalty", design.penalty)):
        for wanted in columns:
            for name, place in _named_columns(names, wanted, option, gold, prefixes):
                _add(asked, name, place, option)
                penalties |= {name} if option == "--penalty" else set()
    if not asked and not ours:
        other = "other " if controls else ""
        raise DataError(
            f"no {other}column is called score:NAME; run pt-score first, or name one with --score"
        )
    if asked and ours and set(ours.values()).isdisjoint(asked.values()):
        note(f"the {SCORE} columns are left out; --score '{SCORE}*' adds them")

    def beside(prefix: str, place: int) -> int | None:
        name = prefix + _model_name(names[place], prefixes)
        return names.index(name) if design.gold is None and name in names else None

    return {
        name: ModelColumns(place, beside(LOGP, place), beside(LENGTH, place), name in penalties)
        for name, place in (asked or ours).items()
    }


def _add(models: dict[str, int], name: str, place: int, option: str) -> None:
    if name in models:
        raise DataError(f"two models are called '{name}'; write {option} NAME=COL")
    models[name] = place


def _model_name(column: str, prefixes: tuple[str, ...]) -> str:
    return column.partition(":")[2] if column.startswith(prefixes) else column


def _named_columns(
    names: Sequence[str],
    wanted: Column,
    option: str,
    gold: Collection[int],
    prefixes: tuple[str, ...],
) -> list[tuple[str, int]]:
    """The columns meant by COL, by a model's name, by NAME=COL or by a pattern with `*`."""

    def find(column: Column) -> list[int]:
        place = first_named(names, [column, *(f"{prefix}{column}" for prefix in prefixes)])
        return [] if place is None else [place]

    name, places = "", find(wanted)
    if not places and "=" in str(wanted):
        name, _, wanted = str(wanted).partition("=")
        places = find(wanted)
    matching = [
        i for i, each in enumerate(names) if fnmatchcase(each, str(wanted)) and i not in gold
    ]
    places = places or matching or [find_column(names, wanted, option)]
    if places[0] in gold:
        raise UsageError(f"--gold and {option} are both column {places[0] + 1}; name another")
    return [(name or _model_name(names[place], prefixes), place) for place in places]


def read_model(name: str, columns: ModelColumns, form: int | None, cells: Cells) -> ModelScores:
    scores = numbers(cells(columns.score), name)
    present = scores[~np.isnan(scores)]
    if not len(present):
        raise DataError(f"{name} has no score in any row; name the other columns with --score")
    logp = None if columns.logp is None else numbers(cells(columns.logp), LOGP + name)
    if logp is not None and np.isnan(logp).all():
        logp = None
    # A weighted grammar that no word violates also scores 0 throughout.
    is_categorical = np.isin(present, (0, 0.5, 1)).all() and (logp is None or present.any())
    top = float(not columns.is_penalty) if is_categorical else None
    length = None if logp is None else _lengths(name, columns.length, form, cells)
    scores = 0.0 - scores if columns.is_penalty else scores
    return ModelScores(scores, logp, length, columns.is_penalty, top)


def _lengths(name: str, length: int | None, form: int | None, cells: Cells) -> Floats:
    """pt-score gives the lengths wherever it has scored something other than the whole form."""
    if length is not None:
        return numbers(cells(length), LENGTH + name)
    if form is None:
        raise DataError("no column is called form, and bits are per segment; keep that column")
    return lengths(cells(form), sounds_only=False)
