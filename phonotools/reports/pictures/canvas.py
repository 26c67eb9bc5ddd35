"""Panels of exact sizes, set out so that nothing overlaps, and saved the same way each time."""

import io
from collections.abc import Callable
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import font_manager, style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.textpath import TextToPath

from phonotools.messages import UsageError, listing, shorten, warn
from phonotools.phonology.segments import code_points

FONT = "DejaVu Sans"  # it comes with matplotlib, and has the IPA
POINTS = 8.0
PAGE_WIDTH, GAP, MARGIN = 7.0, 0.18, 0.05  # inches
DPI, MAX_PIXELS = 300, 6000
# Each is lighter than the one before, so that they stay apart in greyscale.
INK, DARK, MIDDLE, WARM, LIGHT, FAINT = (
    "#1a1a1a", "#1f4e79", "#5b93c4", "#f2b25c", "#d9d9d9", "#f4f4f4"
)  # fmt: skip
# Series differ in shape as well as in colour.
COLOURS = (DARK, "#d9822b", "#5aa469", "#8c2d4f", MIDDLE, "#666666")
MARKERS = "os^DvPX"

_STYLE: dict[Any, Any] = {
    "font.size": POINTS,
    "text.parse_math": False,
    "axes.titlesize": POINTS + 1,
    "axes.titlelocation": "left",
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e6e6e6",
    "grid.linewidth": 0.5,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "legend.frameon": False,
    "lines.linewidth": 1.1,
    "lines.markersize": 4,
}
_SAVING: dict[Any, Any] = {"svg.hashsalt": "phonotools", "svg.fonttype": "path", "pdf.fonttype": 42}
_NO_DATE: dict[str, Any] = {"png": None, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


class Canvas:
    """A figure in the making. All of a user's text must go through `legible`."""

    def __init__(self, fonts: list[str]) -> None:
        self.figure = Figure(dpi=144)
        FigureCanvasAgg(self.figure)
        self.panels: list[Axes] = []
        self.missing: set[str] = set()
        self._fonts = [font_manager.get_font(_font_file(name)) for name in fonts]

    def panel(self, width: float, height: float) -> Axes:
        """Axes of this many inches; their labels and legend take more."""
        across, down = self.figure.get_size_inches()
        self.panels.append(self.figure.add_axes((0, 0, width / across, height / down)))
        return self.panels[-1]

    def legible(self, text: str, most: int = 60) -> str:
        """The text, with a code point in place of each character that no font has."""
        text = shorten(text, most)
        lacking = {c for c in text if not any(f.get_char_index(ord(c)) for f in self._fonts)}
        self.missing |= lacking
        return "".join(f"‹{code_points(char)}›" if char in lacking else char for char in text)

    def legend(self, axes: Axes, entries: list[tuple[Any, str]], **placing: Any) -> None:
        """A key, by default on the right of the axes."""
        placing = placing or {"loc": "upper left", "bbox_to_anchor": (1, 1)}
        key = axes.legend([each for each, _ in entries], ["-"] * len(entries), **placing)
        # Given directly, a label that begins with _ would be left out.
        for text, (_, label) in zip(key.get_texts(), entries, strict=True):
            text.set_text(self.legible(label))

    def arrange(self) -> None:
        """Put the panels in a grid, with as many columns as fit across a page."""
        dpi = self.figure.dpi
        boxes = np.array([axes.get_window_extent().extents for axes in self.panels]) / dpi
        tight = [axes.get_tightbbox() or axes.bbox for axes in self.panels]
        outer = np.array([box.extents for box in tight]) / dpi
        # How far each panel reaches from its lower left corner: left, down, right and up.
        reach = np.abs(outer - boxes[:, [0, 1, 0, 1]])
        for columns in range(len(reach), 0, -1):
            rows = -(-len(reach) // columns)
            columns = -(-len(reach) // rows)
            grid = np.zeros((rows * columns, 4))
            grid[: len(reach)] = reach
            left, down, right, up = np.moveaxis(grid.reshape(rows, columns, 4), 2, 0)
            xs, width = _offsets(left.max(axis=0), right.max(axis=0))
            ys, height = _offsets(up.max(axis=1), down.max(axis=1))
            if width <= PAGE_WIDTH:
                break
        self.figure.set_size_inches(width, height)
        for index, (axes, box) in enumerate(zip(self.panels, boxes, strict=True)):
            x, y = xs[index % columns], height - ys[index // columns]
            across, tall = box[2:] - box[:2]
            axes.set_position((x / width, y / height, across / width, tall / height))


def _offsets(before: Any, after: Any) -> tuple[Any, float]:
    """Where each of a run of panels has its corner, and the length of the run."""
    ends = MARGIN + np.cumsum(before + after + GAP) - GAP
    return ends - after, float(ends[-1] + MARGIN)


def _font_file(name: str) -> str:
    try:
        return font_manager.findfont(
            font_manager.FontProperties(family=[name]), fallback_to_default=False
        )
    except ValueError:
        known = sorted({each.name for each in font_manager.fontManager.ttflist})
        message = f"there is no font called '{name}'; choose from {listing(known, 12, ', ')}"
        raise UsageError(message) from None


def text_width(text: str, points: float = POINTS) -> float:
    """In inches, in the figure's font."""
    font = font_manager.FontProperties(size=points)
    return float(TextToPath().get_text_width_height_descent(text, font, False)[0] / 72)


def series_style(index: int) -> dict[str, Any]:
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}


def compose(draw: Callable[[Canvas], None], font: str | None = None) -> Figure:
    """The figure that `draw` makes, whatever the user's own matplotlib settings."""
    fonts = [font, FONT] if font else [FONT]
    with style.context("default"), mpl.rc_context(_STYLE | {"font.family": fonts}):
        canvas = Canvas(fonts)
        draw(canvas)
        canvas.arrange()
    if canvas.missing:
        lacking = listing(sorted(canvas.missing), 10)
        warn(f"the font lacks {lacking}, so the picture has code points; give another --font")
    return canvas.figure


def render(figure: Figure, to: str) -> bytes:
    """The figure as PNG, SVG or PDF, with its fonts inside, and no date."""
    file = io.BytesIO()
    dpi = min(DPI, int(MAX_PIXELS / max(figure.get_size_inches())))
    with style.context("default"), mpl.rc_context(_STYLE | _SAVING):
        figure.savefig(file, format=to, dpi=dpi, metadata=_NO_DATE[to])
    return file.getvalue()
