"""Models with their intervals, and below them the paired differences."""

import re

import numpy as np
from matplotlib.lines import Line2D

from phonotools.messages import DataError
from phonotools.reports.contents.results import Row, values_of
from phonotools.reports.pictures.canvas import INK, Canvas, check_count, evenly, series_style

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


def draw_intervals(canvas: Canvas, rows: list[Row]) -> None:
    """A panel for each metric, with a line for each model and a mark for each group."""
    if len({(row["model"], row["metric"], row["group"]) for row in rows}) < len(rows):
        raise DataError("a model has a metric twice; rename one, or tell them apart by group")
    blocks = [
        [row for row in rows if row["kind"] not in ("difference", "ceiling")],
        [row for row in rows if row["kind"] == "difference"],
    ]
    metrics, groups = values_of("metric", blocks[0] + blocks[1]), values_of("group", rows)
    if not metrics:
        raise DataError("there are no models to draw; choose another --metric")
    check_count(len(metrics), "metrics", "--metric")
    check_count(len(groups), "groups", "pt-eval --where", 6)
    canvas.columns = evenly(len(metrics), _MOST_ACROSS)
    for block in filter(None, blocks):
        models = values_of("model", block)
        check_count(len(models), "models or differences", "pt-eval --score", _MOST_MODELS)
        for metric in values_of("metric", block):
            own = [row for row in block if row["metric"] == metric]
            ceilings = [row for row in rows if (row["kind"], row["metric"]) == ("ceiling", metric)]
            _panel(canvas, own, models, groups, ceilings)
        canvas.end_row()
    if any(groups):
        marks = {name: Line2D([], [], ls="", **series_style(i)) for i, name in enumerate(groups)}
        canvas.key = marks | canvas.key
    canvas.footnote = footnote(rows, "Bars")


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
    axes.set_xlabel("Δ " * is_difference + metric_title(canvas, rows[0]["metric"]))
    axes.margins(x=0.1)
    axes.locator_params("x", nbins=3 if across > 2 else 5)
    axes.grid()


def metric_title(canvas: Canvas, metric: str) -> str:
    return canvas.legible(_TITLES.get(metric, metric), 30)


def footnote(rows: list[Row], marks: str) -> str:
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
        units = ", ".join(filter(None, values_of("unit", counted)))
        parts.append(f"n = {span}" + (f" (unit: {units})." if units else "."))
    return " ".join(parts)
