"""A path in scikit-learn's terms: steps, and alpha = λ/n."""

from __future__ import annotations

import sys
from typing import Any, NamedTuple

import numpy as np

from lassopath.engine.problem import Problem
from lassopath.engine.solve import solve
from lassopath.inputs.arrays import Floats, as_count, as_number
from lassopath.inputs.options import as_limits
from lassopath.path.lasso_path import LassoPath
from lassopath.tuning.splits import row_weights

EPS = sys.float_info.epsilon
_SAME = 1e-10  # a λ this close to a knot, relatively, is that knot but for rounding


class Steps(NamedTuple):
    """The part of `path` from λmax down to `lam`, which is `alpha` times n."""

    path: LassoPath
    lam: float
    alpha: float

    @classmethod
    def of(cls, path: LassoPath, lam: float) -> Steps:
        """Take a path down to some λ."""
        return cls(path, lam, lam / path.total_weight)

    @classmethod
    def solve(
        cls, problem: Problem, alpha: float, max_iter: int | None, verbose: Any
    ) -> Steps:
        """Compute a path no further than `alpha`, or than `max_iter` steps."""
        total = float(row_weights(problem).sum())
        lam = min(as_number(alpha, "alpha") * total, sys.float_info.max)
        limits = as_limits(lam * (1 - 2 * _SAME), None, knots_for(max_iter), None)
        path = solve(problem, limits, bool(verbose))
        # An alpha from `alphas_` must give its own knot back, or a variable that is
        # zero there would count as selected.
        if len(same := path.lambdas[abs(path.lambdas - lam) <= _SAME * lam]):
            lam = float(same[abs(same - lam).argmin()])
        if path.stop_reason == "max_knots" and path.lambdas[-1] > lam:
            return cls.of(path, float(path.lambdas[-1]))
        return cls(path, lam, float(alpha))

    def lambdas(self) -> Floats:
        """Return the knots above `lam`, then `lam`."""
        return np.append(self.path.lambdas[self.path.lambdas > self.lam], self.lam)

    def alphas(self) -> Floats:
        """Return the same on scikit-learn's scale."""
        return np.append(self.lambdas()[:-1] / self.path.total_weight, self.alpha)

    def coefs(self) -> Floats:
        """Return the coefficients at each of those, with shape (p, steps + 1)."""
        return self.path.coef(self.lambdas())

    def active(self) -> list[int]:
        """Return the support at `lam`, in the order of the latest entries."""
        events = (event for event in self.path.events if event.lam > self.lam)
        latest = {event.feature: k for k, event in enumerate(events)}
        return sorted(self.path.support(self.lam).tolist(), key=latest.__getitem__)


def knots_for(max_iter: int | None) -> int | None:
    """Return the `max_knots` that allows `max_iter` steps."""
    return None if max_iter is None else as_count(max_iter, "max_iter") + 1
