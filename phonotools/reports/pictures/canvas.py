"""Panels of exact sizes, set out so that nothing overlaps, and saved the same way each time."""

import io
import textwrap
from collections.abc import Callable
from math import ceil
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import font_manager, style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.textpath import TextToPath
from matplotlib.transforms import ScaledTranslation

from phonotools.messages import DataError, UsageError, listing, shorten, warn
from phonotools.phonology.segments import code_points

FONT = "DejaVu Sans"  # it comes with matplotlib, and has the IPA
POINTS = 8.0
PAGE_WIDTH, COLUMN_WIDTH, GAP, MARGIN = 7.0, 3.4, 0.18, 0.05  # inches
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
    "axes.titlesize": POINTS,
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
    "legend.loc": "lower left",
    "legend.borderpad": 0,
    "legend.borderaxespad": 0,
    "legend.handleheight": 1.2,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1.4,
    "legend.labelspacing": 0.3,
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
        self.panels: list[Axes | None] = []
        self.columns: int | None = None  # by default, as many as fit across a page
        self.key: dict[str, Any] = {}  # the sample that stands beside each label
        self.footnote = ""
        self.missing: set[str] = set()
        self._fonts = [font_manager.get_font(_font_file(name)) for name in fonts]

    def panel(self, width: float, height: float) -> Axes:
        """Axes of this many inches; their labels and legend take more."""
        across, down = self.figure.get_size_inches()
        self.panels.append(axes := self.figure.add_axes((0, 0, width / across, height / down)))
        return axes

    def legible(self, text: str, most: int = 60) -> str:
        """The text, with a code point in place of each character that no font has."""
        text = shorten(text, most)
        lacking = {c for c in text if not any(f.get_char_index(ord(c)) for f in self._fonts)}
        self.missing |= lacking
        return "".join(f"‹{code_points(char)}›" if char in lacking else char for char in text)

    def width_of(self, text: str, points: float = POINTS) -> float:
        """In inches."""
        font = font_manager.FontProperties(size=points)
        return float(TextToPath().get_text_width_height_descent(text, font, False)[0] / 72)

    def label_columns(self, axes: Axes, places: Any, labels: list[str], points: float) -> float:
        """Label evenly spaced columns, and give the size used.

        Crowded labels shrink, then take two lines, and turn only as a last resort, as a turned
        letter is another letter in the IPA.
        """
        unit = np.diff(axes.transData.transform([(0, 1), (1, 1)])[:, 0])[0] / self.figure.dpi
        room = 0.9 * unit / max(0.01, *(self.width_of(each, points) for each in labels))
        smallest = min(1, max(5.5 / points, 0.7))
        lines = 1 if room >= smallest else 2 if 2 * room >= smallest else 0
        points *= min(1, room * lines) if lines else 1
        axes.set_xticks(places, labels, size=points, rotation=0 if lines else 90)
        above = axes.xaxis.get_ticks_position() == "top"
        for index, label in enumerate(axes.get_xticklabels() if lines else ()):
            away = (1.6 * (index % lines) + 0.8 * (not above)) * points / 72
            shift = ScaledTranslation(0, away if above else -away, self.figure.dpi_scale_trans)
            label.set(transform=label.get_transform() + shift, verticalalignment="baseline")
        return points

    def arrange(self) -> None:
        """Put the panels in a grid, with the key and the footnote below it."""
        dpi = self.figure.dpi
        # Each panel's size, and how far it reaches from its corner: left, down, right and up.
        sizes, reach = np.zeros((len(self.panels), 2)), np.zeros((len(self.panels), 4))
        for index, axes in enumerate(self.panels):
            if axes is not None:
                outer = axes.get_tightbbox() or axes.bbox
                sizes[index] = np.divide(axes.bbox.size, dpi)
                reach[index] = np.abs(outer.extents - np.tile(axes.bbox.p0, 2)) / dpi
        for most in [self.columns] if self.columns else range(len(reach), 0, -1):
            rows, columns = ceil(len(reach) / most), self.columns or evenly(len(reach), most)
            grid = np.pad(reach, ((0, rows * columns - len(reach)), (0, 0)))
            left, down, right, up = np.moveaxis(grid.reshape(rows, columns, 4), 2, 0)
            xs, width = _offsets(left.max(axis=0), right.max(axis=0))
            ys, height = _offsets(up.max(axis=1), down.max(axis=1))
            if width <= PAGE_WIDTH:
                break
        width, below = self._add_footer(xs[0], width)
        height += below
        self.figure.set_size_inches(width, height)
        for index, axes in enumerate(self.panels):
            if axes is not None:
                box = np.array([xs[index % columns], height - ys[index // columns], *sizes[index]])
                axes.set_position(tuple(box / [width, height, width, height]))

    def _add_footer(self, left: float, width: float) -> tuple[float, float]:
        """Give the figure's width with the footer, and the footer's height."""
        inches, dpi, height = self.figure.dpi_scale_trans, self.figure.dpi, 0.0
        if self.footnote:
            lines = textwrap.fill(self.legible(self.footnote, 300), int((width - left) * 19))
            text = self.figure.text(left, MARGIN, lines, size=7, va="bottom", transform=inches)
            box = text.get_window_extent()
            width, height = max(width, box.x1 / dpi + MARGIN), box.height / dpi + MARGIN
        for columns in range(len(self.key), 0, -1):
            self.figure.legends.clear()
            key = self.figure.legend(
                list(self.key.values()),
                ["-"] * len(self.key),
                ncols=columns,
                bbox_to_anchor=(left, MARGIN + height),
                bbox_transform=inches,
                handlelength=2.4 if any(map(_is_line, self.key.values())) else 1.1,
            )
            # Given directly, a label that begins with _ would be left out.
            for text, label in zip(key.get_texts(), self.key, strict=True):
                text.set_text(self.legible(label))
            box = key.get_window_extent()
            if box.x1 / dpi + MARGIN <= max(width, COLUMN_WIDTH) or columns == 1:
                return max(width, box.x1 / dpi + MARGIN), height + box.height / dpi + 2 * MARGIN
        return width, height


def _is_line(handle: Any) -> bool:
    return isinstance(handle, Line2D) and handle.get_linestyle() != "None"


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


def evenly(count: int, most: int) -> int:
    """How many to put in a row, so that the rows are equally full: 9, at most 4 a row, gives 3."""
    return ceil(count / ceil(count / most))


def check_count(count: int, things: str, option: str, most: int = 24) -> None:
    if count > most:
        raise DataError(f"{count:,} {things} are too many to draw; choose {most} with {option}")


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
