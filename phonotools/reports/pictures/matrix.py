"""Pairs as a shaded matrix, or as a heat map."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import (
    BoundaryNorm,
    FuncNorm,
    LinearSegmentedColormap,
    ListedColormap,
    Normalize,
)
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from phonotools.grammars.grammar import LICIT, MARGINAL
from phonotools.reports.contents.pairs import (
    BANNED,
    EXCEPTION,
    MARKS,
    QUANTITIES,
    UNATTESTED,
    Pairs,
)
from phonotools.reports.pictures.canvas import DARK, FAINT, INK, MIDDLE, POINTS, WARM, Canvas
from phonotools.streams.arrays import Floats, Mask

_SHADES = {LICIT: DARK, MARGINAL: MIDDLE, EXCEPTION: WARM, UNATTESTED: FAINT, BANNED: "#e4e4e4"}
_SIGNS = {EXCEPTION: "x", MARGINAL: "."}
_RAMP = LinearSegmentedColormap.from_list("ramp", [FAINT, "#b5d1e8", MIDDLE, DARK, "#0b2540"])
_ABOUT_ONE = LinearSegmentedColormap.from_list("ratio", [DARK, MIDDLE, FAINT, WARM, "#c8641b"])
_RATIOS = (0, 0.1, 0.25, 0.5, 1, 2, 4, 10)
_SIDE, _SMALLEST_CELL, _LARGEST_CELL = 5.4, 0.1, 0.32  # inches
_MOST_SHAPES = 3600  # more cells than this go into a vector file as an image


def draw_matrix(canvas: Canvas, pairs: Pairs, quantity: str | None) -> None:
    """The matrix of one of QUANTITIES, or else of the statuses."""
    if quantity:
        _draw_values(canvas, pairs, quantity)
        return
    assert pairs.statuses is not None
    shades = ListedColormap([_SHADES[status] for status in MARKS])
    axes, _ = _matrix(canvas, pairs, pairs.statuses, shades, Normalize(-0.5, len(MARKS) - 0.5))
    for status in pairs.status_counts():
        handle: list[Any] = [Patch(facecolor=_SHADES[status], edgecolor="#999999", linewidth=0.4)]
        if status in _SIGNS:
            down, across = np.nonzero(pairs.statuses == list(MARKS).index(status))
            sign: dict[str, Any] = {"marker": _SIGNS[status], "color": INK, "mew": 0.6, "ls": ""}
            axes.plot(across + 0.5, down + 0.5, markersize=_cell(pairs) * 72 * 0.3, **sign)
            handle.append(Line2D([], [], markersize=3.5, **sign))
        canvas.key[status] = tuple(handle)
    canvas.key = {status: canvas.key[status] for status in MARKS if status in canvas.key}


def _draw_values(canvas: Canvas, pairs: Pairs, quantity: str) -> None:
    """Darker is more; but a ratio is palest at 1, blue below it and orange above."""
    values, doubtful = pairs.values[quantity], pairs.doubtful(quantity)
    known = values[np.isfinite(values)]
    ramp, label = _RAMP, QUANTITIES[quantity]
    if quantity == "ratio":
        ramp, steps, norm = _ABOUT_ONE, list(_RATIOS), _ratio_scale()
    elif quantity == "weight":
        low, high = known.min(initial=0), known.max(initial=0)
        steps = list(MaxNLocator(8).tick_values(low, max(high, low + 1e-3)))
        norm = Normalize(steps[0], steps[-1])
    else:  # counts span orders of magnitude
        steps = _count_steps(known.max(initial=0))
        norm = BoundaryNorm(steps, _RAMP.N, extend="max")
    shades = ramp.with_extremes(bad="white")
    axes, mesh = _matrix(canvas, pairs, np.ma.masked_invalid(values), shades, norm)
    side = _cell(pairs) * len(pairs.firsts)
    tall = np.clip(side, 1.4, 2.5) / side
    bar = axes.inset_axes((1 + 0.12 / side, 1 - tall, 0.11 / side, tall))
    key = canvas.figure.colorbar(mesh, bar, ticks=steps, label=label)
    key.set_ticklabels([f"{step:,.6g}".replace("-", "−") for step in steps])
    key.minorticks_off()
    notes = []
    if quantity in ("expected", "ratio") and pairs.expectation:
        notes.append(f"Expected = {pairs.expectation}.")
    if has_room := _cell(pairs) >= 0.28:
        _write_values(axes, values, doubtful, ramp(norm(np.nan_to_num(values))))
    else:
        down, across = np.nonzero(doubtful)
        axes.plot(
            across + 0.5, down + 0.5, "o", mfc="white", mec=INK, mew=0.25, ms=_cell(pairs) * 72 / 4
        )
    if quantity == "ratio" and "low" in pairs.values:
        sign = "Parentheses" if has_room else "Dots"
        notes.append(f"{sign} mark a ratio whose 95% interval holds 1.")
    canvas.footnote = " ".join(notes)


def _ratio_scale() -> Normalize:
    """r / (1 + r) puts 1 in the middle, and a half as far below it as 2 is above."""
    return FuncNorm((lambda r: r / (1 + r), lambda x: x / (1 - x)), 0, 1e4, clip=True)


def _count_steps(most: float) -> list[float]:
    steps = [0.0, 1.0]
    while (step := (1, 3)[(len(steps) - 1) % 2] * 10.0 ** ((len(steps) - 1) // 2)) <= most:
        steps.append(step)
    return steps if len(steps) < 12 else [0, *steps[1::2]]


def _write_values(axes: Axes, values: Floats, doubtful: Mask, colours: Any) -> None:
    for down, across in np.argwhere(np.isfinite(values)):
        value = values[down, across]
        digits = 0 if value % 1 == 0 or abs(value) >= 100 else 1 if abs(value) >= 10 else 2
        text = f"{value:.{digits}f}".replace("-", "−")
        text = f"({text})" if doubtful[down, across] else text
        axes.text(
            across + 0.5,
            down + 0.5,
            text,
            size=min(6.5, 26 / len(text.replace("(", ""))),
            color="white" if colours[down, across, :3].mean() < 0.55 else INK,
            ha="center",
            va="center_baseline",
        )


def _cell(pairs: Pairs) -> float:
    return float(np.clip(_SIDE / len(pairs.firsts), _SMALLEST_CELL, _LARGEST_CELL))


def _matrix(
    canvas: Canvas, pairs: Pairs, cells: Any, shades: Any, norm: Normalize
) -> tuple[Axes, QuadMesh]:
    size, cell = len(pairs.firsts), _cell(pairs)
    axes = canvas.panel(size * cell, size * cell)
    mesh = axes.pcolormesh(cells, cmap=shades, norm=norm, rasterized=size**2 > _MOST_SHAPES)
    for places, colour, width in ((range(1, size), "white", 3 * cell), (pairs.breaks, "#777", 0.6)):
        axes.hlines(places, 0, size, colour, linewidth=width)
        axes.vlines(places, 0, size, colour, linewidth=width)
    axes.set(xlim=(0, size), ylim=(size, 0))
    points = min(POINTS + 1, cell * 72 * 0.7)
    firsts, seconds = (
        [canvas.legible(s, 16) for s in each] for each in (pairs.firsts, pairs.seconds)
    )
    centres = np.arange(size) + 0.5
    axes.xaxis.tick_top()
    axes.xaxis.set_label_position("top")
    axes.tick_params(length=0, pad=4)
    axes.set_yticks(centres, firsts, size=canvas.label_columns(axes, centres, seconds, points))
    axes.spines[:].set(visible=True, color="#777")
    on_tier = "" if pairs.tier == "all" else f" (tier {canvas.legible(pairs.tier, 30)})"
    axes.set_xlabel(("second" if pairs.adjacent else "later") + " segment" + on_tier)
    axes.set_title(canvas.legible(pairs.group, 30), fontweight="bold")
    axes.set_ylabel("first segment" if pairs.adjacent else "earlier segment")
    return axes, mesh
