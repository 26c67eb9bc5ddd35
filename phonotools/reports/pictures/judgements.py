"""Scores against judgements: scatter plots (Dai 2025, Figure 5) and box plots (Payne 2024)."""

from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from phonotools.evaluation.metrics import Sample, measure
from phonotools.grammars.grammar import ILLICIT, LICIT, MARGINAL, STATUS_SCORES
from phonotools.messages import DataError, note, plural, warn
from phonotools.reports.contents.judged import Judged
from phonotools.reports.pictures.canvas import (
    DARK,
    INK,
    LIGHT,
    MIDDLE,
    Canvas,
    check_count,
    series_style,
)
from phonotools.streams.arrays import Floats, Ints

_HEIGHT, _MOST_BOXES, _MOST_SHAPES = 2.2, 12, 5000
_STATUS_OF = {score: status for status, score in STATUS_SCORES.items()}
_SIZE, _POINT_RADIUS, _NEAR = 6.0, 2.0, 3  # in points
_MOST_POINTS = 2000
# Where a name may go, nearest first: how far out and how far up, on either side.
_OFFSETS = ((_NEAR, 0), (_NEAR, 4), (_NEAR, -4), (8, 8), (8, -8), (30, 0), (30, 7), (30, -7))


def draw_judged(canvas: Canvas, judged: Judged, view: str | None, named: bool) -> None:
    """A panel for each model."""
    check_count(len(judged.samples), "models", "--score")
    check_count(len(judged.groups), "groups", "--where", 6)
    gold_title = canvas.legible(judged.gold_title, 40)
    for name, sample in judged.samples.items():
        is_categorical = bool(np.isin(sample.score, list(_STATUS_OF)).all())
        if judged.labels:
            by_label = _statuses_by_label if is_categorical else _scores_by_label
            axes = by_label(canvas, sample, judged.labels)
            axes.set(xlabel=gold_title, title=canvas.legible(name, 30))
            continue
        if view == "box" or (view is None and is_categorical and not named):
            axes = _ratings_by_score(canvas, sample, judged.group_of_item, is_categorical)
        else:
            axes = _scatter(canvas, sample, judged, named)
        axes.set(ylabel=gold_title, title=f"{canvas.legible(name, 30)}\n{_fit(sample)}")
    if any(judged.groups):
        for index, name in enumerate(judged.groups):
            canvas.key[name] = Line2D([], [], **_point_style(index))


def _fit(sample: Sample) -> str:
    r, rho = measure(sample, ["pearson", "spearman"], sample.whole)[:, 0]
    known = [f"{name} = {value:.2f}" for name, value in (("r", r), ("ρ", rho)) if value == value]
    return ", ".join([*known, f"n = {len(sample):,}"]).replace("-", "−")


def _point_style(group: int) -> dict[str, Any]:
    """Every other group is hollow, which tells them apart without colour."""
    return series_style(group) | {"ls": "", "mew": 0.7} | ({"mfc": "white"} if group % 2 else {})


def _points(axes: Axes, x: Floats, y: Floats, groups: Ints) -> None:
    crowding = max(1, len(x) / 150) ** 0.25
    for group in np.unique(groups).tolist():
        axes.plot(
            x[groups == group],
            y[groups == group],
            markersize=max(1.2, 3.4 / crowding),
            alpha=max(0.25, 0.85 / crowding),
            rasterized=len(x) > _MOST_SHAPES,
            **_point_style(group),
        )


def _finite(scores: Floats) -> tuple[Any, str]:
    """Which scores can be drawn, and a remark for the axis on the others."""
    finite = np.isfinite(scores)
    lost = len(scores) - int(finite.sum())
    if lost:
        warn(f"{plural(lost, 'item')} with an infinite score cannot be drawn")
    return finite, f" ({lost:,} infinite, not drawn)" if lost else ""


def _scatter(canvas: Canvas, sample: Sample, judged: Judged, named: bool) -> Axes:
    axes = canvas.panel(2.8, 3.2) if named else canvas.panel(_HEIGHT, _HEIGHT)
    drawn, remark = _finite(sample.predictor)
    x, y = sample.predictor[drawn], sample.gold[drawn]
    _points(axes, x, y, judged.group_of_item[drawn])
    axes.set_ylim(axes.get_ylim())  # the line must not stretch the scale that the panels share
    intercept, slope = measure(sample, ["intercept", "slope"], sample.whole)[:, 0]
    if np.isfinite(slope):
        ends = np.array([x.min(), x.max()])
        axes.plot(ends, intercept + slope * ends, color="#777777", linewidth=0.9, zorder=1)
    scale = "score" if sample.temperature is None else f"exp(score / {sample.temperature:g})"
    axes.set_xlabel(scale.replace(" / 1)", ")") + remark)
    axes.locator_params(nbins=5)
    if named:
        axes.margins(x=0.25)
        names = [name for name, kept in zip(judged.names, drawn, strict=True) if kept]
        _name_points(canvas, axes, x, y, names)
    if len(x) and np.isin(x, list(_STATUS_OF)).all():
        axes.set_xticks(np.unique(x))
    return axes


def _ratings_by_score(canvas: Canvas, sample: Sample, groups: Ints, is_categorical: bool) -> Axes:
    levels, box = np.unique(sample.predictor, return_inverse=True)
    if len(levels) > _MOST_BOXES:
        raise DataError(f"{len(levels):,} different scores are too many boxes; drop --view box")
    names = [_STATUS_OF[each] if is_categorical else f"{each:.3g}" for each in levels.tolist()]
    axes = _boxes(canvas, names, box, sample.gold, groups)
    axes.set_xlabel("" if is_categorical else "score")
    return axes


def _scores_by_label(canvas: Canvas, sample: Sample, labels: list[str]) -> Axes:
    drawn, remark = _finite(sample.score)
    names, box = np.unique(labels, return_inverse=True)
    axes = _boxes(canvas, names.tolist(), box[drawn], sample.score[drawn], 0 * box[drawn])
    axes.set_ylabel("score" + remark)
    return axes


def _statuses_by_label(canvas: Canvas, sample: Sample, labels: list[str]) -> Axes:
    names, bar = np.unique(labels, return_inverse=True)
    axes, base = _columns(canvas, names.tolist(), bar), np.zeros(len(names))
    for status, shade in ((LICIT, DARK), (MARGINAL, MIDDLE), (ILLICIT, LIGHT)):
        counts = np.bincount(bar, sample.score == STATUS_SCORES[status])
        if counts.any():
            shares = 100 * counts / np.bincount(bar)
            axes.bar(range(len(names)), shares, 0.6, base, color=shade)
            canvas.key[status], base = Patch(color=shade), base + shares
    axes.set(ylim=(0, 100), ylabel="% of items")
    return axes


def _columns(canvas: Canvas, names: list[str], column: Ints) -> Axes:
    """A panel with a column for each name, and under it the number of its items."""
    check_count(len(names), "labels", "--where", _MOST_BOXES)
    sizes = np.bincount(column, minlength=len(names))
    labels = [f"{canvas.legible(name, 24)}\n({n:,})" for name, n in zip(names, sizes, strict=True)]
    widest = max(canvas.width_of(line) for label in labels for line in label.split("\n"))
    axes = canvas.panel(max(1.6, len(names) * max(0.5, widest + 0.1)), _HEIGHT)
    axes.set_xticks(range(len(names)), labels)
    axes.set_xlim(-0.5, len(names) - 0.5)
    axes.tick_params("x", length=0)
    return axes


def _boxes(canvas: Canvas, names: list[str], box: Ints, values: Floats, groups: Ints) -> Axes:
    axes, x = _columns(canvas, names, box), box.astype(float)
    for place in np.unique(box).tolist():
        members = np.flatnonzero(box == place)
        # The golden ratio spreads neighbours in rank far apart, with no randomness.
        spread = (0.5 + np.arange(len(members)) * 0.6180339887) % 1 - 0.5
        x[members[np.argsort(values[members], kind="stable")]] += 0.44 * spread
        axes.boxplot(
            values[members],
            positions=[place],
            widths=0.62,
            showfliers=False,
            showcaps=False,
            patch_artist=True,
            manage_ticks=False,
            boxprops={"facecolor": "#eeeeee", "edgecolor": "#555555", "linewidth": 0.6},
            whiskerprops={"color": "#555555", "linewidth": 0.6},
            medianprops={"color": INK, "linewidth": 1.3, "solid_capstyle": "butt"},
            zorder=1,
        )
    _points(axes, x, values, groups)
    axes.locator_params("y", nbins=6)
    return axes


def _name_points(canvas: Canvas, axes: Axes, x: Floats, y: Floats, names: list[str]) -> None:
    """Name as many points as there is room for, first those farthest from the rest."""
    if len(x) > _MOST_POINTS:
        raise DataError(f"--labels is for up to {_MOST_POINTS:,} items; drop it, or give --by")
    if not len(x):
        return
    axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())
    scale = 72 / canvas.figure.dpi
    spots = axes.transData.transform(np.column_stack([x, y])) * scale
    frame = np.multiply(axes.bbox.extents, scale)
    taken = np.hstack([spots - _POINT_RADIUS, spots + _POINT_RADIUS])
    distances = np.linalg.norm(spots[:, None] - spots, axis=2)
    unnamed = 0
    for index in np.argsort((distances < 15).sum(axis=1), kind="stable"):
        name = canvas.legible(_compact(names[index]), 24)
        width, (across, down) = canvas.width_of(name, _SIZE) * 72 + 1, spots[index]
        for (out, up), side in product(_OFFSETS, (1, -1)):
            left = across + out if side > 0 else across - out - width
            box = np.array([left, down + up - 0.6 * _SIZE, left + width, down + up + 0.6 * _SIZE])
            inside = (box[:2] >= frame[:2]).all() and (box[2:] <= frame[2:]).all()
            reach = [across, across + side * out], [down, down + up]
            leader = np.sort(reach).T.ravel()
            crosses = out > _NEAR and _overlaps(leader, taken[len(x) :])
            if inside and not crosses and not _overlaps(box, taken):
                break
        else:
            unnamed += 1
            continue
        taken = np.vstack([taken, box, *[leader] * (out > _NEAR)])
        line = {"arrowstyle": "-", "color": "#aaaaaa", "lw": 0.3, "shrinkA": 0, "shrinkB": 2}
        axes.annotate(
            name,
            (x[index], y[index]),
            (side * out, up),
            textcoords="offset points",
            size=_SIZE,
            color=INK,
            ha="left" if side > 0 else "right",
            va="center",
            arrowprops=line | {"relpos": (side < 0, 0.5)} if out > _NEAR else None,
            bbox={"facecolor": "white", "linewidth": 0, "pad": 0.2},  # hides the fitted line
        )
    if unnamed:
        note(f"no room for the names of {unnamed:,} of {len(x):,} points")


def _overlaps(box: Floats, others: Floats) -> bool:
    return bool(((others[:, :2] < box[2:]) & (others[:, 2:] > box[:2])).all(axis=1).any())


def _compact(form: str) -> str:
    """A form without its spaces, unless its segments are letters that would run together."""
    runs_together = any(len(each) > 1 and each.isascii() for each in form.split())
    return form if runs_together else form.replace(" ", "")
