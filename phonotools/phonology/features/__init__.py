"""Feature tables, the built-in charts, and natural classes."""
