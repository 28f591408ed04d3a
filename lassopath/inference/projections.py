"""For each column xⱼ, a direction zⱼ that sees it and little of the other columns.

It is the residual of xⱼ on the others: by least squares if X is tall, and otherwise by
the Lasso, at a λ that is read off its path. Columns have unit norm here.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from scipy import linalg, sparse

from lassopath.engine.solve import solve
from lassopath.inference.noise import Fit, deviation
from lassopath.inference.resampling import unit_residuals
from lassopath.inputs.arrays import Floats, Indices, row_blocks
from lassopath.inputs.options import Limits
from lassopath.theory.scaled import ScaledProblem
from lassopath.tuning.workers import run_all

_GROWTH = 1.25  # of the standard error, spent on less bias: Zhang and Zhang's choice
# The most of another coefficient's error that an estimate may take on. Without this
# limit, near-infrared spectra gave a false discovery in a quarter of the runs.
_MOST_LEAK = 0.5
_MOST_BIAS = 0.9  # so that a duplicate, whose bias factor stays at 1, never passes
_SINGULAR = 1e-10  # a smaller singular value is a linear dependence
_INVOLVED = 1e-6  # the least part of a column in a dependence
_TASK = 64  # columns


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
    for some in row_blocks(len(columns), scaled.n, least=_TASK):
        directions[some] = scaled.fit(root @ root[columns[some]].T / gains[some]).T
    return _fit(scaled, root, sigma), Projections(directions, gains)


def _fit(scaled: ScaledProblem, root: Floats, sigma: float | None) -> Fit:
    b, rank, intercept = np.zeros(scaled.p), root.shape[1], scaled.options.fit_intercept
    for _ in range(2):  # the second round corrects the first one's rounding
        b += root @ (root.T @ scaled.correlate(scaled.residual(b)))
    if sigma is not None:
        return Fit(b / scaled.scales, sigma)
    leverage = np.full(scaled.n, intercept / scaled.n)
    for some in row_blocks(rank, scaled.n, least=_TASK):
        leverage += (scaled.fit(root[:, some]) ** 2).sum(axis=1)
    residuals, df = scaled.residual(b), scaled.n - intercept - rank
    noise = unit_residuals(residuals, leverage)
    return Fit(b / scaled.scales, deviation(scaled, residuals, df), df, noise)


def nodewise(
    scaled: ScaledProblem, columns: Indices, n_jobs: int | None, progress: bool | None
) -> Projections:
    """Return the projections that each column's Lasso on the others gives."""
    bias = min(np.sqrt(2 * np.log(_usable(scaled).sum()) / scaled.n), _MOST_BIAS)
    tasks = np.array_split(columns, -(-len(columns) // _TASK))
    parts = run_all(_project, (scaled, bias), tasks, n_jobs, progress, "Columns")
    return Projections(*map(np.concatenate, zip(*parts, strict=True)))


def _usable(scaled: ScaledProblem) -> Any:
    return (scaled.norms > 0) & np.isfinite(scaled.weights)


def _project(
    scaled: ScaledProblem, bias: float, columns: Indices, stop: Any
) -> Projections:
    coefs, lambdas = _lasso_on_others(scaled, columns, bias, stop)
    used, own = np.unique(coefs.indices), scaled.columns(columns).T
    z = own - coefs[:, used] @ scaled.columns(used).T
    sizes = np.linalg.norm(z, axis=1)
    # The bias factor λ/‖z‖ stays high only if a few other columns add up to this one.
    known = lambdas < bias * sizes * (1 + 1e-9)
    directions = z / np.where(known, sizes, np.inf)[:, None]
    seen = np.where(known, np.einsum("ij,ij->i", directions, own), 1.0)
    return Projections(directions, np.where(known, 1 / seen, np.inf))


def _lasso_on_others(
    scaled: ScaledProblem, columns: Indices, bias: float, stop: Any
) -> tuple[Any, Floats]:
    """Return sparse coefficients, a row for each column, and the λ that they are at.

    Go down the path until the bias factor λ/‖z‖ is small enough. Then go on until the
    noise factor ‖z‖/zᵀx has grown, and the leak λ/zᵀx is small enough too.
    """
    rows, lambdas = [], []
    for j in columns:
        stop()
        weights = scaled.weights.copy()
        weights[j] = np.inf
        options = scaled.options._replace(penalty_weights=weights)
        problem = scaled.source._replace(y=scaled.columns([j])[:, 0], options=options)
        path = solve(problem, Limits(), False)
        count = max(len(path.lambdas) - 1, 1)
        lam, rss = path.lambdas[:count], path.rss[:count]
        seen = np.maximum(rss + lam * path.l1_norms[:count], 1e-300)
        noise, low = np.sqrt(rss) / seen, lam <= bias * np.sqrt(rss)
        done = np.logical_or.accumulate(low) & (lam <= _MOST_LEAK * seen)
        done &= noise >= _GROWTH * noise[low.argmax()]
        k = done.argmax() if done.any() else count - 1
        if not done.any() and path.rss[-1] > 1e-13:
            k = len(path.lambdas) - 1
        rows.append(sparse.csr_array(path.coef(path.lambdas[k])[None] * scaled.scales))
        lambdas.append(path.lambdas[k])
    return sparse.vstack(rows, format="csr"), np.array(lambdas)
