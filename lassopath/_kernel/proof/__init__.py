"""The recorded knots, and the proof that they are optimal."""
