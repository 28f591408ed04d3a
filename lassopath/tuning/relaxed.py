"""Undoing the shrinkage: least squares on the support, and the relaxed Lasso."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lassopath._kernel.tolerances import NEAR
from lassopath.engine.problem import Problem, as_problem
from lassopath.engine.solve import solve
from lassopath.inputs.arrays import Indices, as_number, is_sparse
from lassopath.inputs.implicit import is_operator, read_columns
from lassopath.inputs.keywords import given_options, lists_options
from lassopath.inputs.options import Limits
from lassopath.inputs.sparse import as_csc
from lassopath.path.lasso_path import LassoPath
from lassopath.path.model import Model
from lassopath.theory.paths import problem_of


@lists_options
def refit(
    X: Any,
    y: ArrayLike,
    lam: float,
    relax: float = 0.0,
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
    missing: str | None = None,
) -> Model:
    """Choose columns by the Lasso at `lam`, and fit them again with less shrinkage.

    Parameters
    ----------
    X, y
        As for `lasso_path`.
    lam : float
    relax : float from 0 to 1, default 0
        The share of the penalty that the second fit keeps: 0 is least squares, 1 is
        the Lasso itself, and anything between is Meinshausen's relaxed Lasso.
    path : LassoPath, optional
        The path of this X and y, if it is at hand. It supplies the columns and the
        options, and saves the first fit. One of least angle regression takes only
        `relax` 0 or 1.
    fit_intercept, normalize, penalty_weights, sample_weight, positive, lower, upper, l2
        As for `lasso_path`, and by default those of `path`. Both fits use them, and
        `relax` scales `l2` too.
    feature_names, missing
        As for `lasso_path`.

    Returns
    -------
    Model
        Its `support` is the columns that the Lasso chose at `lam`.

    Examples
    --------
    >>> import lassopath as lp
    >>> X, y = [[1, 0], [0, 1]], [3, 1]
    >>> lp.refit(X, y, 2).coef
    array([3., 0.])
    >>> lp.refit(X, y, 2, relax=0.25).coef
    array([2.5, 0. ])
    """
    options = given_options(locals())
    if isinstance(relax, bool | np.bool_):  # True would mean no relaxation at all
        raise TypeError("relax must be a number: 0 for least squares, 1 for the Lasso")
    lam, relax = as_number(lam, "lam"), as_number(relax, "relax")
    if relax > 1:
        raise ValueError(f"relax must be at most 1, got {relax}")
    if path is None:
        problem = as_problem(X, y, **options)
        path = _path_to(problem, lam)
    else:
        problem = problem_of(X, y, path, options).source
    if path.options.method == "lar" and 0 < relax < 1:
        raise ValueError(
            'the relaxed Lasso needs a path with method="lasso"; '
            "for least angle regression, relax must be 0 or 1"
        )
    model = replace(path.model(lam), relax=relax)
    if not len(model.support) or relax == 1:
        return model
    second = solve(_restricted(problem, model.support, relax), Limits(relax * lam))
    worst = max(model.backward_error, second.backward_error)
    return replace(model, _values=second.coef(relax * lam), backward_error=worst)


def _path_to(problem: Problem, lam: float) -> LassoPath:
    """Compute the path to just past `lam`, with the support that the whole path has."""
    path = solve(problem, Limits(lam * (1 - NEAR)))
    if not lam or not (abs(path.lambdas[:-1] - lam) < NEAR * lam).any():
        return path
    # At a knot, such as a criterion's choice, the last bit decides whether a column is
    # in. A path that stops early may be planned, and so rounded, in another way.
    return solve(problem, Limits(lam * (1 - NEAR)), planned_for=Limits())


def _restricted(problem: Problem, support: Indices, relax: float) -> Problem:
    X, options = problem.X, problem.options.for_columns(support)
    options = options._replace(l2=relax * options.l2)
    X = (
        read_columns(X, support)
        if is_operator(X)
        else (as_csc(X) if is_sparse(X) else X)[:, support]
    )
    return Problem(X, problem.y, options)
