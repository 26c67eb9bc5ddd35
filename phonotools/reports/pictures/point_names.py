"""Naming the points of a scatter plot, with no name over another, or over a point."""

from itertools import product

import numpy as np
from matplotlib.axes import Axes

from phonotools.messages import DataError, note
from phonotools.reports.pictures.canvas import INK, Canvas
from phonotools.streams.arrays import Floats

_SIZE, _POINT_RADIUS, _NEAR = 6.0, 2.0, 3  # in points
_MOST_POINTS = 2000
# Where a name may go, nearest first: how far out and how far up, on either side.
_OFFSETS = ((_NEAR, 0), (_NEAR, 4), (_NEAR, -4), (8, 8), (8, -8), (30, 0), (30, 7), (30, -7))


def name_points(canvas: Canvas, axes: Axes, x: Floats, y: Floats, names: list[str]) -> None:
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
