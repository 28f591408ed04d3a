"""Choosing λ: cross-validation, criteria, the noise estimate and refitting."""
