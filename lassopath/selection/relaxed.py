"""Undoing the shrinkage: least squares on the support, and the relaxed Lasso."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lassopath.inputs.arrays import Floats, Indices, as_number, is_sparse
from lassopath.inputs.options import Limits
from lassopath.inputs.problem import Problem, as_problem
from lassopath.inputs.sparse import as_csc
from lassopath.path.lasso_path import LassoPath
from lassopath.selection.result import Result
from lassopath.solve import solve


@dataclass(frozen=True, eq=False, repr=False)
class Refit(Result):
    """A fit on the columns that the Lasso chose; see `refit`.

    Attributes
    ----------
    coef : array of shape (p,)
        Zero outside the support.
    intercept : float
    support : array of int
        The columns that the Lasso chose at `lam`.
    lam, relax : float
    """

    coef: Floats
    intercept: float
    support: Indices
    lam: float
    relax: float
    _path: LassoPath

    def __repr__(self) -> str:
        kind = f"relaxed Lasso ({self.relax:g})" if self.relax else "least squares"
        return (
            f"<Refit: {kind} on the {len(self.support):,} of {len(self.coef):,} "
            f"variables active at λ = {self.lam:.6g}>"
        )

    def predict(self, X: Any) -> Any:
        """Return b₀ + Xb, for any X that `LassoPath.predict` takes."""
        return self._path.predict(X, self._path.lambdas[-1])


def refit(
    X: Any, y: ArrayLike, lam: float, relax: float = 0.0, **options: Any
) -> Refit:
    """Choose columns by the Lasso at `lam`, and fit them again with less shrinkage.

    Parameters
    ----------
    X, y
        As for `lasso_path`.
    lam : float
    relax : float from 0 to 1, default 0
        The share of the penalty that the second fit keeps: 0 is least squares, 1 is
        the Lasso itself, and anything between is Meinshausen's relaxed Lasso.
    **options
        `fit_intercept`, `normalize`, `penalty_weights`, `sample_weight`, `positive`,
        `l2` and `feature_names`, as for `lasso_path`. Both fits use them, and
        `relax` scales `l2` too.

    Returns
    -------
    Refit
        With `coef`, `intercept`, `support` and `predict(X)`.

    Examples
    --------
    >>> import lassopath as lp
    >>> X, y = [[1, 0], [0, 1]], [3, 1]
    >>> lp.refit(X, y, 2).coef
    array([3., 0.])
    >>> lp.refit(X, y, 2, relax=0.25).coef
    array([2.5, 0. ])
    """
    problem = as_problem(X, y, **options)
    if isinstance(relax, bool | np.bool_):  # True would mean no relaxation at all
        raise TypeError("relax must be a number: 0 for least squares, 1 for the Lasso")
    lam, relax = as_number(lam, "lam"), as_number(relax, "relax")
    if relax > 1:
        raise ValueError(f"relax must be at most 1, got {relax}")
    path = solve(problem, Limits(lam))
    support = path.support(lam)
    if len(support) and relax < 1:
        second = solve(_restricted(problem, support, relax), Limits(relax * lam))
        features = support[second.knots.features].astype(np.int32)
        path = replace(path, knots=second.knots._replace(features=features).frozen())
    end = path.lambdas[-1]
    return Refit(path.coef(end), float(path.intercept(end)), support, lam, relax, path)


def _restricted(problem: Problem, support: Indices, relax: float) -> Problem:
    X, weights = problem.X, problem.options.penalty_weights
    options = problem.options._replace(
        penalty_weights=None if weights is None else weights[support],
        l2=relax * problem.options.l2,
    )
    return Problem((as_csc(X) if is_sparse(X) else X)[:, support], problem.y, options)
