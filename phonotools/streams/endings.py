"""What the ending of a file's name promises."""

import os
from collections.abc import Sequence
from pathlib import PurePath

from phonotools.messages import UsageError, check_choice

FilePath = str | os.PathLike[str]

TABLES = ("tsv", "csv", "arrow", "parquet", "xlsx")
COMPRESSIONS = (".gz", ".bz2", ".xz")
_FOR_PEOPLE = {".md": "markdown", ".tex": "latex", ".png": "png", ".svg": "svg", ".pdf": "pdf"}
_FORMATS = {f".{name}": name for name in TABLES} | _FOR_PEOPLE
_FORMATS |= {".feather": "arrow", ".html": "html", ".htm": "html"}
_FOREIGN = """.7z .avro .db .doc .docx .dta .eps .gif .h5 .jpeg .jpg .json .jsonl .lz4 .mat .npy
    .npz .ods .odt .orc .pickle .pkl .rda .rdata .rds .rtf .sav .sqlite .tar .tgz .tif .tiff .webp
    .xls .xlsb .xlsm .xml .yaml .yml .zip .zst"""


def endings(path: FilePath | None) -> tuple[str, str]:
    """The endings that name a format and a compression: `.tsv` and `.gz` for x.tsv.gz."""
    name = PurePath(os.fspath(path or "").lower())
    if name.suffix in COMPRESSIONS:
        return PurePath(name.stem).suffix, name.suffix
    return name.suffix, ""


def chosen_format(
    path: FilePath | None, to: str | None, formats: Sequence[str] = TABLES
) -> str | None:
    """Which of `formats` to write: `to`, or what the ending names, or None if neither says."""
    if to is not None:
        check_choice("--to", to, formats)
    ending, _ = endings(path)
    named = _FORMATS.get(ending)
    if ending in _FOR_PEOPLE and named not in formats and "tsv" in formats:
        raise UsageError(f"cannot write {ending}; pipe the output to pt-show -o {path}")
    if ending in _FOREIGN.split() or named not in (None, *formats):
        offered = " ".join(each for each, name in _FORMATS.items() if name in formats)
        raise UsageError(f"cannot write {ending}; end the name in one of {offered}")
    if named and to and named != to:
        raise UsageError(f"a file called {path} cannot hold {to}; rename it, or drop --to")
    return named or to
