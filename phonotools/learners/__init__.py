"""A module or a folder for each model, from a lexicon to a grammar."""
