"""The maximum entropy learner (Hayes & Wilson 2008), with exact expectations."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

import pyarrow as pa

from phonotools.grammars.grammar import Grammar
from phonotools.learners import filter as exception_filter
from phonotools.learners.declaration import Traits, flag
from phonotools.learners.maxent.searching import SearchOptions, search_for_grammar
from phonotools.learners.maxent.supplied import Supplied, read_constraints
from phonotools.learners.maxent.weighing import weigh
from phonotools.learners.shared.fitting import check_sigma
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.messages import DataError, UsageError, note, plural
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.tiers import Tier


@Traits(
    columns=("form",),
    readers={"constraints": read_constraints},
    # At θ = 1 the search has no end of its own.
    last_theta=lambda options: 1.0 if "max_constraints" in options else 0.9,
)
def learn(
    lexicon: Lexicon,
    *,
    search: Literal["accuracy", "gain"] | None = None,
    k: int | str | Mapping[str, int] | None = None,
    edges: bool | None = None,
    theta_max: float | None = None,
    max_constraints: int | None = None,
    max_features: int | None = None,
    sigma: float = 1.0,
    constraints: Supplied | None = None,
    baseline: Literal["segments", "none"] | None = None,
    filter_theta: float | None = None,
) -> Grammar:
    """Hayes & Wilson's maximum entropy learner: weighted constraints on natural classes.

    Options:
        search: Choose constraints by O/E, as published, or by gain in likelihood. [accuracy]
        k: [2, or by tier: all=2,vowels=3]
        edges: [on]
        theta_max (θ): [0.3]
        max_constraints: Stop at so many constraints.
        sigma (σ): The width of the weights' prior.
        constraints (FILE): Search for none, but weigh and test these: factors, or a grammar.
        baseline: Weigh --constraints beside the segments' frequencies, or alone. [segments]
        filter_theta (θ): First drop the words that --model filter rejects at this θ.
    """
    check_sigma(sigma)
    if filter_theta is not None and not 0 < filter_theta <= 1:
        raise UsageError(f"--filter-theta must be above 0 and at most 1, not {filter_theta:g}")
    options = SearchOptions(search, k, edges, theta_max, max_constraints, max_features)
    if constraints is None:
        if baseline is not None:
            raise UsageError("--baseline is for --constraints; add that, or drop it")
        return search_for_grammar(lexicon, _words(lexicon, filter_theta), options, sigma)
    if given := [name for name, value in options._asdict().items() if value is not None]:
        raise UsageError(f"with --constraints there is no search for {flag(given[0])}; drop it")
    return weigh(lexicon, _words(lexicon, filter_theta), constraints, sigma, baseline or "segments")


def _words(lexicon: Lexicon, filter_theta: float | None) -> Corpus:
    """The words, less the segments that no tier looks at, and less any exceptions."""
    first, *others = tiers = tuple(lexicon.tiers)
    if others:
        seen = sorted({segment for tier in tiers for segment in tier.segments})
        words = Tier("all", tuple(seen)).project(lexicon.columns["form"])
    else:
        words = lexicon.tiers[first].over(first.members)
    if filter_theta is None:
        return words
    bans = exception_filter.learn(lexicon, theta_max=filter_theta)
    if not others:  # the words are on the tier already
        tiers = (Tier("all", first.members),)
        bans = replace(bans, rows=bans.rows.set_column(0, "tier", pa.repeat("all", len(bans.rows))))
    licit = replace(bans, tiers=tiers).rules().judge(words).scores == 1
    if not licit.any():
        raise DataError(f"at θ = {filter_theta:g} every word is an exception; lower --filter-theta")
    note(f"left out {plural(words.counts[~licit].sum(), 'exception')}")
    return words.take(licit)
