"""An evaluation as models with their intervals, or as curves against θ or the lexicon's size."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from phonotools.messages import DataError, note
from phonotools.reports.pictures.canvas import INK, Canvas, check_count, evenly, series_style

Row = dict[str, Any]

_BLANK = dict.fromkeys(("low", "high", "n")) | dict.fromkeys(("group", "unit", "settings"), "")
_POINT = re.compile(r"(.+)-(theta|words)-([0-9]+\.?[0-9]*)")
_AXES = {"theta": "threshold θ", "words": "words in the lexicon"}
_DASHES = ("-", (0, (4, 1.5)), (0, (1, 1.2)), (0, (5, 1.2, 1, 1.2)), (0, (8, 2)))
_TITLES = {
    "pearson": "Pearson’s r",
    "spearman": "Spearman’s ρ",
    "kendall": "Kendall’s τ",
    "gamma": "Goodman–Kruskal γ",
    "r2": "R²",
    "f1": "F1",
    "wins": "share of folds won",
}
_MOST_ACROSS, _MOST_MODELS = 4, 100


def draw_evaluation(canvas: Canvas, results: pa.Table, view: str | None) -> None:
    """Curves if some series has several points, unless `view` says otherwise."""
    rows = [_placed(_BLANK | {"kind": "model"} | row) for row in results.to_pylist()]
    if any(abs(row[name] or 0) > 1e100 for row in rows for name in ("value", "low", "high")):
        raise DataError("a figure is too large to draw; leave its metric out with --metric")
    points = [row for row in rows if row["x"] is not None]
    places = {(row["series"], row["x"]) for row in points}
    is_curve = len(places) > len({series for series, _ in places})
    if view == "intervals" or (view is None and not is_curve):
        _draw_intervals(canvas, rows)
    elif len(axes := {row["axis"] for row in points}) == 1:
        _draw_curves(canvas, rows, _AXES[axes.pop()])
    else:
        raise DataError(
            "a curve needs models called NAME-theta-θ, as pt-learn --sweep names them, or "
            "else NAME-words-N or a column size; rename them, or give --view intervals"
        )


def _placed(row: Row) -> Row:
    """The row with its `series` and, if it is a point on a curve, its `x` on an `axis`."""
    series, axis, x = row["model"], "words", row.get("size")
    if x is None and (match := _POINT.fullmatch(row["model"])):
        series, axis, x = match[1], match[2], float(match[3])
    return row | {"series": series, "axis": axis, "x": None if row["kind"] == "difference" else x}


def _draw_intervals(canvas: Canvas, rows: list[Row]) -> None:
    """A panel for each metric, with a line for each model and a mark for each group."""
    if len({(row["model"], row["metric"], row["group"]) for row in rows}) < len(rows):
        raise DataError("a model has a metric twice; rename one, or tell them apart by group")
    blocks = [
        [row for row in rows if row["kind"] not in ("difference", "ceiling")],
        [row for row in rows if row["kind"] == "difference"],
    ]
    metrics, groups = _values_of("metric", blocks[0] + blocks[1]), _values_of("group", rows)
    if not metrics:
        raise DataError("there are no models to draw; choose another --metric")
    check_count(len(metrics), "metrics", "--metric")
    check_count(len(groups), "groups", "pt-eval --where", 6)
    canvas.columns = evenly(len(metrics), _MOST_ACROSS)
    for block in filter(None, blocks):
        models = _values_of("model", block)
        check_count(len(models), "models or differences", "pt-eval --score", _MOST_MODELS)
        for metric in _values_of("metric", block):
            own = [row for row in block if row["metric"] == metric]
            ceilings = [row for row in rows if (row["kind"], row["metric"]) == ("ceiling", metric)]
            _panel(canvas, own, models, groups, ceilings)
        canvas.panels += [None] * (-len(canvas.panels) % canvas.columns)  # ends the grid's row
    if any(groups):
        marks = {name: Line2D([], [], ls="", **series_style(i)) for i, name in enumerate(groups)}
        canvas.key = marks | canvas.key
    canvas.footnote = _footnote(rows, "Bars")


def _panel(
    canvas: Canvas, rows: list[Row], models: list[str], groups: list[str], ceilings: list[Row]
) -> None:
    across = canvas.columns or 1
    is_first, is_difference = len(canvas.panels) % across == 0, rows[0]["kind"] == "difference"
    axes = canvas.panel(min(2.6, 4.8 / across), (0.12 + 0.08 * len(groups)) * len(models) + 0.1)
    for row in rows:
        group = groups.index(row["group"])
        y = models.index(row["model"]) + 0.7 * ((group + 0.5) / len(groups) - 0.5)
        style = series_style(group)
        if row["value"] is None:
            edge = axes.get_yaxis_transform()
            axes.text(0.03, y, "NA", size=6, color=style["color"], va="center", transform=edge)
            continue
        if row["low"] is not None and row["high"] is not None:
            axes.plot([row["low"], row["high"]], [y, y], color=style["color"])
        axes.plot(row["value"], y, **style)
    if is_difference:
        axes.axvline(0, color=INK, linewidth=0.6, zorder=1)
    for row in () if is_difference else ceilings:
        if row["value"] is not None:
            colour = series_style(groups.index(row["group"]))["color"]
            axes.axvline(row["value"], color=colour, linestyle="--", linewidth=0.7)
            canvas.key["ceiling"] = Line2D([], [], color=INK, linestyle="--", linewidth=0.7)
    names = [name.replace(" - ", " − ") if is_difference else name for name in models]
    axes.set_yticks(np.arange(len(models)), [canvas.legible(name) for name in names])
    axes.tick_params("y", length=0, labelleft=is_first)
    axes.set_ylim(len(models) - 0.4, -0.6)
    axes.set_xlabel("Δ " * is_difference + _metric_title(canvas, rows[0]["metric"]))
    axes.margins(x=0.1)
    axes.locator_params("x", nbins=3 if across > 2 else 5)
    axes.grid()


def _draw_curves(canvas: Canvas, rows: list[Row], axis: str) -> None:
    """A panel for each metric. A model that is not on the axis is a level line."""
    if any(row["kind"] == "difference" for row in rows):
        note("a curve leaves out the differences; --view intervals shows them")
    metrics = _values_of("metric", (row for row in rows if row["x"] is not None))
    rows = [
        row | {"line": ", ".join(filter(None, (row["series"], row["group"])))}
        for row in rows
        if row["kind"] != "difference" and row["metric"] in metrics
    ]
    lines = _values_of("line", sorted(rows, key=lambda row: row["x"] is None))
    check_count(len(metrics), "metrics", "--metric")
    check_count(len(lines), "lines", "pt-eval --score", 12)
    xs = np.array([row["x"] for row in rows if row["x"] is not None], float)
    if not np.all((xs > 0) & np.isfinite(xs)):
        raise DataError("a curve's axis is logarithmic; leave out the rows at 0 or less")
    replicated = False
    for metric in metrics:
        axes = canvas.panel(*((3.0, 2.1) if len(metrics) == 1 else (2.6, 1.7)))
        _logarithmic(axes, xs.min(), xs.max())
        for index, line in enumerate(lines):
            if own := [row for row in rows if (row["metric"], row["line"]) == (metric, line)]:
                replicated |= _line(canvas, axes, own, index)
        axes.set(xlabel=axis, ylabel=_metric_title(canvas, metric))
        axes.locator_params("y", nbins=5)
        axes.grid(axis="y")
    canvas.footnote = (
        "Lines are the means of the samples, and bands their range."
        if replicated
        else _footnote(rows, "Bands")
    )


def _line(canvas: Canvas, axes: Axes, rows: list[Row], index: int) -> bool:
    """Draw one series, and say whether it has several rows at some point."""
    style = series_style(index)
    style.update(linestyle=_DASHES[index % len(_DASHES)], markersize=3)
    at = defaultdict(list)
    for row in rows:
        for x in [row["x"]] if row["x"] is not None else axes.get_xlim():
            at[x].append([row["value"], row["low"], row["high"]])
    if rows[0]["x"] is None:
        style["marker"] = ""
    replicated = any(len(each) > 1 for each in at.values())
    points = []
    for x in sorted(at):
        figures = np.array(at[x], float)
        # Where a sample has no value, the mean of the others would flatter the model.
        values = figures[:, 0]
        points.append((values.mean(), values.min(), values.max()) if replicated else figures[0])
    value, low, high = np.array(points).T
    if rows[0]["x"] is not None:
        axes.fill_between(sorted(at), low, high, color=style["color"], alpha=0.15, linewidth=0)
    (canvas.key[rows[0]["line"]],) = axes.plot(sorted(at), value, **style)
    return replicated


def _logarithmic(axes: Axes, least: float, most: float) -> None:
    decades = np.log10(most / least)
    margin = 10 ** (0.04 * max(decades, 1))
    axes.set(xscale="log", xlim=(least / margin, most * margin))
    steps = (1,) if decades > 2 else (1, 3) if decades > 1.2 else (1, 2, 5)
    axes.xaxis.set_major_locator(LogLocator(subs=steps, numticks=6))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())


def _values_of(column: str, rows: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(row[column] for row in rows))


def _metric_title(canvas: Canvas, metric: str) -> str:
    return canvas.legible(_TITLES.get(metric, metric), 30)


def _footnote(rows: list[Row], marks: str) -> str:
    """What the intervals are, and how many items lie behind the figures."""
    parts = []
    if spans := [row for row in rows if row["low"] is not None]:
        levels = {"".join(re.findall(r"confidence=(0\.\d+)", row["settings"])) for row in spans}
        level = levels.pop() if len(levels) == 1 else ""
        kind = f"{100 * float(level):g}% bootstrap intervals" if level else "intervals"
        parts.append(f"{marks} are {kind}.")
    counted = [row for row in rows if row["kind"] == "model" and row["n"] is not None]
    if sizes := sorted({row["n"] for row in counted}):
        span = f"{sizes[0]:,}" + (f" to {sizes[-1]:,}" if len(sizes) > 1 else "")
        units = ", ".join(filter(None, _values_of("unit", counted)))
        parts.append(f"n = {span}" + (f" (unit: {units})." if units else "."))
    return " ".join(parts)
