"""Residual sums of squares that are too small for a Gram matrix to resolve."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from lassopath._kernel.tolerances import RSS_CANCELLED
from lassopath.inputs.arrays import Floats
from lassopath.path.lasso_path import LassoPath


def mend_small_rss(path: LassoPath, exact_rss: Callable[[Floats], float]) -> LassoPath:
    """Measure the last knot's RSS on the data, and add upward from there."""
    cancelled = RSS_CANCELLED * (path.total_ss or 0)
    if path.rss.min() >= cancelled:
        return path
    # On a segment, the RSS plus l2·‖b‖² falls by 2λ times the rise in the penalty.
    falls = (path.lambdas[:-1] + path.lambdas[1:]) * np.diff(path.l1_norms)
    if l2 := path.options.l2:
        falls += l2 * np.diff(_squared_norms(path))
    last = exact_rss(path.coef(path.lambdas[-1]))
    rss = np.cumsum(np.append(last, falls[::-1]))[::-1].clip(min=0)
    rss = np.where(path.rss < cancelled, rss, path.rss)
    return replace(path, knots=path.knots._replace(rss=rss).frozen())


def rss_from_optimality(path: LassoPath, xty: Floats) -> LassoPath:
    """Give the RSS to a path found on a factor of XᵀX, whose residual is not y's."""
    if path.total_ss is None:
        return path
    # At an optimum, bᵀXᵀ(y − Xb) = λ·penalty + l2·‖b‖².
    explained = path.knots.sums(lambda j, b: xty[j] * b) + path.lambdas * path.l1_norms
    explained += path.options.l2 * _squared_norms(path)
    rss = (path.total_ss - explained).clip(min=0)
    return replace(path, knots=path.knots._replace(rss=rss).frozen())


def _squared_norms(path: LassoPath) -> Floats:
    return path.knots.sums(lambda j, b: (b * path.scales[j]) ** 2)
