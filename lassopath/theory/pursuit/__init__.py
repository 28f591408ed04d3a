"""Basis pursuit, as the limit of the path at λ = 0."""
