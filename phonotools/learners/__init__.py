"""One module per model, from a lexicon to a grammar; also the search for tiers."""
