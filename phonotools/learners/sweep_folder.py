"""Where pt-learn --sweep puts its grammars."""

import re
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from phonotools.grammars.file import write_grammar
from phonotools.grammars.grammar import Grammar
from phonotools.messages import DataError, UsageError, listing, note, plural
from phonotools.streams.endings import TABLES, FilePath


class SweepFolder:
    """A folder whose tables are the grammars of one sweep and no others, so that a glob is safe."""

    def __init__(self, path: FilePath) -> None:
        if str(path) in ("", "-"):
            raise UsageError("--sweep writes several files; give it a folder")
        self.path = Path(path)
        self.name = self.path.resolve().name.lstrip(".") or "sweep"
        if self.path.exists() and not self.path.is_dir():
            raise DataError("this is not a folder; give --sweep a new name", str(path))
        self._earlier_sweep()

    def write(self, grammars: Mapping[str, Grammar], to: str = "tsv") -> None:
        """Replace any earlier sweep, but only once all of this one is on the disk."""
        self.path.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".draft-", dir=self.path) as drafts:
            for name, grammar in grammars.items():
                write_grammar(grammar, Path(drafts, f"{name}.{to}"), to)
            earlier = self._earlier_sweep()
            for file in earlier:
                file.unlink()
            for draft in list(Path(drafts).iterdir()):
                draft.replace(self.path / draft.name)
        replaced = f", in place of an earlier sweep's {len(earlier)}" if earlier else ""
        note(f"wrote {plural(len(grammars), 'grammar')} to {self.path}{replaced}")

    def _earlier_sweep(self) -> list[Path]:
        """The files that a sweep left here. Any other table is the user's, and is never touched."""
        tables = sorted(file for ending in TABLES for file in self.path.glob(f"[!.]*.{ending}"))
        own = re.compile(rf"{re.escape(self.name)}-theta-[0-9.]+")
        if others := [file.name for file in tables if not own.fullmatch(file.stem)]:
            raise DataError(
                f"the folder holds {listing(others, 3, ', ')}, which could pass for part of the "
                "sweep; give --sweep a folder of its own",
                str(self.path),
            )
        return tables
