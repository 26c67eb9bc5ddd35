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
from phonotools.learners.registry import check_options, learn_from, read_lexicon
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.messages import DataError, UsageError, blaming, log, progress, progress_bar
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.charts import FeatureOption
from phonotools.streams.arrays import to_numpy
from phonotools.streams.columns import Column, texts
from phonotools.streams.reader import Tabular

MAX_RESAMPLES = 100_000
_CHOOSE_NO_ROWS = ("loglinear", "ngram", "neighbours")
_IDENTITY = ("tier", "part", "factor", "status")


def stability(
    words: Tabular,
    model: str = "filter",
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
    check_options(model, options)
    check_stability(model, resamples, seed)
    lexicon = read_lexicon(words, model, form, count, features)
    return learn_with_stability(lexicon, model, resamples, seed, options)


def check_stability(model: str, resamples: int | None, seed: int | None) -> None:
    if resamples is None:
        if seed is not None:
            raise UsageError("--seed is for --stability; add that, or drop it")
    elif model in _CHOOSE_NO_ROWS:
        raise UsageError(f"--model {model} chooses no bans, so they have no --stability; drop it")
    elif not 1 <= resamples <= MAX_RESAMPLES:
        raise UsageError(f"--stability must be from 1 to {MAX_RESAMPLES:,}; try 100")
    elif seed is not None and seed < 0:
        raise UsageError(f"--seed must be 0 or more, not {seed}")


def learn_with_stability(
    lexicon: Lexicon, model: str, resamples: int | None, seed: int | None, options: dict[str, Any]
) -> Grammar:
    """The lexicon's grammar; unless `resamples` is None, with each row's stability."""
    grammar = learn_from(lexicon, model, **options)
    if resamples is None:
        return grammar
    random = np.random.default_rng(seed or 0)
    rows, kept = _identities(grammar), np.zeros(len(grammar.rows))
    for _ in progress(range(resamples), "resampling"):
        with blaming(lexicon.source), quietly(logging.ERROR):
            other = learn_from(resampled(lexicon, random), model, **options)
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
    columns = {name: _drawn(corpus, random) for name, corpus in lexicon.columns.items()}
    if "form" in columns:  # the model may fit the tiers together, so they must hold the same words
        tiers = {
            tier: tier.project(columns["form"]).merged().over(corpus.segments)
            for tier, corpus in lexicon.tiers.items()
        }
    else:
        tiers = {tier: _drawn(corpus, random) for tier, corpus in lexicon.tiers.items()}
    return replace(lexicon, tiers=tiers, columns=columns)


def _drawn(corpus: Corpus, random: np.random.Generator) -> Corpus:
    total = corpus.counts.sum()
    if (corpus.counts % 1).any() or total > 1 << 53:
        raise DataError(
            "--stability draws whole words, so counts must be whole numbers below 2^53; round them"
        )
    counts = random.multinomial(int(total), corpus.counts / total)
    return replace(corpus, counts=counts.astype(float)).take(counts > 0)


def _identities(grammar: Grammar) -> pa.Array:
    rows = grammar.rows
    columns = (texts(rows[name]) for name in _IDENTITY if name in rows.column_names)
    return pc.binary_join_element_wise(*columns, "\t")
