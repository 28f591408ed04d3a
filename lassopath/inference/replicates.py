"""Equal rows that share their noise, and so tell less than their number suggests.

A residual splits into its set's mean and the rest. Under independent noise the two
parts have one mean square; shared noise adds to the first alone.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import fdtri

from lassopath.inputs.arrays import Floats
from lassopath.inputs.replicates import equal_by_chance, number_equal_rows

_LENIENT = 0.25  # the test's level: to miss shared noise costs more than to suppose it
# The cells of crossed factors need plain evidence, since an interaction also sets their
# means apart: a level, and a ratio of the shared variance to the rest.
_STRICT, _LEAST_RATIO = 0.01, 1 / 3
_USABLE_DF = 3  # with fewer between the sets, a false alarm hides every effect
_LEAST_DF = 10  # for rows that may be equal by design, such as those of a few doses


class Replicates:
    """The sets of equal rows of X; `surplus` counts all but one row of each."""

    def __init__(self, X: Any) -> None:
        rows = np.arange(X.shape[0])
        self.units = number_equal_rows(X, rows)
        _, self.firsts, self.counts = np.unique(
            self.units, return_index=True, return_counts=True
        )
        self.surplus = len(rows) - len(self.counts)
        self.sums = sparse.csr_array((np.ones(len(rows)), (self.units, rows)))
        self.by_chance = equal_by_chance(X, rows, self.counts)
        self.crossed = self.by_chance and equal_by_chance(X, self.firsts, self.counts)

    def means(self, values: Floats) -> Floats:
        """Average the rows of each set."""
        return np.asarray(((self.sums @ values).T / self.counts).T)

    def mean_squares(self, residuals: Floats, df: int) -> tuple[Floats, Floats]:
        """Split residuals of `df` degrees of freedom: within the sets, and between."""
        means = self.means(residuals)
        within = ((residuals - means[self.units]) ** 2).sum(axis=0) / self.surplus
        return within, self.counts @ means**2 / (df - self.surplus)

    def share_noise(self, residuals: Floats, df: int) -> NDArray[np.bool_]:
        """Tell which columns of residuals agree too well within the sets."""
        left = df - self.surplus
        if not self.surplus or left < (_LEAST_DF if self.by_chance else 1):
            return np.zeros(residuals.shape[1:], dtype=bool)
        level = _STRICT if self.crossed or left < _USABLE_DF else _LENIENT
        ratio = fdtri(left, self.surplus, 1 - level)
        ratio = max(ratio, 1 + self.crossed * _LEAST_RATIO * self.counts.mean())
        within, between = self.mean_squares(residuals, df)
        return np.asarray(between > ratio * within)
