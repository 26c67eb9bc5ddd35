"""Learn which sound sequences a language allows, score new words, test against judgements.

Each command is a function here, with the same options and defaults. Words are a list of strings,
a path, or an Arrow, pandas or polars table; results are Arrow tables.

    >>> import phonotools as pt
    >>> grammar = pt.learn(pt.tier(["k a r a", "k e r e"], "vowels"), "attested")
    >>> pt.score(["r a k a", "r a k e"], grammar)["score:attested"].to_pylist()
    [1.0, 0.0]
"""

from typing import TYPE_CHECKING

__version__ = "0.2.0"

if TYPE_CHECKING:
    from phonotools.api import *  # noqa: F403
else:
    # Loaded on first use, so that a command imports only what it needs.
    def __getattr__(name):
        from importlib import import_module

        if name.startswith("_") and name != "__all__":
            raise AttributeError(name)
        return getattr(import_module("phonotools.api"), name)

    def __dir__():
        return __getattr__("__all__")
