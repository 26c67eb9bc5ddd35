"""Turns of phrase that the sections share."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from typing import Any

import pyarrow as pa

from phonotools.counts.examples import SEPARATOR, best_first, spelling_column
from phonotools.phonology.corpus import Corpus
from phonotools.reports.text.document import TIE
from phonotools.streams.columns import texts

Row = dict[str, Any]


class Citations:
    """Cites the words of a lexicon by their forms, with their spellings if it has them."""

    def __init__(self, words: pa.Table) -> None:
        forms, at = Corpus.of(words["form"]), spelling_column(words.column_names)
        spellings = None if at is None else texts(words[at])
        worst_first = best_first(forms, forms.counts, spellings)[::-1]
        self.tokens = dict(zip(forms.segments, forms.segment_counts().tolist(), strict=True))
        self.by_frequency = sorted(self.tokens, key=lambda each: -self.tokens[each])
        cited = (forms.strings if spellings is None else spellings).take(worst_first).to_pylist()
        ranked = forms.strings.take(worst_first).to_pylist()
        self.spellings = dict(zip(ranked, cited, strict=True))
        self.merit = {form: place for place, form in enumerate(ranked)}
        self._forms, self._sources = forms.strings, dict[str, str]()
        # The letters of ARPABET would run together; those of the IPA do not.
        digraphs = [each for each in forms.segments if len(each) > 1 and each.isascii()]
        self.space = TIE if 4 * len(digraphs) > len(forms.segments) else ""

    def through(self, changed: pa.Table) -> "Citations":
        """For examples from the same rows with `changed` forms: they are cited as they were."""
        other, forms = copy(self), changed["form"].to_pylist()
        other._sources = dict(zip(forms, self._forms.to_pylist(), strict=True))
        return other

    def __call__(self, examples: str, most: int = 1) -> str:
        """The first of pt-count's `examples`, like `kitap /citap/`."""
        cited = []
        for form in filter(None, examples.split(SEPARATOR)[:most]):
            spelling, sounds = self.spellings.get(form, form), form.replace(" ", self.space)
            cited.append(f"/{sounds}/" if spelling in (form, "") else f"{spelling}{TIE}/{sounds}/")
        return ", ".join(cited)

    def best(self, examples: str) -> str:
        """The best of the examples of several factors."""
        forms = (self._sources.get(form, form) for form in examples.split(SEPARATOR))
        return self(max(forms, key=lambda form: self.merit.get(form, -1)))


def is_geminate(consonants: str) -> bool:
    """Like `k k` or `nː`, or `t t͡s` and `k kʰ`, whose first half is only the closure."""
    match consonants.split():
        case [only]:
            return only.endswith(("ː", ":"))
        case [first, second]:
            return first == second or (second.startswith(first) and not second.isascii())
    return False


def tied(text: str) -> str:
    return text.replace(" ", TIE)


def percent(part: float, whole: float) -> str:
    """Never 0% for some, nor 100% for not all."""
    share = 100 * part / whole
    if 0 < share < 0.1 or 99.9 < share < 100:
        return tied("under 0.1%" if share < 1 else "over 99.9%")
    return f"{share:.1f}%" if 0 < share < 1 or 99 < share < 100 else f"{share:.0f}%"


def joined(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def with_counts(rows: Sequence[Row], column: str, most: int) -> str:
    """Like `s t (120), s p (80) and 3 more`."""
    items = [tied(f"{row['factor']} ({row[column]:,.0f})") for row in rows[:most]]
    return ", ".join(items) + (f" and {len(rows) - most:,} more" if len(rows) > most else "")


def size_of(row: Row) -> int:
    return len(row["factor"].split())


def sums_by_key(pairs: Iterable[tuple[Any, float]]) -> dict[Any, float]:
    """The sum for each key, with the keys in order."""
    sums: dict[Any, float] = defaultdict(float)
    for key, amount in pairs:
        sums[key] += amount
    return dict(sorted(sums.items()))


def with_shares(amounts: Mapping[str, float], last: str = "and") -> str:
    """Like `a vowel (20%) or one consonant (80%)`."""
    whole = sum(amounts.values())
    return joined([f"{name} ({percent(n, whole)})" for name, n in amounts.items()], last)


def table_of(names: Sequence[str], rows: Iterable[Sequence[Any]]) -> pa.Table:
    return pa.Table.from_pylist([dict(zip(names, row, strict=True)) for row in rows])
