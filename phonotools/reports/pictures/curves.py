"""A metric against the threshold θ, or against the size of the lexicon."""

from collections import defaultdict

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from phonotools.messages import DataError, note
from phonotools.reports.contents.results import Row, values_of
from phonotools.reports.pictures.canvas import Canvas, check_count, series_style
from phonotools.reports.pictures.intervals import footnote, metric_title

_DASHES = ("-", (0, (4, 1.5)), (0, (1, 1.2)), (0, (5, 1.2, 1, 1.2)), (0, (8, 2)))


def draw_curves(canvas: Canvas, rows: list[Row], axis: str) -> None:
    """A panel for each metric. A model that is not on the axis is a level line."""
    if any(row["kind"] == "difference" for row in rows):
        note("a curve leaves out the differences; --view intervals shows them")
    metrics = values_of("metric", (row for row in rows if row["x"] is not None))
    rows = [
        row | {"line": ", ".join(filter(None, (row["series"], row["group"])))}
        for row in rows
        if row["kind"] != "difference" and row["metric"] in metrics
    ]
    lines = values_of("line", sorted(rows, key=lambda row: row["x"] is None))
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
        axes.set(xlabel=axis, ylabel=metric_title(canvas, metric))
        axes.locator_params("y", nbins=5)
        axes.grid(axis="y")
    canvas.footnote = (
        "Lines are the means of the samples, and bands their range."
        if replicated
        else footnote(rows, "Bands")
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
