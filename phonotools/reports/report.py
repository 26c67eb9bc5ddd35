"""What every report can do: be text for people, a table for programs, or a picture."""

from abc import ABC, abstractmethod
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from phonotools.messages import UsageError, check_choice
from phonotools.reports.text.tables import Style, section
from phonotools.streams.sources import FilePath
from phonotools.streams.writer import FORMATS, open_output, write_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from phonotools.reports.pictures.canvas import Canvas

STYLES: dict[str, Style] = {"text": "text", "markdown": "markdown", "latex": "latex"}
PICTURES = ("png", "svg", "pdf")
_ENDINGS = {"md": "markdown", "tex": "latex"} | {each: each for each in (*FORMATS, *PICTURES)}
_OTHER_ENDINGS = ("jpg", "jpeg", "gif", "tif", "tiff", "eps", "ps", "webp", "html", "csv", "xlsx")


class Report(ABC):
    """Print it, or ask for its `format`, `table` or `figure`, or `write` any of them."""

    @abstractmethod
    def format(self, style: Style = "text") -> str:
        """The report as text, Markdown, LaTeX or HTML."""

    @abstractmethod
    def table(self) -> pa.Table:
        """The main table, whole and unrounded."""

    @abstractmethod
    def draw(self, canvas: "Canvas") -> None:
        """Add the picture's panels."""

    def figure(self, font: str | None = None) -> "Figure":
        """The picture as a matplotlib figure, to change before it is saved."""
        _require_matplotlib()
        from phonotools.reports.pictures.canvas import compose

        return compose(self.draw, font)

    def write(
        self, path: FilePath | None = None, to: str | None = None, font: str | None = None
    ) -> None:
        """Write to a file or stdout, in the format `to`, or else by the file's ending."""
        to = output_format(path, to, font) or "text"
        if to in FORMATS:
            write_table(self.table(), path, to)
            return
        if to in STYLES:
            data = self.format(STYLES[to]).encode()
        else:
            from phonotools.reports.pictures.canvas import render

            data = render(self.figure(font), to)
        with open_output(path) as file:
            file.write(data)

    def __str__(self) -> str:
        return self.format()

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        return self.format("html")


def output_format(path: FilePath | None, to: str | None, font: str | None = None) -> str | None:
    """The format that the user chose, by name or by a file's ending, if it can be written."""
    ending = Path(path or "").suffix[1:].lower()
    if to is not None:
        check_choice("--to", to, (*STYLES, *FORMATS, *PICTURES))
    if to is None and ending in _OTHER_ENDINGS:
        raise UsageError(f"cannot write .{ending}; end the name in .{', .'.join(_ENDINGS)} or .txt")
    if to and ending in PICTURES and to != ending:
        raise UsageError(f"--to {to} contradicts the ending .{ending}; drop --to")
    to = to or _ENDINGS.get(ending)
    if to in PICTURES:
        _require_matplotlib()
    elif font is not None:
        raise UsageError("--font is for pictures; drop it, or give -o FILE.pdf")
    return to


def _require_matplotlib() -> None:
    if find_spec("matplotlib") is None:
        raise UsageError("pictures need matplotlib; run: pip install matplotlib")


def several(option: Any) -> list[Any]:
    """An option that may be given once, several times or not at all."""
    return [option] if isinstance(option, str | int) else list(option or ())


class RowsReport(Report):
    """Any table as it stands."""

    def __init__(self, rows: pa.Table, advice: str = "drop --view, or write a table") -> None:
        self.rows, self.advice = rows, advice

    def format(self, style: Style = "text") -> str:
        return section("", self.rows, style)

    def table(self) -> pa.Table:
        return self.rows

    def draw(self, canvas: "Canvas") -> None:
        raise UsageError(f"these rows make no picture; {self.advice}")
