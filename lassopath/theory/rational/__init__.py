"""The path in exact fractions: the kernel proposes its signs, and they are proved."""
