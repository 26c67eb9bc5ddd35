"""CLDF word lists, read as their metadata say."""

import json
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from phonotools.messages import DataError, listing, note
from phonotools.streams.arrays import to_numpy
from phonotools.streams.columns import locate, texts
from phonotools.streams.reader import Tabular
from phonotools.streams.stream import Stream


@dataclass(frozen=True)
class FormTable:
    """Where a table of forms is, and what its columns are called."""

    table: Tabular
    segments: str = "Segments"
    spelling: str = "Form"
    language: str = "Language_ID"
    sep: str | None = None
    delimiter: str | None = None  # between segments

    def spelling_in(self, forms: Stream) -> str | None:
        return None if locate(forms.names, self.spelling) is None else self.spelling


def find_forms(words: Tabular) -> FormTable:
    """The forms of a dataset, given its folder, its metadata, or the table itself."""
    if not isinstance(words, str | os.PathLike) or words == "-":
        return FormTable(words)
    path = Path(words)
    is_table = not path.is_dir() and path.suffix != ".json"
    folder = path if path.is_dir() else path.parent
    candidates = [*sorted(folder.glob("*metadata.json")), *folder.glob("cldf/*metadata.json")]
    for metadata in [path] if path.suffix == ".json" else candidates:
        try:
            found = _described_in(metadata)
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            message = f"is not CLDF metadata ({error}); mend it, or move it away"
            raise DataError(message, str(metadata)) from None
        if found and (not is_table or Path(str(found.table)) == path):
            note(f"following {metadata}")
            return found
    if path.suffix == ".json":
        raise DataError("describes no FormTable; name the metadata of a word list", str(path))
    return FormTable(words if is_table else path / "forms.csv")


def _described_in(metadata: Path) -> FormTable | None:
    def term(entry: dict[str, Any], key: str) -> str:
        return str(entry.get(key, "")).rpartition("#")[2]

    dataset = json.loads(metadata.read_bytes())
    for table in dataset.get("tables", []):
        if term(table, "dc:conformsTo") == "FormTable":
            columns = {term(each, "propertyUrl"): each for each in table["tableSchema"]["columns"]}
            names = {role: column["name"] for role, column in columns.items()}
            return FormTable(
                metadata.parent / table["url"],
                names.get("segments", FormTable.segments),
                names.get("form", FormTable.spelling),
                names.get("languageReference", FormTable.language),
                (table.get("dialect") or dataset.get("dialect") or {}).get("delimiter"),
                columns.get("segments", {}).get("separator", "").strip() or None,
            )
    return None


def one_language(forms: Stream, layout: FormTable, language: str | None) -> Stream:
    """The rows of one language; with no `language`, there is only one."""
    column = locate(forms.names, layout.language)
    if column is None:
        if language is not None or any("lang" in each.lower() for each in forms.names):
            message = f"no column is called {layout.language}; put the metadata beside the table"
            raise DataError(message, forms.source)
        return forms
    # A form table is small, and only all of it can say which languages there are.
    whole = forms.collect()
    languages = pc.utf8_trim_whitespace(texts(whole.table.column(column)))
    known = pc.unique(languages).to_pylist()
    if language in known:
        whole = whole.filter(to_numpy(pc.equal(languages, language)))
    elif language is not None or len(known) > 1:
        problem = "there are several languages" if language is None else f"there is no '{language}'"
        advice = "give pt-read --from cldf --language with one of"
        message = f"{problem}; {advice} {listing(known, 20, ', ')}"
        raise DataError(message, forms.source)
    return replace(forms, first=whole, rest=())
