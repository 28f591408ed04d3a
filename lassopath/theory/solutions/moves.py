"""The ways to move from one solution to another.

A move keeps the fit, so it is a null vector of the tied columns. It also keeps the
penalty, and takes no zero coefficient to the side opposite its correlation.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lassopath.inputs.arrays import Floats, Indices
from lassopath.theory.scaled import ScaledProblem
from lassopath.theory.solutions.dependence import Relations, relate_columns
from lassopath.theory.solutions.programs import keep_open
from lassopath.theory.tolerances import COMBINED, TIED


class Moves(NamedTuple):
    """A basis of moves, with one row for each of `columns`.

    A row gives the change in signⱼ·‖zⱼ‖·bⱼ. Where `signed`, that must stay at or
    above zero.
    """

    columns: Indices
    signs: Floats
    signed: NDArray[np.bool_]
    directions: Floats

    def allowed_at(self, b: Floats) -> Moves:
        """Keep the span of the moves that the zeros of b allow."""
        directions = keep_open(self.directions, self.signed & (b[self.columns] == 0))
        rows = directions.any(axis=1)
        return Moves(
            self.columns[rows], self.signs[rows], self.signed[rows], directions[rows]
        )


def ties(problem: ScaledProblem, b: Floats, c: Floats, lam: float) -> NDArray[np.bool_]:
    """Mark the columns whose correlation c is on its bound."""
    slack = TIED * problem.ridge_norms * problem.scale(b)
    return np.asarray((problem.reach(c) >= problem.bounds(lam) - slack) | (b != 0))


def ties_are_independent(problem: ScaledProblem, b: Floats, lam: float) -> bool:
    """Tell whether the columns with |c| = λw are independent, so that b cannot move.

    This suffices for uniqueness under any bounds, but is not necessary.
    """
    gaps = abs(abs(problem.correlations(b)) - problem.bounds(lam))
    tied = np.flatnonzero(gaps <= TIED * problem.norms * problem.scale(b))
    if not 0 < len(tied) <= problem.n:
        return not len(tied)
    return not len(relate_columns(problem, tied).others)


def find_moves(
    problem: ScaledProblem, relations: Relations, sides: Floats, penalised: bool = True
) -> Moves:
    """Return the moves that keep the fit and the penalty.

    `sides` has the sign of each tied column's correlation. At λ = 0 nothing is
    `penalised`.
    """
    used = relations.coordinates.any(axis=1)
    basis, others = relations.basis[used], relations.others
    coordinates, noise = relations.coordinates[used], relations.noise[used]
    columns = np.concatenate([basis, others])
    prices = problem.weights[columns] / problem.units[columns] * penalised
    signs = np.ones(len(columns))
    signs[: len(basis)] = problem.signs(sides[basis], basis)
    # A combination's correlation follows from the basis, however small λ is.
    pulls = (signs * prices)[: len(basis)] @ coordinates
    signs[len(basis) :] = problem.signs(pulls, others)
    directions = np.vstack([-coordinates, np.eye(len(others))])
    directions *= np.outer(signs, signs[len(basis) :])
    costs = abs(prices @ directions)
    doubt = prices[: len(basis)] @ noise + COMBINED * prices[len(basis) :]
    # No move can lower the penalty, so one that changes it was never quite tied.
    free = costs <= doubt
    if (costs > COMBINED * (prices @ abs(directions)))[free].any():
        # A nearly dependent basis blurs the coordinates far more than a correlation.
        dual = shortest_dual(problem, basis, signs[: len(basis)])
        reach = problem.reach(problem.correlate(dual)) - problem.weights
        blur = COMBINED * np.linalg.norm(dual) * abs(directions).sum(axis=0)
        free &= reach[others] >= -blur * problem.units[others]
    signed = (prices > 0) | (problem.only_side[columns] != 0)
    return Moves(columns, signs, signed, directions[:, free])


def shortest_dual(problem: ScaledProblem, basis: Indices, signs: Floats) -> Floats:
    """Return the shortest v with Zᵀv = w·signs on some independent columns."""
    wanted, factor = signs * problem.weights[basis], problem.unit_factor(basis)
    return problem.with_correlations(np.zeros(problem.n), basis, wanted, factor)
