"""Time lassopath beside its peers."""
