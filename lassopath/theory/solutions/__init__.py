"""The polytope of all solutions at one λ, and the moves that span it."""
