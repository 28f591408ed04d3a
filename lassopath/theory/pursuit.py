"""Basis pursuit, min ‖b‖₁ subject to Xb = y, as the limit of the path."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import linalg

from lassopath.inputs.arrays import Floats, Indices
from lassopath.inputs.options import Limits
from lassopath.path.lasso_path import LassoPath
from lassopath.solve import solve
from lassopath.theory.moves import Moves, find_moves, relate_to_support
from lassopath.theory.paths import at_knot, path_to, problem_of
from lassopath.theory.result import Result, list_names
from lassopath.theory.scaled import ScaledProblem
from lassopath.theory.tolerances import DEPENDENT, SOLVED, TIED


@dataclass(frozen=True, eq=False, repr=False)
class BasisPursuit(Result):
    """The exact fit of least ℓ1 norm, and how the path converges to it.

    Attributes
    ----------
    coef : array of shape (p,)
    intercept : float
    l1_norm : float
        N(y), the least Σ wⱼ|bⱼ| on the scale that is penalised.
    dual : array of shape (n,)
        The certificate v: on that scale |Xᵀv| ≤ w, and yᵀv = N(y).
    unique : bool
    columns, names
        The columns whose coefficient differs between solutions.
    path : LassoPath
        Its `l1_norms` rise to `l1_norm` as its `lambdas` fall to 0.
    linear_below : float
        The λ below which the path is one straight line.
    """

    coef: Floats
    intercept: float
    l1_norm: float
    dual: Floats
    unique: bool
    columns: Indices
    names: tuple[str, ...]
    path: LassoPath
    linear_below: float

    def __repr__(self) -> str:
        verdict = "unique" if self.unique else f"not unique in {list_names(self.names)}"
        return (
            f"Basis pursuit: ℓ1 norm {self.l1_norm:.8g}, with "
            f"{np.count_nonzero(self.coef):,} of {len(self.coef):,} coefficients "
            f"nonzero; {verdict}.\nThe path is one straight line below "
            f"λ = {self.linear_below:.6g}, where its ℓ1 norm is "
            f"{self.path.l1_norm(self.linear_below):.8g}."
        )


class Limit(NamedTuple):
    """The end of a path: b at λ = 0, and the constant residual/λ on the way there."""

    b: Floats
    dual: Floats
    support: Indices  # that of the last segment
    c: Floats
    tied: NDArray[np.bool_]

    @classmethod
    def of(cls, problem: ScaledProblem, path: LassoPath) -> Limit:
        """Read the limit off a complete path."""
        last = len(path.lambdas) - 1
        b = at_knot(problem, path, last)
        inside = b + at_knot(problem, path, max(last - 1, 0))
        support, dual = np.flatnonzero(inside), np.zeros(problem.n)
        # Dividing the residual by a small λ would lose digits; solve Zᵀv = w·sign(b).
        units = problem.units[support]
        target = np.copysign(problem.weights[support], inside[support]) / units
        basis, triangle = linalg.qr(problem.columns(support) / units, mode="economic")
        dual += basis @ linalg.solve_triangular(triangle, target, trans="T")
        c = problem.correlate(dual)
        slack = TIED * problem.norms * linalg.norm(dual)
        tied = problem.reach(c) >= problem.weights * (1 - SOLVED) - slack
        c[support], tied[support] = target, True
        return cls(b, dual, support, c, tied)

    def moves(self, problem: ScaledProblem) -> Moves:
        """Return the moves from b to the other solutions of basis pursuit."""
        left_out = np.setdiff1d(np.flatnonzero(self.tied), self.support)
        relations = relate_to_support(problem, self.support, left_out)
        return find_moves(problem, relations, self.c).allowed_at(self.b)


def basis_pursuit(
    X: Any, y: ArrayLike, *, path: LassoPath | None = None, **options: Any
) -> BasisPursuit:
    """Minimise ‖b‖₁ subject to Xb = y, by following the Lasso path to λ = 0.

    Parameters
    ----------
    X, y
        As for `lasso_path`.
    path : LassoPath, optional
        The path of X and y, to save computing it. It supplies the options.
    **options
        The problem options of `lasso_path` except `l2`, and `feature_names`.

    Returns
    -------
    BasisPursuit

    Raises
    ------
    ValueError
        If no b fits y exactly. The message gives the distance.

    Examples
    --------
    >>> import lassopath as lp
    >>> found = lp.basis_pursuit([[1, 1, 2], [1, -1, 0]], [0.6, 1.2])
    >>> found.coef, found.unique
    (array([ 0.9, -0.3,  0. ]), True)
    """
    problem = _without_ridge(problem_of(X, y, path, options))
    path = path_to(problem, 0.0, path)
    _check_range(problem, at_knot(problem, path, len(path.lambdas) - 1))
    limit = Limit.of(problem, path)
    columns = np.sort(limit.moves(problem).columns)
    root = problem.response.root_weight
    return BasisPursuit(
        coef=path.coef(0.0),
        intercept=float(path.intercepts[-1]),
        l1_norm=problem.penalty(limit.b),
        dual=limit.dual if root is None else limit.dual * root,
        unique=not len(columns),
        columns=columns,
        names=problem.names_of(columns),
        path=path,
        linear_below=float(path.lambdas[-2]) if len(path.lambdas) > 1 else np.inf,
    )


def is_identifiable(X: Any, coef: ArrayLike, **options: Any) -> bool:
    """Tell whether no vector with the fit of `coef` has a smaller ℓ1 norm.

    Others may have an equal one. The answer depends on the signs of `coef` alone, so
    even a tiny nonzero counts.

    Parameters
    ----------
    X
        As for `lasso_path`.
    coef : array of shape (p,)
    **options
        The problem options of `lasso_path` except `l2`, and `feature_names`.

    Returns
    -------
    bool

    Examples
    --------
    >>> import lassopath as lp
    >>> lp.is_identifiable([[2, 1]], [0.5, 0]), lp.is_identifiable([[2, 1]], [0, 1])
    (True, False)
    """
    problem = _without_ridge(ScaledProblem.of(X, **options))
    signs = np.sign(problem.scaled(coef))
    if problem.options.positive and (signs < 0).any():
        raise ValueError(
            f"coef is negative at position {signs.argmin()}, despite positive=True"
        )
    limit = limit_for_signs(problem, signs)
    # Complementary slackness: a minimiser is tied, on its own side, with any dual.
    agrees = limit.tied & ((limit.c * signs > 0) | (problem.weights == 0))
    return bool(agrees[signs != 0].all())


def limit_for_signs(problem: ScaledProblem, signs: Floats) -> Limit:
    """Solve basis pursuit for the fit of unit coefficients with these signs."""
    y = problem.predict(signs / problem.units) - problem.response.mean
    return Limit.of(problem, solve(problem.source._replace(y=y), Limits(), False))


def _without_ridge(problem: ScaledProblem) -> ScaledProblem:
    if problem.options.l2:
        raise ValueError("l2 must be 0: a ridge term has no place in an exact fit")
    return problem


def _check_range(problem: ScaledProblem, b: Floats) -> None:
    distance, size = linalg.norm(problem.residual(b)), problem.response.norm
    root = problem.response.root_weight
    uncentred = linalg.norm(problem.source.y * (1 if root is None else root))
    if distance > SOLVED * size + DEPENDENT * (problem.scale(b) + uncentred):
        what = "cone of X's columns" if problem.options.positive else "range of X"
        raise ValueError(
            f"y is outside the {what}, at a distance of {distance:.6g} "
            f"({distance / size:.2g} of its norm), so no b fits it exactly. The path's "
            "own limit, lasso_path(X, y).coef(0), is the least-squares fit of least "
            "ℓ1 norm"
        )
