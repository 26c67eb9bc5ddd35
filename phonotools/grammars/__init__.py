"""What a grammar is, its file, scoring, and counting and sampling its language."""
