"""Moving from knot to knot, and what to do when a batch fails."""
