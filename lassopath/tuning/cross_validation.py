"""Cross-validation at every λ, with the exact minimum of the error."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from lassopath._kernel.tolerances import EPS
from lassopath.engine.problem import Problem, as_problem
from lassopath.engine.workers import count_workers
from lassopath.frames import check_aligned
from lassopath.inputs.arrays import Floats, as_flag, is_sparse
from lassopath.inputs.keywords import given_options, lists_options
from lassopath.inputs.options import MEMORY_LIMIT, Limits, as_limits, as_options
from lassopath.inputs.sparse import as_csc
from lassopath.path.lasso_path import LassoPath
from lassopath.path.model import Model
from lassopath.path.result import Result
from lassopath.text import counted
from lassopath.tuning.noise import count_rows
from lassopath.tuning.quadratic import Curve, mean_curve
from lassopath.tuning.schedule import fit_all
from lassopath.tuning.splits import Split, as_splits, count_repeats, row_weights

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
    _shares: Floats
    _repeats: float
    _whole: str
    _rivals: tuple[CrossValidation, ...] = ()

    def __repr__(self) -> str:
        best = self.lambda_best
        text = f"lambda_best = {best:.6g} with error {self.error(best):.6g}"
        if self._rivals:
            text = f"l2_best = {self.l2_best:.6g}, {text}"
        if self.path.stop_reason == "minimum":
            text += f" (it rises from there to λ = {self.lambdas[-1]:.3g})"
        elif best == self.lambdas[-1] and self.path.stop_reason != "complete":
            text += f" (where {self.path.stop_reason} ended the search)"
        if self.n_folds > 1:
            text += f", lambda_1se = {self.lambda_1se:.6g}"
        whole = f" that keep {self._whole} whole" if self._whole else ""
        return f"<CrossValidation: {counted(self.n_folds, 'fold')}{whole}, {text}>"

    @property
    def n_folds(self) -> int:
        """The number of folds."""
        return len(self._folds)

    @property
    def lambdas(self) -> Floats:
        """The folds' knots and λmax, decreasing. The error is quadratic in between."""
        return self._mean.lambdas

    @property
    def l2_best(self) -> float:
        """The ridge term of this result: of those tried, that with the least error."""
        return self.path.options.l2

    @property
    def by_l2(self) -> dict[float, CrossValidation]:
        """The result for each ridge term that was tried, in the order given."""
        return {each.l2_best: each for each in self._rivals or (self,)}

    @cached_property
    def lambda_1se(self) -> float:
        """The largest λ whose error is within one standard error of the least."""
        best = self.lambda_best
        return self._mean.largest_within(self.error(best) + self.standard_error(best))

    def error(self, lam: ArrayLike) -> Any:
        """Return the mean squared error on held-out rows, at a λ or at several."""
        return self._mean.at(lam)

    def fold_errors(self, lam: ArrayLike) -> Floats:
        """Return each fold's mean squared error, with shape (folds,) or (folds, m)."""
        return np.array([curve.at(lam) for curve in self._folds])

    def standard_error(self, lam: ArrayLike) -> Any:
        """Return the standard error of `error`, from the spread among the folds."""
        if self.n_folds == 1:
            raise ValueError(
                "a standard error needs two folds or more, but cv gave one"
            )
        mean, spread = self.error(lam), 0.0
        for curve, share in zip(self._folds, self._shares, strict=True):
            spread = np.hypot(spread, share**0.5 * (curve.at(lam) - mean))
        # Testing the same rows again tells nothing more about other rows.
        return spread / max(self.n_folds / self._repeats - 1, 1) ** 0.5

    def model(self, one_se: bool = False) -> Model:
        """Return the chosen model, fitted on all the rows.

        Parameters
        ----------
        one_se : bool, default False
            Take the sparser model at `lambda_1se`, and not that at `lambda_best`.

        Returns
        -------
        Model

        Examples
        --------
        >>> import lassopath as lp
        >>> X, y, names = lp.load_diabetes()
        >>> options = dict(normalize=True, feature_names=names)
        >>> lp.cross_validate(X, y, **options).model(one_se=True).names
        ('bmi', 'bp', 's3', 's5')
        """
        sparser = as_flag(one_se, "one_se")
        return self.path.model(self.lambda_1se if sparser else self.lambda_best)

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the error with its standard error, and mark both choices of λ."""
        from lassopath.plot.curves import cross_validation

        return cross_validation(self, ax=ax)


@lists_options
def cross_validate(
    X: Any,
    y: ArrayLike,
    cv: Any = 10,
    *,
    groups: ArrayLike | None = None,
    ordered: bool = False,
    rng: Any = 0,
    n_jobs: int | None = None,
    fit_intercept: bool = True,
    normalize: bool = False,
    penalty_weights: Any = None,
    sample_weight: ArrayLike | None = None,
    positive: bool = False,
    lower: Any = -np.inf,
    upper: Any = np.inf,
    l2: float | ArrayLike = 0.0,
    method: str = "lasso",
    feature_names: Sequence[str] | None = None,
    missing: str = "error",
    lambda_min: float | None = None,
    max_active: int | None = None,
    max_knots: int | None = None,
    memory_limit: float | None = MEMORY_LIMIT,
    progress: bool | None = None,
) -> CrossValidation:
    """Compute the cross-validation error at every λ, and its exact minimum.

    Each fold is centred and scaled on its own training rows. It is fitted at
    λ·n_train/n, or λ·√(n_train/n) under `normalize`, so that its penalty means what
    the full problem's does. With sample weights, n is their sum. Each fold's error
    counts in proportion to its test rows, or to their total weight.

    Parameters
    ----------
    X, y
        As for `lasso_path`.
    cv : int, "loo", splitter or iterable, default 10
        A number of shuffled folds; leave-one-out; an object with scikit-learn's
        ``split`` method; or pairs of training and test rows.
    groups : array of shape (n,), optional
        Rows with the same label stay in the same fold. A splitter is handed these.
        Without them, shuffled folds keep the replicates of a row of X together.
    ordered : bool, default False
        Take the rows, or the groups, to be in order of time. Each fold is then tested
        on a block of them, and trained on all that come before it.
    rng : int, Generator or None, default 0
        Seeds the shuffle when `cv` is a number.
    n_jobs : int, optional
        Folds to run at once, as in joblib: -1 is one for each core.
    fit_intercept : bool, default True
        Unlike `lasso_path`, this fits an intercept unless told not to.
    normalize, penalty_weights, sample_weight, positive, lower, upper
        As for `lasso_path`.
    l2 : float or list of float, default 0
        The ridge term. Several are tried on the same folds, and the result is that
        of the best, with `l2_best` and `by_l2`.
    method, feature_names, missing
        As for `lasso_path`.
    lambda_min : float, optional
        Where to stop; 0 follows every path to its end. By default, a long search stops
        once the minimum is clearly behind, and ``path.stop_reason`` is then "minimum".
    max_active, max_knots
        Limits for the path on all the rows. Every fold is followed to the same λ.
    memory_limit, progress
        As for `lasso_path`.

    Returns
    -------
    CrossValidation
        With `model()`, `lambda_best`, `lambda_1se`, `error(lam)`, `path` and `plot()`.

    Examples
    --------
    >>> import lassopath as lp
    >>> X, y, _ = lp.load_diabetes()
    >>> cv = lp.cross_validate(X, y, normalize=True)
    >>> cv.path.support(cv.lambda_1se)
    array([2, 3, 6, 8])
    """
    options = given_options(locals())
    options["l2"] = 0.0  # each is set in its turn
    problem = as_problem(X, y, groups=groups, **options)
    limits = as_limits(lambda_min or 0.0, max_active, max_knots, memory_limit)
    check_aligned(X=X, y=y, groups=groups)
    if is_sparse(problem.X):
        problem = problem._replace(X=as_csc(problem.X))
    ridges = _as_ridges(l2)
    splits = as_splits(cv, problem, problem.groups, rng, as_flag(ordered, "ordered"))
    settings = limits, splits, n_jobs, progress
    results = tuple(
        score_folds(_with_l2(problem, each), *settings, stops_early=lambda_min is None)
        for each in ridges
    )
    best = min(results, key=lambda each: each.error(each.lambda_best))
    return replace(best, _rivals=results) if len(results) > 1 else best


def score_folds(
    problem: Problem,
    limits: Limits,
    splits: list[Split],
    n_jobs: int | None,
    progress: bool | None,
    alike: bool = False,
    stops_early: bool = False,
) -> CrossValidation:
    """Cross-validate one problem; folds count by their weight, or all `alike`."""
    count_workers(n_jobs)
    weight = row_weights(problem)
    shares = np.array([1.0 if alike else weight[split.test].sum() for split in splits])
    shares /= shares.sum()
    path, curves = fit_all(
        problem, limits, splits, shares, stops_early, n_jobs, progress
    )
    mean = mean_curve(curves, shares)
    # If no variable helps, the λ chosen must leave them all out of the full path too.
    if path.lambdas[0] > mean.lambdas[0]:
        mean = mean.refined(np.append(path.lambdas[0], mean.lambdas))
    folds, repeats, whole = tuple(curves), count_repeats(splits), splits[0].whole
    return CrossValidation(path, mean.argmin(), mean, folds, shares, repeats, whole)


def error_as_variance(result: CrossValidation) -> float:
    """Return the least error as the σ² of a row of weight 1: a safe, high estimate."""
    path = result.path
    error = max(result.error(result.lambda_best), EPS**2 * result.error(np.inf))
    return float(error * path.total_weight / count_rows(path))


def _as_ridges(l2: Any) -> list[float]:
    """Validate one ridge term or several, and drop repeats."""
    given = list(l2) if np.ndim(l2) else [l2]
    if not given:
        raise ValueError("l2 is empty: give a number, or a list of those to try")
    return list(dict.fromkeys(as_options(1, 1, l2=each).l2 for each in given))


def _with_l2(problem: Problem, l2: float) -> Problem:
    return problem._replace(options=problem.options._replace(l2=l2))
