"""Least squares on the active set, and its refinement."""
