"""The residual sum of squares along the path, from what optimality says of it."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from lassopath.inputs.arrays import Floats, read_only

if TYPE_CHECKING:
    from lassopath.path.lasso_path import LassoPath

_ROUNDING = 1e-12  # of a residual's norm, relative to the first


def lambda_of_residual(path: LassoPath, norm: float) -> float:
    """Return the largest λ, up to λmax, whose residual has at most this norm."""
    first, lambdas = path.rss[0], path.lambdas
    if norm >= first**0.5:
        return float(lambdas[0])
    # A share s of the way up a segment, the RSS is lower + slope·s + bend·s².
    rss, ridge, cross, step = path.rss / first, 0 * lambdas, 0.0, 0.0
    if l2 := path.options.l2:
        factors = (l2 / first) ** 0.5 * path.scales
        b = path.sparse_coefs.multiply(factors[:, None]).tocsc()
        rise, ridge = b[:, :-1] - b[:, 1:], b.power(2).sum(axis=0)
        cross, step = (b[:, 1:] * rise).sum(axis=0), rise.power(2).sum(axis=0)
    # With the ridge term added, it is affine in λ².
    fall, ratio = -np.diff(rss + ridge), lambdas[1:] / lambdas[:-1]
    slope = fall * 2 * ratio / (1 + ratio) - 2 * cross
    bend = fall * (1 - ratio) / (1 + ratio) - step
    room = (norm / first**0.5) ** 2 - rss[1:]
    with np.errstate(all="ignore"):  # NaN where a segment stays above the norm
        root = np.sqrt(slope**2 + 4 * bend * room)
        shares = np.where(
            slope > 0, 2 * room / (slope + root), (root - slope) / bend / 2
        )
    # Under a ridge the RSS need not be monotone, and can dip inside a segment.
    for k in np.flatnonzero((room >= 0) | ((shares >= 0) & (shares <= 1)))[:1]:
        share = np.nan_to_num(shares[k]).clip(0, 1)
        return float(lambdas[k + 1] + share * (lambdas[k] - lambdas[k + 1]))
    least = path.rss.min() ** 0.5
    if norm < least - _ROUNDING * first**0.5:
        raise ValueError(
            f"residual_norm = {norm} is beyond the path, whose least is {least}"
        )
    return float(lambdas[path.rss.argmin()])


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
