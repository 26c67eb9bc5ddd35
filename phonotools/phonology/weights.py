"""How much a row of words weighs: what --weight makes of a column of counts."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from phonotools.messages import DataError, check_choice, note
from phonotools.phonology.words import count_column, row_counts
from phonotools.streams.arrays import Floats
from phonotools.streams.columns import Column, is_number, texts
from phonotools.streams.stream import Stream

WEIGHTS = ("type", "token", "log")


@dataclass(frozen=True)
class Weighing:
    """Call it on a batch for the weight of each row."""

    column: int | None  # of counts
    weight: str
    plain_log: bool = False  # ln(count), not the ln(1 + count) by which a word seen once is seen

    @classmethod
    def of(
        cls,
        words: Stream,
        count: Column | None,
        weight: str | None,
        default: str = "token",
        plain_log: bool = False,
    ) -> "Weighing":
        """Find the counts in a stream from `as_words`, and say how they are used."""
        check_choice("--weight", weight or default, WEIGHTS)
        weighing = cls(count_column(words, count), weight or default, plain_log)
        if weighing.column is not None:
            name = words.names[weighing.column]
            use = {
                "type": f"each row counts once, whatever its number in the column {name}",
                "token": f"counts were used: each row counts as often as the column {name} says",
                "log": f"counts were used: each row weighs ln({'' if plain_log else '1 + '}{name})",
            }
            note(f"{words.source}: {use[weighing.weight]} (--weight {weighing.weight})")
        elif weight == "log":
            raise DataError("--weight log needs counts; name a column with --count", words.source)
        elif _second_column_has_numbers(words):
            note(f"{words.source}: each row counts once; if column 2 holds counts, give --count 2")
        elif weight:
            note(f"{words.source}: there are no counts to weigh, so each row counts once")
        return weighing

    def __call__(self, table: pa.Table) -> Floats:
        counts = row_counts(table, self.column)
        if self.weight == "token":
            return counts
        if self.weight == "type":
            return (counts > 0).astype(float)
        if not self.plain_log:
            return np.log1p(counts)
        if (counts < 1).any():
            row = int(np.argmax(counts < 1))
            raise DataError(
                f"here --weight log is ln(count), so the count {counts[row]:g} would weigh less "
                "than nothing; give raw counts of 1 or more, or --weight token",
                row=row,
            )
        return np.log(counts)


def _second_column_has_numbers(words: Stream) -> bool:
    if words.names[:2] != ["form", "col2"]:
        return False
    return all(map(is_number, texts(words.first.table[1].slice(0, 100)).to_pylist()))
