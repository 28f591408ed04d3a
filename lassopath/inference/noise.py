"""The Lasso at the level of the noise, and the deviation that it leaves."""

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


class Fit(NamedTuple):
    """Coefficients in the units of X, and σ with its degrees of freedom."""

    coef: Floats
    sigma: float
    df: float


def residual_deviation(scaled: ScaledProblem, coef: Floats, df: float) -> float:
    """Return √(RSS/df), for coefficients in the units of X."""
    size = np.linalg.norm(scaled.residual(coef * scaled.scales)) / np.sqrt(df)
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
    weights = np.where(
        (scaled.weights > 0) & (scaled.weights < np.inf), 1, scaled.weights
    )
    options = Options(given.fit_intercept, True, weights, given.sample_weight)
    problem = scaled.source._replace(options=options)
    if sigma is not None:
        usable = (scaled.norms > 0) & (weights == 1)
        lam = sigma * noise_level(np.ones(usable.sum()))
        return Fit(solve(problem, Limits(lam), progress).coef(lam), sigma, np.inf)
    path = solve(problem, Limits(), progress)
    noise, (rows, n) = estimate_noise(path), count_rows(path)
    if noise.source == "least squares":
        coef = path.coef(0.0)
        exact = residual_deviation(scaled, coef, noise.df)
        if len(spreads := spreads_of(path)):
            coef = path.coef(exact * noise_level(spreads))
        return Fit(coef, exact, noise.df)
    if rows < FEWEST_ROWS:
        raise ValueError(
            f"{rows} rows are too few to estimate the noise beside {scaled.p} columns: "
            f"that takes {FEWEST_ROWS}, or noise_variance"
        )
    # Stop short of the knots that leave no degree of freedom.
    full = np.flatnonzero(path.df + given.fit_intercept >= rows)
    least = path.lambdas[full[0] - 1] if len(full) else 0.0
    coef = path.coef(max(noise_level(spreads_of(path)) * noise.variance**0.5, least))
    df = n - given.fit_intercept - np.count_nonzero(coef)
    return Fit(coef, residual_deviation(scaled, coef, df), float(df))
