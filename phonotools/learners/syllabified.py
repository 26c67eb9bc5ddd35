"""The training words as syllables, and the rows that syllable learners share."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from phonotools.grammars.grammar import ILLICIT, LICIT, Grammar, rounded
from phonotools.grammars.patterns import escape
from phonotools.learners.lexicon import Lexicon
from phonotools.learners.rows import stack
from phonotools.messages import DataError, listing, note, plural, shorten, warn
from phonotools.phonology import arpabet
from phonotools.phonology.charts import FeatureSource
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features import Features
from phonotools.phonology.nuclei import Sounds
from phonotools.phonology.syllabification import ROLE_SYMBOLS
from phonotools.phonology.syllabifier import Rules, Syllabifier
from phonotools.phonology.syllables import BOUNDARY, ROLES, Syllables, breaks_at, quality
from phonotools.phonology.tiers import PREFIX, Tier, parse_vowels
from phonotools.streams.arrays import Mask, count_before, distinct
from phonotools.streams.columns import is_number_or_missing, locate, texts
from phonotools.streams.stream import Stream

SAMPLE_ROWS = 100


def with_parses(words: Stream) -> Stream:
    """Check the column `syllables` against the forms, before a tally parts the two.

    With `roles`, each segment there gains a digit in front: 1 if it is nuclear, plus 2 if it begins
    a later syllable. Columns that have these names but other contents are set aside.
    """
    if any(name.startswith(PREFIX) for name in words.names):
        warn("syllable grammars are learnt from whole words, so the tier: columns are not used")
    with words.first.locating():
        at, roles_at = (locate(words.names, name) for name in ("syllables", "roles"))
        sample = words.first.table.slice(0, SAMPLE_ROWS)
        idle = [roles_at]
        if at is not None and all(map(is_number_or_missing, texts(sample[at]).to_pylist())):
            note(f"{words.source}: the column syllables holds no segments, so it is not used")
            idle.append(at)
        elif at is not None and roles_at is not None:
            idle = (
                [] if set(Corpus.of(texts(sample[roles_at])).segments) <= {*ROLE_SYMBOLS} else idle
            )
    names = [name + ".orig" * (i in idle) for i, name in enumerate(words.names)]

    def paired(table: pa.Table) -> pa.Table:
        table = table.rename_columns(names)
        if at is None or at in idle:
            return table
        forms = Corpus.of(table["form"]).check_limits()
        syllables = Corpus.of(texts(table[at]))
        _check_same(forms, syllables)
        if roles_at is None or idle:
            return table
        tagged = _tagged(forms, syllables, Corpus.of(texts(table[roles_at])))
        names_now = [name + ".orig" * (i == at) for i, name in enumerate(names)]
        return table.set_column(roles_at, "roles", tagged.strings).rename_columns(names_now)

    return words.map(paired)


def _undotted(words: Corpus) -> Corpus:
    return words.keep_tokens(~words.tokens_in([BOUNDARY])) if BOUNDARY in words.segments else words


def _check_same(forms: Corpus, syllables: Corpus) -> None:
    ours, theirs = _undotted(forms), _undotted(syllables).over(forms.segments)
    wrong = np.flatnonzero(ours.lengths != theirs.lengths)
    if not len(wrong) and (differing := ours.values != theirs.values).any():
        wrong = ours.word_of_token[differing]
    for row in wrong[:1].tolist():
        raise DataError(
            f"the syllables '{shorten(str(syllables.strings[row]))}' are not the segments of the "
            f"form with {BOUNDARY} between; mend the row, or cut the column out",
            row=row,
        )


def _tagged(forms: Corpus, syllables: Corpus, roles: Corpus) -> Corpus:
    odd = roles.keep_tokens(~roles.tokens_in(ROLE_SYMBOLS)).lengths > 0
    for row in np.flatnonzero(odd | (roles.lengths != forms.lengths))[:1].tolist():
        raise DataError(
            "the roles are not one of O, N and C for each segment of the form; mend the row, "
            "or cut the column out",
            row=row,
        )
    roles = roles.keep_tokens(~forms.tokens_in([BOUNDARY]))
    dots = syllables.tokens_in([BOUNDARY])
    is_sound, sounding = ~dots, roles.tokens_in(ROLES)
    is_sound[~dots] = sounding
    words = syllables.keep_tokens(is_sound)
    tags = roles.tokens_in("N")[sounding] + 2 * breaks_at(dots, is_sound, words).view(np.int8)
    segments = tuple(f"{tag}{segment}" for segment in words.segments for tag in range(4))
    return replace(words, segments=segments, values=4 * words.values + tags)


@dataclass(frozen=True, eq=False)
class TrainingSyllables:
    """The words that have a nucleus, parsed, with stress and tone taken off their vowels."""

    parse: Syllables
    vowels: tuple[str, ...]  # also those that are known but never occur
    consonants: tuple[str, ...]
    tier: Tier
    inventory: tuple[str, ...]

    @classmethod
    def of(cls, lexicon: Lexicon, vowels: Iterable[str] | None) -> "TrainingSyllables":
        listed = None if vowels is None else parse_vowels(vowels)
        parse = _parse(lexicon, listed)
        marks = set(lexicon.columns["form"].segments).difference(parse.words.used_segments())
        members = sorted(set(lexicon.inventory) - marks | {BOUNDARY})
        parse = _with_nuclei(parse)
        margins = set(parse.words.used_segments(~parse.nuclear))
        nuclear = set(parse.words.used_segments(parse.nuclear))
        unseen = set(members) - margins - nuclear
        known = Sounds.among(unseen, _vowel_features(lexicon), listed)
        distinct_vowels = {each for each in listed or () if not arpabet.features_of(each)}
        plain = {
            each: each if each in distinct_vowels or quality(each) in margins else quality(each)
            for each in nuclear.union(known.vowels) - margins
        }
        words = parse.words.substitute([[plain.get(each, each)] for each in parse.words.segments])
        return cls(
            replace(parse, words=words),
            tuple(sorted(set(plain.values()))),
            tuple(sorted(margins.union(known.consonants, known.unknown))),
            Tier("all", tuple(members)),
            tuple(sorted({*lexicon.inventory, BOUNDARY})),
        )

    def attested(self, part: str) -> pa.Table:
        """A licit row for each onset, nucleus, coda or rime, with how often it occurs."""
        parts = self.parse.part(part)
        if part != "onset":
            parts = parts.take(self.parse.part("nucleus").lengths > 0)
        found, places = distinct(parts.strings)
        sequences = [tuple(each.split()) for each in found.to_pylist()]
        observed = rounded(np.bincount(places, parts.counts).astype(float))
        return part_rows(part, sequences, status=[LICIT] * len(found), observed=observed)

    def grammar(self, tables: Iterable[pa.Table], **fields: Any) -> Grammar:
        """The grammar of these rows, and of bans on the vowels that never occur."""
        unseen = [(each,) for each in self.vowels if each not in self.parse.words.used_segments()]
        bans = part_rows("nucleus", unseen, status=[ILLICIT] * len(unseen))
        rows = stack([*tables, bans])
        return Grammar("syllable", rows, tiers=(self.tier,), inventory=self.inventory, **fields)


def part_rows(part: str, sequences: Sequence[tuple[str, ...]], **columns: Any) -> pa.Table:
    """Rows for one part, the shortest sequences first."""
    factors = pa.array([" ".join(map(escape, each)) for each in sequences], pa.string())
    table = pa.table({"part": pa.repeat(part, len(factors)), "factor": factors, **columns})
    order = sorted(range(len(sequences)), key=lambda row: (len(sequences[row]), sequences[row]))
    return table.take(np.array(order, np.int64))


def _vowel_features(lexicon: Lexicon) -> FeatureSource:
    """What tells vowels from consonants: a chart, if the user's table has no [syllabic]."""
    source = lexicon.feature_source
    if isinstance(source, Features):
        with suppress(DataError):
            source.index("syllabic")
            return source
        return None
    return source


def _parse(lexicon: Lexicon, vowels: tuple[str, ...] | None) -> Syllables:
    if tagged := lexicon.columns.get("roles"):
        tags = np.array([int(each[0]) for each in tagged.segments], np.int8).take(tagged.values)
        words = tagged.substitute([[each[1:]] for each in tagged.segments])
        return Syllables(words, tags >= 2, tags % 2 == 1)
    rules = Rules(features=_vowel_features(lexicon), vowels=vowels)
    words = lexicon.columns.get("syllables") or lexicon.columns["form"]
    given = "syllables" in lexicon.columns
    syllabifier = Syllabifier(replace(rules, diphthongs=None) if given else rules, words)
    parse, _ = syllabifier(words)
    if not given:
        syllabifier.report()
        return parse
    dots = words.tokens_in([BOUNDARY])
    return replace(
        parse, breaks=breaks_at(dots, words.tokens_in(parse.words.used_segments()), parse.words)
    )


def _with_nuclei(parse: Syllables) -> Syllables:
    has_nucleus: Mask = np.diff(count_before(parse.nuclear, parse.words.offsets)) > 0
    if not has_nucleus.any():
        raise DataError("no word has a vowel; give whole words, or name the vowels with --vowels")
    if has_nucleus.all():
        return parse
    lacking = parse.words.take(~has_nucleus)
    warn(
        f"left out {plural(lacking.counts.sum(), 'word')} with no vowel: "
        f"{listing(lacking.strings.to_pylist(), 3, ', ')}"
    )
    tokens = np.repeat(has_nucleus, parse.words.lengths)
    return Syllables(parse.words.take(has_nucleus), parse.breaks[tokens], parse.nuclear[tokens])
