"""A grammar in another form that gives every word the same status."""
