"""A grammar for each threshold θ, from one reading of the words."""

import logging
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from phonotools.grammars.file import write_grammar
from phonotools.grammars.grammar import Grammar
from phonotools.learners.learning import Model, ModelOption, with_model_options
from phonotools.learners.registry import all_options
from phonotools.learners.shared.schedule import thresholds
from phonotools.learners.stability import check_stability, learn_with_stability, quietly
from phonotools.messages import DataError, UsageError, listing, note, plural, progress
from phonotools.phonology.features.charts import FeatureOption
from phonotools.streams.columns import Column
from phonotools.streams.reader import Tabular
from phonotools.streams.sources import FilePath
from phonotools.streams.writer import FORMATS


@with_model_options
def sweep(
    words: Tabular,
    model: ModelOption = "filter",
    *,
    form: Column | None = None,
    count: Column | None = None,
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
    chosen = Model.of(model, options)
    check_stability(chosen, resamples, seed)
    steps = swept_thresholds(chosen)
    lexicon = chosen.read(words, form, count, features)
    grammars = {}
    for theta in progress(steps, "sweeping"):
        title = f"{name or chosen.name}-theta-{np.format_float_positional(theta, trim='-')}"
        at_theta = replace(chosen, options=chosen.options | {"theta_max": theta})
        with quietly(logging.WARNING):
            grammars[title] = learn_with_stability(at_theta, lexicon, resamples, seed)
    return grammars


def swept_thresholds(model: Model) -> list[float]:
    if "theta_max" not in model.defaults:
        others = " or ".join(all_options()["theta_max"])
        raise UsageError(f"--model {model.name} has no θ to sweep; use {others}")
    last = model.traits.last_theta(model.options)
    return thresholds(model.options.get("theta_max"), last, model.options.get("schedule"))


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
        tables = sorted(file for ending in FORMATS for file in self.path.glob(f"[!.]*.{ending}"))
        own = re.compile(rf"{re.escape(self.name)}-theta-[0-9.]+")
        if others := [file.name for file in tables if not own.fullmatch(file.stem)]:
            raise DataError(
                f"the folder holds {listing(others, 3, ', ')}, which could pass for part of the "
                "sweep; give --sweep a folder of its own",
                str(self.path),
            )
        return tables
