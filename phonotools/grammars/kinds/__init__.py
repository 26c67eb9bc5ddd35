"""The kinds of grammar. Each is a module here with a subclass of `Rules`, and a line in KINDS."""

from pkgutil import resolve_name
from typing import Any

KINDS = {
    "factor": "factor:FactorRules",
    "weighted": "weighted:WeightedRules",
    "syllable": "syllable:SyllableRules",
    "neighbours": "neighbours:NeighbourRules",
}


def load_kind(kind: str) -> Any:
    """Imported only now, as most commands need one kind."""
    return resolve_name(f"{__name__}.{KINDS[kind]}")
