"""Segments, features, natural classes, tiers, syllables and the encoded corpus."""
