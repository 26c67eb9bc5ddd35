"""The report on a grammar: a matrix for each tier where pairs tell all, or else its rows."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from phonotools.grammars.binding import bind
from phonotools.grammars.grammar import ILLICIT, Grammar
from phonotools.messages import DataError, UsageError, listing, note, plural
from phonotools.phonology.features.charts import FeatureOption, features_for, load_features
from phonotools.phonology.segments import describe_unknown
from phonotools.phonology.tiers import MARGINS, PREFIX, Tier
from phonotools.reports.contents.constraints import has_classes, spelt_out
from phonotools.reports.contents.ordering import by_sonority, listed_segments
from phonotools.reports.contents.pairs import (
    MAX_SIDE,
    QUANTITIES,
    Pairs,
    attested_rows,
    check_side,
    expectation_of,
    is_over_pairs,
    only_matrix,
    pairs_of,
)
from phonotools.reports.report import Report
from phonotools.reports.text.matrix import format_matrix, format_successors
from phonotools.reports.text.tables import Style, caption, section, with_whole_numbers
from phonotools.streams.arrays import to_numpy
from phonotools.streams.columns import is_number_or_missing, numbers, replace_column, texts

if TYPE_CHECKING:
    from phonotools.reports.pictures.canvas import Canvas

VIEWS = ("matrix", "ratio", "observed", "expected", "rows")
MOST_EXCEPTIONS, MOST_ON_EACH_TIER = 25, 10
_NUMBER = re.compile(r"[0-9]+\.?[0-9]*")


class GrammarReport(Report):
    def __init__(
        self,
        grammar: Grammar,
        view: str | None = None,
        *,
        tier: str | None = None,
        segments: str | Iterable[str] | None = None,
        features: FeatureOption = None,
    ) -> None:
        self.view = view or (None if segments is None else "matrix")
        self.features = load_features(features)
        self.segments = listed_segments(segments)
        if not grammar.has_patterns and (tier, segments, features) != (None, None, None):
            raise UsageError(
                f"a {grammar.kind} grammar has no matrix; drop --tier, --segments and --features"
            )
        self.grammar = grammar if tier is None else one_tier(grammar, tier)

    def format(self, style: Style = "text") -> str:
        grammar = self.grammar
        if grammar.has_syllables and self.view is None:
            from phonotools.reports.syllables import describe_syllable_grammar

            return describe_syllable_grammar(grammar, style)
        parts = [_heading(grammar, style)]
        if not self._is_matrix():
            return "\n".join([*parts, *self._listing(style)])
        for pairs in self._matrices():
            if self.view is None and pairs.tier in MARGINS:
                parts.append(format_successors(pairs, style))
            else:
                parts.append(format_matrix(pairs, self._quantity(), style))
            if self.view is None:
                parts += self._exceptions(pairs.tier, style)
        return "\n".join(parts)

    def table(self) -> pa.Table:
        if self.view in (None, "rows"):
            return self._rows()
        matrices = self._matrices()
        if [each.tier for each in matrices] == ["all", *MARGINS]:
            note("this is the matrix of the tier all; --tier gives those of onset and coda")
            matrices = matrices[:1]
        return only_matrix(matrices).table(self._quantity())

    def draw(self, canvas: "Canvas") -> None:
        from phonotools.reports.pictures import bars, matrix

        has_weights = self.grammar.has_patterns and not self.grammar.is_categorical
        if has_weights and (self.view == "rows" or not (self.view or self._is_over_pairs())):
            bars.draw_weights(canvas, self._rows())
        elif self.view == "rows":
            raise UsageError("these rows make no picture; drop --view, or write a table")
        else:
            for pairs in self._matrices():
                matrix.draw_matrix(canvas, pairs, self._quantity())

    def _listing(self, style: Style) -> list[str]:
        """The rows. Unless they are wanted as they stand, classes are spelt out."""
        rows, baseline = self._rows(), []
        if self.view is None and has_classes(self.grammar) and self.grammar.inventory:
            rows = rows.append_column("members", spelt_out(self._bound))
        if self.view is None and "role" in rows.column_names:
            is_baseline = to_numpy(rows["role"]) == "baseline"
            rows = rows.filter(~is_baseline).drop_columns("role")
            hidden = f"over a baseline of {plural(is_baseline.sum(), 'row')}: see --view rows"
            baseline = [caption(hidden, style)] if is_baseline.any() else []
        return [section("", _tidy(rows), style), *baseline]

    def _rows(self) -> pa.Table:
        if (self.segments, self.features) != (None, None):
            raise UsageError("--segments and --features are for a matrix; give --view matrix")
        return self.grammar.rows

    def _quantity(self) -> str | None:
        """What the matrix's cells hold, if not statuses."""
        if self.view in QUANTITIES:
            return self.view
        return None if self.grammar.is_categorical else "weight"

    def _is_matrix(self) -> bool:
        """Unless asked for, a matrix is only for bans on pairs of segments, which are many."""
        if self.view is not None:
            return self.view != "rows"
        grammar = self.grammar
        if not (grammar.has_patterns and grammar.is_categorical) or has_classes(grammar):
            return False
        sizes = [len(tier.members) for tier in self._bound.tiers]
        return self._is_over_pairs() and max(sizes) <= MAX_SIDE

    def _is_over_pairs(self) -> bool:
        return is_over_pairs(self._bound)

    @cached_property
    def _bound(self) -> Grammar:
        return bind(self.grammar, self.segments or (), self.features)

    def _matrices(self) -> list[Pairs]:
        if not self.grammar.has_patterns or not self._is_over_pairs():
            raise DataError(
                "only a grammar over pairs (-k 2) makes a matrix; write its rows as a table"
            )
        grammar = self._bound
        members = {segment for tier in grammar.tiers for segment in tier.members}
        if unknown := set(self.segments or ()) - members:
            raise DataError(
                f"no tier has {describe_unknown(unknown, members)}; take them out of --segments"
            )
        laid_out = [(tier, self._classes(grammar, tier)) for tier in grammar.tiers]
        matrices = [pairs_of(grammar, tier, classes) for tier, classes in laid_out if classes]
        if not matrices:
            raise DataError("the grammar names no segments; give --segments or a --features table")
        if self.view in QUANTITIES and any(self.view not in each.values for each in matrices):
            raise DataError(
                f"this grammar has no column {self.view} for pairs of segments; "
                "drop --view, or learn one with --model filter"
            )
        return matrices

    def _classes(self, grammar: Grammar, tier: Tier) -> list[list[str]]:
        chosen = [each for each in self.segments or tier.members if each in tier.members]
        check_side(len(chosen))
        if self.segments is not None:
            return [chosen] if chosen else []
        chart = features_for(chosen, self.features or grammar.features or grammar.notation)
        if self.features is not None:
            chart.require(chosen)
        elif unplaced := sorted(set(chosen).difference(chart.segments)):
            note(
                f"{chart.source} lacks {listing(unplaced, 12)}; --features would put them in order"
            )
        return by_sonority(chosen, chart)

    def _exceptions(self, tier: str, style: Style) -> list[str]:
        rows = self.grammar.rows
        if "observed" not in rows.column_names:
            return []
        rows = rows.filter(pc.equal(rows["tier"], tier))
        rows = rows.filter(pc.and_(pc.equal(rows["status"], ILLICIT), attested_rows(rows)))
        rows = rows.drop_columns(["tier", "status"]).sort_by([("observed", "descending")])
        most = MOST_EXCEPTIONS if len(self.grammar.tiers) < 2 else MOST_ON_EACH_TIER
        some = f"the {most} commonest of " if len(rows) > most else ""
        title = f"attested but banned: {some}{plural(len(rows), 'factor')}"
        if "step" in rows.column_names:
            title += ", counted in the words left at the step that banned each"
        return [section(title, _tidy(rows[:most]), style)] if len(rows) else []


def _heading(grammar: Grammar, style: Style) -> str:
    facts, title = grammar.settings | grammar.training, f"{grammar.model} grammar"
    if _NUMBER.fullmatch(words := facts.get("words", "")):
        title += f" from {plural(float(words), 'word')}"
        if _NUMBER.fullmatch(rejected := facts.get("rejected", "")):
            title += f", of which it rejects {float(rejected):.1%}"
    settings = [
        f"{key} {value}"
        for key, value in grammar.settings.items()
        if key not in ("expected", "rejected")
    ]
    heading = caption(f"{title}: {', '.join(settings)}" if settings else title, style)
    if expectation := expectation_of(grammar):
        heading += "\n" * (style == "markdown") + caption(f"expected = {expectation}", style)
    return heading


def one_tier(grammar: Grammar, name: str) -> Grammar:
    name = name.removeprefix(PREFIX)
    names = [tier.name for tier in grammar.tiers] or pc.unique(grammar.rows["tier"]).to_pylist()
    if name not in names:
        raise DataError(f"the grammar has no tier '{name}'; choose from {listing(names, 12, ', ')}")
    return replace(
        grammar,
        rows=grammar.rows.filter(pc.equal(grammar.rows["tier"], name)),
        tiers=tuple(tier for tier in grammar.tiers if tier.name == name),
    )


def _tidy(rows: pa.Table) -> pa.Table:
    """Counts as integers and tests as numbers, which a file keeps as text."""
    for name in {"se", "lr", "gain", "p"}.intersection(rows.column_names):
        cells = texts(rows[name]).to_pylist()
        if all(map(is_number_or_missing, cells)):
            values = numbers(rows[name], name)
            digits = ["NA" if each != each else f"{each:.3g}" for each in values]
            column = pa.array(digits if name == "p" else values)
            rows = replace_column(rows, name, column)
    return with_whole_numbers(rows, ("observed", "count"))
