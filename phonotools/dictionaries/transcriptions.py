"""From transcriptions as a dictionary prints them to one segmented form in each row."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pyarrow as pa

from phonotools.dictionaries.notations import NOTATIONS
from phonotools.dictionaries.segmenting import split
from phonotools.messages import DataError, note, plural, warn
from phonotools.phonology.features import arpabet, ipa
from phonotools.phonology.features.letters import LETTERS, MANNER
from phonotools.phonology.header import is_letter, is_segment
from phonotools.phonology.words import SAMPLE_ROWS, with_forms
from phonotools.streams.columns import is_text, texts
from phonotools.streams.stream import Batch, Stream

DELIMITERS = ".-_|+,"
APOSTROPHES = ("stress", "ejective")
MIN_EVIDENCE = 50  # so many rows must show that spaces divide syllables

_VOWELS = "".join(set(LETTERS) - set(MANNER)) + "ɚɝ"
_OBSTRUENTS = "".join(each for each in MANNER if LETTERS[each]["sonorant"] < 0) + "gʦʧ"
_INVISIBLE = re.compile("[\xad\u034f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f]")
_ENCLOSED = r"/[^/]*/|\[[^][]*\]"
_ALONE = re.compile(r"([^,;~/\[(⁽]*)|/([^,;~/\[(⁽]*)/")
_TRANSCRIBED = re.compile("^/.*/$|[æðŋθ\u0250-\u02e9]")
_OPTIONAL = r"[(⁽]([^\s()⁽⁾][\u02b0-\u036f:]*)[)⁾]"  # one sound, unlike a flag such as (en)


def with_variants(words: Stream, *, unsplit: bool, notation: str | None) -> Stream:
    """A row for each variant in a form, without the slashes or brackets around it."""
    if notation == "disc":  # in which nearly all punctuation is a sound
        return words
    tilde = "" if notation else "~"
    between = rf"[,;{tilde}]|(?<=[/\]])\s*(?:or\s+)?(?=[/\[])" if unsplit else rf" [,;{tilde}] "
    added = 0

    def variants(text: str) -> list[str]:
        if alone := _ALONE.fullmatch(text):  # most are, and this is quick
            return [alone[1] or alone[2] or ""]
        pieces = [each.strip() for each in re.split(between, text) if each.strip()]
        # The brackets may be around each variant, or around them all.
        if re.fullmatch(_ENCLOSED, text.strip()):
            pieces = [each.strip() for each in re.split(between, text.strip()[1:-1])]
        pieces = [each[1:-1] if re.fullmatch(_ENCLOSED, each) else each for each in pieces]
        if unsplit:
            pieces = [re.sub(_OPTIONAL, kept, each) for each in pieces for kept in (r"\1", "")]
        return list(dict.fromkeys(filter(str.strip, pieces))) or [""]

    def expand(batch: Batch) -> Batch:
        nonlocal added
        forms = batch.table["form"].to_pylist()
        each = list(map(variants, forms))
        rows = np.repeat(np.arange(len(each)), [len(found) for found in each] or 0)
        added += len(rows) - len(each)
        batch = batch.take(rows)
        return replace(batch, table=with_forms(batch.table, [v for found in each for v in found]))

    def report() -> None:
        if added:
            note(f"variant pronunciations make {plural(added, 'more row')}")

    return words.map_batches(expand).finally_(report)


def sample_of(words: Stream, column: int | str = "form") -> list[str]:
    """Forms from all over the first batch, as a dictionary's first entries are seldom typical."""
    forms = texts(words.first.table[column])
    return list(forms.to_pylist()[:: 1 + len(forms) // SAMPLE_ROWS])


def transcribed_share(words: Stream, column: int) -> float:
    """How much of a column has slashes around it, or letters that only IPA uses."""
    if not is_text(words.first.table[column]):
        return 0
    cells = list(filter(None, sample_of(words, column)))
    return sum(bool(_TRANSCRIBED.search(cell)) for cell in cells) / max(len(cells), 1)


def refuse_spellings(words: Stream, column: int) -> None:
    """Refuse a column that was only guessed to hold the words, if another looks transcribed."""
    is_guessed = words.names[column].strip().lower() == "word" or "col2" in words.names
    if not is_guessed or transcribed_share(words, column) > 0.1:
        return
    for other in range(len(words.names)):
        if transcribed_share(words, other) > 0.5:
            raise DataError(
                f"the pronunciations seem to be in column {other + 1}, not {column + 1}; "
                "give --from dictionary, or say which with --form"
            )


def is_split(forms: Sequence[str]) -> bool:
    """Whether the spaces in these forms stand between segments, and not between words."""
    runs = " ".join(forms).split()
    if 2 * sum(bool(arpabet.features_of(run)) for run in runs) > len(runs):
        return True
    letters = [char for char in re.sub(f"[{ipa.TIES}].", "", "".join(runs)) if is_letter(char)]
    return len(runs) > len(forms) and len(letters) < 1.9 * len(runs)


def find_delimiter(forms: Sequence[str]) -> str | None:
    """The character between the segments of forms such as B.AH.T, if there is one."""
    for delimiter in DELIMITERS if not any(" " in form.strip() for form in forms) else ():
        runs = [run for form in forms for run in form.strip().strip(delimiter).split(delimiter)]
        if len(runs) >= 2 * len(forms) > 0 and np.mean(list(map(is_segment, runs))) > 0.95:
            note(f"the segments are joined by '{delimiter}'")
            return delimiter
    return None


def segmenter(
    sample: Sequence[str],
    method: str | None,
    inventory: Sequence[str],
    notation: str | None,
    apostrophe: str | None,
) -> Callable[[pa.Table], pa.Table]:
    """What splits each batch's forms. The sample decides what spaces and apostrophes mean."""
    spaced = is_split(sample)
    is_ipa = method == "ipa"
    if notation == "xsampa" and any(re.search(r"(^|[ .-])'", form) for form in sample):
        note("' begins syllables, so it is read as stress and not as X-SAMPA's palatalization")
        apostrophe = "stress"
    elif is_ipa and not notation:
        apostrophe = apostrophe or _apostrophe_in(sample)
    to_ipa = cache(NOTATIONS[notation]) if notation else without_invisibles

    def convert(run: str) -> str:
        return to_ipa(re.sub("['’]", "ˈ", run) if apostrophe == "stress" else run)

    gap = " " if spaced else _gap_in([" ".join(map(convert, each.split())) for each in sample])

    def segment(table: pa.Table) -> pa.Table:
        forms = table["form"].to_pylist()
        if not is_ipa and not notation:
            return with_forms(table, split(forms, method, inventory))
        runs = [[convert(run) for run in form.split()] for form in forms]
        distinct = list(dict.fromkeys(run for word in runs for run in word))
        is_done = notation in ("disc", "arpabet") or (notation and spaced)
        done = distinct if is_done else split(distinct, "ipa", inventory)
        segments = dict(zip(distinct, done, strict=True))
        return with_forms(table, [_join([segments[run] for run in word], gap) for word in runs])

    return segment


def _join(runs: list[str], gap: str) -> str:
    """A word from its split runs, with the gap between them unless a boundary stands there."""
    if len(runs) == 1 or gap == " " or not any(" " in run for run in runs):
        return " ".join(runs)
    edge = re.escape(ipa.BOUNDARIES)
    return re.sub(f"(?<=[{edge}])\t|\t(?=[{edge}])", " ", "\t".join(runs)).replace("\t", gap)


def without_invisibles(run: str) -> str:
    """A run without invisible characters. A zero-width joiner is a tie, if one sound results."""
    if not _INVISIBLE.search(run):
        return run
    run = re.sub(f"(?<=[{_VOWELS}])\u200d(?![{_VOWELS}])", "", run)
    run = re.sub(r"(?<=.)\u200d(?=.)", ipa.TIES[0], run)
    return _INVISIBLE.sub("", run)


def _apostrophe_in(sample: Sequence[str]) -> str:
    """Stress, if most words have one, always before a vowel, and some follow no obstruent."""
    marked = [unicodedata.normalize("NFD", form) for form in sample if re.search("['’]", form)]
    text = "\n".join(marked)
    last = re.findall(f"['’][^{_VOWELS}\n]*$", text, re.M)
    if 2 * len(marked) <= len(sample) or len(last) > 0.01 * len(marked) or "ˈ" in "".join(sample):
        return "ejective"
    if len(re.findall(f"[^{_OBSTRUENTS}ʷʲ/\\[\n]['’]", text)) >= 0.1 * len(marked):
        note("' is read as stress; if it marks ejectives, give --apostrophe ejective")
        return "stress"
    if re.search(r"\w['’]", text):
        warn("' is read as in the ejective k'; if it marks stress, give --apostrophe stress")
    return "ejective"


def _gap_in(sample: Sequence[str]) -> str:
    """What a space stands for: a word boundary, or in Chinese or Vietnamese a syllable's."""
    spaced = [unicodedata.normalize("NFD", form) for form in sample if " " in form]
    runs = " ".join(spaced).split()
    is_common = len(spaced) >= max(MIN_EVIDENCE, len(sample) / 5)
    nucleus = f"(?:[{_VOWELS}][\u0300-\u036fː:]*)+"
    if is_common and np.mean([len(re.findall(nucleus, run)) < 2 for run in runs]) > 0.8:
        note("spaces stand between syllables, and are written as dots")
        return " . "
    return " # "
