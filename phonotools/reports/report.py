"""What every report can do: be text for people, a table for programs, or a picture."""

from abc import ABC, abstractmethod
from importlib.util import find_spec
from typing import TYPE_CHECKING, cast

import pyarrow as pa

from phonotools.messages import UsageError
from phonotools.reports.text.document import html_page
from phonotools.reports.text.tables import STYLES, Style, section
from phonotools.streams.endings import TABLES, FilePath, chosen_format
from phonotools.streams.writer import open_output, write_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from phonotools.reports.pictures.canvas import Canvas

PICTURES = ("png", "svg", "pdf")


class Document(ABC):
    """Text for people: print it, show it in a notebook, or `write` it."""

    title = "phonotools"

    @abstractmethod
    def format(self, style: Style = "text") -> str:
        """As text, Markdown, LaTeX or HTML."""

    def write(self, path: FilePath | None = None, to: str | None = None) -> None:
        """Write to a file or stdout, in the style `to`, or else by the file's ending."""
        style = cast(Style, chosen_format(path, to, STYLES) or "text")
        text = self.format(style)
        with open_output(path) as file:
            file.write((html_page(self.title, text) if style == "html" else text).encode())

    def __str__(self) -> str:
        return self.format()

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        return self.format("html")


class Report(Document):
    """Print it, or ask for its `format`, `table` or `figure`, or `write` any of them."""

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
        to = output_format(path, to, font)
        if to in TABLES:
            write_table(self.table(), path, to)
        elif to in PICTURES:
            from phonotools.reports.pictures.canvas import render

            data = render(self.figure(font), to)
            with open_output(path) as file:
                file.write(data)
        else:
            super().write(path, to)


def output_format(path: FilePath | None, to: str | None, font: str | None = None) -> str | None:
    """The format that the user chose, by name or by a file's ending, if it can be written."""
    to = chosen_format(path, to, (*STYLES, *TABLES, *PICTURES))
    if to in PICTURES:
        _require_matplotlib()
    elif font is not None:
        raise UsageError("--font is for pictures; drop it, or give -o FILE.pdf")
    return to


def _require_matplotlib() -> None:
    if find_spec("matplotlib") is None:
        raise UsageError("pictures need matplotlib; run: pip install matplotlib")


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
