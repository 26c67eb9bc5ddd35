"""Pictures for papers, drawn with matplotlib, which is an optional extra."""
