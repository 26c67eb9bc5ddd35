"""Automata that accept only some of a categorical grammar's words, or pairs of them.

A word's grade is 0 if it is licit, 1 if it is marginal, and otherwise 1 + its violations.
"""

from collections.abc import Collection

import numpy as np

from phonotools.automata.alphabet import Alphabet
from phonotools.automata.automaton import Automaton, check_size
from phonotools.factors.windows import EDGE
from phonotools.grammars.grammar import MARGINAL_COST, Rules
from phonotools.streams.arrays import Floats, Ints, Mask


def graded(
    rules: Rules,
    alphabet: Alphabet,
    words: Automaton,
    grades: Collection[int],
    or_worse: bool = False,
) -> Automaton:
    """Accepts the `words` of these grades; with `or_worse`, the highest stands for all above."""
    top = max(grades)
    most = max(top - 1, 0)

    def cap(costs: Floats) -> Floats:
        whole = np.floor(costs)
        beyond = most if or_worse else np.inf
        return np.where(whole > most, beyond, whole + MARGINAL_COST * (costs > whole))

    automaton = words.beside(*rules.automata(alphabet, cap))
    check_size(automaton.costs.size * (top + 1))
    before = np.arange(top + 1)[:, None, None]
    violations = np.maximum(before - 1, 0) + np.floor(automaton.costs)
    after = np.where(violations > 0, violations + 1, np.maximum(before, automaton.costs > 0))
    allowed = np.isfinite(after) & ((after <= top) | or_worse)
    after = np.minimum(after, top).astype(int)
    allowed[..., EDGE] &= np.isin(after[..., EDGE], list(grades))
    return _acceptor(after * len(automaton) + automaton.targets, allowed)


def minimal_pairs(rules: Rules, alphabet: Alphabet, words: Automaton) -> Automaton:
    """Accepts a licit word and one with a single violation that differ in one segment.

    A pair is spelt as one string, from three copies of the symbols: the shared beginning in the
    first, the illicit word's own segment in the second, and the licit word's rest in the third.
    """
    # The two words share their symbols, so under a coda tier their codas begin at one place.
    licit, illicit = graded(rules, alphabet, words, [0]), graded(rules, alphabet, words, [2])
    return _member(licit, skips=1).beside(_member(illicit, skips=2))


def pair_slots(slots: Mask) -> Mask:
    """The symbols that may stand at each place of a pair, given those for one word."""
    nothing = np.zeros_like(slots[:1])
    early, late = np.vstack([slots, nothing]), np.vstack([nothing, slots])
    return np.hstack([late[:, :1], early[:, 1:], early[:, 1:], late[:, 1:]])


def pair_members(pairs: Ints, segments: int) -> tuple[Ints, Ints]:
    """The licit and the illicit word of each pair, as rows of symbols padded with edges."""
    symbols = np.where(pairs == EDGE, EDGE, (pairs - 1) % segments + 1)
    place = np.argmax(pairs > segments, axis=1)[:, None]
    places = np.arange(pairs.shape[1] - 1)
    early, late = symbols[:, :-1], symbols[:, 1:]
    return np.where(places < place, early, late), np.where(places <= place, early, late)


def _member(word: Automaton, skips: int) -> Automaton:
    """Reads one word out of a pair, by skipping the first symbol of the second or third copy."""
    segments = word.targets.shape[1] - 1
    check_size(9 * word.targets.size)
    targets = np.zeros((3, len(word), 3 * segments + 1), int)
    allowed = np.zeros(targets.shape, bool)
    # A phase is the copy that the last symbol came from.
    for phase, copy in (0, 0), (0, 1), (1, 2), (2, 2):
        arcs = np.s_[phase, :, 1 + copy * segments : 1 + (copy + 1) * segments]
        if copy == skips != phase:
            targets[arcs], allowed[arcs] = np.arange(len(word))[:, None], True
        else:
            targets[arcs], allowed[arcs] = word.targets[:, 1:], word.costs[:, 1:] == 0
        targets[arcs] += copy * len(word)
    allowed[2, :, EDGE] = word.costs[:, EDGE] == 0
    return _acceptor(targets, allowed)


def _acceptor(targets: Ints, allowed: Mask) -> Automaton:
    """From tables over (layer, state, symbol)."""
    shape = (-1, targets.shape[-1])
    return Automaton.acceptor(targets.reshape(shape), allowed.reshape(shape)).minimal()
