"""The gist of a grammar over pairs: a few broad feature constraints, with what each overstates.

An exact restatement must go around every rare segment and every stray pair, so for a real lexicon
it has dozens of narrow rows. A phonologist states the rule, and then lists what escapes it.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.special import pdtr

from phonotools.factors.syntax import escape, spell
from phonotools.factors.terms import Terms, check_max_features
from phonotools.grammars.grammar import ILLICIT, LICIT, Grammar
from phonotools.messages import DataError
from phonotools.phonology.features.charts import FeatureOption
from phonotools.phonology.features.classes import natural_classes
from phonotools.phonology.features.named import named_classes
from phonotools.phonology.features.table import Features
from phonotools.phonology.tiers import Tier
from phonotools.restating.features import term_texts, with_features
from phonotools.restating.polarity import factor_rules
from phonotools.streams.arrays import Floats, to_numpy

MAX_FEATURES, MOST_CONSTRAINTS = 3, 12
STRICTEST = 8  # the most expected pairs that one licit occurrence can outweigh
PER_FEATURE = 0.75  # each feature in a constraint leaves it this share of its worth
MIXED = 2  # the features that it costs to put vowels and consonants in one class
LEAST_SHARE = 1 / 80  # of all that is banned: a constraint that adds less is a detail
CLEAR, LUCK = 2 / 3, 1 / 1000  # a ban is stated if its O/E is under CLEAR, beyond this much luck
_SHORTLIST = 200
# These only tell neighbouring letters of a chart apart, which a segment's own name does better.
_FINE = ("is_", "glide_", "tone_", "reduced", "central", "labiodental", "tap", "trill")
_COLUMNS = pa.schema(
    dict.fromkeys(("tier", "factor", "status"), pa.string())
    | dict.fromkeys(("observed", "expected", "ratio"), pa.float64())
    | {"except": pa.string()}
)


def to_summary(
    grammar: Grammar, features: FeatureOption = None, max_features: int | None = None
) -> Grammar:
    """Up to a dozen bans for each tier, the weightiest first. It is not the same language.

    The column `except` lists the licit pairs that a ban takes in, the commonest first.
    """
    check_max_features(max_features)
    columns = set(grammar.rows.column_names)
    has_counts = {"observed", "expected"} <= columns and "step" not in columns
    if not (grammar.has_patterns and grammar.is_categorical and has_counts):
        raise DataError("a summary is of a grammar from --model gaps; give one, or --as features")
    grammar, segments, table = with_features(grammar, features)
    rows: list[dict[str, Any]] = []
    for tier in grammar.tiers:
        own = _broad(tier.features or table, tier)
        terms = Terms(tier.members, natural_classes(own, max_features or MAX_FEATURES), True)
        rows += _constraints(grammar, tier, terms, _simplicity(terms, own))
    return replace(
        grammar,
        rows=pa.Table.from_pylist(rows, _COLUMNS),
        settings=grammar.settings | {"polarity": "negative"},
        features=_broad(table, Tier("all", tuple(segments))) if segments else None,
    )


def _broad(table: Features, tier: Tier) -> Features:
    """The broad features of a tier's members. One that the table lacks has none."""
    kept = [at for at, name in enumerate(table.names) if not name.startswith(_FINE)]
    values = np.zeros((len(tier.members), len(kept)), np.int8)
    known = [each for each in tier.members if each in table.segments]
    values[np.isin(tier.members, known)] = table.over(known).values[:, kept]
    return Features(tier.members, tuple(table.names[at] for at in kept), values, table.source)


def _constraints(
    grammar: Grammar, tier: Tier, terms: Terms, simplicity: Floats
) -> Iterator[dict[str, Any]]:
    rows = grammar.rows_of(tier)
    patterns, size = factor_rules(grammar).patterns(tier, [], rows), len(tier.members) + 1
    if patterns.longest > 2:
        raise DataError("only a grammar over pairs (-k 2) has a summary; try --as features")

    def by_pair(values: Any) -> Floats:
        of_pairs = np.nan_to_num(np.asarray(values, float)) * (patterns.lengths == 2)
        return patterns.totals(np.arange(size**2), of_pairs).reshape(size, size)

    observed, expected = (by_pair(to_numpy(rows[name])) for name in ("observed", "expected"))
    banned, licit = (by_pair(to_numpy(rows["status"]) == each) > 0 for each in (ILLICIT, LICIT))
    # To take in a ban earns its expected count. To take in a licit pair costs as much, and more
    # for each occurrence the stricter the bans are. A marginal pair speaks neither way.
    strictness = min(expected[banned].sum() / max(observed[banned].sum(), 1), STRICTEST)
    worth = expected * banned - (expected + strictness * observed) * licit
    least = LEAST_SHARE * (expected * banned).sum()
    # In short words most neighbours are edges, so every pair of segments seems rare, by up to half.
    usual = max(observed[1:, 1:].sum() / max(expected[1:, 1:].sum(), 1), 1 / 2)
    texts = term_texts(terms, tier)
    for _ in range(MOST_CONSTRAINTS):
        pattern = _best(terms, worth, simplicity)
        cells = terms.cells(pattern)
        if worth[cells].sum() <= least:
            return
        worth[cells] = np.minimum(worth[cells], 0)
        seen, due = observed[cells].sum(), expected[cells].sum()
        if pdtr(seen, CLEAR * due * (usual if pattern.all() else 1)) > LUCK:
            continue
        escaping = np.zeros_like(licit)
        escaping[cells] = licit[cells]
        pairs = np.argwhere(escaping)[np.argsort(-observed[escaping], kind="stable")]
        yield {
            "tier": tier.name,
            "factor": spell(pattern[None], texts)[0].as_py(),
            "status": ILLICIT,
            "observed": round(seen, 6),
            "expected": round(due, 6),
            "ratio": round(seen / due, 6),
            "except": "; ".join(spell(pairs, list(map(escape, tier.members))).to_pylist()),
        }


def _simplicity(terms: Terms, table: Features) -> Floats:
    """For each term, the share of its worth that a constraint keeps.

    A class with a name, such as the stops, is simpler than its bundle of features. A class of some
    vowels and some consonants is more often an accident of the features than a generalisation.
    """
    members = terms.members[:, 1:]
    named = {
        mask.tobytes(): 1 + name.count(" ") / 2
        for name, mask in named_classes(table, most_adjectives=1)
    }
    unnamed = np.where(terms.sizes == 1, 1, 1.5 * terms.feature_counts)
    costs = np.minimum(unnamed, [named.get(each.tobytes(), np.inf) for each in members])
    if "syllabic" in table.names:
        vowels = table.having("+syllabic")
        is_mixed = members[:, vowels].any(axis=1) & members[:, ~vowels].any(axis=1)
        costs = costs + MIXED * (is_mixed & ~members.all(axis=1))
    return np.asarray(PER_FEATURE**costs)


def _best(terms: Terms, worth: Floats, simplicity: Floats) -> Any:
    """The pair of terms that is worth most for its features; of equals, the shortest bundles."""
    by_first = simplicity[:, None] * (terms.members @ worth)
    # No second term can do better than to take just the cells that pay.
    firsts = np.sort(np.argsort(-np.maximum(by_first, 0).sum(axis=1), kind="stable")[:_SHORTLIST])
    scores = (by_first[firsts] @ terms.members.T * simplicity).round(6)
    first, second = np.unravel_index(scores.argmax(), scores.shape)
    return np.array([firsts[first], second])
