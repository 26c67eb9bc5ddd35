"""Gross phonotactic status (Gorman 2013)."""

from collections.abc import Iterable

from phonotools.grammars.grammar import Grammar
from phonotools.learners.shared.lexicon import Lexicon
from phonotools.learners.shared.syllable_rows import TrainingSyllables, reads_syllables


@reads_syllables
def learn(lexicon: Lexicon, *, vowels: Iterable[str] | None = None) -> Grammar:
    """A word is licit if each of its onsets and rimes was seen.

    Options:
        vowels ('a e i'): The vowels, for a notation that is not built in.
    """
    syllables = TrainingSyllables.of(lexicon, vowels)
    return syllables.grammar(map(syllables.attested, ("onset", "nucleus", "rime")))
