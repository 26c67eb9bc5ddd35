"""Reading back from a column of stress or tone which vowels it took for one nucleus."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.phonology.corpus import Corpus
from phonotools.phonology.diphthongs import ALL_PAIRS, Pair, is_diphthong, pairs_ending_at
from phonotools.phonology.prosody import after_vowels
from phonotools.phonology.tiers.tier import Tier
from phonotools.streams.arrays import Mask, to_numpy


class Joining:
    """The diphthongs that explain a column, which its header lists only if an option did."""

    def __init__(self) -> None:
        self.pairs: set[Pair] = set()
        self._joins = self._splits = False

    @property
    def diphthongs(self) -> tuple[Pair, ...]:
        """For new words. A column that joins vowels and never splits them would join any."""
        return ALL_PAIRS if self._joins and not self._splits else tuple(sorted(self.pairs))

    def observe(self, tier: Tier, forms: Corpus, cells: pa.Array) -> None:
        """Add the `pairs` that these forms need, to give these cells."""
        rows = np.unique(forms.word_of_token[after_vowels(forms, forms.tokens_in(tier.vowels))])
        if not len(rows):
            return
        words, given = forms.take(rows), Corpus.of(cells.take(rows)).strings

        def fitting(pairs: set[Pair]) -> Mask:
            symbols = replace(tier, diphthongs=tuple(pairs)).rewrite(words)
            return to_numpy(pc.equal(symbols.strings, given))

        def pairs_in(chosen: Mask) -> list[Pair]:
            some = words.take(chosen)
            pairs = pairs_ending_at(some, after_vowels(some, some.tokens_in(tier.vowels)))[0]
            return [pair for pair in pairs if not is_diphthong(*pair)]

        all_joined = fitting({*ALL_PAIRS})
        self._joins |= bool(pairs_in(all_joined))
        self._splits |= not all_joined.all()
        # The words that join all their vowels tell most. In the rest, try a pair at a time.
        fits = fitting(self.pairs)
        for trial in [pairs_in(all_joined & ~fits), *([pair] for pair in pairs_in(~fits))]:
            if not self.pairs.issuperset(trial):
                with_trial = fitting(self.pairs.union(trial))
                if (with_trial >= fits).all() and (with_trial > fits).any():
                    self.pairs.update(trial)
                    fits = with_trial
