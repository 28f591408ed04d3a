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

    A weight counts as that many rows. Weights that average under 1 cannot be counts,
    and are taken as precisions.
    """
    total, weight = path.total_weight, path.options.sample_weight
    rows = int(total if weight is None else np.count_nonzero(weight))
    return rows, max(total, rows)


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
        k, source = _scaled_lasso_knot(path), "scaled Lasso"
    # A noiseless response leaves rounding at most. A floor keeps the criteria finite.
    floor = max(EPS**2 * path.rss[0] / n, np.finfo(float).tiny)
    return Noise(float(max(path.rss[k] / (n - df[k]), floor)), source)


def _interpolates(path: LassoPath) -> bool:
    """Tell whether the last fit is exact only because there are so many columns."""
    rows, intercept = count_rows(path)[0], path.options.fit_intercept
    df = path.df[-1] + intercept
    if df >= rows:
        return True
    # Repeated rows lower the rank; an exact fit by far fewer columns is no accident.
    is_wide = path.n_features + intercept >= rows
    return bool(is_wide and 2 * df > rows and path.rss[-1] <= _EXACT_FIT * path.rss[0])


def _scaled_lasso_knot(path: LassoPath) -> int:
    """Return the first knot whose λ is down to the noise that its residual implies."""
    rows, n = count_rows(path)
    spare = np.flatnonzero(path.df[:-1] + path.options.fit_intercept < rows)
    if not len(spare):
        raise ValueError(
            "the unpenalised terms fit every row, which leaves nothing to estimate the "
            "noise from: pass noise_variance"
        )
    deviations = np.sqrt(path.rss[spare] / n)
    reached = path.lambdas[spare] <= _noise_level(_spreads(path)) * deviations
    return int(spare[reached.argmax() if reached.any() else -1])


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
