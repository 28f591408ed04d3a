"""Cp, AIC, BIC and extended BIC along a path."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import betaln

from lassopath.generalized.result import GeneralizedPath
from lassopath.inputs.arrays import Floats, Indices, as_positive, check_choice
from lassopath.inputs.keywords import lists_options
from lassopath.path.lasso_path import LassoPath, as_path
from lassopath.path.result import Result
from lassopath.tuning.differences import generalized_noise
from lassopath.tuning.noise import (
    Noise,
    can_enter,
    estimate_noise,
    interpolates,
    sample_size,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LABELS = {"cp": "Cp", "aic": "AIC", "bic": "BIC", "ebic": "extended BIC"}


@dataclass(frozen=True, eq=False, repr=False)
class InformationCriterion(Result):
    """A criterion at each knot of a path; see `information_criterion`.

    Attributes
    ----------
    path : LassoPath or GeneralizedPath
    criterion : str
    values, df : array of shape (knots,)
        The criterion, and the degrees of freedom, which count an intercept. The
        value is NaN at an end that interpolates y, unless σ² was given.
    lambda_best : float
        The knot with the least value; among equals, the largest.
    noise_variance : float
    noise_df : float
        The degrees of freedom behind it; infinite if it was given.
    noise_source : str
        "given", "least squares", "scaled Lasso" or "differences".
    """

    path: LassoPath | GeneralizedPath
    criterion: str
    values: Floats
    df: Indices
    lambda_best: float
    noise_variance: float
    noise_df: float
    noise_source: str

    def __repr__(self) -> str:
        return (
            f"<InformationCriterion: {LABELS[self.criterion]}, lambda_best = "
            f"{self.lambda_best:.6g}, noise variance {self.noise_variance:.6g} "
            f"({self.noise_source})>"
        )

    @property
    def lambdas(self) -> Floats:
        """The knots that `values` belong to."""
        return self.path.lambdas

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the criterion at each knot, and mark the least."""
        from lassopath.plot.curves import criterion

        return criterion(self, ax=ax)


@lists_options
def information_criterion(
    path: LassoPath | GeneralizedPath,
    criterion: str = "bic",
    noise_variance: float | None = None,
) -> InformationCriterion:
    """Choose λ by Cp, AIC, BIC or extended BIC, with no further fitting.

    With df the rank of the active columns that are not held at a bound, plus one for
    an intercept:

    - Cp = RSS/σ² − n + 2·df
    - AIC = n·log(2πσ²) + RSS/σ² + 2·df
    - BIC has log(n) in place of that 2
    - extended BIC adds 2·log C(p, k), for k nonzero among p penalised columns

    Parameters
    ----------
    path : LassoPath or GeneralizedPath
        Computed without `l2`. A generalised path has its own df, k and p count rows of
        D, and σ² comes from Dy if X is the identity.
    criterion : {"cp", "aic", "bic", "ebic"}, default "bic"
    noise_variance : float, optional
        σ², which a path that was stopped early needs. By default it is that of least
        squares if the rows exceed the columns by 30 or by half the rows, and otherwise
        that of the scaled Lasso. A wide path that fits y exactly with fewer columns
        than its rows could hold cannot estimate it, and is refused.

    Returns
    -------
    InformationCriterion
        With `values`, `lambda_best`, `noise_variance` and `plot()`.

    Examples
    --------
    >>> import lassopath as lp
    >>> X, y, _ = lp.load_diabetes()
    >>> path = lp.lasso_path(X, y, fit_intercept=True, normalize=True)
    >>> lp.information_criterion(path, "cp")
    <InformationCriterion: Cp, lambda_best = 19.9812,
     noise variance 2932.68 (least squares)>
    """
    check_choice(criterion, "criterion", LABELS)
    noise = None
    if noise_variance is not None:
        noise = Noise(as_positive(noise_variance, "noise_variance"), np.inf, "given")
    if isinstance(path, GeneralizedPath):
        noise, n, df = (
            noise or generalized_noise(path),
            float(len(path._data.y)),
            path.df,
        )
    elif as_path(path).options.l2:
        raise ValueError(
            "path has l2 > 0, so its degrees of freedom depend on X, which a path does "
            "not keep; choose λ with cross_validate"
        )
    else:
        noise = noise or estimate_noise(path)
        n, df = sample_size(path), path.df + path.options.fit_intercept
    scores = path.rss / noise.variance + df * (np.log(n) if "bic" in criterion else 2)
    if criterion == "ebic":
        scores += 2 * _log_model_count(path)
    scores += -n if criterion == "cp" else n * np.log(2 * np.pi * noise.variance)
    if noise.source == "scaled Lasso" and interpolates(as_path(path)):
        scores[-1] = np.nan  # any y is fitted there, whatever its noise
    lam = float(path.lambdas[np.nanargmin(scores)])
    return InformationCriterion(path, criterion, scores, df, lam, *noise)


def _log_model_count(path: LassoPath | GeneralizedPath) -> Floats:
    """Return log C(p, k) at each knot, counting only the columns open to choice."""
    if isinstance(path, GeneralizedPath):
        p, k = path._signs.shape[1], np.diff(path._signs.indptr)
    else:
        is_open = can_enter(path) & (path.prices > 0)
        p, k = is_open.sum(), path.knots.sums(lambda j, _: is_open[j].astype(float))
    counts: Floats = -np.log(p + 1) - betaln(p - k + 1, k + 1)
    return counts
