"""What `import phonotools` offers."""

from phonotools.dictionaries.reading import read_words
from phonotools.evaluation.evaluate import evaluate
from phonotools.grammars.file import read_grammar, write_grammar
from phonotools.grammars.grammar import Grammar
from phonotools.grammars.scoring import add_scores
from phonotools.learners.learning import learn
from phonotools.learners.stability import stability
from phonotools.learners.sweeps import sweep
from phonotools.messages import DataError, PhonotoolsError, UsageError
from phonotools.phonology.features.file import read_features
from phonotools.reports.report import Report
from phonotools.reports.show import show
from phonotools.restating.forms import restate
from phonotools.stimuli.generation import generate
from phonotools.streams.stream import collected
from phonotools.streams.writer import write_table
from phonotools.syllables.syllabification import add_syllables
from phonotools.tier_search.finding import add_tiers, rank_tiers

read = collected(read_words)
syllabify = collected(add_syllables)
tier = collected(add_tiers)
score = collected(add_scores)

__all__ = [
    "DataError",
    "Grammar",
    "PhonotoolsError",
    "Report",
    "UsageError",
    "evaluate",
    "generate",
    "learn",
    "rank_tiers",
    "read",
    "read_features",
    "read_grammar",
    "restate",
    "score",
    "show",
    "stability",
    "sweep",
    "syllabify",
    "tier",
    "write_grammar",
    "write_table",
]
