"""A path in scikit-learn's terms: steps, and alpha = λ/n."""

from __future__ import annotations

import sys
from typing import Any, NamedTuple

import numpy as np

from lassopath.engine.problem import Problem
from lassopath.engine.solve import solve
from lassopath.inputs.arrays import Floats, as_count, as_number
from lassopath.inputs.options import Limits, as_limits
from lassopath.path.lasso_path import LassoPath
from lassopath.path.lookup import snap_to_knot

EPS = sys.float_info.epsilon
_SAME = 1e-10  # a λ this close to a knot, relatively, is that knot but for rounding


class Steps(NamedTuple):
    """The part of `path` from λmax down to `lam`, which is `alpha` times n.

    The `tied` columns have entered at `lam` itself, by steps of no length.
    """

    path: LassoPath
    lam: float
    alpha: float
    tied: tuple[int, ...] = ()

    @classmethod
    def of(cls, path: LassoPath, lam: float, tied: tuple[int, ...] = ()) -> Steps:
        """Take a path down to some λ."""
        return cls(path, lam, lam / path.total_weight, tied)

    @classmethod
    def solve(
        cls, problem: Problem, alpha: float, max_iter: int | None, verbose: Any
    ) -> Steps:
        """Compute a path no further than `alpha`, or than `max_iter` steps."""
        total = problem.options.total_weight(len(problem.y))
        path = solve(problem, limits_for(alpha, total, max_iter), bool(verbose))
        return cls.stopped(path, alpha, max_iter)

    @classmethod
    def stopped(cls, path: LassoPath, alpha: float, max_iter: int | None) -> Steps:
        """Take a path that was computed with `limits_for` the same two values."""
        # An alpha from `alphas_` must give its own knot back, or a variable that is
        # zero there would count as selected.
        lam = snap_to_knot(as_lambda(alpha, path.total_weight), path.lambdas, _SAME)
        # In LAR, callers use max_iter to ask for that many columns, tied or not.
        if path.options.method == "lar" and max_iter is not None:
            taken, rest = path.events[:max_iter], path.events[max_iter:]
            if rest and (end := rest[0].lam) > lam:
                tied = tuple(event.feature for event in taken if event.lam == end)
                return cls.of(path, end, tied)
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

    def n_steps(self) -> int:
        """Return the number of steps."""
        return len(self.lambdas()) - 1

    def active(self) -> list[int]:
        """Return the columns that have entered and not left, in order of entry."""
        events = (event for event in self.path.events if event.lam > self.lam)
        latest = {
            event.feature: k for k, event in enumerate(events) if event.kind == "enter"
        }
        if self.path.options.method == "lar":
            return [*latest, *self.tied]
        return sorted(self.path.support(self.lam).tolist(), key=latest.__getitem__)


def as_lambda(alpha: Any, total: float) -> float:
    """Return the λ of an alpha, for rows of `total` weight."""
    return min(as_number(alpha, "alpha") * total, sys.float_info.max)


def limits_for(alpha: float, total: float, max_iter: int | None) -> Limits:
    """Stop after `max_iter` steps, or just past any knot that is `alpha`."""
    lam = as_lambda(alpha, total) * (1 - 2 * _SAME)
    return as_limits(lam, max_knots=knots_for(max_iter), memory_limit=None)


def knots_for(max_iter: int | None) -> int | None:
    """Return the `max_knots` that allows `max_iter` steps."""
    return None if max_iter is None else as_count(max_iter, "max_iter") + 1
