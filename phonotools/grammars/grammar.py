"""What a grammar is, and what each kind of grammar must say about its rows."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import TYPE_CHECKING, ClassVar, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.grammars.kinds import KINDS
from phonotools.messages import DataError, plural, shorten
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.table import Features
from phonotools.phonology.marks import transparent_among
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats, Ints

if TYPE_CHECKING:
    from phonotools.automata.alphabet import Alphabet, Cap
    from phonotools.automata.automaton import Automaton

LICIT, MARGINAL, ILLICIT = "licit", "marginal", "illicit"
STATUS_SCORES = {LICIT: 1.0, MARGINAL: 0.5, ILLICIT: 0.0}
# A violation costs 1. All of a word's marginal factors add up to less than that.
MARGINAL_COST = 2.0**-26
_ROWS_DISPLAYED = 50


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
    tree: dict[str, str] = field(default_factory=dict)  # the classes that swg tried, by PART:PATH
    version: str | None = None  # of the file that it was read from

    def rules(self) -> "Rules":
        """The rows, ready to apply. The grammar must have its tiers: see `binding`."""
        return rules_for(self.kind)(self)

    @property
    def is_categorical(self) -> bool:
        return rules_for(self.kind).is_categorical

    @property
    def has_patterns(self) -> bool:
        return rules_for(self.kind).has_patterns

    @property
    def has_syllables(self) -> bool:
        return rules_for(self.kind).has_syllables

    @property
    def has_automaton(self) -> bool:
        return rules_for(self.kind).automata is not Rules.automata

    @property
    def is_complete(self) -> bool:
        """Whether it has its own inventory and tiers, as a learnt one does."""
        return self.inventory is not None and bool(self.tiers)

    def rows_of(self, tier: Tier) -> pa.Table:
        return self.rows.filter(pc.equal(self.rows["tier"], tier.name))

    def label_of(self, tier: Tier) -> str | None:
        """What to call a tier in an explanation: nothing, if it is the only one."""
        return tier.name if len(self.tiers) > 1 else None

    def _repr_html_(self) -> str:
        """The first rows, for a notebook."""
        from html import escape

        from tabulate import tabulate

        shown = self.rows[:_ROWS_DISPLAYED].to_pylist()
        title = f"{self.model} grammar of {plural(len(self.rows), 'row')}"
        title += f", of which the first {len(shown)}" * (len(shown) < len(self.rows))
        return f"<p>{escape(title)}</p>\n{tabulate(shown, 'keys', 'html', disable_numparse=True)}"


@dataclass(frozen=True)
class Verdicts:
    """What a grammar says of each word. Higher scores are better."""

    scores: Floats
    violations: Floats | None = None  # how many; for categorical grammars only
    explanations: pa.Array | None = None  # the rows that cost the word, if asked for
    logp: Floats | None = None  # ln P(word | its length), if asked for
    lengths: Ints | None = None  # the lengths that logp is given, where they are not the forms'

    @classmethod
    def of_costs(cls, costs: Floats, explanations: pa.Array | None = None) -> "Verdicts":
        """Categorical verdicts: a word is illicit from a cost of 1, and marginal below that."""
        return cls(1 - (costs > 0) / 2 - (costs >= 1) / 2, np.floor(costs), explanations)


class Rules(ABC):
    """What the rows of a grammar mean. Each kind has a subclass, listed in kinds.KINDS."""

    columns: ClassVar[tuple[str, ...]]  # those that scoring needs
    is_categorical: ClassVar[bool] = False  # it gives each word a status
    has_patterns: ClassVar[bool] = False  # a row is a pattern, which is sought all along a tier
    has_syllables: ClassVar[bool] = False  # a row is a part of a syllable
    lists_words: ClassVar[bool] = False  # a row is a word, from which edits are counted
    # The settings that bear on scores, and what each may be; the first is the default.
    choices: ClassVar[dict[str, tuple[str, ...]]] = {
        "relation": ("successor",),
        "polarity": ("negative",),
    }

    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        for key, choices in self.choices.items():
            if self.setting(key) not in choices:
                raise DataError(
                    f"##{key} cannot be '{shorten(self.setting(key))}' in a {grammar.kind} "
                    f"grammar; choose from {', '.join(choices)}"
                )
        # What words are made of: a stress mark or a dot only where an old file has it on a tier.
        marks = transparent_among(grammar.inventory or (), grammar.features)
        marks.difference_update(*(tier.segments for tier in grammar.tiers))
        self.segments = tuple(each for each in grammar.inventory or () if each not in marks)
        self.vowels: tuple[str, ...] = ()  # where the rows themselves show them

    def setting(self, key: str) -> str:
        return self.grammar.settings.get(key, self.choices[key][0])

    @abstractmethod
    def judge(self, corpus: Corpus, explain: bool = False) -> Verdicts:
        """The verdicts on words that are made of the grammar's inventory."""

    def automata(self, alphabet: "Alphabet", cap: "Cap" = np.asarray) -> Iterable["Automaton"]:
        """Automata whose costs add up to a word's violations, or to minus its score.

        A kind that leaves this out scores, but cannot count or generate.
        """
        raise NotImplementedError


def rules_for(kind: str) -> type[Rules]:
    """Imported only now, as most commands need one kind."""
    return cast(type[Rules], resolve_name(f"phonotools.grammars.kinds.{KINDS[kind]}"))


def polarity_of(statuses: Collection[str]) -> str:
    """Rows with these statuses list all that is allowed, if they allow some and ban none."""
    return "positive" if LICIT in statuses and ILLICIT not in statuses else "negative"


def statuses_of(scores: Floats) -> pa.Array:
    """The inverse of STATUS_SCORES."""
    return pa.array([ILLICIT, MARGINAL, LICIT]).take((2 * scores).astype(np.int8))


def rounded(values: Floats, decimals: int = 6) -> Floats:
    """Numbers as a grammar file shows them: short, and never -0."""
    return np.round(values, decimals) + 0.0
