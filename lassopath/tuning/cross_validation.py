"""Cross-validation at every λ, with the exact minimum of the error."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from lassopath.frames import check_aligned
from lassopath.inputs.arrays import Floats, is_sparse
from lassopath.inputs.options import MEMORY_LIMIT, as_limits
from lassopath.inputs.sparse import as_csc
from lassopath.path.lasso_path import LassoPath
from lassopath.theory.result import Result
from lassopath.theory.scaled import read_problem
from lassopath.tuning.quadratic import Curve, mean_curve
from lassopath.tuning.schedule import fit_all
from lassopath.tuning.splits import as_splits

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation(Result):
    """The cross-validation error as a function of λ; see `cross_validate`.

    Attributes
    ----------
    path : LassoPath
        The path on all the rows. The error is known over the same range of λ.
    lambda_best : float
        The global minimiser of the error; among equals, the largest.
    """

    path: LassoPath
    lambda_best: float
    _mean: Curve
    _folds: tuple[Curve, ...]

    def __repr__(self) -> str:
        best = self.lambda_best
        text = f"lambda_best = {best:.6g} with error {self.error(best):.6g}"
        if best == self.lambdas[-1] and self.path.stop_reason != "complete":
            text += f" (where {self.path.stop_reason} ended the search)"
        if self.n_folds == 1:
            return f"<CrossValidation: 1 fold, {text}>"
        text += f", lambda_1se = {self.lambda_1se:.6g}"
        return f"<CrossValidation: {self.n_folds:,} folds, {text}>"

    @property
    def n_folds(self) -> int:
        """The number of folds."""
        return len(self._folds)

    @property
    def lambdas(self) -> Floats:
        """The folds' knots and λmax, decreasing. The error is quadratic in between."""
        return self._mean.lambdas

    @cached_property
    def lambda_1se(self) -> float:
        """The largest λ whose error is within one standard error of the least."""
        best = self.lambda_best
        return self._mean.largest_within(self.error(best) + self.standard_error(best))

    def error(self, lam: ArrayLike) -> Any:
        """Return the mean of the folds' mean squared errors, at a λ or at several."""
        return self._mean.at(lam)

    def fold_errors(self, lam: ArrayLike) -> Floats:
        """Return each fold's mean squared error, with shape (folds,) or (folds, m)."""
        return np.array([curve.at(lam) for curve in self._folds])

    def standard_error(self, lam: ArrayLike) -> Any:
        """Return the sample deviation of the folds' errors, over √folds."""
        if self.n_folds == 1:
            raise ValueError(
                "a standard error needs two folds or more, but cv gave one"
            )
        errors = self.fold_errors(lam)
        unit = np.maximum(errors.max(axis=0), np.finfo(float).tiny)  # against overflow
        return unit * (errors / unit).std(axis=0, ddof=1) / self.n_folds**0.5

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the error with its standard error, and mark both choices of λ."""
        from lassopath.plot.curves import cross_validation

        return cross_validation(self, ax=ax)


def cross_validate(
    X: Any,
    y: ArrayLike,
    cv: Any = 10,
    *,
    groups: ArrayLike | None = None,
    rng: Any = 0,
    n_jobs: int | None = None,
    lambda_min: float = 0.0,
    max_active: int | None = None,
    max_knots: int | None = None,
    memory_limit: float | None = MEMORY_LIMIT,
    progress: bool | None = None,
    **options: Any,
) -> CrossValidation:
    """Compute the cross-validation error at every λ, and its exact minimum.

    Each fold is centred and scaled on its own training rows. It is fitted at
    λ·n_train/n, or λ·√(n_train/n) under `normalize`, so that its penalty means what
    the full problem's does. With sample weights, n is their sum.

    Parameters
    ----------
    X, y
        As for `lasso_path`.
    cv : int, "loo", splitter or iterable, default 10
        A number of shuffled folds; leave-one-out; an object with scikit-learn's
        ``split`` method; or pairs of training and test rows.
    groups : array of shape (n,), optional
        Rows with the same label stay in the same fold. A splitter is handed these.
    rng : int, Generator or None, default 0
        Seeds the shuffle when `cv` is a number.
    n_jobs : int, optional
        Folds to run at once, as in joblib: -1 is one for each core.
    lambda_min, max_active, max_knots
        Where the path on all the rows stops. Every fold is followed to the same λ.
    memory_limit, progress
        As for `lasso_path`.
    **options
        `fit_intercept`, `normalize`, `penalty_weights`, `sample_weight`, `positive`,
        `l2` and `feature_names`, as for `lasso_path`.

    Returns
    -------
    CrossValidation
        With `lambda_best`, `lambda_1se`, `error(lam)`, `path` and `plot()`.

    Examples
    --------
    >>> import lassopath as lp
    >>> X, y, _ = lp.load_diabetes()
    >>> cv = lp.cross_validate(X, y, fit_intercept=True, normalize=True)
    >>> cv.path.support(cv.lambda_1se)
    array([2, 3, 6, 8])
    """
    problem = read_problem(X, y, options, groups)
    limits = as_limits(lambda_min, max_active, max_knots, memory_limit)
    if not (n_jobs is None or (isinstance(n_jobs, Integral) and n_jobs)):
        raise ValueError(f"n_jobs must be None or a nonzero integer, got {n_jobs!r}")
    check_aligned(X=X, y=y, groups=groups)
    if is_sparse(problem.X):
        problem = problem._replace(X=as_csc(problem.X))
    splits = as_splits(cv, problem, problem.groups, rng)
    path, curves = fit_all(problem, limits, splits, n_jobs, progress)
    mean = mean_curve(curves)
    # If no variable helps, the λ chosen must leave them all out of the full path too.
    if path.lambdas[0] > mean.lambdas[0]:
        mean = mean.refined(np.append(path.lambdas[0], mean.lambdas))
    return CrossValidation(path, mean.argmin(), mean, tuple(curves))
