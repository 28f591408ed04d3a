"""The Lasso at the alpha that AIC or BIC chooses."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from math import inf
from typing import Any, Self

import numpy as np

from lassopath.engine.problem import Problem
from lassopath.estimators.base import PathRegressor
from lassopath.estimators.steps import EPS, Steps
from lassopath.inputs.arrays import check_choice
from lassopath.tuning.criteria import information_criterion
from lassopath.tuning.cross_validation import cross_validate, error_as_variance
from lassopath.tuning.noise import (
    EXACT_FIT,
    count_rows,
    estimate_noise,
    hides_noise,
    sample_size,
)

_FOLDS = 10


@dataclass(eq=False, repr=False)
class LassoLarsIC(PathRegressor):
    """The Lasso at the knot with the least AIC or BIC.

    Parameters
    ----------
    criterion : {"aic", "bic"}, default "aic"
    fit_intercept : bool, default True
    verbose : bool or int, default False
        Show a progress bar.
    precompute
        No effect: a Gram matrix is formed whenever that is faster.
    max_iter : int, optional
        Search only this many steps of the path.
    eps, copy_X
        No effect: there is no tolerance to tune, and X is never modified.
    positive : bool, default False
    lower, upper : float, array of shape (p,) or dict by name
        Bounds on the coefficients, as for `lassopath.lasso_path`.
    noise_variance : float, optional
        By default scikit-learn's RSS/(n − p − 1). Where least squares leaves no
        residual, as when p ≥ n, that of `lassopath.information_criterion`. Where
        that refuses, the least error of ten-fold cross-validation.

    Attributes
    ----------
    alpha_, noise_variance_ : float
    noise_source_ : str
        "given", "least squares", "scaled Lasso" or "cross-validation".
    coef_ : array of shape (p,)
    intercept_ : float
    alphas_, criterion_ : array of shape (steps + 1,)
        The knots, and the criterion at each.
    active_ : list of int
        The columns of the chosen model, in order of entry.
    n_iter_ : int

    Examples
    --------
    >>> import lassopath as lp
    >>> from lassopath.estimators import LassoLarsIC
    >>> X, y, _ = lp.load_diabetes()
    >>> round(LassoLarsIC("bic").fit(X, y).noise_variance_)
    2933
    """

    criterion: str = "aic"
    _: KW_ONLY
    fit_intercept: bool = True
    verbose: bool | int = False
    precompute: Any = "auto"
    max_iter: int | None = None
    eps: float = EPS
    copy_X: bool = True
    positive: bool = False
    lower: Any = -inf
    upper: Any = inf
    noise_variance: float | None = None

    def fit(
        self, X: Any, y: Any, copy_X: bool | None = None, sample_weight: Any = None
    ) -> Self:
        """Choose alpha, and keep the model there.

        Parameters
        ----------
        X : array or sparse array of shape (n, p)
        y : array of shape (n,)
        copy_X
            No effect.
        sample_weight : float or array of shape (n,), optional
            Whole numbers count as repeated rows, and other weights as precisions.

        Returns
        -------
        self
        """
        check_choice(self.criterion, "criterion", ("aic", "bic"))
        X, y = self._validate(X, y)
        problem = self._problem(X, y, sample_weight)
        steps = Steps.solve(problem, 0.0, self.max_iter, self.verbose)
        path, variance = steps.path, self.noise_variance
        source: str | None = "given"
        if variance is None:
            variance, source = self._estimate_variance(problem, steps)
        result = information_criterion(path, self.criterion, variance)
        # scikit-learn leaves the intercept out of the degrees of freedom.
        cost = 2 if self.criterion == "aic" else np.log(sample_size(path))
        self.criterion_ = result.values - cost * path.options.fit_intercept
        self.noise_variance_ = result.noise_variance
        self.noise_source_ = source or result.noise_source
        self._chosen = Steps.of(path, result.lambda_best)
        self.alpha_ = self._chosen.alpha
        self._adopt([self._chosen])
        self._steps = [steps]  # `alphas_` goes on past the choice
        return self

    @cached_property
    def active_(self) -> list[int]:
        """The columns of the chosen model, in order of entry."""
        return self._chosen.active()

    def _estimate_variance(
        self, problem: Problem, steps: Steps
    ) -> tuple[float | None, str | None]:
        """Return σ² and its source, or leave both to `information_criterion`."""
        path = steps.path
        if steps.lam:  # the estimate does not depend on max_iter
            path = Steps.solve(problem, 0.0, None, self.verbose).path
        n = sample_size(path)
        columns = path.n_features + path.options.fit_intercept
        if columns < n and path.rss[-1] > EXACT_FIT * path.rss[0]:
            return float(path.rss[-1] / (n - columns)), "least squares"
        if hides_noise(path):
            result = cross_validate(
                problem.X,
                problem.y,
                min(_FOLDS, count_rows(path)),
                fit_intercept=self.fit_intercept,
                lower=problem.options.lower,
                upper=problem.options.upper,
                sample_weight=problem.options.sample_weight,
                memory_limit=None,
                progress=bool(self.verbose),
            )
            return error_as_variance(result), "cross-validation"
        if not steps.lam:
            return None, None
        noise = estimate_noise(path)
        return noise.variance, noise.source
