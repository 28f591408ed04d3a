"""`lars_path` and `lars_path_gram`."""

from __future__ import annotations

from typing import Any

from numpy.typing import ArrayLike

from lassopath.engine.problem import as_problem
from lassopath.engine.solve import lasso_path_gram
from lassopath.estimators.steps import EPS, Steps, limits_for
from lassopath.inputs.arrays import as_count, as_number


def lars_path(
    X: Any,
    y: ArrayLike,
    Xy: Any = None,
    *,
    Gram: Any = None,
    max_iter: int | None = None,
    alpha_min: float = 0,
    method: str = "lar",
    copy_X: bool = True,
    eps: float = EPS,
    copy_Gram: bool = True,
    verbose: int = 0,
    return_path: bool = True,
    return_n_iter: bool = False,
    positive: bool = False,
    sample_weight: ArrayLike | None = None,
) -> tuple[Any, ...]:
    """Compute the path of LAR or of the Lasso, as scikit-learn returns it.

    Parameters
    ----------
    X : array or sparse array of shape (n, p)
    y : array of shape (n,)
    Xy, Gram
        No effect: the path is certified against X and y themselves.
    max_iter : int, optional
        The most steps to take; by default, as many as the path has. In LAR, it is
        also the most columns in `active`.
    alpha_min : float, default 0
        Stop at this alpha.
    method : {"lar", "lasso"}
        Least angle regression, or the minimum of ``‖y − Xb‖²/(2n) + alpha·‖b‖₁``.
    copy_X, eps, copy_Gram
        No effect: inputs are never modified, and there is no tolerance to tune.
    verbose : int, default 0
        If nonzero, show a progress bar.
    return_path : bool, default True
        If False, return only the last alpha and its coefficients.
    return_n_iter : bool, default False
    positive : bool, default False
        For the Lasso only.
    sample_weight : array of shape (n,), optional
        With weights, n is their sum.

    Returns
    -------
    alphas : array of shape (steps + 1,)
    active : list of int
        The columns of the last model, in order of entry.
    coefs : array of shape (p, steps + 1)
    n_iter : int
        The number of steps, if `return_n_iter`.

    Examples
    --------
    >>> from lassopath.estimators import lars_path
    >>> alphas, active, coefs = lars_path([[1, 0], [0, 1]], [1, 3], method="lasso")
    >>> alphas, active
    (array([1.5, 0.5, 0. ]), [1, 0])
    """
    if X is None:
        raise ValueError("X cannot be None: with Gram and Xy alone, use lars_path_gram")
    problem = as_problem(
        X, y, method=method, positive=positive, sample_weight=sample_weight
    )
    steps = Steps.solve(problem, as_number(alpha_min, "alpha_min"), max_iter, verbose)
    return _results(steps, return_path, return_n_iter)


def lars_path_gram(
    Xy: ArrayLike,
    Gram: Any,
    *,
    n_samples: int,
    max_iter: int | None = None,
    alpha_min: float = 0,
    method: str = "lar",
    copy_X: bool = True,
    eps: float = EPS,
    copy_Gram: bool = True,
    verbose: int = 0,
    return_path: bool = True,
    return_n_iter: bool = False,
    positive: bool = False,
) -> tuple[Any, ...]:
    """Compute what `lars_path` does, from Xᵀy and XᵀX.

    Parameters
    ----------
    Xy : array of shape (p,)
    Gram : array of shape (p, p)
    n_samples : int
        The number of rows of X, which sets the scale of alpha.
    max_iter, alpha_min, method, copy_X, eps, copy_Gram, verbose
        As for `lars_path`.
    return_path, return_n_iter, positive
        As for `lars_path`.

    Returns
    -------
    tuple
        As from `lars_path`.

    Examples
    --------
    >>> from lassopath.estimators import lars_path_gram
    >>> lars_path_gram([1, 3], [[1, 0], [0, 1]], n_samples=2)[:2]
    (array([1.5, 0.5, 0. ]), [1, 0])
    """
    n, alpha = as_count(n_samples, "n_samples", 1), as_number(alpha_min, "alpha_min")
    limits = limits_for(alpha, n, max_iter)
    path = lasso_path_gram(
        Gram,
        Xy,
        n_samples=n,
        lambda_min=limits.lambda_min,
        max_knots=limits.max_knots,
        positive=positive,
        method=method,
        memory_limit=None,
        progress=bool(verbose),
    )
    return _results(Steps.stopped(path, alpha, max_iter), return_path, return_n_iter)


def _results(steps: Steps, return_path: bool, return_n_iter: bool) -> tuple[Any, ...]:
    alphas = steps.alphas()
    if return_path:
        results = alphas, steps.active(), steps.coefs()
    else:
        results = alphas[-1:], steps.active(), steps.path.coef(steps.lam)
    return (*results, steps.n_steps()) if return_n_iter else results
