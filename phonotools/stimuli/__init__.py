"""Words for experiments."""
