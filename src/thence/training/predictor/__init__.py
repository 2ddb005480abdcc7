"""`thence train predictor`."""
