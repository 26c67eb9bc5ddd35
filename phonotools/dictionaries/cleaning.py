"""From words to a lexicon: one spelling for each sound, and no rows that do not belong."""

import unicodedata
from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from phonotools.dictionaries.rewriting import Rewriter, strip_stress_and_tone
from phonotools.dictionaries.tidying import tidy_spellings, with_diacritics_attached, with_ties
from phonotools.dictionaries.transcriptions import without_invisibles
from phonotools.messages import DataError, listing, note, plural, warn
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features import ipa
from phonotools.phonology.features.charts import features_for
from phonotools.phonology.marks import (
    LINK,
    MORPHEME,
    SYLLABLE,
    TONE,
    WORD,
    marks_among,
    with_marks_apart,
)
from phonotools.phonology.words import with_forms
from phonotools.streams.arrays import Ints, Mask, count_before, distinct, first_rows
from phonotools.streams.columns import texts, with_column
from phonotools.streams.stream import Batch, Stream

KEPT = ""
NOISES = ("spn", "sil", "nsn", "SPN", "SIL", "NSN")  # the entries of speech recognisers
# If unknown letters spoil over this share of the words, and this many, the file is not in IPA.
MAX_UNKNOWN_SHARE, MAX_UNKNOWN_WORDS = 0.25, 10
MIN_TONED_SHARE = 0.01  # of the words; fewer have only stray accents


def unclassified(segments: tuple[str, ...]) -> list[str]:
    """The tokens that are neither sounds of IPA or ARPABET nor marks."""
    return sorted(set(segments) - {*features_for(segments).sounds(), *marks_among(segments)})


def default_min_count(words: int) -> float:
    """Slips recur as a lexicon grows, but slowly: 1 at 400 words, 9 at 10,000, 31 at 100,000."""
    return float(np.sqrt(words) / 10 - 1)


def tidied(words: Stream, rewriter: Rewriter, spelt: int | None) -> Stream:
    """Mend the forms, and tell the rewriter how to respell their segments."""
    whole = words.collect()
    # Where there is no spelling to ask, the transcription is believed.
    written = whole.table.column_names.index("form") if spelt is None else spelt
    spellings = [each.casefold() for each in _spellings(whole, written)]
    with whole.locating():
        raw = Corpus.of(whole.table["form"])
        visible = raw.substitute([without_invisibles(each).split() for each in raw.segments])
        mended = with_marks_apart(Corpus.of(with_diacritics_attached(visible.strings)))
        forms = with_ties(mended, spellings)
        stripped = rewriter.stripped(Corpus.of(forms).check_limits())
    rewriter.tidy = tidy_spellings(stripped, spellings)
    whole = replace(whole, table=with_forms(whole.table, forms))
    return replace(words, first=whole, rest=(), trusted=True)


def sifted(
    words: Stream,
    spelt: int | None,
    named: list[str],
    split_as_ipa: bool,
    clean: bool,
    min_count: int | None,
    left_out: bool,
) -> Stream:
    """The rows that `clean`, or else `min_count`, keeps; or those that it leaves out.

    The segments that the user has `named` need not be IPA.
    """
    whole = words.collect()
    sifting = _Sifting(whole, _spellings(whole, spelt))
    if clean:
        sifting.clean(named, split_as_ipa, min_count)
    else:
        sifting.leave_out_rare(min_count or 0)
    sifting.report("--clean" if clean else "--min-count")
    return replace(words, first=sifting.left_out() if left_out else sifting.kept(), rest=())


def _spellings(words: Batch, column: int | None) -> list[str]:
    """What tells which rows are of one word: the spelling, or else the line that they came from."""
    spelt = [""] * len(words.lines) if column is None else texts(words.table[column]).to_pylist()
    pairs = zip(spelt, words.lines.tolist(), strict=True)
    return [unicodedata.normalize("NFD", each.strip()) or str(line) for each, line in pairs]


class _Sifting:
    """A whole table of words, with the reason for each row that has been left out."""

    def __init__(self, batch: Batch, spellings: list[str]) -> None:
        self._batch, self._forms = batch, Corpus.of(batch.table["form"])
        self._word = distinct(pa.array(spellings, pa.string()))[1]
        self._marks = marks_among(self._forms.segments)
        self._reasons: NDArray[np.object_] = np.full(len(self._forms), KEPT, object)
        self._strays: dict[str, list[str]] = {}

    def clean(self, named: list[str], split_as_ipa: bool, min_count: int | None) -> None:
        """Keep the first sound pronunciation of each word, unless an earlier word has it."""
        self._leave_out_non_words()
        self._leave_out_unknown(named, split_as_ipa)
        if min_count is None:
            self._leave_out_stray_tones(named)
        candidates = self._reasons.copy()
        while True:  # a word's next variant steps in, and other segments may then be rare
            self._leave_out_later(self._word, "variant")
            undotted = self._forms.keep_tokens(~self._marked(SYLLABLE))
            self._leave_out_later(distinct(undotted.strings)[1], "repeat")
            least = default_min_count(self._kept.sum()) if min_count is None else min_count
            if not (rare := self._rare(least)):
                return
            self._reasons = candidates
            self._leave_out_strays(rare, "rare segment")
            candidates = self._reasons.copy()

    def leave_out_rare(self, min_count: int) -> None:
        self._leave_out_strays(self._rare(min_count), "rare segment")

    def kept(self) -> Batch:
        table = with_forms(self._batch.table, self._forms.strings)
        return replace(self._batch, table=table).filter(self._kept)

    def left_out(self) -> Batch:
        table = with_column(self._batch.table, "reason", pa.array(self._reasons, pa.string()))
        return replace(self._batch, table=table).filter(~self._kept)

    def report(self, option: str) -> None:
        def described(reason: str, rows: int) -> str:
            strays = f" ({listing(self._strays[reason], 8)})" if reason in self._strays else ""
            return f"{reason} {rows:,}{strays}"

        counts = Counter(self._reasons.tolist())
        kept = counts.pop(KEPT, 0)
        message = f"{option} kept {kept:,} of {plural(len(self._forms), 'row')}"
        if counts:
            message += "; --left-out shows the others: "
            message += ", ".join(described(*each) for each in counts.most_common())
        (note if 2 * kept >= self._word.max(initial=0) + 1 else warn)(message)

    @property
    def _kept(self) -> Mask:
        return np.asarray(self._reasons == KEPT)

    def _marked(self, *kinds: str) -> Mask:
        return self._forms.tokens_in(each for each, kind in self._marks.items() if kind in kinds)

    def _leave_out(self, rows: Mask, reason: str) -> None:
        self._reasons[rows & self._kept] = reason

    def _leave_out_strays(self, segments: list[str], reason: str) -> None:
        self._leave_out(self._forms.words_with(self._forms.tokens_in(segments)), reason)
        self._strays.setdefault(reason, []).extend(segments)

    def _leave_out_later(self, keys: Ints, reason: str) -> None:
        rows = np.flatnonzero(self._kept)
        is_later = self._kept
        is_later[rows[first_rows(distinct(pa.array(keys[rows]))[1])]] = False
        self._leave_out(is_later, reason)

    def _leave_out_non_words(self) -> None:
        forms = self._forms
        is_sound = ~forms.tokens_in([*self._marks, *NOISES])
        self._leave_out(~self._forms.words_with(is_sound), "no sounds")
        # A mark is inside its word if it has sounds on both sides.
        so_far, at_edges = np.cumsum(is_sound), count_before(is_sound, forms.offsets)
        word = forms.word_of_token
        is_inside = (at_edges[word] < so_far) & (so_far < at_edges[word + 1])
        is_hyphen = forms.tokens_in("-") & self._marked(MORPHEME)
        self._leave_out(forms.words_with(self._marked(WORD) & is_inside), "phrase")
        self._leave_out(forms.words_with(is_hyphen & ~is_inside), "affix")
        self._forms = forms.keep_tokens(~self._marked(WORD, MORPHEME, LINK))

    def _leave_out_unknown(self, named: list[str], split_as_ipa: bool) -> None:
        unknown = unclassified(self._forms.used_segments(self._kept[self._forms.word_of_token]))
        unknown = [each for each in unknown if each not in named]
        lettered = [each for each in unknown if any(map(str.isalnum, each))]
        is_spoilt = self._forms.words_with(self._forms.tokens_in(lettered))
        words = len(set(self._word.tolist()))
        lost = words - len(set(self._word[~is_spoilt].tolist()))
        if lost <= max(MAX_UNKNOWN_SHARE * words, MAX_UNKNOWN_WORDS):
            self._leave_out_strays(unknown, "unknown symbol")
            return
        problem = f"too many words have segments that are not IPA ({listing(unknown, 12)})"
        if split_as_ipa:
            remedy = "give their --notation, rename with --map, or use --segment chars"
            raise DataError(f"{problem}; {remedy}", self._batch.source)
        warn(f"{problem}, so they are kept; see --notation and --map")

    def _leave_out_stray_tones(self, named: list[str]) -> None:
        """Where hardly a word has a tone, an accent is someone's way of writing stress."""
        forms = self._forms
        toned = [each for each in forms.segments if set(ipa.respell(each)) & set(ipa.TONE_MARKS)]
        toned = [each for each in toned if ipa.features_of(each) is not None and each not in named]
        if forms.words_with(forms.tokens_in(toned)).sum() < MIN_TONED_SHARE * len(forms):
            self._leave_out_strays(toned, "rare segment")

    def _rare(self, least: float) -> list[str]:
        """The segments and tones that the kept rows have, but fewer than `least` times.

        A vowel counts under all its tones and stresses together.
        """
        forms = self._forms
        counts = forms.take(self._kept).segment_counts()
        sounds = [
            each if each in self._marks else strip_stress_and_tone(each) for each in forms.segments
        ]
        _, places = distinct(pa.array(sounds, pa.string()))
        is_rare = (counts > 0) & (np.bincount(places, counts)[places] < least)
        rare = (forms.segments[code] for code in np.flatnonzero(is_rare))
        # A lone ' may be a slip for anything, and the other marks are no segments.
        return [each for each in rare if each == "'" or self._marks.get(each, TONE) == TONE]
