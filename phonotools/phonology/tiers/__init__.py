"""Tiers. A `TierSpec` says which is wanted; over an inventory it resolves to a `Tier`."""

from phonotools.phonology.tiers.spec import (
    BUILT_ON_VOWELS,
    NEED_ONLY_VOWELS,
    TIER_NAMES,
    TierSpec,
    parse_vowels,
    vowels_among,
)
from phonotools.phonology.tiers.tier import MARGINS, PREFIX, PROSODIC, Tier

__all__ = [
    "BUILT_ON_VOWELS", "MARGINS", "NEED_ONLY_VOWELS", "PREFIX", "PROSODIC", "TIER_NAMES", "Tier",
    "TierSpec", "parse_vowels", "vowels_among",
]  # fmt: skip
