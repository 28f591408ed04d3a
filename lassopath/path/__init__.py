"""The result: `LassoPath`, its storage, its events, its table and its file."""
