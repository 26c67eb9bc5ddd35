"""A grammar whose constraints the learner finds by itself, by either search."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from phonotools.factors.terms import Terms, check_max_features, default_max_features
from phonotools.grammars.grammar import Grammar, rounded
from phonotools.learners.maxent.accuracy import by_accuracy
from phonotools.learners.maxent.found import Found, example_text
from phonotools.learners.maxent.gain import by_gain, readable_terms
from phonotools.learners.maxent.likelihood import Likelihood
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.learners.shared.rows import evidence
from phonotools.learners.shared.schedule import theta_steps
from phonotools.messages import DataError, UsageError, check_at_least, listing, note, warn
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.classes import natural_classes
from phonotools.phonology.features.table import Features
from phonotools.phonology.tiers import PREFIX, Tier

DEFAULT_K, MAX_K, DEFAULT_THETA = 2, 4, 0.3
READABLE_FEATURES = 3  # in a bundle, by default, for gain
# For accuracy, whose work grows with the k-th power of their number; for k = 1, 2, 3, 4.
MOST_CLASSES = (6000, 1500, 1000, 50)  # by default
MAX_TERMS = (100_000, 10_000, 2_000, 150)
EXPECTED = "MaxEnt’s E: the violations expected under the constraints that came before"


class SearchOptions(NamedTuple):
    """As the user gave them; None is the default."""

    search: str | None
    k: int | str | Mapping[str, int] | None
    edges: bool | None
    theta_max: float | None
    max_constraints: int | None
    max_features: int | None


def search_for_grammar(
    lexicon: Lexicon, words: Corpus, options: SearchOptions, sigma: float
) -> Grammar:
    tiers, most, edges = list(lexicon.tiers), options.max_constraints, options.edges is not False
    lengths = _lengths(options.k, [tier.name for tier in tiers])
    check_max_features(limit := options.max_features)
    check_at_least("--max-constraints", most, 1)
    features = lexicon.features(lexicon.segments) if lexicon.segments else None
    tables = [lexicon.features_on(tier) for tier in tiers]
    model = Likelihood(words, list(zip(tiers, lengths, strict=True)))
    settings = {"search": options.search or "accuracy", "k": _lengths_text(lengths, tiers)}
    settings |= {"edges": "yes" if edges else "no", "expected": EXPECTED}
    if options.search == "gain":
        if options.theta_max is not None:
            raise UsageError("--search gain stops by itself; drop --theta-max or --sweep")
        limit = limit or READABLE_FEATURES
        terms = [readable_terms(table, limit) for table in tables]
        chosen = by_gain(model, terms, edges, sigma, most)
        reason, remedy = "gain", "give more words"
    else:
        steps = theta_steps(options.theta_max, DEFAULT_THETA)
        if steps[-1] == 1 and most is None:
            raise UsageError(
                "at θ = 1 every constraint with O < E qualifies; give --theta-max 0.9 or less, "
                "or --max-constraints"
            )
        settings["theta-max"] = f"{steps[-1]:g}"
        limit = limit or default_max_features(tables, lengths, MOST_CLASSES)
        terms = [_with_complements(t, k, limit) for t, k in zip(tables, lengths, strict=True)]
        chosen = by_accuracy(model, terms, edges, sigma, most, steps)
        reason, remedy = "step", "raise --theta-max"
        if len(chosen) == most:
            note(f"stopped at --max-constraints {most}, at θ = {chosen[-1].reason:g}")
    if not chosen:
        warn(f"no constraint has enough evidence, so every word scores 0; {remedy}")
    settings |= {"max-features": str(limit)} if limit else {}
    weights = rounded(model.weights)
    rows = _rows(chosen, tiers, terms, reason).add_column(2, "weight", [weights])
    return Grammar("weighted", rows.filter(weights > 0), settings, features)


def _lengths(k: int | str | Mapping[str, int] | None, tiers: Sequence[str]) -> list[int]:
    """Each tier's k, from a number or from the likes of `all=2,vowels=3`."""
    if isinstance(k, str):
        entry = r"\s*(.+?)\s*=\s*(\d+)\s*(?:,|$)"  # a tier's name may hold commas
        if re.sub(entry, "", k) or not k:
            raise UsageError(f"-k takes a number, or one for each tier (all=2,vowels=3), not '{k}'")
        k = {name: int(length) for name, length in re.findall(entry, k)}
    if not isinstance(k, Mapping):
        k = dict.fromkeys(tiers, DEFAULT_K if k is None else k)
    k = {name.removeprefix(PREFIX): length for name, length in k.items()}
    if stray := sorted(set(k).difference(tiers)):
        raise UsageError(
            f"-k names {listing(stray)}, but the words' tiers are {listing(tiers)}; "
            "add it with pt-tier, or mend the name"
        )
    if not all(1 <= length <= MAX_K for length in k.values()):
        raise UsageError(f"--model maxent searches from -k 1 to {MAX_K}; list longer --constraints")
    return [k.get(name, DEFAULT_K) for name in tiers]


def _lengths_text(lengths: Sequence[int], tiers: Sequence[Tier]) -> str:
    if len(set(lengths)) == 1:
        return str(lengths[0])
    return ",".join(f"{tier.name}={k}" for tier, k in zip(tiers, lengths, strict=True))


def _with_complements(features: Features, k: int, max_features: int | None) -> Terms:
    terms = Terms(features.segments, natural_classes(features, max_features), complements=True)
    if len(terms) - 1 > MAX_TERMS[k - 1]:
        raise DataError(
            f"{len(terms) - 1:,} natural classes and complements are past the limit of "
            f"{MAX_TERMS[k - 1]:,} for -k {k}; lower --max-features, or use --search gain"
        )
    return terms


def _rows(
    chosen: Sequence[Found], tiers: Sequence[Tier], terms: Sequence[Terms], reason: str
) -> pa.Table:
    numbers = [(c.observed, c.expected, c.reason) for c in chosen]
    observed, expected, reasons = np.reshape(numbers, (-1, 3)).T
    factors = [terms[c.tier].factors(c.pattern[None])[0] for c in chosen]
    examples = [example_text(c.example, tiers[c.tier]) for c in chosen]
    return pa.table(
        {
            "tier": pa.array([tiers[c.tier].name for c in chosen], pa.string()),
            "factor": pa.array(factors, pa.string()),
            **evidence(observed, expected),
            reason: rounded(reasons),
            "example": pa.array(examples, pa.string()),
        }
    )
