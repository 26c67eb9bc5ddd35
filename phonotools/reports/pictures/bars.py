"""Bar charts: how often segments occur, and what constraints weigh."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, NullLocator

from phonotools.factors.window_costs import on_tier
from phonotools.messages import DataError
from phonotools.reports.contents.pairs import MAX_SIDE
from phonotools.reports.pictures.canvas import DARK, LIGHT, MIDDLE, POINTS, WARM, Canvas, evenly
from phonotools.streams.arrays import to_numpy

_MOST_WEIGHTS, _BARS_ACROSS, _BAR = 40, 40, 0.15


def draw_inventory(canvas: Canvas, segments: pa.Table) -> None:
    """The segments by falling frequency, on a log scale so that the rare ones show."""
    if len(segments) > MAX_SIDE:
        raise DataError(f"a picture holds up to {MAX_SIDE} segments; write a table")
    tokens, classes = to_numpy(segments["tokens"]), segments["class"].to_pylist()
    labels = [canvas.legible(each, 16) for each in segments["segment"].to_pylist()]
    shades = {"consonant": DARK, "listed": DARK, "vowel": WARM, "neither": MIDDLE}
    across = evenly(len(labels), _BARS_ACROSS)
    for start in range(0, len(labels), across):
        part = slice(start, start + across)
        places = np.arange(len(labels[part]))
        axes = canvas.panel(across * _BAR + 0.1, 1.7 if across == len(labels) else 1.1)
        axes.bar(places, tokens[part], color=[shades.get(each, LIGHT) for each in classes[part]])
        limits = min(tokens[tokens > 0].min(), 1) / 2, max(tokens.max() * 1.2, 10)
        axes.set(yscale="log", xlim=(-0.7, across - 0.3), ylim=limits, ylabel="tokens")
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
        axes.yaxis.set_minor_locator(NullLocator())
        axes.tick_params("x", length=0)
        canvas.label_columns(axes, places, labels[part], POINTS)
        axes.grid(axis="y")
    canvas.columns = 1
    canvas.key = {each: Patch(color=shades.get(each, LIGHT)) for each in sorted(set(classes))}


def draw_weights(canvas: Canvas, rows: pa.Table) -> None:
    """The heaviest constraints, whichever their sign."""
    if not len(rows):
        raise DataError("the grammar has no constraints to draw; learn it from more words")
    largest = np.argsort(-np.abs(to_numpy(rows["weight"])), kind="stable")[:_MOST_WEIGHTS]
    heaviest = rows.take(largest).sort_by([("weight", "descending")])
    labels = heaviest["factor"]
    if len(pc.unique(rows["tier"])) > 1:
        labels = on_tier(labels, heaviest["tier"])
    weights = to_numpy(heaviest["weight"])
    axes = canvas.panel(2.4, _BAR * len(weights) + 0.1)
    places = np.arange(len(weights))
    axes.barh(places, weights, color=np.where(weights < 0, WARM, DARK).tolist())
    axes.set_yticks(places, [canvas.legible(each, 80) for each in labels.to_pylist()], size=7)
    axes.tick_params("y", length=0)
    axes.grid(axis="x")
    some = f" (the {len(weights)} largest of {len(rows):,})" if len(weights) < len(rows) else ""
    axes.set(ylim=(len(weights) - 0.4, -0.6), xlabel="weight" + some)
