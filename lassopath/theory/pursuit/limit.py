"""The end of a path at λ = 0, with its dual certificate."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from lassopath.engine.solve import solve_as_given
from lassopath.inputs.arrays import Floats, Indices
from lassopath.inputs.options import Limits
from lassopath.path.lasso_path import LassoPath
from lassopath.theory.paths import at_knot
from lassopath.theory.scaled import ScaledProblem
from lassopath.theory.solutions.left_out import LeftOut
from lassopath.theory.solutions.moves import Moves, find_moves, shortest_dual
from lassopath.theory.tolerances import SOLVED, TIED, UNSEEN


class Limit(NamedTuple):
    """The end of a path: b at λ = 0, and the constant residual/λ on the way there."""

    b: Floats
    dual: Floats
    support: Indices  # that of the last segment
    sides: Floats
    tied: NDArray[np.bool_]
    misfit: float  # relative to the scale

    @classmethod
    def of(cls, problem: ScaledProblem, path: LassoPath, y: Floats) -> Limit:
        """Read the limit off the complete path for a (scaled) response y."""
        last = len(path.lambdas) - 1
        b = at_knot(problem, path, last)
        inside = b + at_knot(problem, path, max(last - 1, 0))
        support = np.flatnonzero(inside)
        # It equals residual/λ, but dividing by a small λ would lose digits.
        dual = shortest_dual(problem, support, np.sign(inside[support]))
        c = problem.correlate(dual)
        # Ties are no sharper than the fit is exact.
        misfit = linalg.norm(y - problem.fit(b)) / (problem.scale(b) or 1)
        slack = (TIED + 16 * min(misfit, UNSEEN)) * problem.norms * linalg.norm(dual)
        tied = problem.reach(c) >= problem.weights * (1 - SOLVED) - slack
        tied[support] = True
        return cls(
            b, dual, support, np.sign(np.where(inside != 0, inside, c)), tied, misfit
        )

    def moves(self, problem: ScaledProblem) -> Moves:
        """Return the moves from b to the other solutions of basis pursuit."""
        relations = LeftOut(problem).relations(self.support, np.flatnonzero(self.tied))
        return find_moves(problem, relations, self.sides).allowed_at(self.b)


def limit_for_signs(problem: ScaledProblem, signs: Floats) -> Limit:
    """Solve basis pursuit for the fit of unit coefficients with these signs."""
    b = signs / problem.units
    source = problem.source._replace(y=problem.predict(b) - problem.response.mean)
    return Limit.of(
        problem, solve_as_given(source, Limits(), progress=False), problem.fit(b)
    )
