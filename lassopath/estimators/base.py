"""What the estimators share: validation, fitted attributes and prediction."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from math import inf
from typing import Any, ClassVar

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from lassopath.engine.problem import Problem, as_problem
from lassopath.estimators.steps import Steps
from lassopath.inputs.arrays import Floats, as_real, check_finite, is_sparse
from lassopath.inputs.sparse import as_csc, well_formed

# NaN is left to our own checks, which name its row and column.
_X_CHECKS = {"accept_sparse": ["csc", "csr"], "ensure_all_finite": False}


def check_indices(X: Any) -> Any:
    """Check sparse indices before scikit-learn converts the array."""
    return well_formed(X) if is_sparse(X) and X.ndim == 2 and all(X.shape) else X


class PathRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """A linear model read off one path for each target."""

    method: ClassVar = "lasso"
    positive, lower, upper = False, -inf, inf

    # scikit-learn's own take no weights, so its pipelines do not say where they go.
    __metadata_request__fit: ClassVar = {"sample_weight": False}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    # These are built on first use: a dense path can dwarf X, and a fit inside a grid
    # search never needs it.
    @cached_property
    def alphas_(self) -> Any:
        """The knots, from the largest down to where the path was stopped."""
        return self._built("alphas_", Steps.alphas)

    @cached_property
    def n_iter_(self) -> Any:
        """The number of steps."""
        return self._built("n_iter_", Steps.n_steps)

    @cached_property
    def coef_path_(self) -> Any:
        """The coefficients at `alphas_`, with shape (p, steps + 1)."""
        return self._built("coef_path_", Steps.coefs)

    @cached_property
    def active_(self) -> Any:
        """The columns of the model, in order of entry."""
        return self._built("active_", Steps.active)

    def predict(self, X: Any) -> Floats:
        """Return the predictions for some rows.

        Parameters
        ----------
        X : array or sparse array of shape (rows, p)

        Returns
        -------
        array of shape (rows,) or (rows, targets)
        """
        check_is_fitted(self, "coef_")
        X = validate_data(self, check_indices(X), reset=False, **_X_CHECKS)
        if is_sparse(X):
            X = as_csc(X)
        else:
            check_finite(X, "X")
        fitted: Floats = X @ self.coef_.T + self.intercept_
        return fitted

    def _validate(self, X: Any, y: Any, multi_output: bool = False) -> tuple[Any, Any]:
        y_checks = {"y_numeric": True, "multi_output": multi_output}
        X, y = validate_data(self, check_indices(X), y, **_X_CHECKS, **y_checks)
        return as_csc(X) if is_sparse(X) else X, as_real(y, "y")

    def _problem(self, X: Any, y: Any, sample_weight: Any) -> Problem:
        if sample_weight is not None:
            sample_weight = as_real(sample_weight, "sample_weight")
            if sample_weight.ndim == 0:
                sample_weight = np.full(len(y), sample_weight)
        return as_problem(
            X,
            y,
            fit_intercept=self.fit_intercept,
            sample_weight=sample_weight,
            positive=self.positive,
            lower=self.lower,
            upper=self.upper,
            feature_names=getattr(self, "feature_names_in_", None),
            method=self.method,
        )

    def _adopt(self, steps: list[Steps]) -> None:
        """Keep a path for each target, and take the model at its end."""
        coefs = np.array([each.path.coef(each.lam) for each in steps])
        intercepts = np.array([each.path.intercept(each.lam) for each in steps])
        self._set_model(per_target(coefs), per_target(intercepts))
        self._steps = steps

    def _set_model(self, coef: Floats, intercept: Any) -> None:
        """Take a new model, and forget the paths of the last."""
        self.coef_, self.intercept_, self._steps = coef, intercept, []
        for name in "alphas_", "n_iter_", "coef_path_", "active_":
            self.__dict__.pop(name, None)

    def _built(self, name: str, build: Callable[[Steps], Any]) -> Any:
        if not getattr(self, "_steps", None):
            raise AttributeError(f"{name} needs a fit that keeps its path")
        return per_target([build(each) for each in self._steps])


def per_target(values: Any) -> Any:
    """Return the targets' values, or the value itself for a single target."""
    return values[0] if len(values) == 1 else values
