"""Basis pursuit, min ‖b‖₁ subject to Xb = y, as the limit of the path."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg

from lassopath.inputs.arrays import Floats, Indices
from lassopath.inputs.keywords import given_options, lists_options
from lassopath.path.lasso_path import LassoPath
from lassopath.path.result import Result
from lassopath.text import list_names
from lassopath.theory.optimality.duality import MOST_PROJECTED, project_off
from lassopath.theory.paths import at_knot, path_to, problem_of
from lassopath.theory.pursuit.limit import Limit
from lassopath.theory.scaled import ScaledProblem, check_lasso
from lassopath.theory.tolerances import COMBINED, SOLVED, UNSEEN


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
    misfit : float
        ‖y − Xb‖, which rounding leaves.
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
    misfit: float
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


@lists_options
def basis_pursuit(
    X: Any,
    y: ArrayLike,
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
) -> BasisPursuit:
    """Minimise ‖b‖₁ subject to Xb = y, by following the Lasso path to λ = 0.

    Parameters
    ----------
    X, y
        As for `lasso_path`.
    path : LassoPath, optional
        The path of X and y, to save computing it. It supplies the options.
    fit_intercept, normalize, penalty_weights, sample_weight, positive, l2
        As for `lasso_path`, but `l2` must be 0. None means its default, or what `path`
        had.
    lower, upper
        As for `lasso_path`, but only 0 or ±inf, which fix signs.
    feature_names, missing
        As for `lasso_path`.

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
    problem = problem_of(X, y, path, given_options(locals()))
    check_lasso(problem.options, "basis_pursuit", takes_l2=False)
    path = path_to(problem, 0.0, path)
    misfit = _check_range(problem, at_knot(problem, path, len(path.lambdas) - 1))
    limit = Limit.of(problem, path, problem.y)
    columns = np.sort(limit.moves(problem).columns)
    root = problem.response.root_weight
    return BasisPursuit(
        coef=path.coef(0.0),
        intercept=float(path.intercepts[-1]),
        l1_norm=problem.penalty(limit.b),
        dual=limit.dual if root is None else limit.dual * root,
        misfit=misfit,
        unique=not len(columns),
        columns=columns,
        names=problem.names_of(columns),
        path=path,
        linear_below=float(path.lambdas[-2]) if len(path.lambdas) > 1 else np.inf,
    )


def _check_range(problem: ScaledProblem, b: Floats) -> float:
    """Return the misfit of the path's limit, unless it shows that nothing fits y."""
    residual, size = problem.residual(b), problem.response.norm
    distance = misfit = float(linalg.norm(residual))
    root = problem.response.root_weight
    uncentred = linalg.norm(problem.source.y * (1 if root is None else root))
    allowed = SOLVED * size + COMBINED * (problem.scale(b) + uncentred)
    kept = problem.kept
    if allowed < misfit <= UNSEEN * size and problem.n * len(kept) <= MOST_PROJECTED:
        sides = kept[problem.upper[kept] > 0], kept[problem.lower[kept] < 0]
        distance = linalg.norm(project_off(problem, *sides, problem.y))
    if distance > allowed:
        what = "cone of X's columns" if problem.only_side.any() else "range of X"
        raise ValueError(
            f"y is outside the {what}, at a distance of {distance:.6g} "
            f"({distance / size:.2g} of its norm), so no b fits it exactly. The path's "
            "own limit, lasso_path(X, y).coef(0), is the least-squares fit of least "
            "ℓ1 norm"
        )
    return misfit
