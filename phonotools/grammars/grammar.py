"""What a grammar is."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.table import Features
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats

LICIT, MARGINAL, ILLICIT = "licit", "marginal", "illicit"
STATUS_SCORES = {LICIT: 1.0, MARGINAL: 0.5, ILLICIT: 0.0}


@dataclass(frozen=True, eq=False)
class Grammar:
    """A table of rows, and all that is needed to apply them to raw words.

    A learner fills in the first fields; `learn` completes the rest from the training data.
    """

    kind: str  # a key of kinds.KINDS
    rows: pa.Table
    settings: dict[str, str] = field(default_factory=dict)
    features: Features | None = None
    tiers: tuple[Tier, ...] = ()
    inventory: tuple[str, ...] | None = None  # None if hand-written: any segment may come
    model: str = "hand-written"
    notation: str | None = None  # the built-in chart that found the tiers' vowels
    training: dict[str, str] = field(default_factory=dict)

    @property
    def is_categorical(self) -> bool:
        return "status" in self.rows.column_names

    def rows_of(self, tier: Tier) -> pa.Table:
        return self.rows.filter(pc.equal(self.rows["tier"], tier.name))


@dataclass(frozen=True)
class Verdicts:
    """What a grammar says of each word. Higher scores are better."""

    scores: Floats
    violations: Floats | None = None  # how many; for categorical grammars only
    explanations: pa.Array | None = None  # the rows that cost the word, if asked for


# Takes words made of the grammar's inventory, and whether to explain.
Judge = Callable[[Corpus, bool], Verdicts]


def statuses_of(scores: Floats) -> pa.Array:
    """The inverse of STATUS_SCORES."""
    return pa.array([ILLICIT, MARGINAL, LICIT]).take((2 * scores).astype(np.int8))


def rounded(values: Floats, decimals: int = 6) -> Floats:
    """Numbers as a grammar file shows them: short, and never -0."""
    return np.round(values, decimals) + 0.0
