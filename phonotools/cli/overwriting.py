"""No command replaces one of its inputs by a different kind of thing."""

import os
import stat
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from phonotools.messages import UsageError, several

# The commands that turn words into words, each with the options under which it does not.
FILTERS = {
    "pt-read": ["format", "left_out"],
    "pt-score": [],
    "pt-syllabify": ["long"],
    "pt-tier": ["rank"],
}


def protect_inputs(command: str, options: Mapping[str, Any], naming_files: Iterable[str]) -> None:
    """Refuse an output that is one of the files in these options, but for a filter's own words."""
    if options.get("output") in (None, "-"):
        return
    is_filter = command in FILTERS and not any(map(options.get, FILTERS[command]))
    for name in set(naming_files) - ({"output", "file"} if is_filter else {"output"}):
        for each in several(options[name]):
            paths = (each, each.partition("=")[2], each.rpartition("=")[2])  # NAME=FILE
            if any(_is_same_file(path, options["output"]) for path in paths):
                raise UsageError(
                    f"{options['output']} is an input, and would be lost; give -o another name"
                )


def _is_same_file(path: str, output: str) -> bool:
    with suppress(OSError, ValueError):
        found, target = map(os.stat, (0 if path == "-" else path, output))
        return stat.S_ISREG(target.st_mode) and os.path.samestat(found, target)
    return False
