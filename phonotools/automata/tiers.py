"""Automata over whole words that follow what stands on a tier."""

from phonotools.automata.automaton import TierProduct as TierProduct
