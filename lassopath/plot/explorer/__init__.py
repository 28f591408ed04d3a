"""The interactive page: a script interpolates between the values at the knots."""
