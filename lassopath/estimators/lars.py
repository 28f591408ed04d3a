"""LAR after a given number of steps, and the Lasso at a given alpha."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from math import inf
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from lassopath.engine.lasso import lasso
from lassopath.engine.problem import Problem
from lassopath.estimators.base import PathRegressor, per_target
from lassopath.estimators.steps import EPS, Steps, as_lambda
from lassopath.inputs.arrays import as_count, as_flag


class _Stopped(PathRegressor):
    """A model for each target, at the point where `_fit` stops its path."""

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
        Y = y.reshape(len(y), -1)
        self._fit(self._problem(X, Y[:, 0], sample_weight), Y, keeps_path)
        # As in scikit-learn: an array for any 2-D y, but plain 0 if none is fitted.
        intercepts: Any = np.reshape(self.intercept_, y.shape[1:])[()]
        self.intercept_: Any = intercepts if self.fit_intercept else 0.0
        return self

    def _follow(
        self, problem: Problem, Y: Any, alpha: float, max_iter: int | None
    ) -> list[Steps]:
        """Compute the path of each target."""
        problems = (problem._replace(y=np.array(y, float)) for y in Y.T)
        return [Steps.solve(each, alpha, max_iter, self.verbose) for each in problems]

    def _keep(self, steps: list[Steps], keeps_path: bool) -> None:
        """Keep the paths, or only where they end."""
        self._steps = steps if keeps_path else []
        if not keeps_path:
            self.alphas_ = per_target([each.alphas()[-1:] for each in steps])
            self.n_iter_ = per_target([each.n_steps() for each in steps])


@dataclass(eq=False, repr=False, kw_only=True)
class Lars(_Stopped):
    """Least angle regression, until a given number of variables have entered.

    Its attributes are those of `LassoLars`.

    Parameters
    ----------
    fit_intercept, verbose, precompute, eps, copy_X, fit_path, jitter, random_state
        As for `LassoLars`.
    n_nonzero_coefs : int, default 500
        The most variables to take; None or infinity for no limit.

    Examples
    --------
    >>> from lassopath.estimators import Lars
    >>> Lars(n_nonzero_coefs=1).fit([[-1, 0], [0, 1], [1, 0]], [-1, 0, 1]).coef_
    array([1., 0.])
    """

    method: ClassVar = "lar"

    fit_intercept: bool = True
    verbose: bool | int = False
    precompute: Any = "auto"
    n_nonzero_coefs: float | None = 500
    eps: float = EPS
    copy_X: bool = True
    fit_path: bool = True
    jitter: float | None = None
    random_state: Any = None

    def _fit(self, problem: Problem, Y: Any, keeps_path: bool) -> None:
        most = None
        if self.n_nonzero_coefs not in (None, inf):
            most = as_count(self.n_nonzero_coefs, "n_nonzero_coefs", 1)
        steps = self._follow(problem, Y, 0.0, most)
        self._adopt(steps)
        self._keep(steps, keeps_path)


@dataclass(eq=False, repr=False)
class LassoLars(_Stopped):
    """Minimise ``‖y − b₀ − Xb‖²/(2n) + alpha·‖b‖₁``, following the path to `alpha`.

    Several targets are solved together by `lassopath.lasso`, unless `max_iter` is set.
    Their paths are computed from a copy of the data, when an attribute first needs
    them or the model is pickled.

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

    alpha: float = 1.0
    _: KW_ONLY
    fit_intercept: bool = True
    verbose: bool | int = False
    precompute: Any = "auto"
    max_iter: int | None = None
    eps: float = EPS
    copy_X: bool = True
    fit_path: bool = True
    positive: bool = False
    jitter: float | None = None
    random_state: Any = None

    _deferred = None  # or what `_catch_up` needs

    def __getstate__(self) -> Any:
        self._catch_up()  # a saved model must not carry its training data
        return super().__getstate__()

    def _fit(self, problem: Problem, Y: Any, keeps_path: bool) -> None:
        if Y.shape[1] > 1 and self.max_iter is None:
            self._fit_together(problem, Y, keeps_path)
            return
        steps = self._follow(problem, Y, self.alpha, self.max_iter)
        if (reached := max(each.alpha for each in steps)) > self.alpha:
            warnings.warn(
                f"max_iter={self.max_iter} stopped the path at alpha={reached:.6g}, "
                f"above alpha={self.alpha}; max_iter=None goes all the way",
                ConvergenceWarning,
                stacklevel=3,
            )
        self._adopt(steps)
        self._keep(steps, keeps_path)
        self._deferred = None

    def _fit_together(self, problem: Problem, Y: Any, keeps_path: bool) -> None:
        lam = as_lambda(self.alpha, problem.options.total_weight(len(Y)))
        model = lasso(
            problem.X,
            Y,
            lam,
            fit_intercept=self.fit_intercept,
            sample_weight=problem.options.sample_weight,
            positive=self.positive,
            progress=bool(self.verbose),
        )
        self._set_model(model.sparse_coef.T.toarray(), model.intercept.copy())
        kept = problem._replace(X=problem.X.copy())
        self._deferred = kept, Y.copy(), self.alpha, keeps_path

    def _catch_up(self) -> None:
        """Compute the paths that `fit` put off, and let go of the data."""
        if self._deferred:
            problem, Y, alpha, keeps_path = self._deferred
            self._keep(self._follow(problem, Y, alpha, None), keeps_path)
            self._deferred = None
            if keeps_path:
                self.active_ = list(map(_as_entered, self.coef_, self._steps))

    def _built(self, name: str, build: Callable[[Steps], Any]) -> Any:
        self._catch_up()
        known = vars(self)  # with no `fit_path`, catching up has set the attribute
        return known[name] if name in known else super()._built(name, build)


def _as_entered(coef: Any, steps: Steps) -> list[int]:
    """List a model's columns. Of equal ones, the path may have taken another."""
    place = {column: k for k, column in enumerate(steps.active())}
    return sorted(np.flatnonzero(coef).tolist(), key=lambda j: place.get(j, inf))
