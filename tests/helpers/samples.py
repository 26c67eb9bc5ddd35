"""Small inputs for reports."""

import pyarrow as pa

AWKWARD = ["_", "&", "%", "\\", "|", "$", "<", "#", "{", "[", "*", "~", "^"]
RATED = pa.table(
    {
        "form": ["p a", "t a", "p a", "k a", "s a"],
        "rating": [4, 1, 5, 2, None],
        "kind": ["old", "new", "old", "old", "new"],
        "score:m": [-1.0, -3.5, -1.0, -2.0, -1.0],
    }
)
