"""LAR and the Lasso at the alpha that cross-validation chooses."""

from __future__ import annotations

from dataclasses import dataclass
from math import inf
from typing import Any, ClassVar, Self

import numpy as np
from sklearn import get_config
from sklearn.model_selection import check_cv
from sklearn.utils.metadata_routing import (
    MetadataRouter,
    MethodMapping,
    process_routing,
)

from lassopath.estimators.base import PathRegressor
from lassopath.estimators.steps import EPS, Steps, knots_for
from lassopath.inputs.arrays import as_count
from lassopath.inputs.options import as_limits
from lassopath.tuning.cross_validation import score_folds
from lassopath.tuning.splits import as_splits


@dataclass(eq=False, repr=False, kw_only=True)
class LarsCV(PathRegressor):
    """Least angle regression at the exact minimum of the cross-validation error.

    Its attributes are those of `LassoLarsCV`.

    Parameters
    ----------
    fit_intercept, verbose, max_iter, precompute, cv, max_n_alphas, n_jobs, eps, copy_X
        As for `LassoLarsCV`.

    Examples
    --------
    >>> import lassopath as lp
    >>> from lassopath.estimators import LarsCV
    >>> X, y, _ = lp.load_diabetes()
    >>> round(LarsCV().fit(X, y).score(X, y), 2)
    0.52
    """

    method: ClassVar = "lar"

    fit_intercept: bool = True
    verbose: bool | int = False
    max_iter: int | None = None
    precompute: Any = "auto"
    cv: Any = None
    max_n_alphas: int = 1000
    n_jobs: int | None = None
    eps: float = EPS
    copy_X: bool = True

    def fit(self, X: Any, y: Any, sample_weight: Any = None, **params: Any) -> Self:
        """Choose alpha, and fit the model on all the rows.

        Parameters
        ----------
        X : array or sparse array of shape (n, p)
        y : array of shape (n,)
        sample_weight : float or array of shape (n,), optional
            Weights both the fits and each fold's mean squared error.
        **params
            For the splitter, such as `groups`.

        Returns
        -------
        self
        """
        most = as_count(self.max_n_alphas, "max_n_alphas", 1)
        if get_config()["enable_metadata_routing"]:
            params = process_routing(self, "fit", **params).splitter.split
        X, y = self._validate(X, y)
        problem = self._problem(X, y, sample_weight)
        limits = as_limits(max_knots=knots_for(self.max_iter), memory_limit=None)
        splits = as_splits(check_cv(self.cv).split(X, y, **params), problem)
        # scikit-learn does not weight the folds.
        result = score_folds(
            problem, limits, splits, self.n_jobs, bool(self.verbose), alike=True
        )
        steps = Steps.of(result.path, result.lambda_best)
        knots = result.lambdas[:: -max(len(result.lambdas) // most, 1)]
        lambdas = np.union1d(knots, steps.lam)
        self.alpha_ = steps.alpha
        self.cv_alphas_ = lambdas / result.path.total_weight
        self.mse_path_ = result.fold_errors(lambdas).T
        self._adopt([steps])
        return self

    def get_metadata_routing(self) -> Any:
        """Return how scikit-learn routes metadata to `fit` and to the splitter."""
        mapping = MethodMapping().add(caller="fit", callee="split")
        router = MetadataRouter(owner=type(self).__name__).add_self_request(self)
        return router.add(splitter=check_cv(self.cv), method_mapping=mapping)


@dataclass(eq=False, repr=False, kw_only=True)
class LassoLarsCV(LarsCV):
    """The Lasso at the exact minimum of the cross-validation error.

    Parameters
    ----------
    fit_intercept : bool, default True
    verbose : bool or int, default False
        Show progress bars.
    max_iter : int, optional
        Search only the alphas that the full path reaches in this many steps.
    precompute
        No effect: Gram matrices are formed whenever that is faster.
    cv : int, splitter or iterable, optional
        As in scikit-learn: by default five folds of consecutive rows, not shuffled.
    max_n_alphas : int, default 1000
        Thins `cv_alphas_` to about this many. It has no effect on `alpha_`.
    n_jobs : int, optional
        Folds to run at once.
    eps, copy_X
        No effect: there is no tolerance to tune, and X is never modified.
    positive : bool, default False
    lower, upper : float, array of shape (p,) or dict by name
        Bounds on the coefficients, as for `lassopath.lasso_path`.

    Attributes
    ----------
    alpha_ : float
    coef_ : array of shape (p,)
    intercept_ : float
    cv_alphas_ : array of shape (m,)
        The folds' knots and `alpha_`, increasing.
    mse_path_ : array of shape (m, folds)
    alphas_, coef_path_, active_, n_iter_
        As `lars_path` returns them, down to `alpha_`.

    Examples
    --------
    >>> import lassopath as lp
    >>> from lassopath.estimators import LassoLarsCV
    >>> X, y, _ = lp.load_diabetes()
    >>> round(LassoLarsCV().fit(X, y).score(X, y), 2)
    0.52
    """

    method: ClassVar = "lasso"

    positive: bool = False
    lower: Any = -inf
    upper: Any = inf
