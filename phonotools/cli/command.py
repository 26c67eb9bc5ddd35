"""Turning a function into a command that behaves like all the others."""

import gc
import inspect
import logging
import os
import re
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import suppress
from dataclasses import is_dataclass
from functools import partial
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperCommand, TyperOption

from phonotools import __version__
from phonotools.cli.overwriting import protect_inputs
from phonotools.messages import PhonotoolsError, UsageError, log, progress_bar

SECONDS_BEFORE_PROGRESS = 0.5
# In --help, the options that all commands share come last, under these headings.
_SHARED = {
    "Input": ("form", "sep", "header", "encoding", "decimal", "segmented"),
    "Output": ("output", "to", "quiet"),
    "Help": ("help", "version", "install_completion", "show_completion"),
}


class _PlainCommand(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        parameters = super().get_params(ctx)
        for each in parameters:
            vars(each)["get_runtime_param"] = partial(_WithoutPydantic, each)
        return parameters

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuse two values for an option that takes one, of which typer would keep the last."""
        single = [
            each
            for each in self.params
            if isinstance(each, TyperOption) and not each.multiple and not ctx.resilient_parsing
        ]
        for each in single:
            each.multiple = True
        found = self.make_parser(ctx).parse_args(list(args))[0]
        for each in single:
            each.multiple = False
        for each in single:
            if len(set(found.get(each.name or "", ()))) > 1:
                flags = "/".join([*each.opts, *each.secondary_opts])
                raise UsageError(f"{flags} is given twice, with different values; give it once")
        return super().parse_args(ctx, args)

    def get_help(self, ctx: Any) -> str:
        """Every argument is text, so its type says nothing; and braces are our lists' syntax."""
        text = re.sub(r"\{([A-Z]+)\}", r"\1", super().get_help(ctx))
        return re.sub(r" <(str|list\[str\])>", lambda kind: " " * len(kind[0]), text)

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """Put each option under its heading: a shared one, its `rich_help_panel`, or Options."""
        shared = {name: heading for heading, names in _SHARED.items() for name in names}
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for each in self.get_params(ctx):
            heading = shared.get(each.name or "") or getattr(each, "rich_help_panel", None)
            if record := each.get_help_record(ctx):
                sections.setdefault(heading or f"{each.param_type_name.title()}s", []).append(
                    record
                )
        for heading in [*(each for each in sections if each not in _SHARED), *_SHARED]:
            if sections.get(heading):
                with formatter.section(heading):
                    formatter.write_dl(sections[heading])


class Command:
    """A command, from a function of typer options and dataclasses of them; call it to run it."""

    def __init__(self, function: Callable[..., None], example: str) -> None:
        self.name = "pt-" + function.__module__.rpartition(".")[2]
        self.app = typer.Typer(rich_markup_mode=None, pretty_exceptions_enable=False)
        self.app.command(
            self.name,
            cls=_PlainCommand,
            help=inspect.getdoc(function),
            # The example comes last, where it stays on the screen.
            epilog=f"\b\n{inspect.cleandoc(example)}\n\nSee: man {self.name}",
            context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
        )(_with_flat_options(function, self.name))

    def __call__(self) -> NoReturn:
        _prepare_process(self.name)
        command = typer.main.get_command(self.app)
        try:
            status = command.main(prog_name=self.name, standalone_mode=False)
            gc.freeze()  # or else Python would go through every imported object as it exits
            sys.exit(status)
        except typer.TyperException as error:
            message = getattr(error, "format_message", error.__str__)().rstrip(".")
            self._fail(f"{message}; see {self.name} --help", 2)
        except PhonotoolsError as error:
            self._fail(str(error), 2 if isinstance(error, UsageError) else 1)
        except OSError as error:
            place = error.filename or "<stdout>"
            self._fail(f"{place}: {error.strerror}; check that it can be written", 1)
        except MemoryError:
            self._fail("out of memory; give it less data or a smaller model", 1)

    def _fail(self, message: str, status: int) -> NoReturn:
        printable = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in message)
        print(f"{self.name}: {printable}", file=sys.stderr, flush=True)
        os._exit(status)  # a full disk would otherwise fail again as stdout closes


def _print_version(asked: bool) -> None:
    if asked:
        print(f"phonotools {__version__}")
        raise typer.Exit


def _universal(
    quiet: Annotated[bool, typer.Option("-q", "--quiet", help="Print errors only.")] = False,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    log.setLevel(logging.ERROR if quiet else logging.INFO)
    if not quiet and sys.stderr.isatty():
        progress_bar.set(_show_progress)


def _with_flat_options(function: Callable[..., None], command: str) -> Callable[..., None]:
    """The function as typer must see it, with each dataclass parameter spread into its fields."""
    own = inspect.signature(function).parameters
    groups: dict[str, Any] = {
        name: each.annotation for name, each in own.items() if is_dataclass(each.annotation)
    }

    def take(target: Any, options: dict[str, Any]) -> Any:
        return target(**{name: options.pop(name) for name in inspect.signature(target).parameters})

    def run(**options: Any) -> None:
        protect_inputs(command, options, (each.name for each in parameters if _names_a_file(each)))
        take(_universal, options)
        grouped = {name: take(group, options) for name, group in groups.items()}
        function(**options, **grouped)

    parameters: list[inspect.Parameter] = []
    for name, each in own.items():
        parameters += (
            inspect.signature(groups[name]).parameters.values() if name in groups else [each]
        )
    parameters += inspect.signature(_universal).parameters.values()
    signature = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in parameters])
    run.__signature__ = signature  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def _names_a_file(option: inspect.Parameter) -> bool:
    declarations = getattr(option.annotation, "__metadata__", ())
    return any(re.search("FILE|GRAMMAR", each.metavar or "") for each in declarations)


class _WithoutPandas:
    """pyarrow would spend 0.3 s importing pandas, if installed, only to check types against it."""

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


class _WithoutPydantic:
    """typer would spend a fifth of a short run importing pydantic, only to check that text is text.

    This stands in for its checker, by a hook that typer does not document. Should the hook go,
    this is never called.
    """

    def __init__(self, parameter: Any) -> None:
        self.parameter = parameter

    def coerce(self, value: Any, **context: Any) -> Any:
        wanted = self.parameter.type_descriptor.annotation
        if value is None or (isinstance(value, str) and wanted is str):
            return value
        if wanted == list[str]:
            return list(value)
        return type(self.parameter).get_runtime_param(self.parameter).coerce(value, **context)


def _prepare_process(name: str) -> None:
    for standard, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, standard) is None:  # closed by the shell; writing to stdout must then fail
            access = os.O_RDONLY if standard == "stdout" else os.O_RDWR
            setattr(sys, standard, os.fdopen(os.open(os.devnull, access), mode))
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # clears drafts
    sys.meta_path.insert(0, _WithoutPandas())
    # Our matrices are small: threads would only spin, and make sums depend on the machine.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    _tune_for_streams()
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter(f"{name}: %(message)s"))
    log.addHandler(handler)


def _tune_for_streams() -> None:
    gc.set_threshold(100_000)  # imports make many objects, and batches few: saves 10 ms
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # shared with numpy: saves 25 MB
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):  # a pipe that holds a batch lets both of its ends work at once
            fcntl.fcntl(sys.stdout.fileno(), fcntl.F_SETPIPE_SZ, 1 << 20)


def _show_progress(steps: Iterable[Any], label: str) -> Iterator[Any]:
    """Draw a bar once the work has proved to be long."""
    total = len(steps) if isinstance(steps, Sized) else None
    rest, start = iter(steps), time.monotonic()
    for done, step in enumerate(rest, 1):
        yield step
        if time.monotonic() - start > SECONDS_BEFORE_PROGRESS and done != total:
            remaining = (each for each in rest)  # hides the iterator's own, shorter, length
            with typer.progressbar(remaining, total, label, file=sys.stderr) as bar:
                bar.update(done)
                yield from bar
