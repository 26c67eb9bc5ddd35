"""The maximum entropy learner (Hayes & Wilson 2008), with exact expectations."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa

from phonotools.factors.terms import Terms, check_max_features, default_max_features
from phonotools.grammars.grammar import Grammar, rounded
from phonotools.learners import filter as exception_filter
from phonotools.learners.declaration import Traits
from phonotools.learners.filter.sieve import evidence
from phonotools.learners.maxent.accuracy import by_accuracy
from phonotools.learners.maxent.likelihood import Likelihood
from phonotools.learners.maxent.supplied import read_constraints
from phonotools.learners.shared.fitting import check_sigma
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.learners.shared.schedule import thresholds
from phonotools.messages import DataError, UsageError, note, plural, warn
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.classes import natural_classes
from phonotools.phonology.features.table import Features
from phonotools.phonology.tiers import Tier
from phonotools.streams.reader import Tabular

DEFAULT_K, DEFAULT_THETA, MAX_K = 2, 0.3, 3
MOST_CLASSES = (6000, 1500, 1000)  # by default, for k = 1, 2, 3
MAX_TERMS = {1: 100_000, 2: 10_000, 3: 2_000}  # for each k, as the work grows with its power
FINAL_TOLERANCE = 1e-6  # of gradients, in standard errors: close enough to print


# At θ = 1 the search has no end of its own.
@Traits(columns=("form",), last_theta=lambda options: 1.0 if "max_constraints" in options else 0.9)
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
    """Hayes & Wilson's maximum entropy learner: weighted constraints on natural classes.

    Options:
        k: The most classes in a constraint, by default 2.
        edges: Let constraints include word edges, as they do by default.
        theta_max (θ): The last threshold on O/E, by default 0.3; higher adds more constraints.
        max_constraints: Stop at so many constraints.
        sigma (σ): The standard deviation of the prior on weights.
        constraints (FILE): Search for none, but weigh these: a list of factors, or a grammar.
        filter_theta (θ): First drop the words that --model filter rejects at this θ.
    """
    check_sigma(sigma)
    if filter_theta is not None and not 0 < filter_theta <= 1:
        raise UsageError(f"--filter-theta must be above 0 and at most 1, not {filter_theta:g}")
    if constraints is not None:
        search = {"-k": k, "--edges": edges, "--theta-max": theta_max}
        caps = {"--max-constraints": max_constraints, "--max-features": max_features}
        if given := [option for option, value in (search | caps).items() if value is not None]:
            raise UsageError(f"with --constraints there is no search for {given[0]}; drop it")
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
    features = lexicon.features(lexicon.segments)
    tables = {tier: features.over(tier.members) for tier in lexicon.tiers}
    check_max_features(max_features)
    max_features = max_features or default_max_features(list(tables.values()), k, MOST_CLASSES)
    terms = {tier: _terms(table, k, max_features) for tier, table in tables.items()}
    model = Likelihood(_words(lexicon, filter_theta), [(tier, k) for tier in terms], sigma)
    chosen = list(islice(by_accuracy(model, [*terms.values()], steps, edges), max_constraints))
    if len(chosen) == max_constraints:
        note(f"stopped at --max-constraints {max_constraints}, at θ = {chosen[-1].theta:g}")
    if not chosen:
        warn("no constraint is accurate enough, so every word scores 0; raise --theta-max")
    settings = {"k": str(k), "edges": "yes" if edges else "no", "theta-max": f"{steps[-1]:g}"}
    settings |= {"max-features": str(max_features)} if max_features else {}
    tiers = [list(terms)[each.tier] for each in chosen]
    factors = (
        terms[t].factors(np.array([c.pattern]))[0] for t, c in zip(tiers, chosen, strict=True)
    )
    rows = {
        "tier": pa.array([tier.name for tier in tiers], pa.string()),
        "factor": pa.array(factors, pa.string()),
        "weight": rounded(model.fit(FINAL_TOLERANCE)),
        **evidence(*np.reshape([(c.observed, c.expected, c.theta) for c in chosen], (-1, 3)).T),
    }
    return Grammar("weighted", pa.table(rows), settings, features)


def _terms(features: Features, k: int, max_features: int | None) -> Terms:
    terms = Terms(features.segments, natural_classes(features, max_features), complements=True)
    if len(terms) - 1 > MAX_TERMS[k]:
        raise DataError(
            f"{len(terms) - 1:,} natural classes and complements are past the limit of "
            f"{MAX_TERMS[k]:,} for -k {k}; lower --max-features, or use a smaller tier"
        )
    return terms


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
    licit = bans.rules().judge(words).scores == 1
    if not licit.any():
        raise DataError(f"at θ = {filter_theta:g} every word is an exception; lower --filter-theta")
    note(f"left out {plural(words.counts[~licit].sum(), 'exception')}")
    return words.take(licit)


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
