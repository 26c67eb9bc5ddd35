"""The Sequence-Wise Generalization learner (Payne 2024)."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby, product
from typing import Any

import numpy as np

from phonotools.grammars.grammar import LICIT, MARGINAL, Grammar, rounded
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.learners.shared.syllable_rows import TrainingSyllables, part_rows, reads_syllables
from phonotools.learners.swg.subdivision import Node, Subdivision, is_tolerated
from phonotools.messages import DataError, UsageError, check_choice, comma_list, listing, note, warn
from phonotools.phonology.features.charts import features_for, find_notation
from phonotools.phonology.features.table import CONSONANT, Features
from phonotools.phonology.tiers import MARGINS
from phonotools.streams.arrays import Ints, distinct, distinct_sorted, sum_by

MAX_SEQUENCES = 50_000
# A nucleus in a smaller share of the syllables comes from a few loans or slips. English OY, the
# rarest that Payne counts, has 0.004.
STRAY_SHARE = 0.001
_EVIDENCE = ("status", "observed", "M", "N", "class", "class_M", "class_N")

Rows = dict[tuple[str, ...], dict[str, Any]]


@reads_syllables
def learn(
    lexicon: Lexicon,
    *,
    parts: str | Iterable[str] = "onset",
    generalize: bool = False,
    segmental: bool = False,
    vowels: Iterable[str] | None = None,
) -> Grammar:
    """Payne's learner: an onset is licit, marginal or illicit.

    An onset or coda passes if it occurs with enough of the nuclei, and is licit if enough of its
    class pass. What else is attested is marginal.

    Options:
        parts (onset|coda|onset,coda): What is put to the tolerance test.
        generalize: Admit a licit class's unattested members.
        segmental: Test each sequence alone, with no features.
    """
    tested = comma_list(parts)
    for part in tested or [""]:
        check_choice("--parts", part, MARGINS)
    if segmental and generalize:
        raise UsageError("--generalize needs classes, and --segmental has none; drop one of them")
    syllables = TrainingSyllables.of(lexicon, vowels)
    features = None if segmental else _features(lexicon, syllables, generalize)
    names, nucleus = _nuclei(lexicon, syllables)
    _state_threshold(names)
    settings, tree, tables = {"segmental": "no" if features else "yes"}, {}, []
    for part in ("onset", "nucleus", "coda"):
        if part not in tested:
            tables.append(syllables.attested(part))
            continue
        rows = _tested(syllables, part, nucleus, len(names))
        for node in _tree(rows, features) if features else ():
            outcome = node.split or (LICIT if node.is_licit else MARGINAL)
            line = f"{node.m}/{node.n} {outcome}: {' '.join(node.labels)}"
            tree[f"{part}:{node.path}"] = line
            for sequence in product(*node.members) if generalize and node.is_licit else ():
                rows.setdefault(sequence, _verdict(node) | {"observed": 0.0, "M": 0})
        columns = {name: [row.get(name) for row in rows.values()] for name in _EVIDENCE}
        columns["N"] = [len(names)] * len(rows)
        shown = _EVIDENCE if features else _EVIDENCE[:4]
        tables.append(part_rows(part, list(rows), **{name: columns[name] for name in shown}))
        counts = np.array(columns["observed"])
        if counts[np.array(columns["status"]) == MARGINAL].sum() > counts.sum() / 2:
            warn(
                f"most syllables have a marginal {part}: the words are few, or a narrow "
                "transcription has many nuclei; merge those with pt-read --map or --strip"
            )
    return syllables.grammar(tables, settings=settings, features=features, tree=tree)


def _state_threshold(nuclei: list[str]) -> None:
    least = next(m for m in range(1, len(nuclei) + 1) if is_tolerated(m, len(nuclei)))
    if least == 1:
        warn(f"with only the nuclei {listing(nuclei, 40, ', ')}, all that is attested passes")
    else:
        note(f"to pass takes {least} of the {len(nuclei)} nuclei: {listing(nuclei, 40, ', ')}")


def _features(lexicon: Lexicon, syllables: TrainingSyllables, needed: bool) -> Features | None:
    """The consonants' features; None for a notation that no chart knows."""
    consonants = syllables.consonants
    if lexicon.feature_source is not None:
        return lexicon.features(consonants)
    chart = features_for(consonants, find_notation(lexicon.inventory))
    if unknown := set(consonants).difference(chart.members(CONSONANT)):
        problem = f"{chart.source} has no consonant {listing(sorted(unknown), 10)}"
        if needed:
            raise DataError(f"{problem}; give --features, or drop --generalize")
        warn(f"{problem}, so this is --segmental; for classes, give --features")
        return None
    return chart


def _nuclei(lexicon: Lexicon, syllables: TrainingSyllables) -> tuple[list[str], Ints]:
    """The nuclei that test a margin, and each syllable's place among them, or -1.

    An onglide makes no new nucleus. Strays are left out, as hardly any margin could meet them.
    """
    found, places = distinct(syllables.parse.part("nucleus").strings)
    chart = features_for(syllables.vowels, find_notation(lexicon.inventory))
    consonants = {*syllables.consonants, *chart.members(CONSONANT)}
    heads = []
    for nucleus in (each.split() for each in found.to_pylist()):
        first = next((i for i, each in enumerate(nucleus) if each not in consonants), 0)
        heads.append(" ".join(nucleus[first:]))
    counts = Counter[str]()
    for head, count in zip(heads, np.bincount(places).tolist(), strict=True):
        counts[head] += count
    del counts[""]
    floor = min(STRAY_SHARE * counts.total(), max(counts.values()))
    if strays := {head for head in counts if counts[head] < floor}:
        note(f"the rare nuclei {listing(sorted(strays), 12, ', ')} are licit, but test nothing")
    number = {name: i for i, name in enumerate(sorted(counts.keys() - strays))}
    return list(number), np.array([number.get(head, -1) for head in heads]).take(places)


def _tested(syllables: TrainingSyllables, part: str, nucleus: Ints, nuclei: int) -> Rows:
    """Each attested onset or coda with M, the number of its nuclei, and its own verdict."""
    margins = syllables.parse.part(part)
    if part == "coda":  # a syllable with no nucleus is all onset
        has_nucleus = syllables.parse.part("nucleus").lengths > 0
        margins, nucleus = margins.take(has_nucleus), nucleus[has_nucleus]
    found, places = distinct(margins.strings)
    if len(found) > MAX_SEQUENCES:
        raise DataError(f"there are over {MAX_SEQUENCES:,} distinct {part}s; check the vowels")
    observed = rounded(sum_by(margins.strings, margins.counts)[1]).tolist()
    pairs = distinct_sorted((places.astype(np.int64) * nuclei + nucleus)[nucleus >= 0])
    partners = np.bincount(pairs // nuclei, minlength=len(found)).tolist()
    return {
        tuple(text.split()): {
            "status": LICIT if not text or (m and is_tolerated(m, nuclei)) else MARGINAL,
            "observed": count,
            "M": m,
        }
        for text, count, m in zip(found.to_pylist(), observed, partners, strict=True)
    }


def _tree(rows: Rows, features: Features) -> list[Node]:
    """Grow a tree for each length, and give each row the verdict of its class."""
    tree = []
    for _, group in groupby(sorted(filter(None, rows), key=lambda s: (len(s), s)), len):
        sequences = list(group)
        passed = [rows[each]["status"] == LICIT for each in sequences]
        nodes = list(Subdivision(sequences, passed, features).nodes())
        leaves = [node for node in nodes if not node.split]
        # A licit class also takes in what fits it from other branches, unless licit already.
        claims = [(node, node.rows) for node in leaves if not node.is_licit]
        claims += [(node, node.fitting) for node in leaves if node.is_licit]
        claims += [(node, node.rows) for node in leaves if node.is_licit]
        for node, claimed in claims:
            for row in claimed:
                rows[sequences[row]] |= _verdict(node)
        tree += nodes
    return tree


def _verdict(node: Node) -> dict[str, Any]:
    status = LICIT if node.is_licit else MARGINAL
    return {"status": status, "class": " ".join(node.labels), "class_M": node.m, "class_N": node.n}
