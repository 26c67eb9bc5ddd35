"""Our own gradient model: a word's log probability, smoothed over features, plus how well its
vowels go together. It searches for no constraints, and sees only the words and their features.

tests/studies/loglinear_variants.py is the comparison that chose its defaults.
"""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.factors.syntax import END, START, escape, factor_texts
from phonotools.grammars.grammar import Grammar, rounded
from phonotools.learners.declaration import Traits
from phonotools.learners.loglinear.prior import similarity
from phonotools.learners.loglinear.trigrams import Trigrams
from phonotools.learners.shared.fitting import check_sigma
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.learners.shared.rows import stack, tier_rows
from phonotools.messages import DataError, UsageError, note
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.table import VOWEL, Bundle, Features
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats, Mask, sum_by

MAX_SEGMENTS = 400
DECIMALS = 4  # about as far as the fit goes


@Traits(chooses_rows=False)
def learn(lexicon: Lexicon, *, k: int = 3, sigma: float = 2.0) -> Grammar:
    """Our own gradient model, smoothed by features: the one for predicting ratings.

    A word's score is the sum of its log probabilities on the tiers, each fitted by itself.
    Whole words with no other tier get a tier of their vowels. Beside the whole word, which has
    paid for its segments already, a tier adds only ln P(string) - Σ ln P(segment).
    """
    if k not in (2, 3):
        raise UsageError(f"--model loglinear takes -k 2 or 3, not {k}; drop -k")
    check_sigma(sigma)
    segments = lexicon.segments
    if (most := max(len(tier.members) for tier in lexicon.tiers)) > MAX_SEGMENTS:
        raise DataError(
            f"{most:,} segments are past this model's limit of {MAX_SEGMENTS}; merge some "
            "with pt-read --map or --strip, or cut unused ones from the feature table"
        )
    features = lexicon.features(segments) if segments else None
    tiers = {tier: _dampened(corpus) for tier, corpus in lexicon.tiers.items()}
    whole = next((tier for tier in tiers if tier.name == "all"), None)
    if whole:
        words = tiers[whole]
        if len(tiers) == 1:
            others = _vowel_tier(words, lexicon.features_on(whole))
        else:  # a tier that rewrites may need marks that the whole words have lost
            others = [tier for tier in tiers if tier != whole and not tier.rewrites]
        tiers |= {tier: tier.project(words) for tier in others}
    tables = [
        _fit(tier, corpus, lexicon.features_on(tier), k, sigma, relative=whole not in (None, tier))
        for tier, corpus in tiers.items()
    ]
    return Grammar("weighted", stack(tables), features=features, tiers=tuple(tiers))


def _dampened(corpus: Corpus) -> Corpus:
    """Each distinct string counts by the square root of its count, whatever its length.

    A long word would otherwise outvote a short one by having more windows, though it is mostly
    stems and affixes that have been counted already.
    """
    votes, windows = np.sqrt(corpus.counts), corpus.lengths + 1
    return replace(corpus, counts=votes * np.average(windows, weights=votes) / windows)


def _fit(
    tier: Tier, corpus: Corpus, features: Features, k: int, sigma: float, relative: bool
) -> pa.Table:
    """Rows whose weights add up to -ln P of any string; if `relative`, less that of its symbols."""
    corpus = corpus.over(tier.members)
    kinds = _kinds(features)
    model = Trigrams.of(list(kinds.values()))
    costs = model.fit(corpus, similarity(features), sigma, k)
    tables = [_rows(model, model.normalised(costs), tier, list(kinds))]
    if relative:
        weights = rounded(np.log(model.frequencies(costs, corpus)), DECIMALS)
        tables.append(tier_rows(tier, [END, *map(escape, tier.members)], weight=weights))
    return stack(tables)


def _kinds(features: Features) -> dict[str, Mask]:
    """The vowels and the other segments, or all the segments if they are not of both kinds."""
    if 0 < features.having("+syllabic").mean() < 1:
        vowel = Bundle(((1, features.names[features.index("syllabic")]),))  # by the table's name
        return {str(each): features.mask(each) for each in (vowel, replace(vowel, complement=True))}
    return {str(Bundle()): features.mask(Bundle())}


def _vowel_tier(words: Corpus, features: Features) -> list[Tier]:
    """The tier of vowels, if the words have both vowels and other segments."""
    if not features.has("syllabic"):
        note(f"{features.source} has no feature 'syllabic', so no segment is taken for a vowel")
        return []
    vowels = features.members(VOWEL)
    is_mixed = 0 < len(set(vowels).intersection(words.segments)) < len(words.segments)
    return [Tier("vowels", vowels)] if is_mixed else []


def _rows(model: Trigrams, costs: Floats, tier: Tier, kinds: list[str]) -> pa.Table:
    """A row for each cell that is not 0. Cells with one factor are summed."""
    pair, after, across, before = model.split(costs)
    names = list(map(escape, tier.members))
    first, last = pa.array([START, *names]), pa.array([END, *names])
    first_kind, last_kind = pa.array([START, *kinds]), pa.array([END, *kinds])
    factors = [factor_texts(np.arange(pair.size), tier.members, 2)]
    weights = [pair.ravel()]
    for table, tokens in (
        (after, (first_kind, first, last)),
        (across.transpose(1, 0, 2), (first, first_kind, last)),
        (before.transpose(1, 2, 0), (first, first, last_kind)),
    ):
        cells = np.nonzero(table)
        parts = (each.take(at) for each, at in zip(tokens, cells, strict=True))
        factors.append(pc.binary_join_element_wise(*parts, " "))
        weights.append(table[cells])
    found, totals = sum_by(pa.concat_arrays(factors), np.concatenate(weights))
    return tier_rows(tier, found, weight=rounded(totals, DECIMALS))
