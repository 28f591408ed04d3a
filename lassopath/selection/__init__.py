"""Choosing λ, and choosing variables."""
