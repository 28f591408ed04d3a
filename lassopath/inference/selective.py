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
from scipy.special import ndtri, stdtr, stdtrit

from lassopath._kernel.tolerances import EPS
from lassopath.engine.solve import solve
from lassopath.inference import truncated
from lassopath.inference.data import as_data, scaled_view
from lassopath.inference.event import truncations
from lassopath.inference.fits import (
    Fit,
    LeastSquares,
    count_distinct,
    cross_validated,
    usable_columns,
)
from lassopath.inference.intervals import Intervals
from lassopath.inference.noise import FEW_DF, Noise, as_noise
from lassopath.inputs.arrays import (
    Floats,
    as_generator,
    as_number,
    as_positive,
    row_blocks,
)
from lassopath.inputs.keywords import given_options, lists_options
from lassopath.inputs.options import Limits
from lassopath.theory.scaled import ScaledProblem
from lassopath.tuning.noise import least_squares_suffices

_DRAWS = 200  # which give the default λ to about 1%


@dataclass(frozen=True, eq=False, repr=False)
class SelectiveInference(Intervals):
    """Intervals that allow for the selection; see `selective_inference`.

    Attributes
    ----------
    features : ndarray of int, shape (k,)
    names : list of str
        The columns that the Lasso selected, and their names.
    estimates, standard_errors : ndarray of shape (k,)
        Least squares on those columns, with its standard errors before selection.
    lower, upper, pvalues : ndarray of shape (k,)
        The limits and two-sided p-values, given the selection. An estimate that rests
        on too few rows to be tested has an infinite interval, and the p-value NaN.
    df : ndarray of shape (k,)
        The degrees of freedom of each standard error.
    level, sigma, lam : float
        The intervals' level, the noise's deviation, and the Lasso's λ.
    """

    lam: float

    def _promise(self) -> str:
        if not self.names:
            return f"The Lasso selects no variable at λ = {self.lam:.6g}."
        hedge = "" if self._noise.errors == "given" else "about "
        return (
            f"The Lasso at λ = {self.lam:.6g} selects {len(self.names):,}. Given that "
            "selection, each interval covers the variable's coefficient in the "
            f"selected model with chance {hedge}{self.level:g}, if λ was not tuned on "
            f"y, and {self._noise.assumption}."
        )


@lists_options
def selective_inference(
    X: Any,
    y: ArrayLike,
    lam: float | None = None,
    level: float = 0.95,
    noise_variance: float | None = None,
    *,
    errors: str = "robust",
    groups: ArrayLike | None = None,
    fit_intercept: bool = True,
    normalize: bool | None = None,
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
    """Give intervals and p-values for the variables that the Lasso selects.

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
        The variance of independent Gaussian noise. With it, the intervals are exact.
    errors, groups, sample_weight, missing
        As for `debiased`.
    fit_intercept : bool, default True
    normalize : bool, optional
        As for `lasso_path`. By default it is True unless `lam` is given.
    penalty_weights, positive, l2, feature_names
        As for `lasso_path`.
    lower, upper
        As for `lasso_path`. A coefficient that is held at a bound is taken as known,
        and gets no interval.
    rng : int, Generator or None, default 0
        Seeds the simulation of the default λ, and any folds that estimate the noise.
    progress : bool, optional
        As for `lasso_path`.

    Returns
    -------
    SelectiveInference

    Examples
    --------
    >>> import lassopath as lp
    >>> X, y, names = lp.load_diabetes()
    >>> found = lp.selective_inference(X, y, feature_names=names)
    >>> found.names
    ['sex', 'bmi', 'bp', 's3', 's5']
    >>> found.lower[1].round(1), found.upper[1].round(1)
    (np.float64(4.2), np.float64(7.1))
    """
    options = {"normalize": lam is None} | given_options(locals())
    level = as_positive(level, "level", 1)
    lam = None if lam is None else as_number(lam, "lam")
    generator = as_generator(rng)
    scaled = scaled_view(as_data(X, y, groups, **options))
    noise = as_noise(scaled.source, errors, noise_variance)
    sigma, df = _sigma(scaled, noise, generator, progress)
    if lam is None:
        lam = sigma * _largest_correlation(scaled, generator)
    coef = solve(scaled.source, Limits(lam), progress).coef(lam)
    active = np.flatnonzero((coef != 0) & ~scaled.options.holds(slice(None), coef))
    model = LeastSquares(scaled, active)
    gaps = truncations(model, active, coef, lam)
    b, (directions, gains) = model.fit(coef * scaled.scales), model.projections(active)
    deviations, dfs = model.errors(noise, Fit(b, sigma, df), directions)
    estimates, scales = b[active], scaled.scales[active]
    cases = zip(estimates / gains, deviations, dfs, gaps.T, strict=True)
    count, robust = len(usable_columns(scaled)), noise.errors == "robust"
    found = [_infer(*case, level, count, robust) for case in cases]
    low, high, pvalues = np.reshape(found, (-1, 3)).T
    weight = scaled.options.total_weight(scaled.n)
    return SelectiveInference(
        features=active,
        names=list(scaled.names_of(active)),
        estimates=estimates / scales,
        standard_errors=deviations * gains / scales,
        lower=low * gains / scales,
        upper=high * gains / scales,
        pvalues=pvalues,
        df=dfs,
        level=level,
        sigma=sigma,
        _noise=noise,
        _deviations=scaled.norms[active] * scales / np.sqrt(weight),
        lam=lam,
    )


def _sigma(
    scaled: ScaledProblem, noise: Noise, rng: Any, progress: bool | None
) -> tuple[float, float]:
    """Return σ and its degrees of freedom, which the selection must not bias."""
    if noise.sigma:
        return noise.sigma, inf
    used, intercept = usable_columns(scaled), scaled.options.fit_intercept
    if least_squares_suffices(count_distinct(scaled), len(used) + intercept):
        model = LeastSquares(scaled, used)
        return Fit.of(scaled, model.fit(), model.rank)[1:]
    return cross_validated(scaled, noise, rng, progress)[1], scaled.n - intercept


def _infer(
    x: float,
    deviation: float,
    df: float,
    gaps: Floats,
    level: float,
    count: int,
    robust: bool,
) -> tuple[float, float, float]:
    """Return the limits and the p-value of the mean of x, of `count` candidates."""
    if np.isnan(df):
        return -inf, inf, np.nan
    student = 2 * stdtr(df, -abs(x) / deviation)
    if robust and df < FEW_DF:  # no normal law applies, so allow for every candidate
        margin = -stdtrit(df, (1 - level) / (2 * count)) * deviation
        return x - margin, x + margin, min(count * student, 1.0)
    if robust:
        deviation *= stdtrit(df, 0.975) / ndtri(0.975)
    below, above = np.maximum(gaps / deviation, EPS).tolist()
    case = x / deviation, below, above
    low, high = truncated.limits(*case, level)
    pvalue = max(truncated.pvalue(*case), robust * student)
    return low * deviation, high * deviation, pvalue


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
