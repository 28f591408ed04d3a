"""`lasso`: the solution at one point of the path, for one response or many."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import inf
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lassopath._kernel.tolerances import EXACT_FIT
from lassopath.engine.many import Fits, failure, solve_many
from lassopath.engine.problem import as_problem
from lassopath.engine.solve import solve
from lassopath.errors import IncompletePathError, PathTooLargeError
from lassopath.frames import column_keys, is_frame
from lassopath.inputs.arrays import Floats, as_nonnegative, as_number
from lassopath.inputs.keywords import given_options, lists_options
from lassopath.inputs.options import MEMORY_LIMIT, as_limits
from lassopath.path.model import Model


@lists_options
def lasso(
    X: Any,
    y: Any,
    lam: ArrayLike | None = None,
    *,
    residual_norm: ArrayLike | None = None,
    l1_norm: ArrayLike | None = None,
    fit_intercept: bool = False,
    normalize: bool = False,
    penalty_weights: Any = None,
    sample_weight: ArrayLike | None = None,
    positive: bool = False,
    lower: Any = -inf,
    upper: Any = inf,
    l2: float = 0.0,
    formula: str | None = None,
    feature_names: Sequence[str] | None = None,
    missing: str = "error",
    memory_limit: float | None = MEMORY_LIMIT,
    progress: bool | None = None,
) -> Model:
    """Compute the certified Lasso solution at one λ, residual norm or ℓ1 norm.

    Give exactly one of the three. With m responses, it may be one number or m.
    If y is a frame, a dict or a pandas Series of them is matched to its columns.

    Parameters
    ----------
    X : array, sparse array, data frame or Dask collection of shape (n, p)
    y : array of shape (n,), or of shape (n, m) for m responses
        Several may be dense, sparse, memory-mapped or a Dask array. They share the
        preparation of X, and as many threads as the BLAS is allowed. A Dask X is then
        loaded whole.
    lam : float or array of shape (m,), optional
        The λ of `lasso_path`.
    residual_norm : float or array of shape (m,), optional
        Take the largest λ at which ‖y − b₀ − Xb‖, with its weights, is at most this.
    l1_norm : float or array of shape (m,), optional
        Take the best fit whose penalty Σ wⱼ|bⱼ| is at most this.
    fit_intercept, normalize, penalty_weights, sample_weight, positive, lower, upper
        As for `lasso_path`.
    l2, formula, feature_names, missing, memory_limit, progress
        As for `lasso_path`.

    Returns
    -------
    Model

    Raises
    ------
    ValueError
        If no λ gives a residual as small as `residual_norm`.
    CertificationError
        If optimality cannot be proved in double precision. It names the response.

    Examples
    --------
    >>> import lassopath as lp
    >>> lp.lasso([[1, 0], [0, 1]], [3, 1], 0.5).coef
    array([2.5, 0.5])
    >>> lp.lasso([[1, 0], [0, 1]], [[3, 0], [1, -4]], l1_norm=1).lam
    array([2., 3.])
    """
    goals = {"lam": lam, "residual_norm": residual_norm, "l1_norm": l1_norm}
    given = [(name, value) for name, value in goals.items() if value is not None]
    if len(given) != 1:
        raise TypeError("give exactly one of lam, residual_norm and l1_norm")
    (measure, value), several = given[0], _is_matrix(y)
    limits = as_limits(memory_limit=memory_limit)._replace(keeps_path=False)
    options = given_options(locals())
    options["memory_limit"] = limits.memory_limit
    problem = as_problem(X, y, several=several, **options)
    if is_frame(y) and hasattr(value, "keys"):
        value = _by_response(value, measure, column_keys(y))
    values = _per_response(value, measure, problem.y.shape[1] if several else None)
    if measure == "lam":
        limits = limits._replace(lambda_min=float(values.min()))
    else:
        limits = limits._replace(until=(measure, float(values[0])))
    if several:
        fits = solve_many(problem, limits, values, progress)
    else:
        try:
            path = solve(problem, limits, progress)
        except IncompletePathError as error:
            fault = "memory_limit" if isinstance(error, PathTooLargeError) else ""
            raise failure(fault, "the solution", problem.y, problem) from None
        rest = path.backward_error, path.column_norms, path.column_means
        fits = Fits(path.knots.last(), np.array([path.y_mean]), *rest)
    if measure == "residual_norm":
        _check_reached(fits, values, several)
    lambdas = values if measure == "lam" else fits.knots.lambdas
    return Model(
        *fits.knots[1:4],
        lambdas if several else float(lambdas[0]),
        fits.backward_error,
        fits.column_norms,
        fits.column_means,
        fits.y_means if several else float(fits.y_means[0]),
        problem.options.total_weight(problem.X.shape[0]),
        problem.names,
        problem.encoding,
    )


def _is_matrix(y: Any) -> bool:
    if hasattr(y, "shape"):
        return len(y.shape) >= 2
    return isinstance(y, list | tuple) and bool(y) and np.iterable(y[0])


def _by_response(value: Any, name: str, keys: list[Any]) -> Any:
    """Put labelled values in the order of y's columns; a plain index is no label."""
    labels = list(value.keys())
    if Counter(labels) == Counter(keys) and labels != keys:
        return [value[key] for key in keys]
    if labels not in (keys, list(range(len(keys)))):
        raise ValueError(f"{name} is labelled {labels[:8]}, but y has {keys[:8]}")
    return [each for _, each in value.items()]


def _per_response(value: Any, name: str, m: int | None) -> Floats:
    if m is None or not np.iterable(value):
        return np.full(m or 1, as_number(value, name))
    values = as_nonnegative(value, name)
    if values.shape != (m,):
        raise ValueError(
            f"{name} must be one number, or one for each of the {m} responses, "
            f"but has shape {values.shape}"
        )
    as_number(values.max(), name)
    return values


def _check_reached(fits: Fits, norms: Floats, several: bool) -> None:
    """Refuse a residual norm that the path has ended without reaching."""
    least = np.sqrt(fits.knots.rss)
    size = fits.knots.sums(lambda j, b: fits.column_norms[j] * abs(b))
    beyond = (fits.knots.lambdas == 0) & (least > norms + EXACT_FIT * (least + size))
    for k in np.flatnonzero(beyond)[:1]:
        whose = f"response {k}" if several else "y"
        raise ValueError(
            f"residual_norm = {norms[k]} is out of reach for {whose}, whose residual "
            f"is {least[k]} even at λ = 0"
        )
