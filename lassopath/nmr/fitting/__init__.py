"""Fitting one spectrum: least squares, the noise, and the alignment of peaks."""
