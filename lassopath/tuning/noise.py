"""The noise variance, estimated from a complete path."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr

from lassopath._kernel.tolerances import EPS
from lassopath.inputs.arrays import Floats
from lassopath.path.lasso_path import LassoPath

_EXACT_FIT = 1e-13  # of ‖y‖²: a Gram matrix resolves no smaller residual


class Noise(NamedTuple):
    """A variance, and where it came from."""

    variance: float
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
    """Return RSS/(n − df) at least squares or, if that interpolates, further up."""
    if path.stop_reason != "complete":
        raise ValueError(
            f"the path was stopped early by {path.stop_reason}, so it cannot estimate "
            "the noise: pass noise_variance, or compute the whole path"
        )
    n, df = count_rows(path)[1], path.df + path.options.fit_intercept
    k, source = len(df) - 1, "least squares"
    if _interpolates(path):
        k, source = _noise_knot(path), "scaled Lasso"
    # A noiseless response leaves rounding at most. A floor keeps the criteria finite.
    floor = max(EPS**2 * path.rss[0] / n, np.finfo(float).tiny)
    return Noise(float(max(path.rss[k] / (n - df[k]), floor)), source)


def _interpolates(path: LassoPath) -> bool:
    """Tell whether the last fit is exact only because there are so many columns."""
    (rows, n), p, k = count_rows(path), path.n_features, path.df[-1]
    if k + path.options.fit_intercept >= rows:
        return True
    if p + path.options.fit_intercept < rows or path.rss[-1] > _EXACT_FIT * path.rss[0]:
        return False
    # Either repeated rows lower the rank, or y is sparse and noiseless. Then false
    # columns vanish at the end, or y is so sparse that none ever enters.
    return bool(k == path.df.max() and 2 * k * np.log(p) > n)


def _noise_knot(path: LassoPath) -> int:
    """Return the first knot whose λ is down to the noise that its residual implies.

    That is the scaled Lasso, which takes a weak or widely spread signal for noise. So
    go further if generalised cross-validation says that predictions still improve.
    """
    rows, df = count_rows(path)[0], path.df + path.options.fit_intercept
    if df[0] >= rows:
        raise ValueError(
            f"the unpenalised terms alone fit all {rows} sample(s), which leaves "
            "nothing to estimate the noise from: pass noise_variance"
        )
    rank = min(df[-1], rows)  # the number of rows, with repeats counted once
    spare = np.flatnonzero(df < rank)
    deviations = np.sqrt(path.rss[spare] / (rank - df[spare]))
    reached = path.lambdas[spare] <= _noise_level(_spreads(path)) * deviations
    first = spare[reached.argmax() if reached.any() else -1]
    # Past half the rows, so little residual is left that its minimum is mostly luck.
    steady = np.flatnonzero(2 * (df - df[0]) <= rank - df[0])
    best = steady[(path.rss[steady] / (rank - df[steady]) ** 2).argmin()]
    return int(max(first, best))


def _spreads(path: LassoPath) -> Floats:
    """Return the deviation of each penalised column's correlation with unit noise."""
    given = path.options.penalty_weights
    weights = path.scales if given is None else path.scales * given
    usable = (weights > 0) & (weights < np.inf) & (path.column_norms > 0)
    return path.column_norms[usable] / weights[usable]


def _noise_level(spreads: Floats) -> float:
    """Return the λ that k columns are expected to exceed under unit noise.

    For equal spreads it is L of them, where k = L⁴ + 2L²: Sun and Zhang's level.
    """
    p = len(spreads)
    level = brentq(lambda L: p * ndtr(-L) - L**4 - 2 * L**2, 0, 10)
    share, logs = ndtr(-level), np.log(spreads)

    def excess(log_lam: float) -> float:
        return float(ndtr(-np.exp(np.minimum(log_lam - logs, 5))).mean() - share)

    return float(np.exp(brentq(excess, logs.min() - 5, logs.max() + 5)))
