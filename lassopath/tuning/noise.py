"""The noise variance, estimated from a complete path.

Least squares gives it where that has enough residual degrees of freedom, and otherwise
the scaled Lasso does. See docs/choosing-lambda.md.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import ndtr

from lassopath._kernel.tolerances import EPS
from lassopath.inputs.arrays import Floats
from lassopath.path.lasso_path import LassoPath
from lassopath.path.lookup import GO_FURTHER

_ENOUGH_DF = 30  # for a variance: 1 estimate in 100 is then under half the truth
EXACT_FIT = 1e-13  # of ‖y‖²: a Gram matrix resolves no smaller residual


class Noise(NamedTuple):
    """A variance, its degrees of freedom, and where it came from."""

    variance: float
    df: float
    source: str


def sample_size(path: LassoPath) -> float:
    """Return n. Whole-number weights count rows; others are taken as precisions."""
    weight = path.options.sample_weight
    if weight is not None and (weight % 1).any():
        return int(np.count_nonzero(weight))
    return path.total_weight


def count_rows(path: LassoPath) -> int:
    """Count the rows of positive weight, with each set of replicates as one."""
    weight = path.options.sample_weight
    rows = path.total_weight if weight is None else np.count_nonzero(weight)
    return int(rows) - path.replicates[0]


def least_squares_suffices(rows: int, columns: int) -> bool:
    """Tell whether least squares can estimate σ²; `columns` counts an intercept."""
    return rows - columns >= min(_ENOUGH_DF, rows / 2)


def interpolates(path: LassoPath) -> bool:
    """Tell whether a path that is too wide for least squares ends by fitting y."""
    if least_squares_suffices(count_rows(path), _count_columns(path)):
        return False
    left = path.rss[-1] - path.replicates[1]
    return bool(len(path.lambdas) > 1 and left <= EXACT_FIT * path.rss[0])


def hides_noise(path: LassoPath) -> bool:
    """Tell whether a path interpolates with fewer columns than its rows could hold.

    Ties in y allow that, and so does a lack of noise. One row goes to the intercept,
    or to centring if the data came centred.
    """
    used = np.diff(path.knots.starts)[-1]
    return interpolates(path) and bool(used < count_rows(path) - 1)


def _count_columns(path: LassoPath) -> int:
    return int(np.count_nonzero(path.prices < np.inf)) + path.options.fit_intercept


def estimate_noise(path: LassoPath) -> Noise:
    """Estimate the variance of a row of weight 1, from a complete path without `l2`."""
    if path.stop_reason != "complete":
        raise ValueError(
            f"the path was stopped early ({path.stop_reason}), so it cannot estimate "
            f"the noise: pass noise_variance. {GO_FURTHER}"
        )
    rows, columns = count_rows(path), _count_columns(path)
    # Replicates often agree in y far better than new rows would.
    rss = (path.rss - path.replicates[1]).clip(0)
    if least_squares_suffices(rows, columns):
        residual, df, source = rss[-1], rows - columns, "least squares"
    else:
        (residual, df), source = _scaled_lasso(path, rss, rows), "scaled Lasso"
    # A noiseless response leaves rounding at most. A floor keeps the criteria finite.
    floor = max(EPS**2 * path.rss[0] / rows, np.finfo(float).tiny)
    return Noise(float(max(residual / df, floor)), float(df), source)


def _scaled_lasso(path: LassoPath, rss: Floats, rows: int) -> tuple[float, int]:
    """Return RSS and n − df at the first knot with λ down to the noise they imply."""
    free = rows - path.df - path.options.fit_intercept
    if free[0] <= 0:
        raise ValueError(
            f"the unpenalised terms alone fit all {rows} sample(s), which leaves "
            "nothing to estimate the noise from: pass noise_variance"
        )
    if len(free) == 1:
        return rss[0], free[0]
    if hides_noise(path):
        raise ValueError(
            f"the path fits all {rows} sample(s) exactly with only {path.df[-1]} "
            "column(s), so it cannot tell a lack of noise from ties in y: pass "
            "noise_variance, or choose λ with cross_validate"
        )
    knots = np.flatnonzero(free[: len(free) - interpolates(path)] > 0)
    deviations = np.sqrt(rss[knots] / free[knots])
    reached = path.lambdas[knots] <= _noise_level(path) * deviations
    first = knots[reached.argmax() if reached.any() else -1]
    return rss[first], free[first]


def can_enter(path: LassoPath) -> NDArray[np.bool_]:
    """Mark the columns that are not constant, excluded, or bounded to zero."""
    lower, upper = path.options.bounds(path.n_features)
    return (path.column_norms > 0) & (path.prices < np.inf) & (lower < upper)


def _noise_level(path: LassoPath) -> float:
    """Return the λ that k penalised columns are expected to exceed under unit noise.

    For unit norms and weights it is Sun and Zhang's level L, where k = L⁴ + 2L².
    """
    usable = can_enter(path) & (path.prices > 0)
    logs = np.log(path.column_norms[usable] / path.prices[usable])
    level = brentq(lambda L: len(logs) * ndtr(-L) - L**4 - 2 * L**2, 0, 10)

    def excess(log_lam: float) -> float:
        tails = ndtr(-np.exp(np.minimum(log_lam - logs, 5)))
        return float(tails.mean() - ndtr(-level))

    return float(np.exp(brentq(excess, logs.min() - 5, logs.max() + 5)))
