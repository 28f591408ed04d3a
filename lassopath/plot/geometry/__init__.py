"""Pictures of problems small enough to see whole."""
