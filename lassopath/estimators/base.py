"""What the estimators share: validation, fitted attributes and prediction."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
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


def sound(X: Any) -> Any:
    """Check sparse indices before scikit-learn converts the array."""
    return well_formed(X) if is_sparse(X) and X.ndim == 2 and all(X.shape) else X


class PathRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """A linear model read off one path for each target."""

    method: ClassVar = "lasso"
    positive = False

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
        return self._built("active_", Steps.active, "_models")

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
        X = validate_data(self, sound(X), reset=False, **_X_CHECKS)
        if is_sparse(X):
            X = as_csc(X)
        else:
            check_finite(X, "X")
        fitted: Floats = X @ self.coef_.T + self.intercept_
        return fitted

    def _validate(self, X: Any, y: Any, multi_output: bool = False) -> tuple[Any, Any]:
        X, y = validate_data(
            self, sound(X), y, y_numeric=True, multi_output=multi_output, **_X_CHECKS
        )
        return as_csc(X) if is_sparse(X) else X, as_real(y, "y")

    def _options(self, sample_weight: Any, n: int) -> dict[str, Any]:
        if sample_weight is not None:
            sample_weight = as_real(sample_weight, "sample_weight")
            if sample_weight.ndim == 0:
                sample_weight = np.full(n, sample_weight)
        return {
            "fit_intercept": self.fit_intercept,
            "positive": self.positive,
            "sample_weight": sample_weight,
        }

    def _problem(self, X: Any, y: Any, sample_weight: Any) -> Problem:
        options = self._options(sample_weight, len(y))
        return as_problem(X, y, method=self.method, **options)

    def _adopt(self, steps: list[Steps], chosen: Steps | None = None) -> None:
        """Set the fitted attributes, with the model at each end or at `chosen`."""
        models = steps if chosen is None else [chosen]
        coefs = np.array([each.path.coef(each.lam) for each in models])
        intercepts = np.array([each.path.intercept(each.lam) for each in models])
        self._set_model(per_target(coefs), per_target(intercepts))
        self._steps, self._models = steps, models

    def _set_model(self, coef: Floats, intercept: Any) -> None:
        """Take a new model, and forget the paths of the last."""
        self.coef_, self.intercept_ = coef, intercept
        self._steps = self._models = []
        for name in "alphas_", "n_iter_", "coef_path_", "active_":
            self.__dict__.pop(name, None)

    def _built(
        self, name: str, build: Callable[[Steps], Any], source: str = "_steps"
    ) -> Any:
        if not getattr(self, source, None):
            raise AttributeError(f"{name} needs a fit that keeps its path")
        return per_target(list(map(build, getattr(self, source))))


def per_target(values: Any) -> Any:
    """Return the targets' values, or the value itself for a single target."""
    return values[0] if len(values) == 1 else values
