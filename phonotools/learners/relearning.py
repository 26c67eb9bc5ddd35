"""Learning many times from one reading: for each threshold θ, or from resampled words."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.grammars.grammar import Grammar, rounded
from phonotools.learners.learning import Model, ModelOption, with_model_options, with_rejected_share
from phonotools.learners.registry import all_options
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.learners.shared.schedule import theta_steps
from phonotools.messages import DataError, UsageError, check_at_least, log, progress, progress_bar
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.charts import FeatureOption
from phonotools.streams.arrays import Floats, to_numpy
from phonotools.streams.columns import Column, texts
from phonotools.streams.reader import Tabular

MAX_RESAMPLES = 100_000


@with_model_options
def stability(
    words: Tabular,
    model: ModelOption = None,
    *,
    form: Column | None = None,
    count: Column | None = None,
    weight: str | None = None,
    features: FeatureOption = None,
    resamples: int = 100,
    seed: int | None = None,
    **options: Any,
) -> Grammar:
    """What `learn` gives, with a column `stability`: the share of resampled lexicons whose
    grammar has the same factor with the same status, or with any weight but 0.
    """
    chosen = Model.of(model, options)
    _check_stability(chosen, weight, resamples, seed)
    lexicon = chosen.read(words, form, count, weight, features)
    return _learn_with_stability(chosen, lexicon, resamples, seed)


@with_model_options
def sweep(
    words: Tabular,
    model: ModelOption = None,
    *,
    form: Column | None = None,
    count: Column | None = None,
    weight: str | None = None,
    features: FeatureOption = None,
    resamples: int | None = None,
    seed: int | None = None,
    name: str | None = None,
    **options: Any,
) -> dict[str, Grammar]:
    """What `learn` gives for each θ of the schedule up to `theta_max`, by default all.

    The grammars are called NAME-theta-θ; `name` is the model's unless given. With
    `resamples`, each is what `stability` gives.
    """
    chosen = Model.of(model or "filter", options)
    _check_stability(chosen, weight, resamples, seed)
    if "theta_max" not in chosen.defaults:
        others = " or ".join(all_options()["theta_max"])
        raise UsageError(f"--model {chosen.name} has no θ to sweep; use {others}")
    last, given = chosen.traits.last_theta(chosen.options), chosen.options
    steps = theta_steps(given.get("theta_max"), last, given.get("schedule"))
    lexicon = chosen.read(words, form, count, weight, features)
    grammars = {}
    for theta in progress(steps, "sweeping"):
        title = f"{name or chosen.name}-theta-{np.format_float_positional(theta, trim='-')}"
        at_theta = replace(chosen, options=given | {"theta_max": theta})
        with _quietly(logging.WARNING):
            grammars[title] = _learn_with_stability(at_theta, lexicon, resamples, seed)
    return grammars


def _check_stability(
    model: Model, weight: str | None, resamples: int | None, seed: int | None
) -> None:
    if resamples is None:
        if seed is not None:
            raise UsageError("--seed is for --stability; add that, or drop it")
    elif not model.traits.chooses_rows:
        raise UsageError(
            f"--model {model.name} chooses no bans, so they have no --stability; drop it"
        )
    elif weight == "log":
        raise UsageError("--stability draws whole words, so it takes --weight type or token")
    elif not 1 <= resamples <= MAX_RESAMPLES:
        raise UsageError(f"--stability must be from 1 to {MAX_RESAMPLES:,}; try 100")
    check_at_least("--seed", seed, 0)


def _learn_with_stability(
    model: Model, lexicon: Lexicon, resamples: int | None, seed: int | None
) -> Grammar:
    """The lexicon's grammar; unless `resamples` is None, with each row's stability."""
    if resamples is None:
        return with_rejected_share(model.learn(lexicon), lexicon)
    for corpus in (*lexicon.tiers.values(), *lexicon.columns.values()):
        if (corpus.counts % 1).any() or corpus.counts.sum() > 1 << 53:
            message = "--stability draws whole words, so counts must be whole numbers below 2^53"
            raise DataError(f"{message}; round them, or give --weight type", lexicon.source)
    grammar = with_rejected_share(model.learn(lexicon), lexicon)
    random = np.random.default_rng(seed or 0)
    rows, kept = _identities(grammar.rows), np.zeros(len(grammar.rows))
    for _ in progress(range(resamples), "resampling"):
        with _quietly(logging.ERROR):
            other = model.learn(resampled(lexicon, random))
        kept += to_numpy(pc.is_in(rows, _identities(_in_force(other.rows))))
    return replace(
        grammar,
        rows=grammar.rows.append_column("stability", pa.array(rounded(kept / resamples))),
        settings=grammar.settings | {"stability": str(resamples), "seed": str(seed or 0)},
    )


@contextmanager
def _quietly(level: int) -> Iterator[None]:
    """For one of many runs of a learner: no progress bar, and no message below `level`."""
    bar, before = progress_bar.set(None), log.level
    log.setLevel(max(level, before))
    try:
        yield
    finally:
        log.setLevel(before)
        progress_bar.reset(bar)


def resampled(lexicon: Lexicon, random: np.random.Generator) -> Lexicon:
    """As many words again, drawn with replacement. The inventory and the tiers stay as they are."""

    def counted(corpus: Corpus, counts: Floats) -> Corpus:
        return replace(corpus, counts=counts).take(counts > 0)

    def draw(corpus: Corpus) -> Floats:
        total = corpus.counts.sum()
        return random.multinomial(int(total), corpus.counts / total).astype(float)

    if "form" not in lexicon.columns:
        return replace(lexicon, tiers={t: counted(c, draw(c)) for t, c in lexicon.tiers.items()})
    counts = draw(lexicon.columns["form"])  # tiers that are fitted together get the same words
    columns = {name: counted(corpus, counts) for name, corpus in lexicon.columns.items()}
    tiers = {
        tier: tier.project(columns["form"]).merged().over(corpus.segments)
        for tier, corpus in lexicon.tiers.items()
    }
    return replace(lexicon, tiers=tiers, columns=columns)


def _in_force(rows: pa.Table) -> pa.Table:
    return rows.filter(pc.not_equal(rows["weight"], 0)) if "weight" in rows.column_names else rows


def _identities(rows: pa.Table) -> pa.Array:
    names = {"tier", "part", "factor", "status"}.intersection(rows.column_names)
    columns = (texts(rows[name]) for name in sorted(names))
    return pc.binary_join_element_wise(*columns, "\t")
