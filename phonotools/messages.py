"""Errors, notes and progress; and the checks that many options share."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")

log = logging.getLogger("phonotools")
progress_bar: ContextVar[Callable[[Iterable[Any], str], Iterable[Any]] | None]
progress_bar = ContextVar("progress_bar", default=None)


class PhonotoolsError(ValueError):
    """The user's mistake, in one line: what is wrong; what to do."""


class UsageError(PhonotoolsError):
    """An option is wrong, whatever the data."""


class DataError(PhonotoolsError):
    """The input is wrong. `row` counts from 0 in a batch, which turns it into a `line`."""

    def __init__(
        self,
        message: str,
        source: str | None = None,
        line: int | None = None,
        *,
        row: int | None = None,
    ) -> None:
        super().__init__(message)
        self.message, self.source, self.line, self.row = message, source, line, row

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.source, self.line) if part is not None)
        return f"{place}: {self.message}" if place else self.message


@contextmanager
def blaming(source: str) -> Iterator[None]:
    """Name the source in any DataError that names none yet."""
    try:
        yield
    except DataError as error:
        error.source = error.source or source
        raise


def note(message: str) -> None:
    """Report a routine choice."""
    log.info(message)


def warn(message: str) -> None:
    """Report something that the user may not expect; unlike a note, it shows in notebooks too."""
    log.warning(message)


def progress(steps: Iterable[T], label: str) -> Iterable[T]:
    """The same steps, behind a progress bar if a command has installed one."""
    bar = progress_bar.get()
    return bar(steps, label) if bar else steps


def listing(items: Iterable[object], most: int = 40, separator: str = " ") -> str:
    """Items for a one-line message, cut short if there are many."""
    texts = [shorten(str(item)) for item in items]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return separator.join(texts[:most]) + rest


def shorten(text: str, most: int = 60) -> str:
    return text if len(text) <= most else text[:most] + "…"


def plural(number: float, noun: str) -> str:
    return f"{number:,.10g} {noun}{'' if number == 1 else 's'}"


def check_choice(option: str, value: str, choices: Iterable[str]) -> None:
    if value not in choices:
        raise UsageError(f"{option} cannot be '{value}'; choose from {', '.join(choices)}")


def check_at_least(option: str, value: int | None, least: int) -> None:
    if value is not None and value < least:
        raise UsageError(f"{option} must be {least} or more, not {value}")


def several(option: Any) -> list[Any]:
    """An option that may be given once, several times or not at all."""
    return [] if option is None else [option] if isinstance(option, str | int) else list(option)


def comma_list(option: str | Iterable[str] | None) -> list[str]:
    """The names in an option such as `licit,marginal`, however often it is given."""
    return " ".join(several(option)).replace(",", " ").split()
