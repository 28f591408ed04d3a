"""Intervals for the variables that the Lasso selects, given that it selected them.

The method is that of Lee, Sun, Sun and Taylor (2016).
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg
from scipy.special import ndtri, stdtrit

from lassopath.engine.problem import as_problem
from lassopath.engine.solve import solve
from lassopath.inference import truncated
from lassopath.inference.adjusted import share_above
from lassopath.inference.data import (
    TALL,
    as_deviation,
    as_level,
    merge_replicates,
    scaled_view,
)
from lassopath.inference.event import truncations
from lassopath.inference.intervals import Intervals
from lassopath.inference.noise import Fit, scaled_lasso
from lassopath.inference.resampling import (
    departs_from_gaussian,
    largest_resampled,
)
from lassopath.inputs.arrays import Indices, as_generator, as_number, row_blocks
from lassopath.inputs.keywords import given_options, lists_options
from lassopath.inputs.options import Limits
from lassopath.path.outliers import rest_on_few_rows
from lassopath.theory.scaled import ScaledProblem

_DRAWS = 200  # which give the default λ to about 1%
_FEW_DF = 50  # from here on, Student's quantile is within 3% of the normal one
_ABSORBED = 7  # degrees of freedom, which keep the level on noise from a dozen rows up


@dataclass(frozen=True, eq=False, repr=False)
class SelectiveInference(Intervals):
    """Intervals that allow for the selection; see `selective_inference`.

    Attributes
    ----------
    features : ndarray of int, shape (k,)
    names : list of str
        The columns that the Lasso selected, and their names.
    estimates, standard_errors : ndarray of shape (k,)
        Least squares on those columns, with its ordinary standard errors.
    lower, upper, pvalues : ndarray of shape (k,)
        The limits and two-sided p-values, given the selection.
    level, sigma, lam : float
        The intervals' level, the noise's deviation, and the Lasso's λ.
    """

    lam: float

    def _promise(self) -> str:
        if not self.names:
            return f"The Lasso selects no variable at λ = {self.lam:.6g}."
        return (
            f"The Lasso at λ = {self.lam:.6g} selects {len(self.names):,}. Given that "
            "selection, each interval covers the variable's coefficient in the "
            f"selected model with chance {self.level:g}, if the noise is Gaussian with "
            f"deviation {self.sigma:.4g} and λ was not tuned on y."
        )


@lists_options
def selective_inference(
    X: Any,
    y: ArrayLike,
    lam: float | None = None,
    level: float = 0.95,
    noise_variance: float | None = None,
    *,
    fit_intercept: bool = True,
    normalize: bool = False,
    penalty_weights: Any = None,
    sample_weight: ArrayLike | None = None,
    positive: bool = False,
    lower: Any = -inf,
    upper: Any = inf,
    l2: float = 0.0,
    feature_names: Sequence[str] | None = None,
    missing: str = "error",
    rng: Any = 0,
    progress: bool | None = None,
) -> SelectiveInference:
    """Give exact intervals and p-values for the variables that the Lasso selects.

    Each is for the variable's least-squares coefficient in the selected model, which
    is its true coefficient if that model holds all the relevant variables.

    Parameters
    ----------
    X, y
        As for `lasso_path`, in memory.
    lam : float, optional
        The Lasso's λ, which must not have been tuned on y. By default it is the
        expected largest correlation of a column with the noise.
    level : float, default 0.95
        The chance that an interval covers its coefficient.
    noise_variance : float, optional
        By default it is estimated.
    fit_intercept : bool, default True
    normalize, penalty_weights, sample_weight, positive, l2, feature_names, missing
        As for `lasso_path`. Pass ``normalize=True`` if the columns' units differ.
    lower, upper
        As for `lasso_path`. A coefficient that is held at a bound is taken as known,
        and gets no interval.
    rng : int, Generator or None, default 0
        Seeds the simulation of the default λ.
    progress : bool, optional
        As for `lasso_path`.

    Returns
    -------
    SelectiveInference

    Examples
    --------
    >>> import lassopath as lp
    >>> X, y, names = lp.load_diabetes()
    >>> found = lp.selective_inference(X, y, normalize=True, feature_names=names)
    >>> found.names
    ['sex', 'bmi', 'bp', 's3', 's5']
    >>> found.lower[1].round(1), found.upper[1].round(1)
    (np.float64(4.3), np.float64(7.0))
    """
    options = given_options(locals())
    level, sigma = as_level(level), as_deviation(noise_variance)
    lam = None if lam is None else as_number(lam, "lam")
    generator = as_generator(rng)
    scaled = scaled_view(as_problem(X, y, **options))
    if lam is None and sigma is None and sample_weight is None:
        scaled = merge_replicates(scaled)
    fit = Fit(np.zeros(0), sigma) if sigma else scaled_lasso(scaled, None, progress)
    student = float(stdtrit(fit.df, 0.975) / ndtri(0.975)) if fit.df < _FEW_DF else 1.0
    if lam is None:
        lam = student * fit.sigma * _largest_correlation(scaled, generator)
    sigma = student * _before_selection(scaled, fit)
    coef = solve(scaled.source, Limits(lam), progress).coef(lam)
    active, (estimates, errors, below, above) = truncations(scaled, coef, lam, sigma)
    cases = np.array([estimates / errors, below, above]).T.tolist()
    ends = np.reshape([truncated.limits(x, a, b, level) for x, a, b in cases], (-1, 2))
    pvalues = np.array([truncated.pvalue(*case) for case in cases])
    if len(active) and departs_from_gaussian(fit.noise / fit.sigma):
        rare, largest = _rare_tails(scaled, active, fit)
        sizes = estimates[rare] / errors[rare]
        margin = np.quantile(largest, level)
        ends[rare, 0] = np.minimum(ends[rare, 0], sizes - margin)
        ends[rare, 1] = np.maximum(ends[rare, 1], sizes + margin)
        pvalues[rare] = np.maximum(pvalues[rare], share_above(largest, abs(sizes)))
    scales, rows = scaled.scales[active], scaled.options.total_weight(scaled.n)
    return SelectiveInference(
        features=active,
        names=list(scaled.names_of(active)),
        estimates=estimates / scales,
        standard_errors=errors / scales,
        lower=ends[:, 0] * errors / scales,
        upper=ends[:, 1] * errors / scales,
        pvalues=pvalues,
        level=level,
        sigma=sigma,
        _deviations=scaled.norms[active] * scales / np.sqrt(rows),
        lam=lam,
    )


def _before_selection(scaled: ScaledProblem, fit: Fit) -> float:
    """Raise the Lasso's σ, which is least just when it selects noise, up to y's own."""
    if scaled.n >= TALL * scaled.p:
        return fit.sigma
    whole = scaled.response.norm / np.sqrt(scaled.n - 1)
    return float(max(fit.sigma, min(fit.sigma * (1 + _ABSORBED / fit.df), whole)))


def _rare_tails(scaled: ScaledProblem, active: Indices, fit: Fit) -> tuple[Any, Any]:
    """Mark the estimates that rest on few rows, and draw the largest such statistic.

    They have the noise's own tails, which no truncated normal law describes. The draws
    range over every rare column, so they allow for the selection by themselves.
    """
    own = linalg.pinv(scaled.columns(active))
    own /= np.linalg.norm(own, axis=1, keepdims=True)
    rare, noise = rest_on_few_rows(own), fit.noise / fit.sigma
    if not rare.any():
        return rare, np.zeros(1)
    largest = largest_resampled(own[rare], noise, fit.df, 0)
    included = np.flatnonzero(np.isfinite(scaled.weights))
    for some in row_blocks(len(included), scaled.n):
        unit = (scaled.columns(included[some]) / scaled.units[included[some]]).T
        draws = largest_resampled(unit[rest_on_few_rows(unit)], noise, fit.df, 0)
        largest = np.maximum(largest, draws)
    return rare, largest


def _largest_correlation(scaled: ScaledProblem, rng: np.random.Generator) -> float:
    """Return the mean λ at which unit noise lets the first penalised column in."""
    free = scaled.weights == 0
    covariates = scaled.columns(np.flatnonzero(free))
    covariates = linalg.orth(covariates) if free.any() else covariates
    weights, total = np.where(free, np.inf, scaled.weights)[:, None], 0.0
    for draws in row_blocks(_DRAWS, max(scaled.n, scaled.p), least=8):
        noise = rng.standard_normal((draws.stop - draws.start, scaled.n)).T
        noise -= covariates @ (covariates.T @ noise)
        total += (abs(scaled.correlate(noise)) / weights).max(axis=0).sum()
    return float(total / _DRAWS)
