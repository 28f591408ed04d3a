"""Whether the solution is unique: at every λ for one y, or for every y."""
