"""`thence train vectors`."""
