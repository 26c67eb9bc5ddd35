"""How far a grammar's rows depend on which words happened to be in the list."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.grammars.grammar import Grammar, rounded
from phonotools.learners.learning import Model, ModelOption, with_model_options
from phonotools.learners.registry import DEFAULT
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.messages import DataError, UsageError, blaming, log, progress, progress_bar
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.charts import FeatureOption
from phonotools.streams.arrays import Floats, to_numpy
from phonotools.streams.columns import Column, texts
from phonotools.streams.reader import Tabular

MAX_RESAMPLES = 100_000
_IDENTITY = ("tier", "part", "factor", "status")


@with_model_options
def stability(
    words: Tabular,
    model: ModelOption = DEFAULT,
    *,
    form: Column | None = None,
    count: Column | None = None,
    features: FeatureOption = None,
    resamples: int = 100,
    seed: int | None = None,
    **options: Any,
) -> Grammar:
    """What `learn` gives, with a column `stability`: the share of resampled lexicons whose
    grammar has the same factor with the same status, or with any weight.
    """
    chosen = Model.of(model, options)
    check_stability(chosen, resamples, seed)
    return learn_with_stability(chosen, chosen.read(words, form, count, features), resamples, seed)


def check_stability(model: Model, resamples: int | None, seed: int | None) -> None:
    if resamples is None:
        if seed is not None:
            raise UsageError("--seed is for --stability; add that, or drop it")
    elif not model.traits.chooses_rows:
        raise UsageError(
            f"--model {model.name} chooses no bans, so they have no --stability; drop it"
        )
    elif not 1 <= resamples <= MAX_RESAMPLES:
        raise UsageError(f"--stability must be from 1 to {MAX_RESAMPLES:,}; try 100")
    elif seed is not None and seed < 0:
        raise UsageError(f"--seed must be 0 or more, not {seed}")


def learn_with_stability(
    model: Model, lexicon: Lexicon, resamples: int | None, seed: int | None
) -> Grammar:
    """The lexicon's grammar; unless `resamples` is None, with each row's stability."""
    grammar = model.learn(lexicon)
    if resamples is None:
        return grammar
    random = np.random.default_rng(seed or 0)
    rows, kept = _identities(grammar), np.zeros(len(grammar.rows))
    for _ in progress(range(resamples), "resampling"):
        with blaming(lexicon.source), quietly(logging.ERROR):
            other = model.learn(resampled(lexicon, random))
        kept += to_numpy(pc.is_in(rows, _identities(other)))
    return replace(
        grammar,
        rows=grammar.rows.append_column("stability", pa.array(rounded(kept / resamples))),
        settings=grammar.settings | {"stability": str(resamples), "seed": str(seed or 0)},
    )


@contextmanager
def quietly(level: int) -> Iterator[None]:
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
    if "form" in lexicon.columns:  # the model may fit the tiers together: they get the same words
        counts = _draw(lexicon.columns["form"], random)
        columns = {name: _counted(corpus, counts) for name, corpus in lexicon.columns.items()}
        tiers = {
            tier: tier.project(columns["form"]).merged().over(corpus.segments)
            for tier, corpus in lexicon.tiers.items()
        }
        return replace(lexicon, tiers=tiers, columns=columns)
    tiers = {tier: _counted(each, _draw(each, random)) for tier, each in lexicon.tiers.items()}
    return replace(lexicon, tiers=tiers)


def _draw(corpus: Corpus, random: np.random.Generator) -> Floats:
    """How often each word is drawn."""
    total = corpus.counts.sum()
    if (corpus.counts % 1).any() or total > 1 << 53:
        raise DataError(
            "--stability draws whole words, so counts must be whole numbers below 2^53; round them"
        )
    return random.multinomial(int(total), corpus.counts / total).astype(float)


def _counted(corpus: Corpus, counts: Floats) -> Corpus:
    return replace(corpus, counts=counts).take(counts > 0)


def _identities(grammar: Grammar) -> pa.Array:
    rows = grammar.rows
    columns = (texts(rows[name]) for name in _IDENTITY if name in rows.column_names)
    return pc.binary_join_element_wise(*columns, "\t")
