"""The kinds of grammar. Each is a module here with a subclass of `Rules`, and a line in KINDS."""

KINDS = {
    "factor": "factor:FactorRules",
    "weighted": "weighted:WeightedRules",
    "syllable": "syllable:SyllableRules",
    "neighbours": "neighbours:NeighbourRules",
    "distance": "distance:DistanceRules",
    "positional": "positional:PositionalRules",
}
