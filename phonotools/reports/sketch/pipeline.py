"""Running the commands while writing down how a user would run them, so that the two agree."""

import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from phonotools.counts.counting import count
from phonotools.dictionaries.reading import read_words
from phonotools.grammars.scoring import add_scores
from phonotools.learners.learning import learn
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.table import Features
from phonotools.phonology.marks import with_marks_apart
from phonotools.phonology.segments import distinct_segments
from phonotools.phonology.words import as_words
from phonotools.reports.grammar import one_tier
from phonotools.restating.forms import restate
from phonotools.streams.columns import locate
from phonotools.streams.stream import Stream
from phonotools.syllables.columns import COLUMNS, syllables_of, with_checked_syllables
from phonotools.syllables.structure import Syllables
from phonotools.tier_search.finding import add_tiers, rank_tiers

_FLAGS = {"k": "-k", "format": "--from", "rename": "--map"}


@dataclass(frozen=True)
class Pipeline:
    """A shell command, and what it writes: a table or a grammar."""

    text: str
    result: Any
    notation: Mapping[str, Any]  # the user's --features or --vowels

    @classmethod
    def reading(
        cls, words: Any, name: str, notation: Mapping[str, Any], **options: Any
    ) -> "Pipeline":
        text = _command("pt-read", options, name)
        return cls(text, read_words(words, **options).collect().table, notation)

    def reread(self, **options: Any) -> "Pipeline":
        return self._then("pt-read", read_words, **options)

    def tier(self, spec: str) -> "Pipeline":
        """A list of segments, and the whole word, are the same in any notation."""
        options = {} if spec == "all" or spec.startswith("{") else self.notation
        return self._then("pt-tier", add_tiers, spec, **options)

    def ranked_tiers(self) -> "Pipeline":
        text = f"{self.text} | {_command('pt-tier auto --rank', self.notation)}"
        return Pipeline(text, rank_tiers(self.result, **self.notation), self.notation)

    def count(self, **options: Any) -> "Pipeline":
        of_syllables = options.get("part", "word") != "word"
        return self._then(
            "pt-count", count, **options, **self._once, **(self.notation if of_syllables else {})
        )

    def learn(self, **options: Any) -> "Pipeline":
        return self._then("pt-learn", learn, **options, **self._once, **self.notation)

    def restated(self, tier: str, form: str) -> "Pipeline":
        text = f"{self.text} | {_command('pt-show', {'tier': tier, 'as': form, 'to': 'tsv'})}"
        return Pipeline(text, restate(one_tier(self.result, tier), form), self.notation)

    def segments(self, spec: str) -> tuple[str, ...]:
        """Those that the words have on a tier."""
        return Corpus.of(self.tier(spec).result.columns[-1]).segments

    def syllables(self) -> Syllables:
        """The division that pt-count goes by."""
        table = with_checked_syllables(as_words(self.result)).collect().table
        columns = {name: Corpus.of(table[name]) for name in COLUMNS if name in table.column_names}
        columns["form"] = with_marks_apart(columns["form"])
        vowels = distinct_segments(self.notation.get("vowels", "")) or None
        return syllables_of(columns, self.notation.get("features"), vowels)

    def judged_by(self, grammar: "Pipeline", **options: Any) -> "Pipeline":
        """These rows with the column `status:gaps`."""
        options["explain"] = True
        text = f"{self.text} | {_command('pt-score', options)} <({grammar.text})"
        return Pipeline(
            text, add_scores(self.result, grammar.result, **options).collect().table, self.notation
        )

    @property
    def _once(self) -> dict[str, str]:
        """Phonotactics is a matter of types, so a column of counts is set aside."""
        return {} if locate(self.result.column_names, "count") is None else {"weight": "type"}

    def _then(
        self, name: str, function: Callable[..., Any], *arguments: str, **options: Any
    ) -> "Pipeline":
        result = function(self.result, *arguments, **options)
        if isinstance(result, Stream):
            result = result.collect().table
        text = f"{self.text} | {_command(shlex.join([name, *arguments]), options)}"
        return Pipeline(text, result, self.notation)


def _command(start: str, options: Mapping[str, Any], *files: str) -> str:
    words = []
    for name, value in options.items():
        if isinstance(value, bool):
            words.append(f"--{name}" if value else f"--no-{name}")
        else:
            shown = value.source if isinstance(value, Features) else str(value)
            words += [_FLAGS.get(name, f"--{name}"), shown]
    return " ".join([start, *map(shlex.quote, [*words, *files])])
