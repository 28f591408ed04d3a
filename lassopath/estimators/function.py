"""`lars_path`, for the Lasso."""

from __future__ import annotations

from typing import Any

from numpy.typing import ArrayLike

from lassopath.engine.problem import as_problem
from lassopath.estimators.steps import EPS, Steps
from lassopath.inputs.arrays import as_number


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
    """Compute the path of ``‖y − Xb‖²/(2n) + alpha·‖b‖₁``, as scikit-learn returns it.

    Parameters
    ----------
    X : array or sparse array of shape (n, p)
    y : array of shape (n,)
    Xy, Gram
        No effect: the path is certified against X and y themselves.
    max_iter : int, optional
        The most steps to take; by default, as many as the path has.
    alpha_min : float, default 0
        Stop at this alpha.
    method : "lasso"
        Must be passed: scikit-learn's default, "lar", is another algorithm.
    copy_X, eps, copy_Gram
        No effect: inputs are never modified, and there is no tolerance to tune.
    verbose : int, default 0
        If nonzero, show a progress bar.
    return_path : bool, default True
        If False, return only the last alpha and its coefficients.
    return_n_iter : bool, default False
    positive : bool, default False
    sample_weight : array of shape (n,), optional
        With weights, n is their sum.

    Returns
    -------
    alphas : array of shape (steps + 1,)
    active : list of int
        The columns that are nonzero at the end, in order of entry.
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
    if method != "lasso":
        raise ValueError(
            f"pass method='lasso', not {method!r}: lassopath computes the Lasso only, "
            "and scikit-learn's default, 'lar', is another algorithm"
        )
    problem = as_problem(X, y, positive=positive, sample_weight=sample_weight)
    steps = Steps.solve(problem, as_number(alpha_min, "alpha_min"), max_iter, verbose)
    alphas = steps.alphas()
    if return_path:
        results = alphas, steps.active(), steps.coefs()
    else:
        results = alphas[-1:], steps.active(), steps.path.coef(steps.lam)
    return (*results, len(alphas) - 1) if return_n_iter else results
