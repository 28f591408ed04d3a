"""The two maps behind the Lasso: soft thresholding, and projection on a polytope."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lassopath.inputs.arrays import (
    Floats,
    as_nonnegative,
    as_number,
    as_real,
    check_finite,
)
from lassopath.inputs.keywords import given_options, lists_options
from lassopath.path.lasso_path import LassoPath
from lassopath.theory.paths import path_to, problem_of
from lassopath.theory.scaled import check_lasso


def soft_threshold(z: ArrayLike, lam: ArrayLike) -> Any:
    """Return sign(z)·(|z| − λ)₊, the proximal operator of λ‖·‖₁.

    With orthonormal columns, ``soft_threshold(X.T @ y, lam)`` is the Lasso solution.

    Parameters
    ----------
    z : float or array
    lam : float, or array that broadcasts with `z`

    Returns
    -------
    float or array

    Examples
    --------
    >>> import lassopath as lp
    >>> lp.soft_threshold([3, -0.5, -2], 1)
    array([ 2.,  0., -1.])
    """
    values, bound = as_real(z, "z").astype(np.float64), as_nonnegative(lam, "lam")
    check_finite(values, "z")
    try:
        return values - np.clip(values, -bound, bound)
    except ValueError:
        raise ValueError(
            f"lam has shape {bound.shape}, which does not fit z's {values.shape}"
        ) from None


@lists_options
def project_null_polytope(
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
) -> Floats:
    """Project y on the null polytope {r: ‖Xᵀr‖∞ ≤ λ}, which gives the residual.

    The options shape the polytope: its bounds are λwⱼ, one-sided where a sign is fixed;
    an intercept adds Σrᵢ = 0; and `sample_weight` weights every inner product.

    Parameters
    ----------
    X, y
        As for `lasso_path`.
    lam : float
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
    array of shape (n,)

    Examples
    --------
    >>> import lassopath as lp
    >>> lp.project_null_polytope([[1, 1, 2], [1, -1, 0]], [0.6, 1.2], 1.0)
    array([0.2, 0.8])
    """
    lam = as_number(lam, "lam")
    problem = problem_of(X, y, path, given_options(locals()))
    check_lasso(problem.options, "project_null_polytope", takes_l2=False)
    b = path_to(problem, lam, path).coef(lam) * problem.scales
    if problem.options.sample_weight is None:
        return problem.residual(b)
    return np.asarray(problem.source.y - problem.predict(b))
