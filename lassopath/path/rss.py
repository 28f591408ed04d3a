"""The residual sum of squares along the path, from what optimality says of it."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from lassopath.inputs.arrays import Floats, read_only
from lassopath.path.lasso_path import LassoPath


def rss_from_optimality(path: LassoPath, gram: Floats, xty: Floats) -> LassoPath:
    """Give the RSS to a path found on a factor of XᵀX, whose residual is not y's.

    It is ‖y‖² − bᵀ(Xᵀy + Xᵀr). A moving variable's correlation is known to be ±λw,
    which avoids the cancellation in bᵀXᵀXb.
    """
    if path.total_ss is None:
        return path
    options, signs = path.options, np.zeros(path.n_features)
    explained = np.zeros(len(path.lambdas))
    for k, lam in enumerate(path.lambdas):
        j, b = path.knots.at(k)
        if options.method != "lar":
            signs[j] = np.sign(b)
        elif k:  # each keeps the sign that its correlation entered with
            new, (above, coefs) = j[signs[j] == 0], path.knots.at(k - 1)
            signs[new] = np.sign(xty[new] - gram[np.ix_(new, above)] @ coefs)
        c = lam * path.prices[j] * signs[j] + options.l2 * path.scales[j] ** 2 * b
        held = options.holds(j, b)
        c[held] = xty[j[held]] - gram[np.ix_(j[held], j)] @ b
        explained[k] = b @ (xty[j] + c)
    rss = read_only((path.total_ss - explained).clip(min=0))
    return replace(path, knots=path.knots._replace(rss=rss))
