"""From arguments to a certified result: designs, threads and progress."""
