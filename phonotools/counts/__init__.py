"""How often factors and the parts of syllables occur, against how often chance would have them."""
