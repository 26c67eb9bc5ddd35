"""One grammar at work on batch after batch of words, some with segments that it does not know."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phonotools.factors.syntax import END, START
from phonotools.grammars.binding import bind, segmental_rows, with_new_segments
from phonotools.grammars.grammar import Grammar, Rules, Verdicts
from phonotools.grammars.logp import LogProbability
from phonotools.grammars.naming import check_spacing, named_tokens
from phonotools.messages import DataError, blaming, listing, plural, warn
from phonotools.phonology.corpus import Corpus, check_inventory_size
from phonotools.phonology.features.charts import FeatureSource, features_for, is_universal
from phonotools.phonology.features.table import Features
from phonotools.phonology.marks import (
    STRESS,
    TONE,
    marks_among,
    transparent_among,
    with_marks_apart,
)
from phonotools.phonology.prosody import stress_of, tone_of
from phonotools.phonology.segments import describe_unknown
from phonotools.phonology.tiers import Tier
from phonotools.streams.arrays import Mask

_PROSODY = {STRESS: stress_of, TONE: tone_of}


class Scorer:
    """`unknown` is `error`, `reject` or `skip`. Words `as_they_stand` are on the tier already.

    `read_ahead` gives the segments of the batches to come.
    """

    def __init__(
        self,
        name: str,
        grammar: Grammar,
        features: FeatureSource = None,
        unknown: str = "error",
        as_they_stand: bool = False,
        logp: bool = False,
        read_ahead: Callable[[], set[str]] = set,
    ) -> None:
        self.name, self.grammar, self.features = name, grammar, features
        self.unknown, self.as_they_stand, self.logp = unknown, as_they_stand, logp
        self._read_ahead = read_ahead
        self._seen: set[str] = set()
        self._rules: Rules | None = None
        self._logp: LogProbability | None = None
        self._strangers: set[str] = set()
        self._strange_words = 0
        table = grammar.features or features
        has_table = isinstance(table, Features) and not is_universal(table)
        if logp and grammar.inventory is None and not has_table:
            raise DataError(
                f"--logp needs all the segments of the grammar {name}; list them in a line "
                "##inventory, or give --features a table"
            )

    def __call__(self, corpus: Corpus, explain: bool = False) -> Verdicts:
        corpus = with_marks_apart(corpus, kept=self.grammar.inventory or self._named())
        with blaming(f"grammar {self.name}"):
            rules = self._rules_for(corpus)
        grammar = rules.grammar
        known = set(grammar.inventory or ())
        if self.as_they_stand and len(grammar.tiers) == 1:
            known = set(grammar.tiers[0].members)
        if strangers := set(corpus.segments) - known:
            strangers -= transparent_among(known | self._seen, grammar.features)
        culprits = []
        if strangers:
            strange = corpus.tokens_in(strangers) & self._examined(grammar, corpus)
            culprits.append(self._refuse(corpus, strange, known))
            corpus = corpus.without(strangers)
        rules, novel = self._with_symbols_of(corpus, rules)
        verdicts = rules.judge(corpus, explain)
        if self.logp:
            verdicts = self._with_logp(verdicts, rules, corpus, known)
        if self.unknown == "reject":
            for each in novel + culprits:
                verdicts = _rejecting(verdicts, each)
        return verdicts

    def report(self) -> None:
        if self._strangers:
            action = "rejected" if self.unknown == "reject" else "skipped segments in"
            warn(
                f"{self.name}: {action} {plural(self._strange_words, 'word')} "
                f"with unknown {listing(sorted(self._strangers))}"
            )
        listed = self._rules.segments if self._rules and self._rules.lists_words else ()
        if new := set(listed).difference(self.grammar.inventory or listed):
            warn(f"{self.name}: no listed word has {listing(sorted(new))}; each is one edit")
        tiers = self._rules.grammar.tiers if self._rules and self._seen else ()
        for name in {tier.name for tier in tiers if tier.rewrites}.intersection(_PROSODY):
            if not any(map(_PROSODY[name], self._seen)):
                warn(f"{self.name}: no word marks {name}, so every syllable is 0 on that tier")
        # A chart vouches for its other sounds, which a few words may well lack.
        named = self._named() if self._seen else set()
        if "#" in named and "#" in marks_among(self._seen, self.features):
            warn(f"{self.name}: # fits only itself; write {START} or {END} for the edge of a word")
        if absent := named - self._seen:
            absent -= features_for(absent, self.features).sounds()
        if absent := {each for each in absent if each[0] != "\\"}:
            advice = "; pt-syllabify adds dots, in the column syllables" * ("." in absent)
            warn(f"{self.name}: rows name {listing(sorted(absent))}, which no word has{advice}")

    def _named(self) -> set[str]:
        """The segments in the rows of a grammar that has no inventory to check them by."""
        if self.grammar.inventory is not None:
            return set()
        return named_tokens(segmental_rows(self.grammar), self._seen)

    def _rules_for(self, corpus: Corpus) -> Rules:
        """A row may seem never to match only because its segment comes late in the words."""
        try:
            return self._bind(corpus)
        except DataError:
            if self.grammar.inventory is not None:
                raise
        self._seen.update(self._read_ahead())
        self._rules = None
        return self._bind(corpus)

    def _bind(self, corpus: Corpus) -> Rules:
        is_new = not self._seen.issuperset(corpus.segments)
        self._seen.update(corpus.segments)
        check_inventory_size(len(self._seen))
        if self.grammar.version != "1":
            check_spacing(self._named(), self._seen, corpus)
        if self._rules and not is_new:
            return self._rules
        if self._rules and self.grammar.is_complete and self._seen <= {*self._rules.segments}:
            return self._rules
        # A column of symbols holds no segments; and probabilities are among the strings of one
        # inventory, which no word may add to.
        is_raw = not (self.as_they_stand and not len(segmental_rows(self.grammar)))
        grammar = bind(self.grammar, self._seen if is_raw and not self.logp else (), self.features)
        if self.unknown == "error":
            grammar = with_new_segments(grammar, self._seen)
        if self.as_they_stand and len(grammar.tiers) == 1 and (tier := grammar.tiers[0]).rewrites:
            grammar = _over_symbols(grammar, tier)
        if not self._rules or grammar.inventory != self._rules.grammar.inventory:
            self._rules = grammar.rules()
        return self._rules

    def _examined(self, grammar: Grammar, corpus: Corpus) -> Mask:
        if self.as_they_stand or self.logp:
            return np.ones(len(corpus.values), bool)
        return np.asarray(np.any([tier.examined(corpus) for tier in grammar.tiers], axis=0))

    def _refuse(self, corpus: Corpus, strange: Mask, known: set[str]) -> Corpus:
        """Stop at the strange tokens if that is the policy; else count them, and give them."""
        if self.unknown == "error" and strange.any():
            raise DataError(
                f"the grammar {self.name} does not know "
                f"{describe_unknown(corpus.used_segments(strange), known)}; rename with "
                "pt-read --map, or give --unknown reject or --unknown skip",
                row=corpus.first_word_with(strange),
            )
        culprits = corpus.keep_tokens(strange)
        self._strangers.update(culprits.used_segments())
        self._strange_words += int(np.count_nonzero(culprits.lengths))
        return culprits

    def _with_symbols_of(self, corpus: Corpus, rules: Rules) -> tuple[Rules, list[Corpus]]:
        """Known tones can make a new contour. It is a symbol that no row names; and to a learnt
        grammar, an unknown one.
        """
        tiers, culprits = [], []
        for tier in rules.grammar.tiers:
            if tier.symbols is None:
                symbols = tier.rewrite(corpus)
                novel = set(symbols.used_segments()).difference(tier.members)
                if novel and self.grammar.is_complete:
                    strange = symbols.tokens_in(novel)
                    culprits.append(self._refuse(symbols, strange, set(tier.members)))
                    tier = replace(tier, skipped=tuple(sorted(novel)))
                else:
                    tier = tier.showing(novel)
            tiers.append(tier)
        if tuple(tiers) != rules.grammar.tiers:
            rules = replace(rules.grammar, tiers=tuple(tiers)).rules()
        return rules, culprits

    def _with_logp(
        self, verdicts: Verdicts, rules: Rules, corpus: Corpus, known: set[str]
    ) -> Verdicts:
        segments = known.intersection(rules.segments)
        lengths = corpus.keep_tokens(corpus.tokens_in(segments)).lengths
        with blaming(f"grammar {self.name}"):
            self._logp = self._logp or LogProbability(rules, segments)
            logp = self._logp.of(verdicts.scores, lengths)
        is_of_form = not self.as_they_stand and self.unknown != "skip"
        return replace(verdicts, logp=logp, lengths=None if is_of_form else lengths)


def _over_symbols(grammar: Grammar, tier: Tier) -> Grammar:
    """For words that have been rewritten already: the tier's symbols as plain segments."""
    rows = grammar.rows.drop_columns("tier")
    rows = rows.append_column("tier", pa.repeat("all", len(rows)))
    tiers = (Tier("all", tier.members),)
    return replace(grammar, rows=rows, tiers=tiers, inventory=tier.members, features=tier.features)


def _rejecting(verdicts: Verdicts, culprits: Corpus) -> Verdicts:
    """Give the worst score to each word that has unknown segments."""
    rejected = culprits.lengths > 0
    scores, violations, logp = verdicts.scores, verdicts.violations, verdicts.logp
    if (explanations := verdicts.explanations) is not None:
        reasons = pc.binary_join_element_wise(culprits.strings, "(unknown)", " ")
        explanations = pc.if_else(rejected, reasons, explanations)
    return Verdicts(
        np.where(rejected, -np.inf if violations is None else 0, scores),
        None if violations is None else np.where(rejected, np.inf, violations),
        explanations,
        None if logp is None else np.where(rejected, -np.inf, logp),
        verdicts.lengths,
    )
