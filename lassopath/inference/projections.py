"""For each column xⱼ, a direction zⱼ that sees it and little of the other columns.

It is the residual of xⱼ on the others: by least squares if X is tall, and otherwise by
the Lasso, at a λ that is read off its path. Columns have unit norm here.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from scipy import linalg, sparse

from lassopath.engine.many import solve_many
from lassopath.inference.noise import Fit, deviation
from lassopath.inference.resampling import unit_residuals
from lassopath.inputs.arrays import Floats, Indices, row_blocks
from lassopath.inputs.options import Limits
from lassopath.theory.scaled import ScaledProblem

_GROWTH = 1.25  # of the standard error, spent on less bias: Zhang and Zhang's choice
# The most of another coefficient's error that a debiased estimate may take on. Without
# this limit, near-infrared spectra gave a false discovery in a quarter of the runs.
_MOST_LEAK = 0.5
_MOST_BIAS = 0.9  # so that a duplicate, whose bias factor stays at 1, never passes
_SINGULAR = 1e-10  # a smaller singular value is a linear dependence
_INVOLVED = 1e-6  # the least part of a column in a dependence
_SLACK = 1e-6  # for a path that stops just where its bias factor is small enough
_BLOCK = 64  # columns


class Projections(NamedTuple):
    """Unit `directions`, one to a row, and the `gains` ‖zⱼ‖/zⱼᵀxⱼ.

    A column that others stand in for has no direction, and an infinite gain.
    """

    directions: Floats
    gains: Floats


def least_squares(
    scaled: ScaledProblem, sigma: float | None, columns: Indices
) -> tuple[Fit, Projections]:
    """Return the fit, and the exact projections."""
    used = np.flatnonzero(_usable(scaled))
    factor = scaled.unit_factor(used)
    inverse, singular = linalg.lapack.dtrtri(factor)
    known = _usable(scaled)
    if singular or not abs(inverse).max() * len(used) * _SINGULAR < 1:
        _, values, vectors = linalg.svd(factor)
        kept = values > _SINGULAR
        inverse = vectors[kept].T / values[kept]
        known[used] = np.linalg.norm(vectors[~kept], axis=0) < _INVOLVED
    root = np.zeros((scaled.p, inverse.shape[1]))  # of the inverse Gram matrix
    root[used] = inverse
    gains = np.where(known, np.linalg.norm(root, axis=1), np.inf)[columns]
    directions = np.empty((len(columns), scaled.n))
    for some in row_blocks(len(columns), scaled.n, least=_BLOCK):
        directions[some] = scaled.fit(root @ root[columns[some]].T / gains[some]).T
    return _fit(scaled, root, sigma), Projections(directions, gains)


def _fit(scaled: ScaledProblem, root: Floats, sigma: float | None) -> Fit:
    b, rank, intercept = np.zeros(scaled.p), root.shape[1], scaled.options.fit_intercept
    for _ in range(2):  # the second round corrects the first one's rounding
        b += root @ (root.T @ scaled.correlate(scaled.residual(b)))
    if sigma is not None:
        return Fit(b / scaled.scales, sigma)
    leverage = np.full(scaled.n, intercept / scaled.n)
    for some in row_blocks(rank, scaled.n, least=_BLOCK):
        leverage += (scaled.fit(root[:, some]) ** 2).sum(axis=1)
    residuals, df = scaled.residual(b), scaled.n - intercept - rank
    noise = unit_residuals(residuals, leverage)
    return Fit(b / scaled.scales, deviation(scaled, residuals, df), df, noise)


def nodewise(
    scaled: ScaledProblem, columns: Indices, progress: bool | None
) -> Projections:
    """Return the projections that each column's Lasso on the others gives.

    Each path goes down until the bias factor λ/‖z‖ is small enough, and then on until
    the noise factor ‖z‖/zᵀx has grown and no other column leaks much into z.
    """
    p = max(_usable(scaled).sum(), 2)
    bias = min(np.sqrt(2 * np.log(p) / scaled.n), _MOST_BIAS)
    limits = Limits(until=("noise_factor", bias, _GROWTH, _MOST_LEAK))
    count = len(columns)
    fits = solve_many(
        scaled.source, limits, np.full(count, bias), progress, columns
    ).knots
    values = fits.values * scaled.scales[fits.features]
    coefs = sparse.csr_array((values, fits.features, fits.starts), (count, scaled.p))
    directions, gains = np.empty((count, scaled.n)), np.empty(count)
    for some in row_blocks(count, scaled.n):
        used, own = np.unique(coefs[some].indices), scaled.columns(columns[some]).T
        others = np.ascontiguousarray(scaled.columns(used).T)
        z = own * scaled.scales[columns[some], None] - coefs[some][:, used] @ others
        sizes = np.linalg.norm(z, axis=1)
        # The bias factor stays high only if a few other columns add up to this one.
        known = fits.lambdas[some] < bias * sizes * (1 + _SLACK)
        directions[some] = z / np.where(known, sizes, np.inf)[:, None]
        seen = np.where(known, np.einsum("ij,ij->i", directions[some], own), 1.0)
        gains[some] = np.where(known, 1 / seen, np.inf)
    return Projections(directions, gains)


def _usable(scaled: ScaledProblem) -> Any:
    return (scaled.norms > 0) & np.isfinite(scaled.weights)
