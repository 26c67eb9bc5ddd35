"""Segments, features, tiers and the encoded corpus."""
