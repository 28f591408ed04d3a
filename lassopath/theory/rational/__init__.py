"""The path in exact fractions, followed and checked with no tolerance."""
