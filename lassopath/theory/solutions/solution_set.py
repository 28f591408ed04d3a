"""`solution_set`: every solution at one λ."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lassopath.inputs.arrays import Floats, Indices, as_number
from lassopath.inputs.keywords import given_options, lists_options
from lassopath.path.lasso_path import LassoPath
from lassopath.path.lookup import snap_to_knot
from lassopath.path.result import Result
from lassopath.text import preview
from lassopath.theory.paths import at_knot, path_to, problem_of
from lassopath.theory.scaled import ScaledProblem, check_lasso
from lassopath.theory.solutions.left_out import LeftOut
from lassopath.theory.solutions.moves import find_moves, ties
from lassopath.theory.solutions.polytope import survey
from lassopath.theory.tolerances import SAME_KNOT, TIED

MOST_LEFT_OUT = 2000


@dataclass(frozen=True, eq=False, repr=False)
class SolutionSet(Result):
    """The polytope of all solutions at one λ. Coefficients are in the units of X.

    Attributes
    ----------
    lam : float
    unique : bool
    dimension : int
    fitted : array of shape (n,)
        b₀ + Xb, the same for every solution.
    l1_norm : float
        The penalty Σ wⱼ|bⱼ|, the same for every solution if λ > 0.
    equicorrelation : array of int
        The columns with |cⱼ| = λwⱼ. Every solution is zero elsewhere.
    lower, upper : arrays of shape (p,)
        Each coefficient's least and greatest value.
    sparse : array of shape (p,)
        The path's solution, whose nonzeros are on independent columns.
    min_norm : array of shape (p,)
        The solution of least ℓ2 norm, on the scale that is penalised.
    other : array of shape (p,), or None if unique
        A solution far from `sparse`.
    columns, names
        The columns whose coefficient varies.
    fit_spread, l1_spread : float
        How far the three solutions above differ in fit (relative to ‖y‖) and in
        penalty (relative to `l1_norm`), as computed from the data.
    """

    lam: float
    unique: bool
    dimension: int
    fitted: Floats
    l1_norm: float
    equicorrelation: Indices
    lower: Floats
    upper: Floats
    sparse: Floats
    min_norm: Floats
    other: Floats | None
    columns: Indices
    names: tuple[str, ...]
    fit_spread: float
    l1_spread: float

    def __repr__(self) -> str:
        facts = (
            f"Equicorrelated columns: {len(self.equicorrelation):,}. "
            f"ℓ1 norm: {self.l1_norm:.6g}."
        )
        if self.other is None:
            return f"The solution at λ = {self.lam:.6g} is unique.\n{facts}"
        figures = self.lower, self.upper, self.sparse, self.min_norm, self.other
        rows = [
            (name, *(f"{figure[j]:.6g}" for figure in figures))
            for j, name in zip(self.columns, self.names, strict=True)
        ]
        headings = "variable", "lower", "upper", "sparse", "min_norm", "other"
        norm = f", and the ℓ1 norm (to {self.l1_spread:.0e})" if self.lam else ""
        return (
            f"The solutions at λ = {self.lam:.6g} are not unique: they form a set of "
            f"dimension {self.dimension}.\n{facts}\n"
            f"{preview(headings, rows, 'lrrrrr')}\n"
            f"They share the fitted values (to {self.fit_spread:.0e}){norm}."
        )


@lists_options
def solution_set(
    X: Any,
    y: ArrayLike,
    lam: float,
    *,
    path: LassoPath | None = None,
    fit_intercept: bool | None = None,
    normalize: bool | None = None,
    penalty_weights: Any = None,
    sample_weight: ArrayLike | None = None,
    positive: bool | None = None,
    lower: Any = None,
    upper: Any = None,
    l2: float | None = None,
    feature_names: Sequence[str] | None = None,
    missing: str = "error",
) -> SolutionSet:
    """Describe every solution at one λ: whether it is unique, and if not, how far off.

    Parameters
    ----------
    X, y
        As for `lasso_path`.
    lam : float
        At 0 the problem is least squares, whose solutions may be unbounded.
    path : LassoPath, optional
        The path of X and y, to save computing it. It supplies the options.
    fit_intercept, normalize, penalty_weights, sample_weight, positive, l2
        As for `lasso_path`. None means its default, or what `path` had.
    lower, upper
        As for `lasso_path`, but only 0 or ±inf, which fix signs.
    feature_names, missing
        As for `lasso_path`.

    Returns
    -------
    SolutionSet

    Raises
    ------
    ValueError
        If more than 2,000 tied columns are outside the path's support.

    Examples
    --------
    >>> import lassopath as lp
    >>> found = lp.solution_set([[1, 0, 0.5], [0, 1, 0.5]], [2, 2], 1.0)
    >>> found.unique, found.dimension
    (False, 1)
    >>> found.lower, found.upper
    (array([0., 0., 0.]), array([1., 1., 2.]))
    """
    lam = as_number(lam, "lam")
    problem = problem_of(X, y, path, given_options(locals()))
    check_lasso(problem.options, "solution_set")
    path = path_to(problem, lam, path)
    coef, at = _solution_at(problem, path, lam)
    b = coef * problem.scales
    tied, equicorrelated, sides = _ties_at(problem, path, b, at)
    left_out = np.flatnonzero(tied & (b == 0))
    if len(left_out) > MOST_LEFT_OUT and not problem.options.l2:
        raise ValueError(
            f"{len(left_out):,} tied columns are outside the support at lam = {lam:g} "
            f"and solution_set takes at most {MOST_LEFT_OUT:,}. For the verdict alone, "
            f"use {'uniqueness' if lam else 'basis_pursuit, the limit as λ → 0'}"
        )
    relations = LeftOut(problem).relations(np.flatnonzero(b), left_out)
    moves = find_moves(problem, relations, sides, penalised=lam > 0).allowed_at(b)
    found = survey(problem, b, moves)
    members = found.min_norm, found.other
    lower, upper, min_norm, other = np.where(found == b, coef, found / problem.scales)
    penalty, columns = problem.penalty(b), np.sort(moves.columns)
    fit_spread = max(float(np.linalg.norm(problem.fit(m - b))) for m in members)
    return SolutionSet(
        lam=lam,
        unique=not len(columns),
        dimension=moves.directions.shape[1],
        fitted=problem.predict(b),
        l1_norm=penalty,
        equicorrelation=np.flatnonzero(equicorrelated),
        lower=lower,
        upper=upper,
        sparse=coef,
        min_norm=min_norm,
        other=other if len(columns) else None,
        columns=columns,
        names=problem.names_of(columns),
        fit_spread=fit_spread / (problem.response.norm or 1),
        l1_spread=max(abs(problem.penalty(m) - penalty) for m in members)
        / (penalty or 1),
    )


def _ties_at(
    problem: ScaledProblem, path: LassoPath, b: Floats, lam: float
) -> tuple[NDArray[np.bool_], NDArray[np.bool_], Floats]:
    """Return the columns that may move, the equicorrelated ones, and their sides."""
    c = problem.correlations(b)
    tied = equicorrelated = ties(problem, b, c, lam)
    k = int(np.count_nonzero(path.lambdas > lam)) - 1
    if lam and k >= 0:
        # The solutions vary continuously, so only a column tied all along the segment
        # can move. Its upper knot also shows ties that a tiny λ would drown.
        above = at_knot(problem, path, k)
        c = problem.correlations(above)
        tied = tied & ties(problem, above, c, path.lambdas[k]) | (b != 0)
        clear = problem.bounds(lam) > TIED**0.5 * problem.norms * problem.scale(b)
        equicorrelated = np.where(clear, equicorrelated, tied)
    return tied, equicorrelated, np.where(b != 0, b, c)


def _solution_at(
    problem: ScaledProblem, path: LassoPath, lam: float
) -> tuple[Floats, float]:
    """Return the coefficients and λ, which is a knot's if only rounding differs."""
    lambdas = path.lambdas
    knots = lambdas[:-1] if path.stop_reason == "lambda_min" else lambdas
    lam = snap_to_knot(lam, knots, SAME_KNOT)
    coef, k = path.coef(lam), int(np.count_nonzero(lambdas > lam)) - 1
    if k >= 0 and lam not in knots:
        # Just short of a knot that the path never reached, a leaver still has a trace.
        above = at_knot(problem, path, k) / problem.scales
        rates = abs(above - coef) * (lam / (lambdas[k] - lam))
        coef[abs(coef) <= SAME_KNOT * rates] = 0
    return coef, lam
