"""Rows that the learners share."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa

from phonotools.factors.syntax import escape
from phonotools.grammars.grammar import ILLICIT, rounded
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats, Ints, sum_by, to_numpy, with_nulls


def totals(codes: Ints, counts: Floats) -> tuple[Ints, Floats]:
    """The distinct codes in order, and the summed counts of each."""
    found, sums = sum_by(pa.array(codes), counts)
    order = np.argsort(to_numpy(found))
    return to_numpy(found)[order], sums[order]


def tier_rows(tier: Tier, factors: Any, **columns: Any) -> pa.Table:
    """Rows for one tier. A column given as one string is repeated, and NaN becomes null."""
    factors = factors if isinstance(factors, pa.Array) else pa.array(factors, pa.string())
    columns = {"tier": tier.name, "factor": factors, **columns}
    for name, values in columns.items():
        is_repeated = isinstance(values, str)
        columns[name] = pa.repeat(values, len(factors)) if is_repeated else with_nulls(values)
    return pa.table(columns)


def evidence(observed: Floats, expected: Floats) -> dict[str, Floats]:
    """The columns that stand beside a verdict."""
    ratio = np.divide(observed, expected, out=np.zeros(len(observed)), where=expected > 0)
    return {"observed": rounded(observed), "expected": rounded(expected), "ratio": rounded(ratio)}


def unseen_segments(tier: Tier, corpus: Corpus) -> pa.Table:
    """Bans on the segments that are known, but never occurred on the tier."""
    unseen = [escape(segment) for segment in tier.members if segment not in corpus.segments]
    return tier_rows(tier, unseen, status=ILLICIT, observed=[0.0] * len(unseen))


def stack(tables: Iterable[pa.Table]) -> pa.Table:
    """One table of all the rows; a column that some lack is null there."""
    return pa.concat_tables(tables, promote_options="default").combine_chunks()
