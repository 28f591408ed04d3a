"""For each column xⱼ, a direction zⱼ that sees it and little of the other columns.

It is the residual of xⱼ's Lasso on the others, at a λ that is read off its path.
Columns have unit norm here.
"""

from __future__ import annotations

import numpy as np
from scipy import sparse

from lassopath.engine.many import solve_many
from lassopath.inference.fits import Projections, count_distinct, usable_columns
from lassopath.inputs.arrays import Indices, row_blocks
from lassopath.inputs.options import Limits
from lassopath.theory.scaled import ScaledProblem

_GROWTH = 1.25  # of the standard error, spent on less bias: Zhang and Zhang's choice
# The most of another coefficient's error that a debiased estimate may take on. Without
# this limit, near-infrared spectra gave a false discovery in a quarter of the runs.
_MOST_LEAK = 0.5
_SLACK = 1e-6  # for a path that stops just where it meets a limit


def nodewise(
    scaled: ScaledProblem, columns: Indices, progress: bool | None
) -> Projections:
    """Return the projections that each column's Lasso on the others gives.

    Each path goes down until the bias factor λ/‖z‖ is small enough, and then on until
    the noise factor ‖z‖/zᵀx has grown and no other column leaks much into z.
    """
    p = max(len(usable_columns(scaled)), 2)
    bias = np.sqrt(2 * np.log(p) / count_distinct(scaled))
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
        seen = np.einsum("ij,ij->i", z, own)
        # No other column's product with z exceeds λ, and at least one reaches it.
        most = np.minimum(bias * sizes, _MOST_LEAK * seen)
        known = fits.lambdas[some] < most * (1 + _SLACK)
        directions[some] = z / np.where(known, sizes, np.inf)[:, None]
        gains[some] = np.where(known, sizes / np.where(known, seen, 1), np.inf)
    return Projections(directions, gains)
