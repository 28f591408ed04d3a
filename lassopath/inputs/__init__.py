"""From what users pass to validated numbers."""
