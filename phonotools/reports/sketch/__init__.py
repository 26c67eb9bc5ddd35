"""A sketch of a language's phonotactics. Each section is a digest of what a pipeline writes."""
