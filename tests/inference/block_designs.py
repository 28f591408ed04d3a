"""Designs whose estimates form one equicorrelated block and an independent rest.

Given the block's common factor its members are independent, so every probability
is a one-dimensional integral, and needs none of the code under test.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import linalg
from scipy.stats import norm

import lassopath as lp

# These designs stand for a correlation matrix, which an intercept would change.
plain_rule = partial(lp.active_set_rule, fit_intercept=False)


class Block(NamedTuple):
    """`best` and `maxt` are two-sided critical values at α = 0.05, by quadrature."""

    inside: int
    outside: int
    rho: float
    best: tuple = ()
    maxt: float = np.nan

    def __str__(self):
        return f"B({self.inside}, {self.outside}, {self.rho:g})"

    def design(self, df=0):
        """Return X with these correlations and unit standard errors."""
        within = self.rho + (1 - self.rho) * np.eye(self.inside)
        correlation = linalg.block_diag(within, np.eye(self.outside))
        X = linalg.cholesky(linalg.inv(correlation))
        return np.vstack([X, np.zeros((df, len(X)))])

    def exact_thresholds(self):
        return np.repeat(self.best, (self.inside, self.outside))

    def error_rate(self, thresholds, two_sided=True):
        """Return the chance that any null estimate passes its threshold."""
        common, step = np.linspace(-8, 8, 1601, retstep=True)
        members = np.arange(len(thresholds))[:, None] < self.inside
        loading = np.sqrt(self.rho) * members
        law = norm(loading * common, np.sqrt(1 - loading**2))
        s = np.asarray(thresholds)[:, None]
        inside = law.cdf(s) - two_sided * law.cdf(-s)
        return 1 - step * inside.prod(axis=0) @ norm.pdf(common)


BLOCKS = (
    Block(1, 199, 0.0, (3.6557, 3.6557), 3.6557),
    Block(2, 1, 0.9, (2.2503, 2.4282), 2.3151),
    Block(100, 100, 0.9, (2.8290, 3.7600), 3.5001),
    Block(180, 20, 0.99, (2.2380, 3.9111), 3.0488),
    Block(500, 500, 0.9, (2.9730, 4.1684), 3.8948),
)
