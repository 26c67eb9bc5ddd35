"""What a grammar is, its file, and scoring."""
