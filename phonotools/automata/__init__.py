"""Automata over segments, and counting and sampling on them."""
