"""A problem in fractions, and the conditions that its solutions meet."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from lassopath.theory.rational.numbers import Exact
from lassopath.theory.rational.tableau import times


class ExactProblem(NamedTuple):
    """min ½bᵀ·gram·b − xtyᵀb + λ Σ wⱼ|bⱼ| for lower ≤ b ≤ upper, or its LAR path.

    A missing bound is the float ∞, which is compared but never computed with.
    """

    gram: Exact
    xty: Exact
    weights: Exact
    lower: Exact
    upper: Exact
    is_lar: bool

    def correlations(self, b: Exact) -> Exact:
        """Return c, which is minus the gradient of the quadratic."""
        return np.asarray(self.xty - times(self.gram, b))

    def prices(self, b: Exact) -> tuple[Exact, Exact]:
        """Return the penalty's slopes just below b and just above it, per unit of λ.

        Each c/λ must lie between them, except on a side that a bound shuts.
        """
        if self.is_lar:
            return -self.weights, self.weights
        below, above = np.where(b > 0, 1, -1), np.where(b < 0, -1, 1)
        return self.weights * below, self.weights * above

    def is_optimal(self, b: Exact, lam: Fraction) -> bool:
        """Check those conditions. In LAR, a nonzero coefficient has |c| = λw."""
        c, (below, above) = self.correlations(b), self.prices(b)
        wrong = (b < self.lower) | (b > self.upper)
        wrong |= (b > self.lower) & (c < lam * below)
        wrong |= (b < self.upper) & (c > lam * above)
        if self.is_lar:
            wrong |= (b != 0) & (abs(c) != lam * self.weights)
        return not wrong.any()
