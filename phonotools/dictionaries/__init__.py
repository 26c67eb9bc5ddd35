"""From a dictionary as people keep it to a table of words."""
