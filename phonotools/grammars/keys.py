"""Keys and columns that scoring would ignore, although they look meant."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from phonotools.grammars.grammar import Rules
from phonotools.messages import DataError, note, shorten

_SETTINGS = ("relation", "polarity", "edges")
_TIER_KEYS = ("vowels:", "diphthongs:", "symbols:")
_STRUCTURE = ("version", "model", "kind", "inventory", "notation", "tier", "vowels", "feature")
_SYNONYMS = {"projection": "tier"}
_CONTEXTS = ("context", "environment")
_ADVICE = {
    "tier": "name each row's tier in a column called tier",
    "vowels": "give the rows the tier '{a e i}', or give --features",
    "feature": "give --features to the command",
}


def check_keys(settings: dict[str, str], is_written_by_hand: bool, source: str) -> None:
    """Of the keys that reading left over. A learner may record any setting of its own."""
    for key, value in settings.items():
        if key in (*_SETTINGS, "k"):
            continue
        if key.startswith(_TIER_KEYS):
            raise DataError(f"##{key} belongs to no tier; add ##tier:{key.partition(':')[2]}")
        first_word = re.split(r"[\s:=]", key)[0]
        meant = _resembling(first_word, (*_SETTINGS, "k", *_STRUCTURE * is_written_by_hand))
        meant = meant or {"precedence": "relation", "positive": "polarity"}.get(value)
        if meant:
            advice = _ADVICE.get(meant, f"write ##{meant}, a tab and its value")
            raise DataError(f"##{shorten(key)} would be ignored; {advice}")
        if is_written_by_hand:
            note(f"{source}: ##{shorten(key)} has no bearing on scores")


def check_columns(
    names: Collection[str], rules: type[Rules], kind: str, is_written_by_hand: bool
) -> None:
    """Other columns are evidence or remarks."""
    used = {*rules.columns, *(() if rules.has_syllables else ["tier"])}
    for name in (name for name in names if name not in used):
        if name.lower() in _SETTINGS:
            raise DataError(
                f"the column {name} would be ignored; write it above as ##{name.lower()}"
            )
        if name in ("tier", "part"):
            raise DataError(f"a {kind} grammar would ignore the column {name}; delete it")
        if not is_written_by_hand:
            continue
        if name.lower() in _CONTEXTS:
            raise DataError(f"the column {name} would be ignored; write it into the factor")
        meant = _resembling(name.partition(":")[0], ("tier", "part"))
        if meant and {"tier", "part"}.isdisjoint(names):
            raise DataError(f"the column {shorten(name)} would be ignored; call it {meant}")


def _resembling(word: str, known: Iterable[str]) -> str | None:
    """The known word that this one is, but for a slip or by another name."""
    word = _SYNONYMS.get(word.lower(), word.lower())
    return next(iter(get_close_matches(word, known, 1, 0.75)), None)
