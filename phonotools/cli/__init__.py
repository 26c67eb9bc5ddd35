"""One thin module per command: parse, read, one library call, write."""
