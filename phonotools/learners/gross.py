"""Gross phonotactic status (Gorman 2013)."""

from collections.abc import Iterable

from phonotools.grammars.grammar import Grammar
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.learners.shared.syllable_rows import TrainingSyllables


def learn(lexicon: Lexicon, *, vowels: Iterable[str] | None = None) -> Grammar:
    """A word is licit iff each of its onsets and rimes was seen."""
    syllables = TrainingSyllables.of(lexicon, vowels)
    return syllables.grammar(map(syllables.attested, ("onset", "nucleus", "rime")))
