"""Our own exception filter, which needs no threshold. phonotools-models(7) explains it."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from phonotools.factors.covers import spellable
from phonotools.factors.syntax import escape, factor_texts
from phonotools.factors.windows import EDGE, occurrences
from phonotools.grammars.grammar import ILLICIT, LICIT, MARGINAL, Grammar, rounded
from phonotools.learners.gaps.chance import FEW, Factors, by_chance
from phonotools.learners.gaps.harmony import disharmonic, is_mostly_local
from phonotools.learners.gaps.margins import known_vowels, margin_tiers
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.learners.shared.rows import stack, tier_rows, unseen_segments
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.tiers import MARGINS, Tier
from phonotools.streams.arrays import Mask, ratio

UNBROKEN_TIERS = ("all", *MARGINS, "cv", "stress", "tone")  # these skip nothing
SETTINGS = {"polarity": "negative", "expected": "independence: row total × column total / N"}
# A row has the status of the first reason that applies to it.
REASONS = {"gap": ILLICIT, "exceptional": ILLICIT, "harmony": ILLICIT, "few": MARGINAL, "": LICIT}


def learn(
    lexicon: Lexicon,
    *,
    k: int = 2,
    edges: bool | None = None,
    vowels: Iterable[str] | None = None,
) -> Grammar:
    """Ban the factors that are too rare for chance to explain. Nothing needs tuning.

    Options:
        edges: [on, unless the tier skips segments]
        vowels ('a e i'): The vowels, for a notation that is not built in.
    """
    nuclei = known_vowels(lexicon, vowels)
    margins = margin_tiers(lexicon, nuclei) if k > 1 else {}
    tables: list[pa.Table] = []
    for tier, words in (lexicon.tiers | margins).items():
        only_vowels = tier.name == "all" and nuclei.issuperset(words.segments)  # projected already
        skips = only_vowels or tier.name not in UNBROKEN_TIERS
        may_agree = skips and not is_mostly_local(lexicon, tier, nuclei)
        is_vowel = np.array([segment in nuclei for segment in words.segments], bool)
        with_edges = not skips if edges is None else edges
        tables += _rows(tier, words, is_vowel, k, with_edges, may_agree)
        if tier in margins:  # whether a consonant may begin or end a word is settled on `all`
            unseen = [escape(each) for each in tier.members if each not in words.segments]
            counts = [0.0] * len(unseen)
            tables.append(tier_rows(tier, unseen, status=MARGINAL, observed=counts, reason="few"))
        else:
            tables.append(unseen_segments(tier, words))
    return Grammar("factor", stack(tables), SETTINGS, tiers=(*lexicon.tiers, *margins))


def _rows(
    tier: Tier, words: Corpus, is_vowel: Mask, k: int, edges: bool, may_agree: bool
) -> Iterator[pa.Table]:
    """A table for each length: pairs first, then the longer factors that hold no ban."""
    allowed = np.ones((), bool)
    for length in range(min(2, k), k + 1):
        counts = occurrences(words, length)
        chance, possible = by_chance(counts), spellable(len(counts), length, edges)
        listed = possible & allowed & allowed[..., None] & (chance > 0)
        listed[(EDGE,) * length] &= tier.name in MARGINS  # only these may be empty
        # The edges count as evidence even where they are not listed: a segment that often begins
        # a tier and never follows another is banned there.
        factors = Factors.of(counts, chance, listed, is_vowel)
        harmony = np.zeros_like(listed)
        if may_agree and length == 2:
            harmony = disharmonic(counts, words.segments)
        bans = [factors.gaps(words.counts.sum()), factors.exceptional(), harmony[listed]]
        reasons = np.select([*bans, factors.observed < FEW], range(4), 4)
        allowed = listed.copy()
        allowed[listed] = reasons >= len(bans)
        expected = factors.expected if edges else by_chance(counts * possible)[listed]
        yield tier_rows(
            tier,
            factor_texts(np.flatnonzero(listed), words.segments, length),
            status=pa.array(REASONS.values()).take(reasons),
            observed=rounded(factors.observed),
            expected=rounded(expected),
            ratio=rounded(ratio(factors.observed, expected)),
            reason=pa.array(REASONS.keys()).take(reasons),
        )
