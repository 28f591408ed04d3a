"""Claims about which variables matter, with their error rates."""
