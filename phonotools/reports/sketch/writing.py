"""The sketch as a whole: reading the words, and putting the sections in order."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unicodedata import normalize

from phonotools.learners.gaps.chance import FEW
from phonotools.messages import DataError, UsageError, log, plural, warn
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features import ipa
from phonotools.phonology.features.articulation import HEIGHTS, articulation
from phonotools.phonology.features.charts import (
    FeatureOption,
    find_notation,
    load_features,
    umlaut_advice,
    umlaut_renaming,
)
from phonotools.phonology.features.table import Features
from phonotools.phonology.prosody import without_prosody, written_prosody
from phonotools.phonology.tiers import PREFIX, parse_vowels
from phonotools.reports.report import Document
from phonotools.reports.sketch import prosody, restrictions, sounds, syllables
from phonotools.reports.sketch.pipeline import Pipeline
from phonotools.reports.sketch.wording import Citations
from phonotools.reports.text.document import Section, format_document
from phonotools.reports.text.tables import Style
from phonotools.streams.reader import Tabular
from phonotools.syllables.nuclei import NON_SYLLABIC

FEW_WORDS = 1000
UNNAMED = "words.tsv"
# Finding no tier is a result here, and the empty onset needs no status.
_EXPECTED = ("none:", "no score for")


@dataclass(frozen=True)
class Sketch(Document):
    """Print it, or `write` it. Each of its `sections` has a `pipeline` and its whole `table`."""

    opening: Sequence[str]
    sections: Sequence[Section]
    title: str

    def format(self, style: Style = "text") -> str:
        return format_document(self.title, self.opening, self.sections, style)


def sketch(
    words: Tabular,
    format: str = "table",
    *,
    form: str | int | None = None,
    clean: bool | None = None,
    features: FeatureOption = None,
    vowels: Iterable[str] | None = None,
    sep: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    segmented: bool = False,
) -> Sketch:
    """Describe the phonotactics of a word list, or of a dictionary in one of `read`'s formats.

    The words are cleaned first, as by `read`, unless they are in a notation of the user's own,
    with `features` or `vowels`; `clean` overrides this.
    """
    if features is not None and vowels is not None:
        raise UsageError("--vowels stands in for --features; drop one of them")
    listed = None if vowels is None else " ".join(parse_vowels(vowels))
    notation = _given(features=load_features(features), vowels=listed)
    if clean is None:  # cleaning would leave out whatever the built-in charts do not know
        clean = vowels is None and not isinstance(notation.get("features"), Features)
    reading = _given(
        format=None if format == "table" else format, form=form, sep=sep, header=header,
        encoding=encoding, decimal=decimal, segmented=segmented or None, clean=clean or None,
    )  # fmt: skip
    path = os.fspath(words) if isinstance(words, str | os.PathLike) else "-"
    is_named = Path(path).is_file() and not path.startswith("/dev/")
    lexicon = Pipeline.reading(words, path if is_named else UNNAMED, notation, **reading)
    if not len(lexicon.result):
        raise DataError("there are no words to describe; check the input")
    if any(name.startswith(PREFIX) for name in lexicon.result.column_names):
        raise DataError("a sketch finds its own tiers; give the words without pt-tier's columns")
    segments = Corpus.of(lexicon.result["form"]).segments
    if features is None and umlaut_advice(segments):
        renaming = umlaut_renaming(segments)
        warn(f"these words look like a spelling, so they are read with --map {renaming}")
        lexicon = lexicon.reread(rename=renaming)
    with _as_one_step(path if is_named else None):
        sections = _sections(lexicon)
    title = f"The phonotactics of {Path(path).name}" if is_named else "A sketch of the phonotactics"
    return Sketch(list(_opening(len(lexicon.result), is_named, sections)), sections, title)


def _sections(marked: Pipeline) -> list[Section]:
    prosodic = sorted(written_prosody(Corpus.of(marked.result["form"])))
    if prosodic == ["tone"] and (renaming := _syllabic_nasals(marked)):
        marked = marked.reread(rename=renaming)
    words = marked.reread(strip="stress,tone") if prosodic else marked
    consonants, vowels = (words.segments(each) for each in ("consonants", "vowels"))
    if not vowels:
        raise DataError("no word has a vowel; name them with --vowels")
    # The i̯ of a diphthong is [-syllabic], but nobody would list it among the consonants.
    chart = find_notation([*consonants, *vowels])
    rows = {each: (articulation(each, chart) or ("",))[0] for each in consonants}
    offglides = [each for each in consonants if rows[each] in HEIGHTS and NON_SYLLABIC & {*each}]
    consonants = tuple(each for each in consonants if each not in offglides)
    cite = Citations(words.result)
    cite_marked = Citations(marked.result) if prosodic else cite
    return [
        sounds.inventory(words, consonants, vowels, offglides),
        syllables.shapes(marked, cite_marked),
        syllables.margins(words, "onset", consonants, cite),
        syllables.margins(words, "coda", consonants, cite),
        syllables.medials(words, cite),
        *filter(None, (prosody.stress_or_tone(marked, tier, cite_marked) for tier in prosodic)),
        *restrictions.long_distance(words, cite, _diphthong_heads(marked, vowels)),
        restrictions.local(words, cite),
    ]


def _diphthong_heads(words: Pipeline, vowels: Sequence[str]) -> str:
    """A --map from each nucleus of several vowels to its first that is not high, or its first."""
    nuclei = words.syllables().part("nucleus").merged()
    heads = {}
    for nucleus, count in zip(nuclei.strings.to_pylist(), nuclei.counts, strict=True):
        run = [without_prosody(each) for each in nucleus.split()]
        if len(run) > 1 and set(run) <= set(vowels) and count >= FEW:
            heads[" ".join(run)] = min(run, key=lambda each: ipa.value_of(each, "high") > 0)
    return ",".join(map("=".join, sorted(heads.items())))


def _syllabic_nasals(words: Pipeline) -> str:
    """A --map that marks as syllabic the nasals that bear a level tone, such as Yoruba's ŋ̀."""
    pairs = ((each, normalize("NFD", each)) for each in Corpus.of(words.result["form"]).segments)
    return ",".join(
        f"{each}={spelt[0]}\u0329{spelt[1]}"
        for each, spelt in pairs
        if re.fullmatch("[mɱnɲŋ][\u0300\u0301\u0304]", spelt)
    )


def _opening(size: int, is_named: bool, sections: Sequence[Section]) -> Iterator[str]:
    yield f"In brief: {'; '.join(section.gist for section in sections if section.gist)}."
    yield (
        f"This describes {plural(size, 'word')} as they are transcribed, with any allophones, "
        "transcribers' variants, loans and names, so its symbols need not be phonemes. A sequence "
        "is illicit if it is rarer than chance can explain, marginal if it or a part of it is seen "
        f"under {FEW} times, and otherwise licit. Each section ends with the commands that give "
        "its full table." + ("" if is_named else f" They call the input {UNNAMED}.")
    )
    if {"Stress", "Tone", "Accents"}.isdisjoint(section.title for section in sections):
        yield "Few or none of the words mark stress or tone, so nothing is said of them."
    if size < FEW_WORDS:
        yield (
            "These are too few words to tell most gaps from accidents. What is listed here "
            "occurs, but what is missing may yet be possible, and restrictions may go unseen."
        )


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


@contextmanager
def _as_one_step(source: str | None) -> Iterator[None]:
    """Let the steps give each warning once, and no notes. Their line numbers are not the file's."""
    said = set()

    def is_new_warning(record: logging.LogRecord) -> bool:
        message = record.getMessage()
        is_new = message not in said and not message.startswith(_EXPECTED)
        said.add(message)
        return is_new and record.levelno >= logging.WARNING

    log.addFilter(is_new_warning)
    try:
        yield
    except DataError as error:
        raise DataError(error.message, source) from None
    finally:
        log.removeFilter(is_new_warning)
