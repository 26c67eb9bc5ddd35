"""Finding the tiers on which a lexicon avoids pairs at a distance."""
