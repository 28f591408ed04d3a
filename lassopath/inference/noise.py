"""The Lasso at the level of the noise, and what it leaves of y."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from lassopath.engine.solve import solve
from lassopath.inference.data import FEWEST_ROWS
from lassopath.inputs.arrays import Floats
from lassopath.inputs.options import Limits, Options
from lassopath.theory.scaled import ScaledProblem
from lassopath.tuning.noise import count_rows, estimate_noise, noise_level, spreads_of

# Of ‖y‖. When y is fitted exactly, rounding errors must not pass for discoveries.
_ROUNDING = 1e-13
_SINGLED_OUT = 0.03  # of the usual 1 − leverage


class Fit(NamedTuple):
    """Coefficients in the units of X, and σ with its degrees of freedom.

    `noise` is a sample of the noise's shape, and is empty if σ was given.
    """

    coef: Floats
    sigma: float
    df: float = np.inf
    noise: Floats = np.zeros(0)


def deviation(scaled: ScaledProblem, residuals: Floats, df: float) -> float:
    """Return √(RSS/df)."""
    size = np.linalg.norm(residuals) / np.sqrt(df)
    return float(max(size, _ROUNDING * scaled.response.norm))


def scaled_lasso(
    scaled: ScaledProblem, sigma: float | None, progress: bool | None
) -> Fit:
    """Fit the Lasso at the λ that suits the noise, with every column at unit norm.

    Unless least squares can give σ, it comes from this fit's own residual. That errs
    high when there is a signal, which makes up for the bias left in an estimate.
    """
    given = scaled.options
    # Only which columns are free or excluded is kept: units must not decide σ.
    weights = np.where(np.isin(scaled.weights, (0, np.inf)), scaled.weights, 1.0)
    options = Options(given.fit_intercept, True, weights, given.sample_weight)
    problem = scaled.source._replace(options=options)
    if sigma is not None:
        lam = sigma * noise_level(np.ones(np.count_nonzero(scaled.norms[weights == 1])))
        return Fit(solve(problem, Limits(lam), progress).coef(lam), sigma)
    path = solve(problem, Limits(), progress)
    estimate, (rows, n) = estimate_noise(path), count_rows(path)
    exact = estimate.source == "least squares"
    if rows < FEWEST_ROWS and not exact:
        raise ValueError(
            f"{rows} rows are too few to estimate the noise: give {FEWEST_ROWS} or "
            "more that are not replicates, or noise_variance"
        )
    spreads = spreads_of(path)
    level = noise_level(spreads) if len(spreads) else 0.0
    if path.ties_abound:
        # Columns can match the few other values by chance, so all of y counts as noise.
        df = n - given.fit_intercept
        sigma = deviation(scaled, scaled.y, df)
        return Fit(path.coef(level * sigma), sigma, df, scaled.y)
    lam = level * estimate.variance**0.5
    # Stop short of the knots that leave no degree of freedom.
    for k in np.flatnonzero(path.df + given.fit_intercept >= rows)[:1]:
        lam = max(lam, path.lambdas[k - 1])
    coef = path.coef(lam)
    residuals = scaled.residual(coef * scaled.scales)
    df = n - given.fit_intercept - np.count_nonzero(coef)
    noise = _unhidden(scaled, coef)
    if exact:
        least = scaled.residual(path.coef(0.0) * scaled.scales)
        return Fit(coef, deviation(scaled, least, estimate.df), estimate.df, noise)
    sigma = max(deviation(scaled, residuals, df), deviation(scaled, noise, n))
    return Fit(coef, sigma, float(df), noise)


def _unhidden(scaled: ScaledProblem, coef: Floats) -> Floats:
    """Return residuals that show the outliers which rare columns absorb.

    They are those of least squares on the fit's columns, since shrinkage would make
    outliers of its own. A row that those columns nearly single out keeps all its y.
    """
    basis = np.linalg.qr(scaled.columns(np.flatnonzero(coef)))[0]
    left = 1 - np.einsum("ij,ij->i", basis, basis)
    residuals = scaled.y - basis @ (basis.T @ scaled.y)
    usual = max(float(np.median(left)), _ROUNDING)
    errors = residuals * np.sqrt(usual) / left.clip(_SINGLED_OUT * usual)
    return np.where(left <= _SINGLED_OUT * usual, scaled.y, errors)
