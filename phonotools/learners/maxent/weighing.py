"""Weighing and testing the user's own constraints, beside the frequencies of segments.

Without that baseline, `[+high] [+high]` gains weight merely because high vowels are rare.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa
from scipy.optimize import brentq
from scipy.special import pdtr

from phonotools.factors.syntax import escape
from phonotools.grammars.grammar import Grammar, rounded
from phonotools.learners.maxent.found import example_text, most_missed
from phonotools.learners.maxent.gain import gain
from phonotools.learners.maxent.likelihood import Likelihood
from phonotools.learners.maxent.supplied import BASELINE, Supplied, on_tiers, violating
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.learners.shared.rows import evidence, stack, tier_rows
from phonotools.messages import blaming, listing, note, plural, progress, warn
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.tiers import MARGINS, Tier
from phonotools.streams.arrays import Floats, Ints, Mask, with_nulls

FREE_SIGMA = 30  # a prior that only keeps finite the weight of what never occurs
TOLERANCE, TEST_TOLERANCE = 1e-6, 1e-4  # of fits, in standard errors
MOST_TESTED = 500  # as each test is a fit of all the others


def weigh(
    lexicon: Lexicon, words: Corpus, supplied: Supplied, sigma: float, baseline: str
) -> Grammar:
    """The constraints with their weights and tests, and then the baseline's rows."""
    with blaming(supplied.source):
        grammar, own = on_tiers(supplied, lexicon)
    tiers = grammar.tiers
    model = Likelihood(words, [(t, each.longest) for t, each in zip(tiers, own, strict=True)])
    model.add((at, table) for at, each in enumerate(own) for table in violating(each))
    rows = grammar.rows.append_column("role", pa.repeat("constraint", len(grammar.rows)))
    is_free = np.ones(len(rows), bool)
    if baseline == "segments":
        is_free = np.concatenate([each.lengths for each in own]) > 1
        if single := rows["factor"].filter(~is_free).to_pylist():
            warn(
                "the baseline already says how common single segments are, so "
                f"{listing(single, 5, '; ')} can have no weight; to weigh it, give --baseline none"
            )
        rows = stack([rows, *_add_baseline(model, tiers)])
    is_baseline = np.arange(len(rows)) >= len(is_free)
    is_free = np.append(is_free, is_baseline[is_baseline])

    model.fit(FREE_SIGMA, TEST_TOLERANCE, is_baseline)
    expected = [model.expected(at) for at in range(len(tiers))]
    examples = [
        example_text(most_missed(table, model.observed[at], expected[at]), tiers[at])
        for at, each in enumerate(own)
        for table in violating(each)
    ]
    sigmas = np.where(is_baseline, FREE_SIGMA, sigma)
    columns = {"weight": rounded(model.fit(sigmas, TOLERANCE, is_free))}
    columns |= _tests(model, sigmas, is_free, is_free & ~is_baseline, lexicon)
    columns |= evidence(model.violations, model.per_constraint(expected))
    is_favoured = is_free & ~is_baseline & (columns["weight"] == 0) & (columns["ratio"] > 1)
    if favoured := rows["factor"].filter(is_favoured).to_pylist():
        note(
            f"{listing(favoured, 5, '; ')}: commoner than expected, which no penalty can say; "
            "to test a preference, list its opposite"
        )
    rows = pa.table(
        {
            "tier": rows["tier"],
            "factor": rows["factor"],
            **{name: with_nulls(values) for name, values in columns.items()},
            "example": examples + [None] * (len(rows) - len(examples)),
            "role": rows["role"],
        }
    )
    under = "the frequencies of segments" if baseline == "segments" else "no constraints"
    settings = {"constraints": "supplied", "baseline": baseline}
    settings["expected"] = f"MaxEnt’s E: the violations expected under {under}"
    return replace(grammar, rows=rows, settings=settings)


def _add_baseline(model: Likelihood, tiers: tuple[Tier, ...]) -> Iterator[pa.Table]:
    """Add a constraint for each member of a tier, unless an earlier tier has counted it.

    Where each segment of a word is counted once, adding to all their weights changes no
    probability. So none need be negative, and the commonest segment costs nothing.
    """
    counted, has_whole_words = set[str](), any(tier.name == "all" for tier in tiers)
    for at, tier in enumerate(tiers):
        is_plain = not tier.rewrites and tier.name not in MARGINS
        segments = [each for each in tier.members if not (is_plain and each in counted)]
        counted.update(segments if is_plain else ())
        tables = ((at, np.array(["", *tier.members]) == each) for each in segments)
        model.add(tables, may_reward=not (len(tiers) == 1 or (is_plain and has_whole_words)))
        yield tier_rows(tier, list(map(escape, segments)), role=BASELINE)


def _tests(
    model: Likelihood, sigmas: Floats, is_free: Mask, is_tested: Mask, lexicon: Lexicon
) -> dict[str, Floats]:
    """`se`, `lr` and `p` for a fitted model, which is left with other weights.

    A row's repeats are no new evidence, so the counts are scaled to Kish's effective number.
    """
    worth = lexicon.worth
    se, lr, p = np.full((3, len(sigmas)), np.nan)
    if is_tested.sum() > MOST_TESTED:
        warn(f"se, lr and p are left empty for more than {MOST_TESTED} constraints; list fewer")
    elif is_tested.any():
        if worth != 1:
            effective = round(worth * float(lexicon.training["words"]))
            note(
                "a row's repeats are no new evidence, so se, lr and p rest on the effective "
                f"number, {plural(effective, 'row')}; with --weight type that is all of them"
            )
        se[is_free] = standard_errors(model, sigmas, is_free) / np.sqrt(worth)
        ratios = likelihood_ratios(model, is_free, np.flatnonzero(is_tested))
        lr[is_tested] = rounded(worth * ratios, 3)
        p[is_tested] = list(map(p_value, worth * model.violations[is_tested], lr[is_tested]))
    return {"se": rounded(np.where(is_tested, se, np.nan)), "lr": lr, "p": p}


def standard_errors(model: Likelihood, sigmas: Floats, is_free: Mask) -> Floats:
    """Of the free weights, from the curvature of the log posterior at its peak."""
    steps = 1e-4 * np.eye(len(sigmas))[is_free]
    slopes = [model.loss(model.weights + h)[1] - model.loss(model.weights - h)[1] for h in steps]
    curvature = np.array(slopes)[:, is_free] / 2e-4 + np.diag(sigmas[is_free] ** -2.0)
    return np.asarray(np.sqrt(np.linalg.inv(curvature).diagonal()))


def likelihood_ratios(model: Likelihood, is_free: Mask, tested: Ints) -> Floats:
    """Twice the fall in log likelihood as each constraint is dropped and the rest are refitted.

    These fits have no prior to speak of. Under one, no constraint could take over the whole
    weight of another that says the same, and both would seem to be needed.
    """
    best = model.fit(FREE_SIGMA, TEST_TOLERANCE, is_free)
    least_loss, falls = model.loss(best)[0], []
    for row in progress(tested, "testing constraints"):
        model.weights, others = best, is_free & (np.arange(len(best)) != row)
        falls.append(model.loss(model.fit(FREE_SIGMA, TEST_TOLERANCE, others))[0] - least_loss)
    return np.asarray(2 * np.clip(falls, 0, None))


def p_value(observed: float, lr: float) -> float:
    """The chance of so few violations, for a Poisson count with the same O and the same `lr`.

    For a large O this is the usual test of a weight that cannot be negative: half the tail of χ²
    with one degree of freedom. That test is too lax for a small O: it rejects 0 against 1.4.
    """
    if not lr:
        return 1.0
    expected = brentq(lambda e: 2 * gain(observed, e) - lr, observed, 4 * observed + lr)
    return float(f"{max(pdtr(observed, expected), 1e-300):.4g}")
