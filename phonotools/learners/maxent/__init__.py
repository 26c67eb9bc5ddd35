"""The maximum entropy learner (Hayes & Wilson 2008), with exact expectations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from phonotools.factors.terms import check_max_features, default_max_features
from phonotools.grammars.grammar import Grammar, rounded
from phonotools.grammars.kinds import factor as categorical
from phonotools.learners import filter as exception_filter
from phonotools.learners.filter.sieve import evidence
from phonotools.learners.maxent.likelihood import Likelihood
from phonotools.learners.maxent.search import Candidate, Terms, best_candidate
from phonotools.learners.maxent.supplied import read_constraints
from phonotools.learners.shared.fitting import check_sigma
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.learners.shared.schedule import thresholds
from phonotools.messages import DataError, UsageError, note, plural, progress, warn
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Floats
from phonotools.streams.reader import Tabular

DEFAULT_K, DEFAULT_THETA, MAX_K = 2, 0.3, 3
MOST_CLASSES = (6000, 1500, 1000)  # by default, for k = 1, 2, 3
# Gradients, in standard errors: close enough to choose the next constraint, and to print.
SEARCH_TOLERANCE, FINAL_TOLERANCE = 1e-2, 1e-6


class _Chosen(NamedTuple):
    tier: str
    factor: str
    observed: float
    expected: float  # before the constraint was added
    step: float


def learn(
    lexicon: Lexicon,
    *,
    k: int | None = None,
    edges: bool | None = None,
    theta_max: float | None = None,
    max_constraints: int | None = None,
    max_features: int | None = None,
    sigma: float = 1.0,
    constraints: Grammar | Tabular | None = None,
    filter_theta: float | None = None,
) -> Grammar:
    """For each θ up to `theta_max` (0.3): add the most general constraint of up to `k` (2) classes
    whose O/E is confidently under θ, refit the weights, and repeat. `edges` are on by default.

    Given `constraints`, only their weights are fitted. With `filter_theta`, the words that the
    exception filter rejects at that θ are dropped first.
    """
    check_sigma(sigma)
    if filter_theta is not None and not 0 < filter_theta <= 1:
        raise UsageError(f"--filter-theta must be above 0 and at most 1, not {filter_theta:g}")
    if constraints is not None:
        search = {"-k": k, "--edges": edges, "--theta-max": theta_max}
        caps = {"--max-constraints": max_constraints, "--max-features": max_features}
        for option, value in (search | caps).items():
            if value is not None:
                raise UsageError(f"with --constraints there is no search for {option}; drop it")
        return _weigh(lexicon, _words(lexicon, filter_theta), constraints, sigma)
    k, edges, steps = k or DEFAULT_K, edges is not False, thresholds(theta_max, DEFAULT_THETA)
    if k > MAX_K:
        raise UsageError(f"--model maxent searches up to -k {MAX_K}; list longer --constraints")
    if max_constraints is not None and max_constraints < 1:
        raise UsageError(f"--max-constraints must be 1 or more, not {max_constraints}")
    if steps[-1] == 1 and max_constraints is None:
        raise UsageError(
            "at θ = 1 every constraint with O < E qualifies; give --theta-max 0.9 or less, "
            "or --max-constraints"
        )
    features = lexicon.features(sorted({s for tier in lexicon.tiers for s in tier.members}))
    tables = {tier: features.over(tier.members) for tier in lexicon.tiers}
    check_max_features(max_features)
    max_features = max_features or default_max_features(list(tables.values()), k, MOST_CLASSES)
    terms = {tier: Terms.of(table, edges, k, max_features) for tier, table in tables.items()}
    model = Likelihood(_words(lexicon, filter_theta), [(tier, k) for tier in terms], sigma)
    chosen = list(islice(_search(model, terms, steps), max_constraints))
    if len(chosen) == max_constraints:
        note(f"stopped at --max-constraints {max_constraints}, at θ = {chosen[-1].step:g}")
    if not chosen:
        warn("no constraint is accurate enough, so every word scores 0; raise --theta-max")
    settings = {"k": str(k), "edges": "yes" if edges else "no", "theta-max": f"{steps[-1]:g}"}
    settings |= {"max-features": str(max_features)} if max_features else {}
    return Grammar("weighted", _rows(chosen, model.fit(FINAL_TOLERANCE)), settings, features)


def _words(lexicon: Lexicon, filter_theta: float | None) -> Corpus:
    """The words, less the segments that no tier looks at, and less any exceptions."""
    tiers = tuple(lexicon.tiers)
    if len(tiers) == 1:
        words = lexicon.tiers[tiers[0]].over(tiers[0].members)
    else:
        seen = sorted({segment for tier in tiers for segment in tier.members + tier.vowels})
        words = Tier("all", tuple(seen)).project(lexicon.columns["form"])
    if filter_theta is None:
        return words
    bans = replace(exception_filter.learn(lexicon, theta_max=filter_theta), tiers=tiers)
    licit = categorical.judge(bans)(words, False).scores == 1
    if not licit.any():
        raise DataError(f"at θ = {filter_theta:g} every word is an exception; lower --filter-theta")
    note(f"left out {plural(words.counts[~licit].sum(), 'exception')}")
    return words.take(licit)


def _search(
    model: Likelihood, terms: dict[Tier, Terms], steps: Sequence[float]
) -> Iterator[_Chosen]:
    """Add constraints to the model, one for each that is taken from here."""
    tiers = list(terms)
    taken: list[set[str]] = [set() for _ in tiers]
    for theta in progress(steps, "searching"):
        while found := _next_constraint(model, list(terms.values()), theta, taken):
            best, at = found
            factor = terms[tiers[at]].factor(best.terms)
            taken[at].add(factor)
            model.add(at, [terms[tiers[at]].members[list(best.terms)]])
            yield _Chosen(tiers[at].name, factor, best.observed, best.expected, theta)
            model.fit(SEARCH_TOLERANCE)


def _next_constraint(
    model: Likelihood, terms: Sequence[Terms], theta: float, taken: Sequence[set[str]]
) -> tuple[Candidate, int] | None:
    """The best of the shortest candidates that qualify, and its tier."""
    tables = list(zip(model.observed, model.expected(model.weights)[1], strict=True))
    for spare in reversed(range(model.observed[0].ndim)):
        found = []
        for at, (observed, expected) in enumerate(tables):
            context = tuple(range(spare))
            best = best_candidate(
                terms[at], observed.sum(context), expected.sum(context), theta, taken[at]
            )
            found += [(best, at)] if best else []
        if found:
            return min(found)
    return None


def _rows(chosen: Sequence[_Chosen], weights: Floats) -> pa.Table:
    observed, expected, step = np.array([each[2:] for each in chosen]).reshape(-1, 3).T
    return pa.table(
        {
            "tier": pa.array([each.tier for each in chosen], pa.string()),
            "factor": pa.array([each.factor for each in chosen], pa.string()),
            "weight": rounded(weights),
            **evidence(observed, expected, step),
        }
    )


def _weigh(lexicon: Lexicon, words: Corpus, source: Grammar | Tabular, sigma: float) -> Grammar:
    """The user's constraints with fitted weights. `expected` is what no grammar at all expects."""
    rows, patterns, features = read_constraints(source, lexicon)
    model = Likelihood(words, [(tier, each.longest) for tier, each in patterns.items()], sigma)
    for at, each in enumerate(patterns.values()):
        tokens = np.split(each.tokens.values, each.tokens.offsets[1:])[:-1]
        model.add(at, [each.members[factor] for factor in tokens])
    expected = model.per_constraint(model.expected(model.weights)[1])
    columns = evidence(model.violations, expected, expected)
    del columns["step"]
    for name, column in ({"weight": rounded(model.fit(FINAL_TOLERANCE))} | columns).items():
        rows = rows.append_column(name, pa.array(column))
    return Grammar("weighted", rows, {"constraints": "supplied"}, features)
