"""A wide X that was centred and then stored as float32, fitted with no intercept.

Its columns reach the mean of y through their rounding errors alone, which would take
thousands of knots and coefficients of 1e9. As `lstsq` would, we count that direction as
dependent: the path is that of the exactly centred data, with its true backward error.
"""

from __future__ import annotations

from dataclasses import replace
from math import frexp

import numpy as np

from lassopath._kernel.tolerances import EPS
from lassopath.engine.problem import Problem
from lassopath.inputs.arrays import read_only
from lassopath.path.lasso_path import LassoPath

_SINGLE = float(np.finfo(np.float32).eps)


def is_centred_in_single(problem: Problem) -> bool:
    """Tell whether the mean of y is out of X's reach, but for single precision."""
    X, y, options = problem[:3]
    n, p = X.shape
    if p < n or not isinstance(X, np.ndarray) or options.fit_intercept or options.l2:
        return False
    if options.sample_weight is not None or not options.rests_at_zero:
        return False
    # A double that was once a single has 24 significant bits.
    if X.dtype.kind != "f" or frexp(X.item(0))[0] * 2**24 % 1:
        return False
    with np.errstate(all="ignore"):  # the solver reports what is not finite
        for part in X[:, :1], X:  # one column nearly always settles it
            sums, sizes = abs(part.sum(axis=0, dtype=float)), abs(part).sum(axis=0)
            if not (sums <= n * _SINGLE * sizes).all():
                return False
        is_single = (X.astype(np.float32, copy=False) == X).all()
        return bool(is_single and sums.any() and y.sum() ** 2 > n * EPS * (y @ y))


def without_intercept(path: LassoPath, problem: Problem) -> LassoPath:
    """Take the intercept away from a path, and add what that costs to its error."""
    assert path.column_means is not None and path.total_ss is not None
    n, norms = len(problem.y), path.column_norms
    total_ss = path.total_ss + n * path.y_mean**2
    scales = total_ss**0.5 + path.knots.sums(lambda j, b: norms[j] * abs(b))
    # Each residual gains the intercept, and each correlation n·mean times that.
    tilt = n * np.max(abs(path.column_means) / np.where(norms > 0, norms, np.inf))
    error = path.backward_error + tilt * np.max(abs(path.intercepts) / scales)
    return replace(
        path,
        knots=path.knots._replace(rss=read_only(path.rss + n * path.intercepts**2)),
        backward_error=float(error),
        column_means=None,
        options=problem.options,
        total_ss=total_ss,
        y_mean=0.0,
    )
