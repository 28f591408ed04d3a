"""When cross-validation may stop: the error has risen, and no second minimum is near.

The path on all the rows costs as much as one fold, so it goes ahead as a scout. Its
generalised cross-validation error, RSS/(n − df)², shows where the folds' error may
fall again. It is followed until 0.8·n columns are active; beyond that it says little.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np

from lassopath.engine.problem import Problem
from lassopath.inputs.arrays import Floats, row_blocks
from lassopath.inputs.implicit import is_operator, is_streamed
from lassopath.inputs.options import Limits
from lassopath.path.lasso_path import LassoPath
from lassopath.theory.scaled import ScaledProblem
from lassopath.tuning.quadratic import Curve
from lassopath.tuning.splits import Split, row_weights

_SHORT = 256  # knots, which cost too little to be worth a risk
_SCOUTED = 0.8  # of the rows
_PAST = 1.2  # times the knots of a minimum: the search goes at least that far
_FIRST_STRIDE = 1.25  # times the knots of the forecast's minimum
_STRIDE = 1.6  # times the knots of the best so far, while the error is still falling
_RISEN = 1.01  # times the least error
_DOUBT = 1.05  # a ridge's end this near the least error may hide a dip before it


def scouting_limits(problem: Problem, limits: Limits) -> Limits:
    """Return the limits of the path that goes ahead."""
    most = max(int(_SCOUTED * np.count_nonzero(row_weights(problem))), _SHORT)
    if most >= min(problem.X.shape[1], limits.max_active):
        return limits
    return limits._replace(max_active=most)


class Scout:
    """Advises how many knots of the `path` on all the rows the folds should cover."""

    def __init__(
        self, problem: Problem, path: LassoPath, splits: list[Split], shares: Floats
    ) -> None:
        self.problem, self.splits, self.shares = problem, splits, shares
        rows = np.count_nonzero(row_weights(problem))
        df = path.df + path.options.fit_intercept
        count = max(np.append(df > _SCOUTED * rows, True).argmax(), 1)
        self.forecast = path.rss[:count] / np.maximum(rows - df[:count], 1) ** 2
        self.sees_the_end = count == len(df)

    def first_stop(self) -> int:
        """Return a number of knots that is probably just past the minimum."""
        return max(_SHORT, int(_FIRST_STRIDE * self.forecast.argmin()))

    def next_stop(self, curves: list[Curve], lambdas: Floats) -> int | None:
        """Return how many knots to cover after these, or None if they are enough."""
        folds = np.array([curve.at(lambdas) for curve in curves])
        errors, count = self.shares @ folds, len(lambdas)
        best, ahead = int(errors.argmin()), self.forecast[count - 1 :]
        further = int(max(_PAST * count, _STRIDE * best))
        if len(ahead) and errors[-1] * ahead.min() < errors[best] * ahead[0]:
            return max(further, int(_PAST * (count + ahead.argmin())))
        rises = folds[:, -1] - folds[:, best]
        rise = self.shares @ rises
        variance = self.shares @ (rises - rise) ** 2
        is_clear = rise**2 * (len(rises) - 1) > 4 * variance
        if count < _PAST * best or not (is_clear or errors[-1] > _RISEN * errors[best]):
            return further
        if self.problem.options.l2 and self._ridge_error < _DOUBT * errors[best]:
            return 2 * count
        return None

    @cached_property
    def _ridge_error(self) -> float:
        """The folds' error at λ = 0, on columns that are scaled on all the rows.

        With A = (ZZᵀ + l2·I)⁻¹, the misses on the test rows T solve A_TT·e = (Ay)_T.
        """
        if (
            self.sees_the_end
            or is_streamed(self.problem.X)
            or is_operator(self.problem.X)
        ):
            return np.inf
        scaled = ScaledProblem(self.problem)
        kernel = np.zeros((scaled.n, scaled.n))
        for some in row_blocks(len(scaled.kept), scaled.n, least=256):
            block = scaled.columns(scaled.kept[some])
            kernel += block @ block.T
        size = np.trace(kernel)
        if scaled.options.fit_intercept:  # as a column too long for the ridge to matter
            kernel += 100 * size * np.outer(scaled.constant, scaled.constant)
        kernel.flat[:: scaled.n + 1] += max(scaled.options.l2, 1e-10 * size)
        inverse, weight = np.linalg.inv(kernel), row_weights(self.problem)
        fitted, tests = inverse @ scaled.y, (split.test for split in self.splits)
        errors = [
            np.square(np.linalg.solve(inverse[np.ix_(T, T)], fitted[T])).sum()
            / weight[T].sum()
            for T in map(np.unique, tests)
        ]
        return float(self.shares @ errors)
