"""What can be proved about a Lasso solution."""
