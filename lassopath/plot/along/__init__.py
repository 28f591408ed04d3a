"""Plots along the path: of the coefficients, the correlations, the norm and the fit."""
