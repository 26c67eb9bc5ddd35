"""Learning many times from one reading: for each threshold θ, or from resampled words."""

import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.grammars.file import write_grammar
from phonotools.grammars.grammar import Grammar, rounded
from phonotools.learners.learning import Model, ModelOption, with_model_options, with_rejected_share
from phonotools.learners.registry import all_options
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.learners.shared.schedule import thresholds
from phonotools.messages import (
    DataError,
    UsageError,
    listing,
    log,
    note,
    plural,
    progress,
    progress_bar,
)
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.charts import FeatureOption
from phonotools.streams.arrays import Floats, to_numpy
from phonotools.streams.columns import Column, texts
from phonotools.streams.endings import TABLES
from phonotools.streams.reader import Tabular
from phonotools.streams.sources import FilePath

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
    _check_stability(chosen, resamples, seed)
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
    _check_stability(chosen, resamples, seed)
    if "theta_max" not in chosen.defaults:
        others = " or ".join(all_options()["theta_max"])
        raise UsageError(f"--model {chosen.name} has no θ to sweep; use {others}")
    last, given = chosen.traits.last_theta(chosen.options), chosen.options
    steps = thresholds(given.get("theta_max"), last, given.get("schedule"))
    lexicon = chosen.read(words, form, count, weight, features)
    grammars = {}
    for theta in progress(steps, "sweeping"):
        title = f"{name or chosen.name}-theta-{np.format_float_positional(theta, trim='-')}"
        at_theta = replace(chosen, options=given | {"theta_max": theta})
        with _quietly(logging.WARNING):
            grammars[title] = _learn_with_stability(at_theta, lexicon, resamples, seed)
    return grammars


def _check_stability(model: Model, resamples: int | None, seed: int | None) -> None:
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


def _learn_with_stability(
    model: Model, lexicon: Lexicon, resamples: int | None, seed: int | None
) -> Grammar:
    """The lexicon's grammar; unless `resamples` is None, with each row's stability."""
    grammar = with_rejected_share(model.learn(lexicon), lexicon)
    if resamples is None:
        return grammar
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
        if (corpus.counts % 1).any() or total > 1 << 53:
            message = "--stability draws whole words, so counts must be whole numbers below 2^53"
            raise DataError(f"{message}; round them, or give --weight type", lexicon.source)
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


class SweepFolder:
    """A folder whose tables are the grammars of one sweep and no others, so that a glob is safe."""

    def __init__(self, path: FilePath) -> None:
        if str(path) in ("", "-"):
            raise UsageError("--sweep writes several files; give it a folder")
        self.path = Path(path)
        self.name = self.path.resolve().name.lstrip(".") or "sweep"
        if self.path.exists() and not self.path.is_dir():
            raise DataError("this is not a folder; give --sweep a new name", str(path))
        self._earlier_sweep()

    def write(self, grammars: Mapping[str, Grammar], to: str = "tsv") -> None:
        """Replace any earlier sweep, but only once all of this one is on the disk."""
        self.path.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".draft-", dir=self.path) as drafts:
            for name, grammar in grammars.items():
                write_grammar(grammar, Path(drafts, f"{name}.{to}"), to)
            earlier = self._earlier_sweep()
            for file in earlier:
                file.unlink()
            for draft in list(Path(drafts).iterdir()):
                draft.replace(self.path / draft.name)
        replaced = f", in place of an earlier sweep's {len(earlier)}" if earlier else ""
        note(f"wrote {plural(len(grammars), 'grammar')} to {self.path}{replaced}")

    def _earlier_sweep(self) -> list[Path]:
        """The files that a sweep left here. Any other table is the user's, and is never touched."""
        tables = sorted(file for ending in TABLES for file in self.path.glob(f"[!.]*.{ending}"))
        own = re.compile(rf"{re.escape(self.name)}-theta-[0-9.]+")
        if others := [file.name for file in tables if not own.fullmatch(file.stem)]:
            raise DataError(
                f"the folder holds {listing(others, 3, ', ')}, which could pass for part of the "
                "sweep; give --sweep a folder of its own",
                str(self.path),
            )
        return tables
