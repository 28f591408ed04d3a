"""The noise variance, estimated from a complete path.

Least squares gives the estimate while it has enough residual degrees of freedom. As
they run out, its weight passes to the scaled Lasso. See docs/choosing-lambda.md.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import ndtr

from lassopath._kernel.tolerances import EPS
from lassopath.inputs.arrays import Floats, Indices
from lassopath.inputs.replicates import MOST_COPIES, TALL
from lassopath.path.lasso_path import LassoPath
from lassopath.path.outliers import ENOUGH_DF

_MARGIN = 1.2  # on Sun and Zhang's level, at which pure noise comes out a quarter low
_TIED_MARGIN = 2.0  # about the most that rare columns reach on a tied y, by chance
_DOUBT = 2.5  # standard errors by which predictions must seem to beat the mean's
EXACT_FIT = 1e-13  # of ‖y‖²: a Gram matrix resolves no smaller residual


class Noise(NamedTuple):
    """A variance, its degrees of freedom, and where it came from."""

    variance: float
    df: float
    source: str


def count_rows(path: LassoPath) -> tuple[int, float]:
    """Return the number of rows of positive weight, and the sample size.

    Whole-number weights count rows. Others cannot, and are taken as precisions.
    """
    total, weight = path.total_weight, path.options.sample_weight
    if weight is None:
        return int(total), total
    rows = int(np.count_nonzero(weight))
    return rows, rows if (weight % 1).any() else total


def estimate_noise(path: LassoPath) -> Noise:
    """Estimate the variance of a row of weight 1, from a complete path without `l2`."""
    if path.stop_reason != "complete":
        raise ValueError(
            f"the path was stopped early by {path.stop_reason}, so it cannot estimate "
            "the noise: pass noise_variance, or compute the whole path"
        )
    (rows, n, rss), intercept = _merge_replicates(path), path.options.fit_intercept
    # A held column has fitted some noise too, so it counts where rows are scarce.
    used = np.maximum(path.df, np.diff(path.knots.starts))
    df = np.minimum(used + intercept, rows)
    if path.df[0] + intercept >= rows:
        raise ValueError(
            f"the unpenalised terms alone fit all {rows} sample(s), which leaves "
            "nothing to estimate the noise from: pass noise_variance"
        )
    if path.ties_abound and rss[0]:
        left = n - path.df[0] - intercept
        return Noise(float(rss[0] / left), float(left), "all of y")
    spare = _spare_df(path, df - intercept, rows, n, rss)
    left = n - min(path.df[-1] + intercept, rows)
    variance = rss[-1] / left if left else 0.0
    source, trust = "least squares", min(spare / min(ENOUGH_DF, rows / 2), 1)
    if trust < 1 and df.max() > df[0]:  # or else there is only one model
        # Ties in y let many columns vanish at the end, but that frees nothing.
        free = rows - np.maximum.accumulate(df)
        if used[-1] == path.df[-1]:  # no bound is holding the fit back
            # Of the residual that no column reaches, only the spare part is kept.
            rss = (rss - rss[-1]).clip(0) + spare * variance
            free -= rows - df.max() - spare
        k = _noise_knot(path, rss, free, trust)
        variance = trust * variance + (1 - trust) * rss[k] / free[k]
        left = trust * spare + (1 - trust) * free[k]
        source = "least squares and scaled Lasso" if trust else "scaled Lasso"
    # A noiseless response leaves rounding at most. A floor keeps the criteria finite.
    floor = max(EPS**2 * path.rss[0] / n, np.finfo(float).tiny)
    return Noise(float(max(variance, floor)), float(left), source)


def trusted_knots(path: LassoPath, noise: Noise) -> int:
    """Count the leading knots that a criterion may choose among."""
    count = len(path.lambdas)
    if noise.source == "given":
        return count
    if noise.source == "all of y":  # chance matches beat any price on their number
        level = _TIED_MARGIN * noise_level(spreads_of(path)) * noise.variance**0.5
        count = max(min(int(np.sum(path.lambdas > level)) + 1, count - 1), 1)
    return min(count - (noise.source == "scaled Lasso"), path.trusted_knots or count)


def _merge_replicates(path: LassoPath) -> tuple[int, float, Floats]:
    """Return `count_rows` and the RSS, with each set of replicates as a single row.

    Replicates often agree in y far better than new rows would.
    """
    (rows, n), (repeats, among) = count_rows(path), path.replicates
    # Small whole weights act just as copies do. Large ones are precisions in disguise.
    size, p = n if n <= MOST_COPIES * rows else rows, path.n_features
    if repeats or p < size <= TALL * p:
        return rows - repeats, rows - repeats, (path.rss - among).clip(0)
    return rows, n, path.rss


def _spare_df(path: LassoPath, used: Indices, rows: int, n: float, rss: Floats) -> int:
    """Count the residual degrees of freedom that copies and ties do not explain.

    In a wide design, copies of rows show as a rank below the number of columns.
    """
    rank, last = int(used.max()), int(used[-1])
    usable, (lower, upper) = can_enter(path), path.options.bounds(path.n_features)
    p = int(np.count_nonzero(usable))
    spare = rows - rank - path.options.fit_intercept
    if 0 < last < p and rss[-1] <= EXACT_FIT * path.rss[0]:
        # An exact fit shows that there is no noise only if it is sparse enough to be
        # recovered from these rows. False columns then vanish at the end, if any enter.
        recovered = 2 * last * np.log(p / last) <= rows
        if not (recovered and (last < rank or MOST_COPIES * rank <= n)):
            return 0
        return rows - last - path.options.fit_intercept
    # A sign constraint keeps columns out too, which says nothing of the rows.
    lost = np.clip(np.count_nonzero(usable & (lower < 0) & (upper > 0)) - rank, 0, rank)
    return int(np.clip(spare + n - rows - (MOST_COPIES - 1) * lost, 0, spare))


def _noise_knot(path: LassoPath, rss: Floats, free: Floats, trust: float) -> int:
    """Return the first knot whose λ is down to the noise that its residual implies.

    That is the scaled Lasso, which takes a weak or widely spread signal for noise. So
    go further if generalised cross-validation says that predictions still improve.
    `free` has the residual degrees of freedom at each knot.
    """
    usable = np.flatnonzero(free)
    deviations = np.sqrt(rss[usable] / free[usable])
    level = _MARGIN * noise_level(spreads_of(path))
    reached = path.lambdas[usable] <= level * deviations
    first = usable[reached.argmax() if reached.any() else -1]
    # Past half the rows the minimum is mostly luck, unless the end is nearly safe.
    steady = np.flatnonzero(2 * free >= (1 - trust) * free[0])
    errors = rss[steady] / free[steady] ** 2
    is_clear = errors.min() < errors[0] * np.exp(-_DOUBT * np.sqrt(2 / free[0]))
    return int(max(first, steady[errors.argmin()]) if is_clear else first)


def can_enter(path: LassoPath) -> NDArray[np.bool_]:
    """Mark the columns that are not constant, excluded, or bounded to zero."""
    lower, upper = path.options.bounds(path.n_features)
    return (path.column_norms > 0) & (path.prices < np.inf) & (lower < upper)


def spreads_of(path: LassoPath) -> Floats:
    """Return the deviation of each penalised column's correlation with unit noise."""
    usable = can_enter(path) & (path.prices > 0)
    return path.column_norms[usable] / path.prices[usable]


def noise_level(spreads: Floats) -> float:
    """Return the λ that k columns are expected to exceed under unit noise.

    For equal spreads it is L of them, where k = L⁴ + 2L²: Sun and Zhang's level.
    """
    p = len(spreads)
    level = brentq(lambda L: p * ndtr(-L) - L**4 - 2 * L**2, 0, 10)
    share, logs = ndtr(-level), np.log(spreads)

    def excess(log_lam: float) -> float:
        return float(ndtr(-np.exp(np.minimum(log_lam - logs, 5))).mean() - share)

    return float(np.exp(brentq(excess, logs.min() - 5, logs.max() + 5)))
