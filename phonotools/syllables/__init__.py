"""Dividing words into syllables."""
