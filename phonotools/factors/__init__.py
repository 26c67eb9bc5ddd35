"""k-factors as integers, patterns over classes, and covers."""
