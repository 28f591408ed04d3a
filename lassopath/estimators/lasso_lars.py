"""The Lasso at a given alpha."""

from __future__ import annotations

import warnings
from typing import Any, Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from lassopath.engine.problem import as_problem
from lassopath.estimators.base import PathRegressor, per_target
from lassopath.estimators.steps import EPS, Steps
from lassopath.inputs.arrays import as_flag


class LassoLars(PathRegressor):
    """Minimise ``‖y − b₀ − Xb‖²/(2n) + alpha·‖b‖₁``, following the path to `alpha`.

    Parameters
    ----------
    alpha : float, default 1
    fit_intercept : bool, default True
    verbose : bool or int, default False
        Show a progress bar.
    precompute
        No effect: a Gram matrix is formed whenever that is faster.
    max_iter : int, optional
        The most steps to take, with a warning if they end above `alpha`.
    eps, copy_X
        No effect: there is no tolerance to tune, and X is never modified.
    fit_path : bool, default True
        Keep the path, for `coef_path_` and `active_`.
    positive : bool, default False
    jitter, random_state
        No effect: ties are resolved exactly, so y needs no noise.

    Attributes
    ----------
    coef_ : array of shape (p,) or (targets, p)
    intercept_ : float or array of shape (targets,)
    alphas_, coef_path_, active_, n_iter_
        As `lars_path` returns them; for several targets, a list of each.

    Examples
    --------
    >>> from lassopath.estimators import LassoLars
    >>> LassoLars(alpha=0.1).fit([[-1, 0], [0, 1], [1, 0]], [-1, 0, 1]).coef_
    array([0.85, 0.  ])
    """

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        fit_intercept: bool = True,
        verbose: bool | int = False,
        precompute: Any = "auto",
        max_iter: int | None = None,
        eps: float = EPS,
        copy_X: bool = True,
        fit_path: bool = True,
        positive: bool = False,
        jitter: float | None = None,
        random_state: Any = None,
    ) -> None:
        self.alpha = alpha
        self.fit_intercept = fit_intercept
        self.verbose = verbose
        self.precompute = precompute
        self.max_iter = max_iter
        self.eps = eps
        self.copy_X = copy_X
        self.fit_path = fit_path
        self.positive = positive
        self.jitter = jitter
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def fit(self, X: Any, y: Any, Xy: Any = None, sample_weight: Any = None) -> Self:
        """Fit the model.

        Parameters
        ----------
        X : array or sparse array of shape (n, p)
        y : array of shape (n,) or (n, targets)
        Xy
            No effect.
        sample_weight : float or array of shape (n,), optional
            With weights, n is their sum.

        Returns
        -------
        self
        """
        keeps_path = as_flag(self.fit_path, "fit_path")
        X, y = self._validate(X, y, multi_output=True)
        options = self._options(sample_weight, len(y))
        problems = (as_problem(X, each, **options) for each in np.atleast_2d(y.T))
        steps = [
            Steps.solve(p, self.alpha, self.max_iter, self.verbose) for p in problems
        ]
        if (reached := max(each.alpha for each in steps)) > self.alpha:
            warnings.warn(
                f"max_iter={self.max_iter} stopped the path at alpha={reached:.6g}, "
                f"above alpha={self.alpha}; max_iter=None goes all the way",
                ConvergenceWarning,
                stacklevel=2,
            )
        self._adopt(steps)
        # As in scikit-learn: an array for any 2-D y, but plain 0 if none is fitted.
        intercepts: Any = np.reshape(self.intercept_, y.shape[1:])[()]
        self.intercept_: Any = intercepts if self.fit_intercept else 0.0
        if not keeps_path:
            self.alphas_ = per_target([each.alphas()[-1:] for each in steps])
            self._steps = []
        return self
