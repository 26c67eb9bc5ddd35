"""The onsets and codas of whole words. What is fine inside a word may be unable to begin it."""

from collections.abc import Iterable
from contextlib import suppress

from phonotools.learners.shared.lexicon import Lexicon
from phonotools.messages import DataError, note
from phonotools.phonology.corpus import Corpus
from phonotools.phonology.features.charts import find_notation
from phonotools.phonology.tiers import MARGINS, Tier, TierSpec, parse_vowels

STRAY = 1 / 100  # of the words


def known_vowels(lexicon: Lexicon, listed: Iterable[str] | None) -> set[str]:
    """The vowels by the user's list, else by a tier's header, a feature table or a chart."""
    if listed is not None:
        found = TierSpec("vowels", parse_vowels(listed)).resolve(lexicon.inventory)[0].members
        if set(found).isdisjoint(lexicon.inventory):
            raise DataError("no word has any of the --vowels; write them as the words do")
        return set(found)
    for tier in lexicon.tiers:
        if tier.vowels or tier.name == "vowels":
            return set(tier.vowels or tier.members)
    for source in lexicon.feature_source, find_notation(lexicon.inventory):
        with suppress(DataError):  # a table with no [syllabic] leaves it to the chart
            if source is not None:
                tier, unclassified = TierSpec("vowels").resolve(lexicon.inventory, source)
                return set() if _is_spelling(lexicon, unclassified) else set(tier.members)
    return set()


def _is_spelling(lexicon: Lexicon, unclassified: set[str]) -> bool:
    """Letters such as ch, in more than a stray word, show a spelling, where y may be no vowel."""
    letters = {each for each in unclassified if each.isalpha()}
    batches = lexicon.sample.words if letters else []
    spelt = sum(each.words_with(each.tokens_in(letters)).sum() for each in batches)
    return bool(spelt > STRAY * sum(map(len, batches)))


def margin_tiers(lexicon: Lexicon, vowels: set[str]) -> dict[Tier, Corpus]:
    """The tiers `onset` and `coda`, if whole words are learnt and the input lacks them."""
    whole = next((tier for tier in lexicon.tiers if tier.name == "all"), None)
    if whole is None or vowels.issuperset(lexicon.tiers[whole].segments):
        return {}
    words = lexicon.tiers[whole]
    has_vowel = words.words_with(words.tokens_in(vowels))
    if 2 * words.counts[has_vowel].sum() <= words.counts.sum():
        note(
            "most words have no known vowel, so their onsets and codas are not learnt; see --vowels"
        )
        return {}
    names = [name for name in MARGINS if name not in (tier.name for tier in lexicon.tiers)]
    tiers = [TierSpec(name, tuple(sorted(vowels))).resolve(whole.members)[0] for name in names]
    margins = {tier: tier.project(words) for tier in tiers}
    return {tier: each.over(each.used_segments()) for tier, each in margins.items()}
